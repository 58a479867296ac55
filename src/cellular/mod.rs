//! Cellular: cells that swap and react under the game's deterministic simulator.
//!
//! A [`Fixture`] is a level that is known to be legal. [`sim`] runs one; [`generate`], [`solve`], [`diagnose`] and
//! [`arcade`] all judge by that one simulator.

pub mod arcade;
mod definition;
pub mod diagnose;
pub(crate) mod files;
mod fingerprint;
pub(crate) mod fixture;
mod fixture_file;
pub mod generate;
pub(crate) mod judge;
mod kind;
mod map;
pub(crate) mod outline;
pub(crate) mod play;
pub(crate) mod scene;
pub mod sim;
pub mod solve;
mod verify;

pub use fixture::{Cell, CellKind, Engine, Fixture, Role, Slot, Supply};
pub use kind::Cellular;
pub use play::Drag;
