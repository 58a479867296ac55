//! Scenes as Tiled maps.
