//! Checks: tools_browser.

mod common;
