//! Any deterministic PuzzleScript game: its language, an engine for it, and a solver.

#![allow(dead_code, unused_imports)]

mod engine;
mod language;
mod solve;
