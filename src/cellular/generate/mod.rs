//! Cellular: generate.
