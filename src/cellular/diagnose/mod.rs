//! Cellular: diagnose.
