//! Which of a map's tilesets give tiles their meaning: ours, or the one that the designer has named.
//!
//! Any tileset of art may have a tile of the type `floor`, so the types cannot tell.

use std::path::{Path, PathBuf};

use tiled::{Map, Tileset};

use super::load;
use crate::Result;
use crate::scene::Terrain;

/// A designer's own tileset, in a file of either form.
pub(crate) struct NamedTileset {
    /// With no links in it.
    pub(super) path: PathBuf,
    pub(super) tileset: Tileset,
}

impl NamedTileset {
    pub fn read(path: &Path) -> Result<NamedTileset> {
        let tileset = load::tileset(path)?;
        Ok(NamedTileset { path: path.canonicalize().map_err(|cause| crate::Error::io("read", path, &cause))?, tileset })
    }

    /// How many of these terrains it has a tile for.
    pub fn knows(&self, terrains: &[Terrain]) -> usize {
        terrains_in(&self.tileset, terrains)
    }
}

fn terrains_in(set: &Tileset, terrains: &[Terrain]) -> usize {
    let is_there = |terrain: &&Terrain| set.tiles().any(|(_, tile)| tile.user_type.eq_ignore_ascii_case(terrain.name));
    terrains.iter().filter(is_there).count()
}

/// Whether a file is named as the image of a tileset that we export.
pub(crate) fn is_our_image(name: &str) -> bool {
    let digest = name.strip_suffix(".png").and_then(|stem| stem.rsplit_once("-tiles-"));
    digest.is_some_and(|(_, digest)| digest.len() == 8 && digest.bytes().all(|digit| digit.is_ascii_hexdigit()))
}

fn image_name(set: &Tileset) -> &str {
    set.image.as_ref().and_then(|image| image.source.file_name()?.to_str()).unwrap_or_default()
}

pub(super) struct Meaningful<'a> {
    chosen: Vec<&'a Tileset>,
    /// Whether none is known to be ours, and so the likeliest was taken.
    pub is_guess: bool,
}

impl<'a> Meaningful<'a> {
    /// `names` are those of the designer's tilesets. `None` if no tileset has a tile for any terrain.
    pub fn of(map: &'a Map, kind: &str, terrains: &[Terrain], names: &[&str]) -> Option<Meaningful<'a>> {
        let typed = || map.tilesets().iter().map(AsRef::as_ref).filter(|set| terrains_in(set, terrains) > 0);
        // Ours may have been renamed, or given another image. One that has both signs outranks those.
        let signs = |set: &Tileset| {
            let has_image = is_our_image(image_name(set)) && image_name(set).starts_with(kind);
            2 * u8::from(has_image) + u8::from(set.name == kind)
        };
        let is_named = |set: &Tileset| names.contains(&set.name.as_str());
        let needed = typed().map(signs).max()?.max(if typed().any(is_named) { 2 } else { 1 });
        let chosen: Vec<&Tileset> = typed().filter(|set| signs(set) == needed || is_named(set)).collect();
        if !chosen.is_empty() {
            return Some(Meaningful { chosen, is_guess: false });
        }
        let likeliest = typed().min_by_key(|set| std::cmp::Reverse(terrains_in(set, terrains)))?;
        Some(Meaningful { chosen: vec![likeliest], is_guess: true })
    }

    pub fn name(&self) -> &str {
        self.chosen.first().map_or("", |set| &set.name)
    }

    /// A template brings its own copy of a tileset, so this goes by name and image.
    pub fn includes(&self, set: &Tileset) -> bool {
        self.chosen.iter().any(|chosen| chosen.name == set.name && image_name(chosen) == image_name(set))
    }

    pub fn has_type(&self, class: &str) -> bool {
        self.chosen.iter().any(|set| set.tiles().any(|(_, tile)| tile.user_type.eq_ignore_ascii_case(class)))
    }
}

/// Where the point that places a tile object lies in it, as shares of its width and its height.
pub(super) fn anchor(set: &Tileset) -> (f64, f64) {
    use tiled::ObjectAlignment::{Bottom, BottomLeft, BottomRight, Center, Left, Right, Top, TopLeft, TopRight};
    match set.object_alignment {
        TopLeft => (0.0, 0.0),
        Top => (0.5, 0.0),
        TopRight => (1.0, 0.0),
        Left => (0.0, 0.5),
        Center => (0.5, 0.5),
        Right => (1.0, 0.5),
        BottomLeft | tiled::ObjectAlignment::Unspecified => (0.0, 1.0),
        Bottom => (0.5, 1.0),
        BottomRight => (1.0, 1.0),
    }
}
