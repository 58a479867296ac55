//! Rooms and corridors as the rectangles of a scene, and back after a designer has moved, added or deleted some.

use std::collections::BTreeMap;

use serde_json::Value;

use super::{Area, Corridor, Map, Room};
use crate::grid::Tile;
use crate::scene::{Region, Scene};
use crate::{Error, Result};

const ROOM: &str = "room";
const CORRIDOR: &str = "corridor";

/// Corridors name their rooms by it, and the parts of a crooked corridor share it.
const NUMBER: &str = "number";

/// A room's centre, counted from its corner so that it moves with the room.
const CENTRE: [&str; 2] = ["centreX", "centreY"];

/// Each plain field of `record` is a property.
fn region(class: &str, number: usize, area: Area, record: &impl serde::Serialize) -> Region {
    let fields = serde_json::to_value(record).unwrap_or_default();
    let plain = fields.as_object().into_iter().flatten().filter(|(_, value)| !value.is_object() && !value.is_array());
    let text = |value: &Value| value.as_str().map_or_else(|| value.to_string(), str::to_string);
    let mut properties: BTreeMap<_, _> = plain.map(|(name, value)| (name.clone(), text(value))).collect();
    properties.insert(NUMBER.to_string(), number.to_string());
    let (corner, width, height) = (Tile::new(area.x, area.y), area.width, area.height);
    Region { class: class.to_string(), name: String::new(), corner, width, height, properties }
}

pub(super) fn of(map: &Map) -> Vec<Region> {
    let rooms = map.rooms.iter().enumerate().map(|(number, room)| {
        let mut region = region(ROOM, number, room.area, room);
        let centre = [room.centre.x - room.area.x, room.centre.y - room.area.y];
        region.properties.extend(CENTRE.iter().zip(centre).map(|(name, at)| (name.to_string(), at.to_string())));
        Region { name: format!("{ROOM} {number}"), ..region }
    });
    let corridors = map.corridors.iter().enumerate().flat_map(|(number, corridor)| {
        let no_part = corridor.parts.is_empty().then(Area::default);
        corridor.parts.iter().copied().chain(no_part).map(move |part| region(CORRIDOR, number, part, corridor))
    });
    rooms.chain(corridors).collect()
}

fn area(region: &Region) -> Area {
    Area::new(region.corner.x, region.corner.y, region.width, region.height)
}

fn whole(region: &Region, name: &str) -> Option<u32> {
    region.properties.get(name)?.trim().parse().ok()
}

fn room(region: &Region) -> Result<Room> {
    let area = area(region);
    let within =
        |name: &str, size: i32| whole(region, name).and_then(|at| i32::try_from(at).ok()).filter(|&at| at < size);
    let (x, y) = (within(CENTRE[0], area.width), within(CENTRE[1], area.height));
    let centre = Tile::new(area.x + x.unwrap_or(area.width / 2), area.y + y.unwrap_or(area.height / 2));
    let value = |text: &str| text.trim().parse::<u32>().map_or_else(|_| Value::from(text.trim()), Value::from);
    let given = region.properties.iter().filter(|(_, text)| !text.trim().is_empty());
    let mut fields: serde_json::Map<_, _> = given.map(|(name, text)| (name.clone(), value(text))).collect();
    fields.extend([("area".to_string(), serde_json::json!(area)), ("centre".to_string(), serde_json::json!(centre))]);
    match serde_json::from_value(fields.into()) {
        // A room that the designer drew may have properties of her game's own under the names of ours.
        Err(_) if !region.properties.contains_key(CENTRE[0]) => Ok(Room::around(area, centre)),
        read => read.map_err(|why| Error::input(format!("the room at {}: {why}", region.corner))),
    }
}

/// The rooms and the corridors between them, numbered afresh. What reaches off the map is cut to it.
pub(super) fn read(scene: &Scene) -> Result<(Vec<Room>, Vec<Corridor>)> {
    if let Some(rooms) = scene.properties.get("rooms") {
        // The first release kept both lists in properties of the map.
        let damaged = |why| Error::input(format!("the property `rooms` or `corridors` is damaged: {why}"));
        let corridors = scene.properties.get("corridors").map_or("[]", String::as_str);
        return Ok((serde_json::from_str(rooms).map_err(damaged)?, serde_json::from_str(corridors).map_err(damaged)?));
    }
    let all = |class: &str| {
        let cut = |region: &Region| {
            let Area { x, y, width, height } = area(region).within(Area::of(&scene.ground));
            Region { corner: Tile::new(x, y), width, height, ..region.clone() }
        };
        let mut all: Vec<Region> =
            scene.regions.iter().filter(|it| it.class.eq_ignore_ascii_case(class)).map(cut).collect();
        all.sort_by_key(|region| whole(region, NUMBER).unwrap_or(u32::MAX));
        all
    };
    let rooms: Vec<Region> = all(ROOM).into_iter().filter(|room| room.width > 0).collect();
    // A copy of a room has its number too, which stays with the first.
    let places: BTreeMap<u32, u32> =
        rooms.iter().enumerate().rev().filter_map(|(place, room)| Some((whole(room, NUMBER)?, place as u32))).collect();
    let corridor = |parts: &[Region]| {
        let (first, place) = (&parts[0], |end: &str| places.get(&whole(&parts[0], end)?).copied());
        let size =
            |name: &str, usual: i32| first.properties.get(name).and_then(|it| it.trim().parse().ok()).unwrap_or(usual);
        Some(Corridor {
            from: place("from")?,
            to: place("to")?,
            length: size("length", first.width.max(first.height)),
            thickness: size("thickness", first.width.min(first.height)),
            parts: parts.iter().map(area).filter(|part| part.width > 0).collect(),
        })
    };
    let is_one = |a: &Region, b: &Region| [NUMBER, "from", "to"].iter().all(|name| whole(a, name) == whole(b, name));
    Ok((rooms.iter().map(room).collect::<Result<_>>()?, all(CORRIDOR).chunk_by(is_one).filter_map(corridor).collect()))
}
