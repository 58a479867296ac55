//! Scenes as images.
