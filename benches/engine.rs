//! Benchmarks: engine.

mod support;

fn main() {}
