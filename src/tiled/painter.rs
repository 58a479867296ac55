//! Puts a map's layers, one upon another, into a scene.
//!
//! Tiles count by their type, so it does not matter on which layer they are or how they were placed. The board lies
//! where the layer with the most of our ground does, and the offsets of the others count from there.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;
use tiled::{ChunkData, Layer, LayerTileData, LayerType, Map, ObjectShape, PropertyValue, TileLayer};

use super::GROUND_LAYER;
use super::footprint::ObjectBounds;
use super::tilesets::Meaningful;
use super::turning::Turning;
use crate::grid::{Grid, Tile};
use crate::scene::{Object, Region, Scene, Shape, Terrain};
use crate::text::counted;
use crate::{Error, Result, limits};

/// The scene of a map, and what did not simply go into it.
pub(super) struct Painting {
    pub scene: Scene,
    pub notes: Vec<String>,
    pub warnings: Vec<String>,
    /// Each layer's name, and whether it holds what means nothing to us: art, lines, or objects without a type.
    pub layers: BTreeMap<String, bool>,
    /// The class and the tile of each object that covers several tiles, but counts on one.
    pub stretched: Vec<(String, Tile)>,
    /// The same for each rectangle that is only a region, since its middle is not on the board.
    pub off_board: Vec<(String, Tile)>,
}

pub(super) fn texts(properties: &tiled::Properties) -> BTreeMap<String, String> {
    let text = |(name, value): (&String, &PropertyValue)| match value {
        PropertyValue::StringValue(text) => Some((name.clone(), text.clone())),
        _ => None,
    };
    properties.iter().filter_map(text).collect()
}

/// A layer that is no group, with what its groups add to it.
struct Leaf<'a> {
    layer: Layer<'a>,
    offset: (f64, f64),
    is_hidden: bool,
}

fn gather<'a>(layers: Vec<Layer<'a>>, offset: (f64, f64), is_hidden: bool, leaves: &mut Vec<Leaf<'a>>) {
    for layer in layers {
        let offset = (offset.0 + f64::from(layer.offset_x), offset.1 + f64::from(layer.offset_y));
        let is_hidden = is_hidden || !layer.visible;
        match layer.as_group_layer() {
            Some(group) => gather(group.layers().collect(), offset, is_hidden, leaves),
            None => leaves.push(Leaf { layer, offset, is_hidden }),
        }
    }
}

/// Visits the tiles of a layer that are not empty, in the same order on every run.
fn each_tile(layer: &Layer, mut visit: impl FnMut(Tile, &LayerTileData)) {
    match layer.as_tile_layer() {
        Some(TileLayer::Finite(tiles)) => crate::grid::tiles(tiles.width() as i32, tiles.height() as i32)
            .for_each(|at| tiles.get_tile_data(at.x, at.y).into_iter().for_each(|tile| visit(at, tile))),
        Some(TileLayer::Infinite(tiles)) => {
            let (width, height) = (ChunkData::WIDTH as i32, ChunkData::HEIGHT as i32);
            let chunks: BTreeMap<_, _> = tiles.chunk_data().map(|((x, y), chunk)| ((y, x), chunk)).collect();
            for ((y, x), chunk) in chunks {
                for at in crate::grid::tiles(width, height) {
                    let on_map = Tile::new(x * width + at.x, y * height + at.y);
                    chunk.get_tile_data(at.x, at.y).into_iter().for_each(|tile| visit(on_map, tile));
                }
            }
        }
        None => {}
    }
}

fn terrain_named(terrains: &[Terrain], class: &str) -> Option<u8> {
    terrains.iter().position(|terrain| terrain.name.eq_ignore_ascii_case(class)).map(|place| place as u8)
}

enum TileMeaning {
    Ground(u8),
    Object(Object),
}

/// What each typed tile of our tilesets means, by the tileset's place in the map and the tile's id.
type Meanings = FxHashMap<(usize, u32), TileMeaning>;

