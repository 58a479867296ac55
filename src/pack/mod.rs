//! Packs of levels.
