//! Benchmarks: dungeon.

mod support;

fn main() {}
