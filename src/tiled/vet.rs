//! Cuts one of Tiled's files down to what bears on a level, and checks that, before the `tiled` crate sees it.
//!
//! The crate trusts its input. It allocates by `tilecount`, indexes past a layer that is too short, follows a template
//! that names itself for ever, and refuses a whole map for one colour that is not set. Nor do its errors have places.

use std::ops::RangeInclusive;

use super::data::{self, HEXAGONAL_TURN};
use super::element::Element;
use crate::text::Source;
use crate::{Error, Result, limits};

/// How far from the origin a chunk of an infinite map may lie. Beyond, an object's place in pixels is not exact.
const FARTHEST_CHUNK: i64 = 100_000;

/// The side of the squares in which the crate keeps an infinite layer, however few tiles they have.
const CHUNK_SIDE: u64 = tiled::ChunkData::WIDTH as u64;

const UNSIGNED: RangeInclusive<i64> = 0..=u32::MAX as i64;

pub(super) fn file(source: &Source, root: &Element) -> Result<Element> {
    let mut vetting = Vetting { source, size: (0, 0), is_infinite: false, tiles: 0 };
    let vetted = match root.name.as_str() {
        "map" => vetting.map(root),
        "template" => vetting.template(root),
        _ => vetting.tileset(root),
    };
    vetted.map_err(|error| error.in_file(source.name()))
}

/// Stands for a tileset that cannot be read.
pub(super) fn empty_tileset() -> Element {
    Element::new("tileset").with("tilewidth", 1).with("tileheight", 1).with("tilecount", 0).with("columns", 1)
}

struct Vetting<'a> {
    source: &'a Source,
    size: (u64, u64),
    is_infinite: bool,
    /// In all layers so far.
    tiles: u64,
}

