//! Checks: shared_ice.

mod common;
