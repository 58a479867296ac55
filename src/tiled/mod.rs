//! Levels of any kind as maps for the Tiled editor, in its XML and JSON forms, and those maps as scenes again.
//!
//! A map has a tile layer `ground` and an object layer `objects`. Its tileset has a tile for each terrain and for each
//! look of object, typed with the terrain's name or the object's class, so that a designer can paint with either.

mod document;
mod edited;
mod export;
mod tmx;

pub(crate) use edited::{Edited, is_map};
pub use export::Export;

/// The map property that names the level's kind. Having it makes a map ours.
const KIND: &str = "levelsmith.kind";

/// The map property that holds the version of our conventions.
const VERSION: &str = "levelsmith.formatVersion";

const GROUND_LAYER: &str = "ground";
