//! As much of Tiled's map format as we use, under the names of its JSON form. Both forms are written from this and
//! read into it.

use serde::{Deserialize, Serialize};
use serde_json::Value;

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct Document {
    #[serde(rename = "type")]
    pub sort: String,
    pub version: Value,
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
    pub tilesets: Vec<Tileset>,
    pub properties: Vec<Property>,
}

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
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
    #[serde(skip_serializing_if = "Option::is_none")]
    pub data: Option<Data>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub objects: Option<Vec<Thing>>,
    #[serde(skip_serializing)]
    pub compression: String,
    #[serde(skip_serializing)]
    pub offsetx: f64,
    #[serde(skip_serializing)]
    pub offsety: f64,
    /// What a group holds.
    #[serde(skip_serializing)]
    pub layers: Vec<Layer>,
}

/// The number of each tile in the map's tilesets, or 0 for none.
#[derive(Serialize, Deserialize)]
#[serde(untagged, expecting = "a list of tile numbers, or base64")]
pub(super) enum Data {
    Numbers(Vec<u32>),
    Base64(String),
}

/// One of Tiled's objects. Its place is in pixels: that of the bottom-left corner if it shows a tile, else the top-left.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct Thing {
    pub id: u32,
    pub name: String,
    /// Tiled 1.9 alone saves this as `class`.
    #[serde(rename = "type", alias = "class")]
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

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct Point {
    pub x: f64,
    pub y: f64,
}

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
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

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct TileType {
    pub id: u32,
    #[serde(rename = "type", alias = "class")]
    pub class: String,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub properties: Vec<Property>,
}

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct Property {
    pub name: String,
    #[serde(rename = "type")]
    pub sort: String,
    pub value: Value,
}

impl Property {
    pub fn new(name: &str, value: &str) -> Property {
        Property { name: name.to_string(), sort: "string".to_string(), value: value.into() }
    }

    /// The value as text, whatever type a designer gave it.
    pub fn text(&self) -> String {
        self.value.as_str().map_or_else(|| self.value.to_string(), str::to_string)
    }
}
