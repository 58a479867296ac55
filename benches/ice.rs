//! Benchmarks: ice.

mod support;

fn main() {}
