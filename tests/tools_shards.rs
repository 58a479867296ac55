//! Checks: tools_shards.

mod common;
