//! Benchmarks: cellular.

mod support;

fn main() {}
