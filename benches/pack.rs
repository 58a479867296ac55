//! Benchmarks: pack.

mod support;

fn main() {}
