//! Checks: shared_cellular.

mod common;
