//! Cellular: solve.
