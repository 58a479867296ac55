//! A map of ours as Tiled saves it after a designer has been at work, and the scene that it now shows.
//!
//! Tiles count by their type in the tileset, so it does not matter on which layer they are or how they were placed.
//! What a game adds for itself is passed over: layers of its own art, lines, and objects without a class.

use std::borrow::Cow;
use std::collections::BTreeMap;

use base64::Engine;

use super::document::{Data, Document, Layer, Property, Thing, TileType};
use super::{GROUND_LAYER, KIND, VERSION, tmx};
use crate::grid::{Grid, Tile};
use crate::level::{Unidentified, check_format};
use crate::scene::{Object, Scene, Shape, Terrain};
use crate::text::Source;
use crate::{Error, Result, json, limits};

/// The bits of a tile's number that remain without those that flip and turn it.
const UNFLIPPED: u32 = 0x0fff_ffff;

/// Whether the text is meant as a Tiled map.
pub(crate) fn is_map(file: &Unidentified) -> bool {
    let text = file.source().text();
    ["layers", "tilesets", "tilewidth"].iter().filter(|key| file.has_key(key)).count() >= 2
        || text.trim_start().starts_with('<') && text.contains("<map")
}

pub(crate) struct Edited {
    document: Document,
    kind: String,
}

impl Edited {
    pub fn read(source: &Source) -> Result<Edited> {
        let document = if json::is_json(source) { json::read_written(source)? } else { tmx::read(source)? };
        Edited::of(document).map_err(|error| error.in_file(source.name()))
    }

    fn of(document: Document) -> Result<Edited> {
        let property =
            |name: &str| document.properties.iter().find(|property| property.name == name).map(Property::text);
        let kind = property(KIND).ok_or_else(|| {
            Error::input(format!(
                "this Tiled map has no property `{KIND}`; start from one that `levelsmith export` wrote"
            ))
        })?;
        let version = property(VERSION).map_or(Ok(0), |version| version.trim().parse());
        check_format(version.map_err(|_| Error::input(format!("the property `{VERSION}` is not a whole number")))?)?;
        limits::check_board(document.width.into(), document.height.into())?;
        if document.infinite || !matches!(document.orientation.as_str(), "orthogonal" | "") {
            return Err(Error::input("the map must be orthogonal and not infinite; change that in Map Properties"));
        }
        if [document.width, document.height, document.tilewidth, document.tileheight].contains(&0) {
            return Err(Error::input("the map's `width`, `height`, `tilewidth` and `tileheight` must be above 0"));
        }
        Ok(Edited { kind: kind.trim().to_string(), document })
    }

    pub fn kind(&self) -> &str {
        &self.kind
    }

    /// The scene, in the terrains of the map's kind. A tile that was left empty is floor.
    pub fn scene(&self, terrains: Vec<Terrain>) -> Result<Scene> {
        let Document { width, height, tilesets, properties, layers, .. } = &self.document;
        let ours = tilesets
            .iter()
            .filter(|set| set.tiles.iter().any(|tile| terrains.iter().any(|known| known.name == tile.class)));
        let numbered = ours.flat_map(|set| set.tiles.iter().map(|tile| (set.firstgid.saturating_add(tile.id), tile)));
        let types: BTreeMap<u32, &TileType> = numbered.filter(|(_, tile)| !tile.class.is_empty()).collect();
        if types.is_empty() {
            return Err(Error::input(
                "the map does not hold our tileset; in Tiled, choose Embed Tileset and save again",
            ));
        }
        let mut scene = Scene::new(terrains, Grid::new(*width as i32, *height as i32, 0));
        scene.properties =
            by_name(properties.iter().filter(|property| ![KIND, VERSION].contains(&property.name.as_str())));
        let mut painter = Painter { document: &self.document, types, scene, tile_layers: 0 };
        painter.layers(layers, (0.0, 0.0))?;
        if painter.tile_layers == 0 {
            return Err(Error::input("the map has no tile layer"));
        }
        Ok(painter.scene)
    }
}

fn by_name<'a>(properties: impl Iterator<Item = &'a Property>) -> BTreeMap<String, String> {
    properties.map(|property| (property.name.clone(), property.text())).collect()
}

