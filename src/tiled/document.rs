//! As much of Tiled's map format as we write, under the names of its JSON form. Both forms are written from this.

use std::collections::BTreeMap;

use serde::Serialize;
use serde_json::Value;

#[derive(Serialize)]
pub(super) struct Document {
    #[serde(rename = "type")]
    pub sort: String,
    pub version: &'static str,
    pub orientation: String,
    pub renderorder: String,
    pub infinite: bool,
    pub width: u32,
    pub height: u32,
    pub tilewidth: u32,
    pub tileheight: u32,
    pub nextlayerid: u32,
    pub nextobjectid: u32,
    pub layers: Vec<Layer>,
    pub tilesets: Vec<TilesetEntry>,
    pub properties: Vec<Property>,
}

#[derive(Default, Serialize)]
pub(super) struct Layer {
    pub id: u32,
    pub name: String,
    #[serde(rename = "type")]
    pub sort: String,
    pub visible: bool,
    pub opacity: f64,
    pub x: i32,
    pub y: i32,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub width: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub height: Option<u32>,
    /// The number of each tile in the map's tilesets.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub data: Option<Vec<u32>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub objects: Option<Vec<Thing>>,
}

/// One of Tiled's objects. Its place is in pixels: that of its tileset's anchor if it shows a tile, else the top-left.
#[derive(Default, Serialize)]
pub(super) struct Thing {
    pub id: u32,
    pub name: String,
    #[serde(rename = "type")]
    pub class: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub gid: Option<u32>,
    pub x: f64,
    pub y: f64,
    pub width: f64,
    pub height: f64,
    pub rotation: f64,
    pub visible: bool,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub polyline: Vec<Point>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub properties: Vec<Property>,
}

#[derive(Serialize)]
pub(super) struct Point {
    pub x: f64,
    pub y: f64,
}

#[derive(Serialize)]
#[serde(untagged)]
pub(super) enum TilesetEntry {
    Embedded(Tileset),
    Linked { firstgid: u32, source: String },
}

#[derive(Default, Serialize)]
pub(super) struct Tileset {
    pub firstgid: u32,
    pub name: String,
    pub tilewidth: u32,
    pub tileheight: u32,
    pub tilecount: u32,
    pub columns: u32,
    pub margin: u32,
    pub spacing: u32,
    pub image: String,
    pub imagewidth: u32,
    pub imageheight: u32,
    pub tiles: Vec<TileType>,
}

#[derive(Serialize)]
pub(super) struct TileType {
    pub id: u32,
    #[serde(rename = "type")]
    pub class: String,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub properties: Vec<Property>,
}

#[derive(Serialize)]
pub(super) struct Property {
    pub name: String,
    #[serde(rename = "type")]
    pub sort: &'static str,
    pub value: Value,
}

impl Property {
    pub fn new(name: &str, value: &str) -> Property {
        Property { name: name.to_string(), sort: "string", value: value.into() }
    }

    /// An integer, if the value is one.
    pub fn typed(name: &str, value: &str) -> Property {
        let integer = |number: i32| Property { name: name.to_string(), sort: "int", value: number.into() };
        value.parse().map_or_else(|_| Property::new(name, value), integer)
    }

    pub fn all(properties: &BTreeMap<String, String>) -> Vec<Property> {
        properties.iter().map(|(name, value)| Property::new(name, value)).collect()
    }
}
