//! A scene as a Tiled map with its tileset image.

use std::collections::BTreeSet;
use std::path::Path;

use super::document::{Document, Layer, Point, Property, Thing, TilesetEntry};
use super::palette::Palette;
use super::{GROUND_LAYER, KIND, NamedTileset, OBJECT_LAYER, TILESET, VERSION, tmx};
use crate::grid::Tile;
use crate::level::FORMAT_VERSION;
use crate::scene::{Object, Region, Scene};
use crate::{Error, Result, json};

/// A level, ready to be written for Tiled. The maps name the image by [`Export::image_name`], in their own folder.
pub struct Export {
    document: Document,
    image: Vec<u8>,
}

impl Export {
    /// The map of a scene that the kind with this name drew.
    pub fn new(kind: &str, scene: &Scene) -> Result<Export> {
        if scene.terrains.is_empty() {
            return Err(Error::input("the scene has no terrains"));
        }
        Ok(Export::drawn(kind, scene, Palette::ours(kind, scene)?, None))
    }

    /// A map for this folder that links to the designer's tileset, and so has no image. With it come the classes of
    /// the objects that the tileset has no tile for, which are plain rectangles.
    pub(crate) fn with_tileset(
        kind: &str,
        scene: &Scene,
        named: &NamedTileset,
        folder: &Path,
    ) -> Result<(Export, BTreeSet<String>)> {
        let palette = Palette::named(named, scene, folder)?;
        let bare = scene.objects.iter().zip(&palette.objects).filter(|(_, gid)| gid.is_none());
        let bare = bare.map(|(object, _)| object.class.clone()).collect();
        Ok((Export::drawn(kind, scene, palette, Some(Property::new(TILESET, &named.tileset.name))), bare))
    }

    fn drawn(kind: &str, scene: &Scene, palette: Palette, tileset: Option<Property>) -> Export {
        let (layers, nextobjectid) = layers(scene, &palette);
        let ours = [Property::new(KIND, kind), Property::new(VERSION, &FORMAT_VERSION.to_string())];
        let document = Document {
            sort: "map".to_string(),
            version: "1.8",
            orientation: "orthogonal".to_string(),
            renderorder: "right-down".to_string(),
            infinite: false,
            width: scene.ground.width() as u32,
            height: scene.ground.height() as u32,
            tilewidth: palette.tile_size.0,
            tileheight: palette.tile_size.1,
            nextlayerid: layers.len() as u32 + 1,
            nextobjectid,
            layers,
            tilesets: vec![palette.entry],
            properties: ours.into_iter().chain(tileset).chain(Property::all(&scene.properties)).collect(),
        };
        Export { document, image: palette.image }
    }

    /// The map in XML, for a `.tmx` file.
    pub fn tmx(&self) -> String {
        tmx::write(&self.document)
    }

    /// The map in JSON, for a `.tmj` file.
    pub fn tmj(&self) -> Result<String> {
        // The ground is the first list in the text. It reads better, and is far smaller, with a line for each row.
        let text = json::write(&self.document)?;
        let parts = text.split_once("\"data\": [").and_then(|(before, rest)| Some((before, rest.split_once(']')?.1)));
        let rows = self.document.layers.first().map(tmx::rows).unwrap_or_default().replace('\n', "\n        ");
        Ok(parts.map_or(text.clone(), |(before, after)| format!("{before}\"data\": [\n        {rows}\n      ]{after}")))
    }

    /// The name of the tileset image. It follows from the pixels, so levels that look alike share one file.
    pub fn image_name(&self) -> &str {
        match self.document.tilesets.first() {
            Some(TilesetEntry::Embedded(tileset)) => &tileset.image,
            _ => "",
        }
    }

    /// The tileset image, as a PNG.
    pub fn image(&self) -> &[u8] {
        &self.image
    }
}

/// Each class of region has a layer to itself.
pub(super) fn layer_name(region: &Region) -> String {
    format!("{}s", region.class)
}

/// The layers, and the first id that no object has.
fn layers(scene: &Scene, palette: &Palette) -> (Vec<Layer>, u32) {
    let gid = |&terrain: &u8| palette.terrains.get(usize::from(terrain)).copied().unwrap_or(0);
    let ground = Layer {
        width: Some(scene.ground.width() as u32),
        height: Some(scene.ground.height() as u32),
        data: Some(scene.ground.values().iter().map(gid).collect()),
        ..layer(1, GROUND_LAYER, "tilelayer")
    };
    let size = (f64::from(palette.tile_size.0), f64::from(palette.tile_size.1));
    let objects =
        scene.objects.iter().zip(&palette.objects).map(|(object, &gid)| thing(object, gid, size, palette.anchor));
    let mut groups: Vec<(String, Vec<Thing>)> = vec![(OBJECT_LAYER.to_string(), objects.collect())];
    if !scene.routes.is_empty() {
        groups.push(("solution".to_string(), scene.routes.iter().map(|tiles| route(tiles, size)).collect()));
    }
    for alike in scene.regions.chunk_by(|a, b| a.class == b.class) {
        groups.push((layer_name(&alike[0]), alike.iter().map(|region| rectangle(region, size)).collect()));
    }
    let (mut layers, mut ids) = (vec![ground], 1..);
    for ((name, mut things), id) in groups.into_iter().zip(2..) {
        things.iter_mut().zip(&mut ids).for_each(|(thing, id)| thing.id = id);
        layers.push(Layer { objects: Some(things), ..layer(id, &name, "objectgroup") });
    }
    (layers, ids.start)
}

fn layer(id: u32, name: &str, sort: &str) -> Layer {
    Layer { id, name: name.to_string(), sort: sort.to_string(), visible: true, opacity: 1.0, ..Layer::default() }
}

fn thing(object: &Object, gid: Option<u32>, (width, height): (f64, f64), anchor: (f64, f64)) -> Thing {
    let (across, down) = if gid.is_some() { anchor } else { (0.0, 0.0) };
    Thing {
        name: object.name.clone(),
        class: object.class.clone(),
        gid,
        x: (f64::from(object.tile.x) + across) * width,
        y: (f64::from(object.tile.y) + down) * height,
        width,
        height,
        visible: true,
        properties: Property::all(&object.properties),
        ..Thing::default()
    }
}

fn rectangle(region: &Region, (width, height): (f64, f64)) -> Thing {
    Thing {
        name: region.name.clone(),
        class: region.class.clone(),
        x: f64::from(region.corner.x) * width,
        y: f64::from(region.corner.y) * height,
        width: f64::from(region.width) * width,
        height: f64::from(region.height) * height,
        visible: true,
        properties: region.properties.iter().map(|(name, value)| Property::typed(name, value)).collect(),
        ..Thing::default()
    }
}

fn route(tiles: &[Tile], (width, height): (f64, f64)) -> Thing {
    let middle = |tile: &Tile| Point { x: (f64::from(tile.x) + 0.5) * width, y: (f64::from(tile.y) + 0.5) * height };
    Thing {
        class: "route".to_string(),
        visible: true,
        polyline: tiles.iter().map(middle).collect(),
        ..Thing::default()
    }
}
