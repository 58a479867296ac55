//! Putting a template in place of a room. The room and its corridors are filled in, the template is drawn where it
//! touches nothing, and a new corridor is dug from one of its doorways to each old neighbour. So the rooms stay the same
//! in number and are joined as before, whichever generator made them.

use std::cmp::Reverse;
use std::collections::{BTreeMap, VecDeque};

use super::{DOORWAY, RoomTemplate};
use crate::dungeon::content::Contents;
use crate::dungeon::generate::Refusal;
use crate::dungeon::generate::canvas::paint;
use crate::dungeon::generate::furnish::site::Site;
use crate::dungeon::generate::halls::{HALL, NOBODY};
use crate::dungeon::{Area, Room};
use crate::grid::{Direction, Tile};
use crate::seed::Stream;

/// A floor must have this many of the templates, or all if they are fewer. It gets more where they fit.
const FEWEST_PLACED: usize = 3;

/// Templates tried on one floor, and rooms tried for each. Each try copies the map.
const TRIES: usize = 16;

/// The tiles of the longest corridor to a doorway.
const LONGEST_CORRIDOR: usize = 30;

/// Places each template at most once, if its contents are allowed beside those present.
pub(in crate::dungeon::generate) fn stamp_all(
    templates: &[RoomTemplate],
    site: &mut Site,
    is_allowed: &dyn Fn(&Contents, &Contents) -> bool,
    stream: &mut Stream,
) -> Result<(), Refusal> {
    let mut shuffled: Vec<&RoomTemplate> = templates.iter().collect();
    stream.shuffle(&mut shuffled);
    shuffled.sort_by_key(|template| (!template.is_last_room(), !template.is_first_room()));
    let (mut tried, mut placed) = (0, 0);
    for template in shuffled {
        let is_second =
            (template.is_first_room() && site.start.is_some()) || (template.is_last_room() && site.exit.is_some());
        if tried < TRIES && !is_second && is_allowed(&site.map.contents, &template.contents) {
            tried += 1;
            let rooms = rooms_for(template, site, stream);
            if let Some(stamped) = rooms.into_iter().take(TRIES).find_map(|room| stamped(site, room, template)) {
                (*site, placed) = (stamped, placed + 1);
            }
        }
    }
    let is_enough = placed >= tried.min(FEWEST_PLACED) && (placed > 0 || templates.is_empty());
    if is_enough { Ok(()) } else { Err(Refusal::NoPlaceForTemplates) }
}

/// The rooms that a template could replace, the larger ones mostly first. No two templates are neighbours.
fn rooms_for(template: &RoomTemplate, site: &Site, stream: &mut Stream) -> Vec<usize> {
    let most_corridors = if template.is_last_room() { 1 } else { template.doorways.len() };
    let is_generated = |room: usize| site.map.rooms[room].template.is_none();
    let suits = |&room: &usize| {
        let neighbours = &site.neighbours[room];
        neighbours.len() <= most_corridors
            && is_generated(room)
            && neighbours.iter().all(|&(next, _)| is_generated(next))
    };
    let weighed =
        |room: usize| (Reverse(i64::from(site.map.rooms[room].area.size()) * i64::from(stream.between(1..=8))), room);
    let mut rooms: Vec<_> = (0..site.map.rooms.len()).filter(suits).map(weighed).collect();
    rooms.sort_unstable();
    rooms.into_iter().map(|(_, room)| room).collect()
}

