//! Checks: shared_solver.

mod common;
