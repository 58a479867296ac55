//! Tiled's XML form of a map, written and read.

use std::str::FromStr;

use quick_xml::events::Event;
use roxmltree::Node;

use super::document::{Data, Document, Layer, Point, Property, Thing, TileType, Tileset};
use crate::text::Source;
use crate::{Result, limits};

/// An element with its attributes, and its children each on a line of their own.
fn element(name: &str, attributes: &[(&str, &dyn ToString)], children: impl IntoIterator<Item = String>) -> String {
    let attributes: String =
        attributes.iter().map(|(key, value)| format!(" {key}=\"{}\"", escaped(&value.to_string()))).collect();
    let lines: String = children.into_iter().map(|child| format!("\n {}", child.replace("\n", "\n "))).collect();
    if lines.is_empty() { format!("<{name}{attributes}/>") } else { format!("<{name}{attributes}>{lines}\n</{name}>") }
}

/// Text for an attribute. XML cannot hold most control characters at all, and turns the others into spaces unless
/// they are written as numbers.
fn escaped(text: &str) -> String {
    let is_banned = |c: char| (c < ' ' && !matches!(c, '\t' | '\n' | '\r')) || matches!(c, '\u{fffe}' | '\u{ffff}');
    let text = quick_xml::escape::escape(text).replace(is_banned, "\u{fffd}");
    text.replace('\t', "&#9;").replace('\n', "&#10;").replace('\r', "&#13;")
}

pub(super) fn write(map: &Document) -> String {
    let attributes: [(&str, &dyn ToString); 10] = [
        ("version", &map.version.as_str().unwrap_or_default()),
        ("orientation", &map.orientation),
        ("renderorder", &map.renderorder),
        ("width", &map.width),
        ("height", &map.height),
        ("tilewidth", &map.tilewidth),
        ("tileheight", &map.tileheight),
        ("infinite", &0),
        ("nextlayerid", &map.nextlayerid),
        ("nextobjectid", &map.nextobjectid),
    ];
    let children = properties(&map.properties).into_iter().chain(map.tilesets.iter().map(tileset));
    let map = element("map", &attributes, children.chain(map.layers.iter().map(layer)));
    format!("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n{map}\n")
}

fn properties(properties: &[Property]) -> Option<String> {
    let property =
        |property: &Property| element("property", &[("name", &property.name), ("value", &property.text())], None);
    (!properties.is_empty()).then(|| element("properties", &[], properties.iter().map(property)))
}

fn tileset(set: &Tileset) -> String {
    let image =
        element("image", &[("source", &set.image), ("width", &set.imagewidth), ("height", &set.imageheight)], None);
    let tile =
        |tile: &TileType| element("tile", &[("id", &tile.id), ("type", &tile.class)], properties(&tile.properties));
    let attributes: [(&str, &dyn ToString); 6] = [
        ("firstgid", &set.firstgid),
        ("name", &set.name),
        ("tilewidth", &set.tilewidth),
        ("tileheight", &set.tileheight),
        ("tilecount", &set.tilecount),
        ("columns", &set.columns),
    ];
    element("tileset", &attributes, std::iter::once(image).chain(set.tiles.iter().map(tile)))
}

fn layer(layer: &Layer) -> String {
    let Some((width, height)) = layer.width.zip(layer.height) else {
        return element(
            "objectgroup",
            &[("id", &layer.id), ("name", &layer.name)],
            layer.objects.iter().flatten().map(thing),
        );
    };
    let data = element("data", &[("encoding", &"csv")], Some(rows(layer)));
    element("layer", &[("id", &layer.id), ("name", &layer.name), ("width", &width), ("height", &height)], Some(data))
}

/// A tile layer's numbers, parted by commas, with a line for each row.
pub(super) fn rows(layer: &Layer) -> String {
    let Some(Data::Numbers(numbers)) = &layer.data else { return String::new() };
    let row = |row: &[u32]| row.iter().map(u32::to_string).collect::<Vec<String>>().join(",");
    numbers.chunks(layer.width.unwrap_or(1).max(1) as usize).map(row).collect::<Vec<String>>().join(",\n")
}

fn thing(thing: &Thing) -> String {
    let mut attributes: Vec<(&str, &dyn ToString)> =
        vec![("id", &thing.id), ("name", &thing.name), ("type", &thing.class), ("x", &thing.x), ("y", &thing.y)];
    if let Some(gid) = &thing.gid {
        attributes.extend([("gid", gid as &dyn ToString), ("width", &thing.width), ("height", &thing.height)]);
    }
    let points: Vec<String> = thing.polyline.iter().map(|Point { x, y }| format!("{x},{y}")).collect();
    let polyline = (!points.is_empty()).then(|| element("polyline", &[("points", &points.join(" "))], None));
    element("object", &attributes, properties(&thing.properties).into_iter().chain(polyline))
}

