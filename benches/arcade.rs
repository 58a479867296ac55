//! Benchmarks: arcade.

mod support;

fn main() {}
