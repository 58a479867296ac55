//! Benchmarks: solver.

mod support;

fn main() {}