/// Reads what [`Edited`](super::Edited) needs of a map.
pub(super) fn read(source: &Source) -> Result<Document> {
    let text = source.text().trim_start();
    let skipped = source.text().len() - text.len();
    limits::check("the nesting of the XML", depth(text), limits::NESTING)
        .map_err(|error| error.in_file(source.name()))?;
    let xml = roxmltree::Document::parse(text).map_err(|why| {
        let line = why.pos().row as usize + source.text()[..skipped].matches('\n').count();
        source.fault_at(line, why.pos().col as usize, format!("this is not well-formed XML: {why}"))
    })?;
    let (reader, map) = (Reader { source, skipped }, xml.root_element());
    Ok(Document {
        orientation: text_of(map, "orientation"),
        infinite: map.attribute("infinite") == Some("1"),
        width: reader.number(map, "width")?,
        height: reader.number(map, "height")?,
        tilewidth: reader.number(map, "tilewidth")?,
        tileheight: reader.number(map, "tileheight")?,
        layers: reader.layers(map)?,
        tilesets: children(map, "tileset").map(|set| reader.tileset(set)).collect::<Result<_>>()?,
        properties: read_properties(map),
        ..Document::default()
    })
}

/// How deep the elements go, up to any damage. The parser of whole documents recurses, so this is asked first.
fn depth(text: &str) -> u64 {
    let mut reader = quick_xml::Reader::from_str(text);
    let (mut depth, mut deepest) = (0u64, 0);
    loop {
        match reader.read_event() {
            Ok(Event::Start(_)) => depth += 1,
            Ok(Event::End(_)) => depth = depth.saturating_sub(1),
            Ok(Event::Eof) | Err(_) => return deepest,
            Ok(_) => {}
        }
        deepest = deepest.max(depth);
    }
}

fn children<'a, 'b>(node: Node<'a, 'b>, name: &'static str) -> impl Iterator<Item = Node<'a, 'b>> {
    node.children().filter(move |child| child.has_tag_name(name))
}

fn text_of(node: Node, attribute: &str) -> String {
    node.attribute(attribute).unwrap_or_default().to_string()
}

fn class_of(node: Node) -> String {
    node.attribute("type").or(node.attribute("class")).unwrap_or_default().to_string()
}

fn read_properties(node: Node) -> Vec<Property> {
    let properties = children(node, "properties").flat_map(|list| children(list, "property"));
    properties
        .map(|node| Property::new(&text_of(node, "name"), node.attribute("value").or(node.text()).unwrap_or("")))
        .collect()
}

struct Reader<'a> {
    source: &'a Source,
    /// The bytes of white space before the XML.
    skipped: usize,
}

impl Reader<'_> {
    fn parse<T: FromStr>(&self, node: Node, what: &str, text: &str) -> Result<T> {
        let fault = || {
            self.source.fault_at_offset(
                self.skipped + node.range().start,
                format!("`{what}`: `{text:.20}` is not a valid number"),
            )
        };
        text.trim().parse().map_err(|_| fault().into())
    }

    /// An attribute that is 0 if absent.
    fn number<T: FromStr>(&self, node: Node, attribute: &str) -> Result<T> {
        self.parse(node, attribute, node.attribute(attribute).unwrap_or("0"))
    }

    fn tileset(&self, set: Node) -> Result<Tileset> {
        let tile = |tile: Node| {
            Ok(TileType { id: self.number(tile, "id")?, class: class_of(tile), properties: read_properties(tile) })
        };
        let tiles = children(set, "tile").map(tile).collect::<Result<_>>()?;
        Ok(Tileset { firstgid: self.number(set, "firstgid")?, name: text_of(set, "name"), tiles, ..Tileset::default() })
    }

    fn layers(&self, parent: Node) -> Result<Vec<Layer>> {
        let layer = |node: Node| {
            let data = children(node, "data").next();
            Ok(Layer {
                name: text_of(node, "name"),
                compression: data.map(|data| text_of(data, "compression")).unwrap_or_default(),
                data: data.map(|data| self.data(data)).transpose()?,
                objects: Some(children(node, "object").map(|thing| self.thing(thing)).collect::<Result<_>>()?),
                offsetx: self.number(node, "offsetx")?,
                offsety: self.number(node, "offsety")?,
                layers: self.layers(node)?,
                ..Layer::default()
            })
        };
        parent
            .children()
            .filter(|node| ["layer", "objectgroup", "group"].contains(&node.tag_name().name()))
            .map(layer)
            .collect()
    }

    fn data(&self, data: Node) -> Result<Data> {
        let text = data.text().unwrap_or_default().trim();
        let numbers: Result<Vec<u32>> = match data.attribute("encoding") {
            Some("base64") => return Ok(Data::Base64(text.to_string())),
            Some(_) => text.split_terminator(',').map(|number| self.parse(data, "data", number)).collect(),
            None => children(data, "tile").map(|tile| self.number(tile, "gid")).collect(),
        };
        numbers.map(Data::Numbers)
    }

    fn thing(&self, node: Node) -> Result<Thing> {
        Ok(Thing {
            id: self.number(node, "id")?,
            name: text_of(node, "name"),
            class: class_of(node),
            gid: node.has_attribute("gid").then(|| self.number(node, "gid")).transpose()?,
            x: self.number(node, "x")?,
            y: self.number(node, "y")?,
            width: self.number(node, "width")?,
            height: self.number(node, "height")?,
            rotation: self.number(node, "rotation")?,
            polyline: children(node, "polyline").map(|_| Point::default()).collect(),
            properties: read_properties(node),
            ..Thing::default()
        })
    }
}
