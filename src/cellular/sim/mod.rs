//! Cellular: sim.