impl Vetting<'_> {
    fn fault(&self, at: &Element, cause: String) -> Error {
        match at.offset {
            Some(offset) => self.source.fault_at_offset(offset, cause).into(),
            None => self.source.fault(cause).into(),
        }
    }

    fn bad_number(&self, from: &Element, key: &str) -> Error {
        let text = from.get(key).unwrap_or_default();
        self.fault(from, format!("the {}'s `{key}`: `{text:.20}` is not a valid number", from.name))
    }

    /// An attribute that is 0 if absent.
    fn whole(&self, from: &Element, key: &str, range: RangeInclusive<i64>) -> Result<i64> {
        let number = data::whole(from.get(key).unwrap_or("0")).filter(|number| range.contains(number));
        number.ok_or_else(|| self.bad_number(from, key))
    }

    /// An element with these attributes, where it has them, and with whether it is visible.
    fn kept(&self, from: &Element, texts: &[&str], numbers: &[&str]) -> Result<Element> {
        let mut kept = Element::new(&from.name);
        for (key, value) in &from.attributes {
            if texts.contains(&key.as_str()) {
                kept = kept.with(key, value);
            } else if numbers.contains(&key.as_str()) {
                kept = kept.with(key, value.trim().parse::<f32>().map_err(|_| self.bad_number(from, key))?);
            }
        }
        Ok(match from.get("visible") {
            Some(visible) => kept.with("visible", u8::from(!matches!(visible.trim(), "0" | "false"))),
            None => kept,
        })
    }

    fn map(&mut self, map: &Element) -> Result<Element> {
        if !matches!(map.get("orientation"), None | Some("orthogonal" | "")) {
            return Err(self.fault(map, "the map must be orthogonal; change that in Map Properties".to_string()));
        }
        self.is_infinite = matches!(map.get("infinite"), Some("1" | "true"));
        let mut kept = Element::new("map").with("version", "1.8").with("orientation", "orthogonal");
        for key in ["width", "height", "tilewidth", "tileheight"] {
            let size = self.whole(map, key, UNSIGNED)?;
            if size == 0 && (key.starts_with("tile") || !self.is_infinite) {
                return Err(self.fault(map, format!("the map's `{key}` must be above 0")));
            }
            kept = kept.with(key, size);
        }
        self.size = (self.whole(map, "width", UNSIGNED)? as u64, self.whole(map, "height", UNSIGNED)? as u64);
        if !self.is_infinite {
            limits::check_board(self.size.0, self.size.1)?;
        }
        limits::check("the number of tilesets", map.all("tileset").count() as u64, limits::TILESETS)?;
        let numbered = map.all("tileset").map(|set| Ok((self.whole(set, "firstgid", UNSIGNED)?, set)));
        let mut tilesets = numbered.collect::<Result<Vec<_>>>()?;
        tilesets.sort_by_key(|&(first, _)| first);
        for (first, set) in tilesets {
            kept.children.push(self.tileset_or_link(set)?.with("firstgid", first));
        }
        Ok(kept.with("infinite", u8::from(self.is_infinite)).holding(properties(map)).holding(self.layers(map)?))
    }

    fn template(&self, template: &Element) -> Result<Element> {
        let missing = || self.fault(template, "the template has no object".to_string());
        let mut object = self.object(template.all("object").next().ok_or_else(missing)?)?;
        object.attributes.retain(|(key, _)| key != "template");
        let tileset = template.all("tileset").next().map(|set| self.tileset_or_link(set)).transpose()?;
        Ok(Element::new("template").holding(tileset.map(|set| set.with("firstgid", 1))).holding([object]))
    }

    fn tileset_or_link(&self, set: &Element) -> Result<Element> {
        set.get("source").map_or_else(|| self.tileset(set), |path| Ok(Element::new("tileset").with("source", path)))
    }

    fn tileset(&self, set: &Element) -> Result<Element> {
        let mut kept = self.kept(set, &["name"], &[])?.with("tilecount", 0).with("columns", 1);
        for key in ["tilewidth", "tileheight"] {
            kept = kept.with(key, self.whole(set, key, UNSIGNED).unwrap_or(1).max(1));
        }
        if let Some(alignment) = set.get("objectalignment") {
            let unknown = |_| self.fault(set, format!("`{alignment:.20}` is no alignment that Tiled knows"));
            kept = kept.with("objectalignment", alignment.parse::<tiled::ObjectAlignment>().map_err(unknown)?);
        }
        for path in set.all("image").filter_map(|image| image.get("source")) {
            kept.children.push(Element::new("image").with("source", path).with("width", 0).with("height", 0));
        }
        for tile in set.all("tile") {
            let numbered = Element::new("tile").with("id", self.whole(tile, "id", UNSIGNED)?);
            kept.children.push(classed(numbered, tile).holding(properties(tile)));
        }
        Ok(kept)
    }

    fn layers(&mut self, parent: &Element) -> Result<Vec<Element>> {
        let mut layers = Vec::new();
        for layer in &parent.children {
            let held = match layer.name.as_str() {
                "layer" => Vec::from_iter(layer.all("data").next().map(|data| self.data(layer, data)).transpose()?),
                "objectgroup" => layer.all("object").map(|object| self.object(object)).collect::<Result<_>>()?,
                "group" => self.layers(layer)?,
                "imagelayer" => Vec::new(),
                _ => continue,
            };
            let kept = self.kept(layer, &["name"], &["offsetx", "offsety"])?;
            layers.push(kept.with("width", self.size.0).with("height", self.size.1).holding(held));
        }
        Ok(layers)
    }

    fn data(&mut self, layer: &Element, data: &Element) -> Result<Element> {
        let kept = Element::new("data").with("encoding", "base64");
        if !self.is_infinite {
            return Ok(Element { text: self.numbers(layer, data, data, self.size)?, ..kept });
        }
        let mut parts: Vec<(&Element, &Element)> = data.all("chunk").map(|chunk| (chunk, chunk)).collect();
        if parts.is_empty() && !data.text.trim().is_empty() {
            parts.push((layer, data));
        }
        let chunk = |(frame, part): (&Element, &Element)| {
            let [x, y] = ["x", "y"].map(|key| self.whole(frame, key, -FARTHEST_CHUNK..=FARTHEST_CHUNK));
            let (width, height) = (self.whole(frame, "width", UNSIGNED)?, self.whole(frame, "height", UNSIGNED)?);
            let text = self.numbers(layer, data, part, (width as u64, height as u64))?;
            let chunk = Element { text, ..Element::new("chunk") };
            Ok(chunk.with("x", x?).with("y", y?).with("width", width).with("height", height))
        };
        Ok(kept.holding(parts.into_iter().map(chunk).collect::<Result<Vec<_>>>()?))
    }

    fn numbers(&mut self, layer: &Element, data: &Element, part: &Element, size: (u64, u64)) -> Result<String> {
        limits::check_board(size.0, size.1)?;
        let stored = |side: u64| if self.is_infinite { side.next_multiple_of(CHUNK_SIDE) } else { side };
        self.tiles += stored(size.0) * stored(size.1);
        limits::check("the number of tiles in all layers", self.tiles, limits::LAYER_TILES)?;
        let name = layer.get("name").unwrap_or_default();
        data::plain(data, part, size.0 * size.1).map_err(|cause| self.fault(part, format!("layer `{name}`: {cause}")))
    }

    fn object(&self, object: &Element) -> Result<Element> {
        let kept = self.kept(object, &["name", "template"], &["x", "y", "width", "height", "rotation"])?;
        let mut kept = classed(kept, object).with("id", self.whole(object, "id", UNSIGNED)?);
        if object.get("gid").is_some() {
            kept = kept.with("gid", self.whole(object, "gid", UNSIGNED)? as u32 & !HEXAGONAL_TURN);
        }
        for shape in &object.children {
            kept.children.push(match shape.name.as_str() {
                "ellipse" | "point" | "text" => Element::new(&shape.name),
                "polyline" => Element::new("polyline").with("points", "0,0"),
                "polygon" => Element::new("polygon").with("points", self.points(shape)?),
                _ => continue,
            });
        }
        Ok(kept.holding(properties(object)))
    }

    fn points(&self, polygon: &Element) -> Result<String> {
        let points: Vec<&str> = polygon.get("points").unwrap_or_default().split_whitespace().collect();
        let is_number = |text: &str| text.parse::<f32>().is_ok();
        if !points.iter().all(|point| point.split_once(',').is_some_and(|(x, y)| is_number(x) && is_number(y))) {
            return Err(self.bad_number(polygon, "points"));
        }
        Ok(if points.is_empty() { "0,0".to_string() } else { points.join(" ") })
    }
}

/// Tiled 1.9 alone saves the type as `class`.
fn classed(kept: Element, from: &Element) -> Element {
    match from.get("type").filter(|name| !name.is_empty()).or(from.get("class")).or(from.get("type")) {
        Some(class) => kept.with("type", class.trim()),
        None => kept,
    }
}

/// Every value as text, whatever type a designer gave it. A colour loses its opacity, and is left out if it is not set.
fn properties(owner: &Element) -> Option<Element> {
    let property = |from: &Element| {
        let value = match (from.get("type"), from.get("value").unwrap_or(&from.text)) {
            (Some("color"), "") => return None,
            (Some("color"), argb) if argb.len() == "#aarrggbb".len() => format!("#{}", argb.get(3..)?),
            (_, value) => value.to_string(),
        };
        Some(Element::new("property").with("name", from.get("name").unwrap_or_default()).with("value", value))
    };
    let all = owner.all("properties").flat_map(|list| list.all("property")).filter_map(property);
    Some(Element::new("properties").holding(all)).filter(|list| !list.children.is_empty())
}
