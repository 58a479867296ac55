//! Cellular: cells that swap and react under the game's deterministic simulator.

pub mod arcade;
pub mod diagnose;
mod fixture;
pub mod generate;
pub mod sim;
pub mod solve;

pub use fixture::{Cell, CellKind, Engine, Fixture, Role, Slot, Supply};
