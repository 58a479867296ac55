//! Checks: tools_tiled.

mod common;