fn meanings(map: &Map, ours: &Meaningful, terrains: &[Terrain]) -> Meanings {
    let mut all = Meanings::default();
    for (place, set) in map.tilesets().iter().enumerate().filter(|(_, set)| ours.includes(set)) {
        for (id, tile) in set.tiles().filter(|(_, tile)| !tile.user_type.is_empty()) {
            let object = || TileMeaning::Object(object(&tile.user_type, Tile::default(), texts(&tile.properties)));
            all.insert((place, id), terrain_named(terrains, &tile.user_type).map_or_else(object, TileMeaning::Ground));
        }
    }
    all
}

fn object(class: &str, tile: Tile, properties: BTreeMap<String, String>) -> Object {
    Object { properties, ..Object::new(class, tile, [128; 3], Shape::Square) }
}

/// Those of the tile that an object shows, turned as it is, and over them those that the object sets otherwise.
fn properties_of(thing: &tiled::Object, shown: Option<&tiled::Tile>) -> BTreeMap<String, String> {
    let (mut properties, mut own) =
        (shown.map(|tile| texts(&tile.properties)).unwrap_or_default(), texts(&thing.properties));
    own.retain(|name, value| properties.get(name) != Some(value));
    if let Some(tile) = thing.tile_data() {
        Turning {
            swaps_axes: tile.flip_d,
            flips_across: tile.flip_h,
            flips_down: tile.flip_v,
            degrees: thing.rotation,
        }
        .apply(&mut properties);
    }
    properties.extend(own);
    properties
}

/// The ground of a tile until something is painted on it.
const EMPTY: u8 = u8::MAX;

/// The scene in these terrains. A tile that was left empty is floor.
pub(super) fn paint(map: &Map, ours: &Meaningful, terrains: Vec<Terrain>) -> Result<Painting> {
    let mut leaves = Vec::new();
    gather(map.layers().collect(), (0.0, 0.0), false, &mut leaves);
    let meanings = meanings(map, ours, &terrains);
    let ground_in = |leaf: &Leaf| {
        let mut count = 0u64;
        each_tile(&leaf.layer, |_, tile| {
            count +=
                u64::from(matches!(meanings.get(&(tile.tileset_index(), tile.id())), Some(TileMeaning::Ground(_))));
        });
        std::cmp::Reverse(count)
    };
    let tile_layers = leaves.iter().enumerate().filter(|(_, leaf)| leaf.layer.as_tile_layer().is_some());
    let (ground, base) =
        tile_layers.min_by_key(|(_, leaf)| ground_in(leaf)).ok_or_else(|| Error::input("the map has no tile layer"))?;

    let scene = Scene::new(terrains, Grid::new(0, 0, 0));
    let layers = leaves.iter().map(|leaf| (leaf.layer.name.clone(), false)).collect();
    let (notes, warnings, stretched, off_board) = Default::default();
    let painting = Painting { scene, notes, warnings, layers, stretched, off_board };
    let mut painter = Painter { map, ours, meanings, origin: base.offset, steps: 0, painting };
    painter.lay_board(&leaves)?;
    for (place, leaf) in leaves.iter().enumerate() {
        let counts = match leaf.layer.layer_type() {
            LayerType::Tiles(_) => painter.tiles(leaf, place == ground)?,
            LayerType::Objects(all) => {
                all.objects().try_fold(false, |any, it| Ok::<_, Error>(painter.object(leaf, &it)? || any))?
            }
            _ => painter.pass_over(leaf),
        };
        if counts && leaf.is_hidden {
            painter.painting.notes.push(format!("the layer `{}` is hidden, and counts all the same", leaf.layer.name));
        }
    }
    painter.fill_empty();
    Ok(painter.painting)
}

/// Its methods for a layer or an object say whether any of that counts.
struct Painter<'a> {
    map: &'a Map,
    ours: &'a Meaningful<'a>,
    meanings: Meanings,
    /// The corner of the board, in the map's pixels.
    origin: (f64, f64),
    /// Spent on objects that cover many tiles.
    steps: u64,
    painting: Painting,
}

