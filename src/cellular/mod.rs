//! Cellular: cells that swap and react under the game's deterministic simulator.

pub mod arcade;
pub mod diagnose;
mod fixture;
mod fixture_file;
pub mod generate;
mod map;
mod outline;
mod play;
pub mod sim;
pub mod solve;

pub use fixture::{Cell, CellKind, Engine, Fixture, Role, Slot, Supply};
pub use play::Drag;
