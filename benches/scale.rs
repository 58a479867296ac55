//! Benchmarks: scale.

mod support;

fn main() {}
