//! A scene as a Tiled map with its tileset image.

use std::collections::BTreeMap;

use super::document::{Data, Document, Layer, Point, Property, Thing, TileType, Tileset};
use super::{GROUND_LAYER, KIND, VERSION, tmx};
use crate::grid::Tile;
use crate::level::{FORMAT_VERSION, Fingerprint};
use crate::scene::{Object, Scene};
use crate::{Error, Result, json, picture};

/// Pixels along each side of a tile.
const TILE: u32 = 32;

/// Tiles in a row of the tileset, which then fits Tiled's panel.
const COLUMNS: usize = 8;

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
        let look = |object: &Object| (object.class.clone(), object.label.clone(), object.colour, object.shape as u8);
        let looks: BTreeMap<_, &Object> = scene.objects.iter().map(|object| (look(object), object)).collect();
        let gids: BTreeMap<_, u32> = looks.keys().zip(scene.terrains.len() as u32 + 1..).collect();
        let (tileset, image) = tileset(kind, scene, &looks.values().copied().collect::<Vec<_>>())?;

        let (width, height) = (scene.ground.width() as u32, scene.ground.height() as u32);
        let ground = Data::Numbers(scene.ground.values().iter().map(|&terrain| u32::from(terrain) + 1).collect());
        let mut ids = 1..;
        let things = scene.objects.iter().zip(&mut ids).map(|(object, id)| thing(object, id, gids[&look(object)]));
        let mut layers = vec![
            Layer {
                width: Some(width),
                height: Some(height),
                data: Some(ground),
                ..layer(1, GROUND_LAYER, "tilelayer")
            },
            Layer { objects: Some(things.collect()), ..layer(2, "objects", "objectgroup") },
        ];
        if !scene.routes.is_empty() {
            let routes = scene.routes.iter().zip(&mut ids).map(|(tiles, id)| route(tiles, id));
            layers.push(Layer { objects: Some(routes.collect()), ..layer(3, "solution", "objectgroup") });
        }
        let ours = [Property::new(KIND, kind), Property::new(VERSION, &FORMAT_VERSION.to_string())];
        let document = Document {
            sort: "map".to_string(),
            version: "1.8".into(),
            orientation: "orthogonal".to_string(),
            renderorder: "right-down".to_string(),
            infinite: false,
            width,
            height,
            tilewidth: TILE,
            tileheight: TILE,
            nextlayerid: layers.len() as u32 + 1,
            nextobjectid: ids.start,
            layers,
            tilesets: vec![tileset],
            properties: ours.into_iter().chain(properties(&scene.properties)).collect(),
        };
        Ok(Export { document, image })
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
        self.document.tilesets.first().map_or("", |tileset| &tileset.image)
    }

    /// The tileset image, as a PNG.
    pub fn image(&self) -> &[u8] {
        &self.image
    }
}

fn tileset(kind: &str, scene: &Scene, looks: &[&Object]) -> Result<(Tileset, Vec<u8>)> {
    let terrains = scene.terrains.iter().map(|terrain| (terrain.name, Vec::new()));
    let types = terrains.chain(looks.iter().map(|object| (object.class.as_str(), properties(&object.properties))));
    let tiles: Vec<TileType> = (0..)
        .zip(types)
        .map(|(id, (class, properties))| TileType { id, class: class.to_string(), properties })
        .collect();
    let (columns, rows) = (tiles.len().min(COLUMNS), tiles.len().div_ceil(COLUMNS));
    let image = picture::tileset(&scene.terrains, looks, columns, TILE as i32)?;
    let tileset = Tileset {
        firstgid: 1,
        name: kind.to_string(),
        tilewidth: TILE,
        tileheight: TILE,
        tilecount: (columns * rows) as u32,
        columns: columns as u32,
        image: format!("{kind}-tiles-{:.8}.png", Fingerprint::of([image.as_slice()]).to_string()),
        imagewidth: columns as u32 * TILE,
        imageheight: rows as u32 * TILE,
        tiles,
        ..Tileset::default()
    };
    Ok((tileset, image))
}

fn layer(id: u32, name: &str, sort: &str) -> Layer {
    Layer { id, name: name.to_string(), sort: sort.to_string(), visible: true, opacity: 1.0, ..Layer::default() }
}

fn thing(object: &Object, id: u32, gid: u32) -> Thing {
    let size = f64::from(TILE);
    Thing {
        id,
        name: object.name.clone(),
        class: object.class.clone(),
        gid: Some(gid),
        x: f64::from(object.tile.x) * size,
        y: (f64::from(object.tile.y) + 1.0) * size,
        width: size,
        height: size,
        visible: true,
        properties: properties(&object.properties),
        ..Thing::default()
    }
}

fn route(tiles: &[Tile], id: u32) -> Thing {
    let middle = |at: i32| (f64::from(at) + 0.5) * f64::from(TILE);
    let polyline = tiles.iter().map(|tile| Point { x: middle(tile.x), y: middle(tile.y) }).collect();
    Thing { id, class: "route".to_string(), visible: true, polyline, ..Thing::default() }
}

fn properties(properties: &BTreeMap<String, String>) -> Vec<Property> {
    properties.iter().map(|(name, value)| Property::new(name, value)).collect()
}
