//! Checks: shared_engine.

mod common;
