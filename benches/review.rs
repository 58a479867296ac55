//! Benchmarks: review.

mod support;

fn main() {}