fn stamped(old: &Site, room: usize, template: &RoomTemplate) -> Option<Site> {
    let mut site = old.clone();
    let parts = old.neighbours[room].iter().flat_map(|&(_, corridor)| &old.map.corridors[corridor].parts);
    for tile in old.tiles_of(room).chain(parts.flat_map(|part| part.tiles())) {
        (site.map.floor[tile], site.owners[tile]) = (false, NOBODY);
    }
    let frame = free_frame(&site, old.map.rooms[room].centre, Area::of(&template.symbols))?;
    let moved = |tile: Tile| Tile::new(frame.x + tile.x, frame.y + tile.y);
    for tile in template.symbols.tiles().filter(|&tile| template.symbols[tile] != DOORWAY) {
        let is_floor = template.is_floor(tile);
        (site.map.floor[moved(tile)], site.owners[moved(tile)]) = (is_floor, if is_floor { room as u32 } else { HALL });
    }
    let doorways: Vec<(Tile, Direction)> = template.doorways.iter().map(|&(tile, way)| (moved(tile), way)).collect();
    for &(neighbour, corridor) in &old.neighbours[room] {
        let tiles = way_through_rock(&site, frame, &doorways, neighbour as u32)?;
        let corridor = &mut site.map.corridors[corridor];
        corridor.length = tiles.first()?.distance(*tiles.last()?) as i32 + 1;
        (corridor.thickness, corridor.parts) = (1, straight_runs(&tiles));
        for &part in &corridor.parts {
            paint(&mut site.map.floor, part, true);
            paint(&mut site.owners, part, HALL);
        }
    }
    let floor = template.symbols.tiles().filter(|&tile| template.is_floor(tile)).map(moved);
    let centre = floor.min_by_key(|tile| tile.distance(frame.centre()))?;
    site.map.rooms[room] = Room { template: Some(template.number), ..Room::around(frame.grown(-1), centre) };
    site.map.contents.extend(template.contents.iter().map(|(&tile, &content)| (moved(tile), content)));
    site.start = site.start.or(template.find(b'S').next().map(|tile| (room, moved(tile))));
    site.exit = site.exit.or(template.is_last_room().then(|| (room, template.find(b'E').next().map(moved))));
    Some(site)
}

/// The place nearest to `centre` where an area of this size is all rock, with two tiles of rock round it for corridors
/// if there is such a place.
fn free_frame(site: &Site, centre: Tile, size: Area) -> Option<Area> {
    const FARTHEST: i32 = 6;
    let whole = Area::of(&site.owners);
    let is_rock = |area: Area| {
        let mut rows = area.within(whole).rows(whole.width);
        rows.all(|row| site.owners.values()[row].iter().all(|&owner| owner == NOBODY))
    };
    let frames = Area::at(centre).grown(FARTHEST).tiles();
    let frames = frames.map(|middle| Area { x: middle.x - size.width / 2, y: middle.y - size.height / 2, ..size });
    let free = frames.filter(|&frame| whole.holds(frame) && is_rock(frame));
    free.min_by_key(|&frame| (!is_rock(frame.grown(2)), frame.centre().distance(centre)))
}

/// The shortest corridor from a doorway that is still shut to a room, with wall on both sides all the way.
fn way_through_rock(site: &Site, frame: Area, doorways: &[(Tile, Direction)], room: u32) -> Option<Vec<Tile>> {
    let inside = Area::of(&site.owners).grown(-1);
    let mut came_from: BTreeMap<Tile, Option<Tile>> = BTreeMap::new();
    let mut waiting: VecDeque<_> = doorways.iter().map(|&(tile, way)| (tile, way, None, 1)).collect();
    while let Some((tile, way, before, length)) = waiting.pop_front() {
        let sides = Direction::ALL.into_iter().filter(|&side| side != way && side != way.opposite());
        let is_rock = inside.holds(Area::at(tile)) && site.owners[tile] == NOBODY;
        if !is_rock || came_from.contains_key(&tile) || sides.clone().any(|side| site.map.floor[tile.step(side)]) {
            continue;
        }
        came_from.insert(tile, before);
        if site.owners[tile.step(way)] == room {
            return Some(std::iter::successors(Some(tile), |tile| came_from[tile]).collect());
        } else if !site.map.floor[tile.step(way)] && length < LONGEST_CORRIDOR {
            let onward = [way].into_iter().chain(sides).map(|way| (tile.step(way), way, Some(tile), length + 1));
            let in_no_template = |tile: Tile| {
                let mut drawn = site.map.rooms.iter().filter(|room| room.template.is_some());
                !frame.holds(Area::at(tile)) && drawn.all(|room| !room.area.grown(1).holds(Area::at(tile)))
            };
            waiting.extend(onward.filter(|&(next, ..)| in_no_template(next)));
        }
    }
    None
}

fn straight_runs(tiles: &[Tile]) -> Vec<Area> {
    let mut runs: Vec<Area> = Vec::new();
    for tile in tiles.iter().copied().map(Area::at) {
        match runs.last_mut() {
            Some(run) if run.joined(tile).size() == run.size() + 1 => *run = run.joined(tile),
            _ => runs.push(tile),
        }
    }
    runs
}