/// Puts layer upon layer into a scene.
struct Painter<'a> {
    document: &'a Document,
    /// The tiles of our tileset, by their numbers in the map.
    types: BTreeMap<u32, &'a TileType>,
    scene: Scene,
    tile_layers: usize,
}

impl Painter<'_> {
    fn layers(&mut self, layers: &[Layer], offset: (f64, f64)) -> Result<()> {
        for layer in layers {
            let offset = (offset.0 + layer.offsetx, offset.1 + layer.offsety);
            if let Some(data) = &layer.data {
                self.tiles(layer, data)?;
            }
            layer.objects.iter().flatten().try_for_each(|thing| self.thing(thing, offset))?;
            self.layers(&layer.layers, offset)?;
        }
        Ok(())
    }

    fn tiles(&mut self, layer: &Layer, data: &Data) -> Result<()> {
        let fault = |cause: String| Error::input(format!("layer `{}`: {cause}", layer.name));
        let numbers = numbers(layer, data).map_err(fault)?;
        let expected = self.scene.ground.values().len();
        if numbers.len() != expected {
            return Err(fault(format!("it has {} tiles, but the map has {expected}", numbers.len())));
        }
        self.tile_layers += 1;
        for (tile, number) in self.scene.ground.tiles().zip(numbers.iter().map(|number| number & UNFLIPPED)) {
            match self.types.get(&number).copied() {
                Some(known) => self.place(tile, &known.class, "", known.properties.iter()),
                None if number != 0 && layer.name == GROUND_LAYER => {
                    return Err(fault(format!(
                        "row {}, column {}: tile {number} is not one of our tileset",
                        tile.y, tile.x
                    )));
                }
                None => {}
            }
        }
        Ok(())
    }

    fn thing(&mut self, thing: &Thing, offset: (f64, f64)) -> Result<()> {
        let shown = thing.gid.and_then(|gid| self.types.get(&(gid & UNFLIPPED))).copied();
        let class = shown.filter(|_| thing.class.is_empty()).map_or(&thing.class, |tile| &tile.class);
        if class.is_empty() || !thing.polyline.is_empty() {
            return Ok(());
        }
        // An object belongs to the tile under its middle, so it need not snap to the grid.
        let (across, down) = (thing.width / 2.0, if thing.gid.is_some() { -thing.height } else { thing.height } / 2.0);
        let (sin, cos) = libm::sincos(thing.rotation.to_radians());
        let x = (offset.0 + thing.x + across * cos - down * sin) / f64::from(self.document.tilewidth);
        let y = (offset.1 + thing.y + across * sin + down * cos) / f64::from(self.document.tileheight);
        let tile = Tile::new(x.floor() as i32, y.floor() as i32);
        if (x + y).is_nan() || !self.scene.ground.contains(tile) {
            return Err(Error::input(format!("object {} (`{class}`) lies off the map, at {tile}", thing.id)));
        }
        self.place(tile, class, &thing.name, shown.iter().flat_map(|tile| &tile.properties).chain(&thing.properties));
        Ok(())
    }

    fn place<'p>(&mut self, tile: Tile, class: &str, name: &str, properties: impl Iterator<Item = &'p Property>) {
        match self.scene.terrains.iter().position(|terrain| terrain.name == class) {
            Some(terrain) => self.scene.ground[tile] = terrain as u8,
            None => {
                let object = Object::new(class, tile, [128; 3], Shape::Square);
                self.scene.objects.push(Object { name: name.to_string(), properties: by_name(properties), ..object });
            }
        }
    }
}

fn numbers<'a>(layer: &Layer, data: &'a Data) -> std::result::Result<Cow<'a, [u32]>, String> {
    match data {
        Data::Numbers(numbers) => Ok(Cow::Borrowed(numbers)),
        Data::Base64(_) if !layer.compression.is_empty() => {
            Err("it is compressed; in Map Properties, set Tile Layer Format to CSV and save again".to_string())
        }
        Data::Base64(text) => {
            let bytes =
                base64::engine::general_purpose::STANDARD.decode(text).map_err(|why| format!("bad base64: {why}"))?;
            Ok(bytes.as_chunks().0.iter().copied().map(u32::from_le_bytes).collect())
        }
    }
}
