//! Authors puzzle levels and proves them before they ship.

pub mod cellular;
pub mod dungeon;
mod error;
pub mod grid;
pub mod ice;
pub mod json;
mod kinds;
pub mod level;
pub mod limits;
pub mod pack;
pub mod picture;
pub mod review;
pub mod scene;
pub mod search;
pub mod seed;
pub mod store;
pub mod text;
pub mod tiled;

pub use error::{Error, ErrorKind, Fault, Result};
pub use kinds::Kinds;