impl Painter<'_> {
    fn offset(&self, leaf: &Leaf) -> (f64, f64) {
        (leaf.offset.0 - self.origin.0, leaf.offset.1 - self.origin.1)
    }

    /// Takes a tile of the layer to the tile of the board under its middle.
    fn shift(&self, leaf: &Leaf) -> impl Fn(Tile) -> Tile + use<> {
        let tiles = |pixels: f64, side: u32| (pixels / f64::from(side) + 0.5).floor() as i32;
        let (x, y) =
            (tiles(self.offset(leaf).0, self.map.tile_width), tiles(self.offset(leaf).1, self.map.tile_height));
        move |tile| Tile::new(tile.x.saturating_add(x), tile.y.saturating_add(y))
    }

    /// The board of an infinite map is the smallest that holds all our tiles.
    fn lay_board(&mut self, leaves: &[Leaf]) -> Result<()> {
        let (mut width, mut height) = (u64::from(self.map.width), u64::from(self.map.height));
        if self.map.infinite() {
            let (mut first, mut last) = (Tile::new(i32::MAX, i32::MAX), Tile::new(i32::MIN, i32::MIN));
            for leaf in leaves {
                let shift = self.shift(leaf);
                each_tile(&leaf.layer, |at, tile| {
                    if self.meanings.contains_key(&(tile.tileset_index(), tile.id())) {
                        let Tile { x, y } = shift(at);
                        (first, last) =
                            (Tile::new(first.x.min(x), first.y.min(y)), Tile::new(last.x.max(x), last.y.max(y)));
                    }
                });
            }
            if first.x > last.x {
                return Err(Error::input(
                    "the map is infinite, and has no tile of our tileset to show where the board is",
                ));
            }
            let size = (u64::from(last.x.abs_diff(first.x)) + 1, u64::from(last.y.abs_diff(first.y)) + 1);
            if size != (width, height) || first != Tile::default() {
                let (width, height) = size;
                let note = format!(
                    "the map is infinite, so the board is the {width} x {height} painted tiles, and its 0,0 is the map's {first}"
                );
                self.painting.notes.push(note);
            }
            (width, height) = size;
            self.origin.0 += f64::from(first.x) * f64::from(self.map.tile_width);
            self.origin.1 += f64::from(first.y) * f64::from(self.map.tile_height);
        }
        limits::check_board(width, height)?;
        self.painting.scene.ground = Grid::new(width as i32, height as i32, EMPTY);
        Ok(())
    }

    fn fill_empty(&mut self) {
        let Painting { scene, notes, .. } = &mut self.painting;
        let first = scene.ground.tiles().find(|&tile| scene.ground[tile] == EMPTY);
        let empty = scene.ground.values_mut().iter_mut().filter(|terrain| **terrain == EMPTY);
        let count = counted(empty.map(|terrain| *terrain = 0).count(), "tile");
        notes.extend(first.map(|first| format!("floor is assumed on {count} with no ground, first at {first}")));
    }

    fn pass_over(&mut self, leaf: &Leaf) -> bool {
        self.painting.layers.insert(leaf.layer.name.clone(), true);
        false
    }

    fn tiles(&mut self, leaf: &Leaf, is_ground: bool) -> Result<bool> {
        let (shift, name, scene) = (self.shift(leaf), &leaf.layer.name, &mut self.painting.scene);
        let (mut counts, mut holds_ground, mut off_board) = (false, is_ground, 0);
        let (mut others, mut first_other) = (0, None);
        each_tile(&leaf.layer, |at, tile| {
            let (meaning, on_board) = (self.meanings.get(&(tile.tileset_index(), tile.id())), shift(at));
            counts |= meaning.is_some();
            match meaning {
                None => (others, first_other) = (others + 1, first_other.or(Some((at, *tile)))),
                Some(_) if !scene.ground.contains(on_board) => off_board += 1,
                Some(&TileMeaning::Ground(terrain)) => (scene.ground[on_board], holds_ground) = (terrain, true),
                Some(TileMeaning::Object(object)) => {
                    let mut object = Object { tile: on_board, ..object.clone() };
                    Turning {
                        swaps_axes: tile.flip_d,
                        flips_across: tile.flip_h,
                        flips_down: tile.flip_v,
                        degrees: 0.0,
                    }
                    .apply(&mut object.properties);
                    scene.objects.push(object);
                }
            }
        });
        if off_board > 0 {
            let warning = format!("layer `{name}`: its offset moves {} off the board", counted(off_board, "tile"));
            self.painting.warnings.push(warning);
        }
        if let Some((Tile { x, y }, tile)) = first_other {
            let (id, set) = (tile.id(), &self.map.tilesets()[tile.tileset_index()]);
            let why = if self.ours.includes(set) { "has no type" } else { "is not of our tileset" };
            let cause = format!("layer `{name}`: row {y}, column {x}: tile {id} of `{}` {why}", set.name);
            if name == GROUND_LAYER {
                return Err(Error::input(format!("{cause}; keep art on a layer of its own")));
            } else if holds_ground {
                let warning = format!("{cause}; {} like that passed over among the ground", counted(others, "tile"));
                self.painting.warnings.push(warning);
            }
            self.pass_over(leaf);
        }
        Ok(counts)
    }

    fn object(&mut self, leaf: &Leaf, thing: &tiled::Object) -> Result<bool> {
        let shown =
            thing.get_tile().filter(|tile| self.ours.includes(tile.get_tileset())).and_then(|tile| tile.get_tile());
        let class =
            shown.as_ref().filter(|_| thing.user_type.is_empty()).map_or(&thing.user_type, |tile| &tile.user_type);
        let terrain = terrain_named(&self.painting.scene.terrains, class);
        if class.is_empty() || matches!(thing.shape, ObjectShape::Polyline { .. }) {
            if terrain.is_some() {
                let warning = format!(
                    "object {} (`{class}`) is a line, which covers no tile; draw it as a rectangle",
                    thing.id()
                );
                self.painting.warnings.push(warning);
            }
            return Ok(self.pass_over(leaf));
        }
        if !thing.visible {
            self.painting.notes.push(format!("object {} (`{class}`) is hidden, and counts all the same", thing.id()));
        }
        let (footprint, scene) = (ObjectBounds::of(thing, self.offset(leaf)), &mut self.painting.scene);
        let (tile, (corner, width, height)) = (footprint.middle(), footprint.bounds());
        if let Some(terrain) = terrain {
            let (covered, steps) = footprint.covered(scene.ground.width(), scene.ground.height());
            self.steps += steps;
            limits::check("the number of tiles under objects", self.steps, limits::LAYER_TILES)?;
            if covered.map(|tile| scene.ground[tile] = terrain).count() > 0 {
                return Ok(true);
            }
        }
        let properties = properties_of(thing, shown.as_ref());
        let (name, is_on_board) = (thing.name.clone(), scene.ground.contains(tile));
        if terrain.is_none() && thing.get_tile().is_none() && matches!(thing.shape, ObjectShape::Rect { .. }) {
            let properties = properties.clone();
            scene.regions.push(Region { class: class.clone(), name: name.clone(), corner, width, height, properties });
            if !is_on_board && !self.ours.has_type(class) {
                self.painting.off_board.push((class.clone(), tile));
                return Ok(true);
            }
        }
        match terrain {
            _ if !is_on_board => {
                return Err(Error::input(format!("object {} (`{class}`) lies off the map, at {tile}", thing.id())));
            }
            Some(terrain) => scene.ground[tile] = terrain,
            None => scene.objects.push(Object { name, ..object(class, tile, properties) }),
        }
        self.painting.stretched.extend((width.max(height) > 1).then(|| (class.clone(), tile)));
        Ok(true)
    }
}
