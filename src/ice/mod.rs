//! Sliding ice blocks.
