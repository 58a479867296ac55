//! Steering by requirements: counts that suit them before a map is carved, a leaning while it gets its keys, and small
//! changes to it afterwards.

use super::furnish::Leaning;
use super::scaled;
use crate::dungeon::content::Content;
use crate::dungeon::survey::Survey;
use crate::dungeon::{Area, DungeonOptions, Generator, Map};
use crate::grid::Tile;
use crate::search::{Figures, Requirements};
use crate::seed::Stream;

/// The whole numbers that the requirements allow for a figure, from 0 to at most `i32::MAX`.
pub(super) fn allowed(required: &Requirements, figure: &str) -> (i32, i32) {
    let (least, most) = required.bounds(figure);
    (least.ceil().max(0.0) as i32, most.floor().max(0.0) as i32)
}

/// Asks for the loops that the requirements call for.
pub(super) fn suit_loops(options: &mut DungeonOptions, required: &Requirements) {
    let (least, most) = allowed(required, "loops");
    let takes = |name: &str| options.generator.own_options().contains(&name);
    let (takes_loops, takes_chance) = (takes("loops") && options.grow.is_none(), takes("loop-chance"));
    let missing = least - options.one_ways.unwrap_or(0).max(0);
    if takes_loops && missing > options.loops.unwrap_or(0).max(0) {
        options.loops = Some(missing);
    }
    if takes_chance && most == 0 {
        options.loop_chance.get_or_insert(0.0);
    }
}

/// Asks for `least` to `most` rooms, unless the options settle their number. `usual` is the count of `corridors`.
pub(super) fn suit_rooms(options: &mut DungeonOptions, (least, most): (i32, i32), inside: Area, usual: i32) {
    let counts = [options.n_rooms, options.min_rooms, options.max_rooms, options.min_points, options.max_points];
    if (least, most) == (0, i32::MAX) || counts.iter().any(Option::is_some) || options.grow.is_some() {
        return;
    }
    let (fewest, most) = (least.max(scaled(20, inside)).min(most).max(1), most.max(1));
    let highest = (most < scaled(150, inside)).then_some(most);
    // About one region in five stays solid.
    let points = |rooms: i32| rooms.saturating_add(rooms / 4);
    match options.generator {
        Generator::Corridors if !(least..=most).contains(&usual) => options.n_rooms = Some(usual.max(least).min(most)),
        Generator::Rooms => (options.min_rooms, options.max_rooms) = (Some(fewest), highest),
        Generator::Voronoi => (options.min_points, options.max_points) = (Some(points(fewest)), highest.map(points)),
        _ => {}
    }
}

/// Where to put the keys of the next try, given the figures of the best so far. Its strength is random, so that the
/// tries spread over a narrow range too.
pub(super) fn leaning(figures: &Figures, required: &Requirements, stream: &mut Stream) -> Leaning {
    let needs_more = |name: &str| {
        let ((least, most), value) = (required.bounds(name), figures.get(name).unwrap_or_default());
        i32::from(value < least) - i32::from(value > most)
    };
    let longer = ["backtracking", "key_detour", "challenge", "distance"].map(needs_more).iter().sum::<i32>().signum();
    Leaning { step_worth: f64::from(longer) * stream.unit() / 2.0, keys_first: needs_more("door_first_share") < 0 }
}

/// The map with one random change that should bring a required figure nearer. It may well be worse, or unsound.
pub(super) fn changed(map: &Map, figures: &Figures, required: &Requirements, stream: &mut Stream) -> Option<Map> {
    let names: Vec<&str> = required.names().collect();
    let gap_of = |name: &str| {
        let ((least, most), value) = (allowed(required, name), figures.get(name).unwrap_or(0.0) as i32);
        value.max(least).min(most) - value
    };
    let missed: Vec<&str> = names.iter().copied().filter(|name| gap_of(name) != 0).collect();
    let name = *stream.pick(if missed.is_empty() { &names } else { &missed })?;
    // A condition on a sum does not say which way each figure should go.
    let gap = if missed.is_empty() { stream.between(-8..=8) } else { gap_of(name) };
    let count = (gap.unsigned_abs() >> stream.below(3)).max(1) as usize;
    let is_cave = map.rooms.is_empty();
    let mut map = map.clone();
    match name {
        "dead_ends" if gap < 0 => flip(&mut map, true, |open| open.count_ones() == 1, count, stream),
        "dead_ends" => flip(&mut map, false, |open| open.count_ones() == 1, count, stream),
        "loops" if is_cave => flip(&mut map, gap < 0, |open| open == 0b1001 || open == 0b0110, count, stream),
        "floor" if is_cave => flip(&mut map, gap < 0, |open| (1..4).contains(&open.count_ones()), count, stream),
        _ if map.rooms.iter().any(|room| room.role.is_some()) => shift_in_room(&mut map, stream)?,
        _ => move_ends(&mut map, allowed(required, "distance"), stream)?,
    }
    Some(map)
}

/// Turns up to `count` tiles of floor into wall, or of wall into floor, among those whose open sides `suit`: a bit for
/// each of up, left, right and down.
fn flip(map: &mut Map, is_floor: bool, suit: fn(u8) -> bool, count: usize, stream: &mut Stream) {
    let open_sides = |map: &Map, tile: Tile| {
        tile.neighbours()
            .into_iter()
            .rev()
            .fold(0, |bits, next| bits << 1 | u8::from(map.floor.get(next) == Some(&true)))
    };
    let mut is_fixed = map.floor.map(|_| false);
    let drawn = map.rooms.iter().filter(|room| room.template.is_some()).flat_map(|room| room.area.grown(1).tiles());
    let centres = map.rooms.iter().map(|room| room.centre);
    for tile in map.contents.keys().copied().chain([map.start, map.exit]).chain(centres).chain(drawn) {
        is_fixed[tile] = true;
    }
    let suits = |map: &Map, tile: Tile| map.floor[tile] == is_floor && !is_fixed[tile] && suit(open_sides(map, tile));
    // An outer wall stays whole, but floor at the edge may be filled.
    let area = Area::of(&map.floor).grown(if is_floor { 0 } else { -1 });
    let mut tiles: Vec<Tile> = area.tiles().filter(|&tile| suits(map, tile)).collect();
    stream.shuffle(&mut tiles);
    let mut flipped = 0;
    while let Some(tile) = tiles.pop().filter(|_| flipped < count) {
        if suits(map, tile) {
            map.floor[tile] = !is_floor;
            flipped += 1;
            // What is left of a dead end may be another, which takes the place of the first in the count.
            let is_dead_end = |&next: &Tile| {
                area.holds(Area::at(next)) && suits(map, next) && open_sides(map, next).count_ones() == 1
            };
            if let Some(next) = tile.neighbours().into_iter().find(is_dead_end).filter(|_| is_floor) {
                tiles.push(next);
                flipped -= 1;
            }
        }
    }
}

/// Moves a key or the start a few tiles within its room.
fn shift_in_room(map: &mut Map, stream: &mut Stream) -> Option<()> {
    let keys = map.contents.iter().filter(|(_, content)| content.door().is_some()).map(|(&tile, _)| tile);
    let from = *stream.pick(&keys.chain([map.start]).collect::<Vec<Tile>>())?;
    let to = Tile::new(from.x + stream.between(-2..=2), from.y + stream.between(-2..=2));
    let span = Area::at(from).joined(Area::at(to));
    let room = map.rooms.iter().find(|room| room.area.holds(span))?;
    let is_clear = span.tiles().all(|tile| map.floor[tile]) && !map.contents.contains_key(&to);
    if !is_clear || room.template.is_some() || [map.start, map.exit].contains(&to) {
        return None;
    }
    let key: Option<Content> = map.contents.remove(&from);
    map.contents.extend(key.map(|key| (to, key)));
    map.start = if key.is_some() { map.start } else { to };
    Some(())
}

/// Moves the exit, and half the time the start, to tiles whose distance is as near to the allowed ones as can be.
fn move_ends(map: &mut Map, (least, most): (i32, i32), stream: &mut Stream) -> Option<()> {
    let mut is_place = map.floor.map(|_| map.rooms.is_empty());
    map.rooms.iter().for_each(|room| super::canvas::paint(&mut is_place, room.area, true));
    let places: Vec<Tile> = Survey::new(&map.floor, map.start).reached().filter(|&tile| is_place[tile]).collect();
    let start = match stream.below(4) {
        0 => *places.last()?,
        1 => *stream.pick(&places)?,
        _ => map.start,
    };
    let survey = Survey::new(&map.floor, start);
    let miss = |tile: Tile| {
        let distance = survey.distance(tile).unwrap_or(0) as i32;
        distance.abs_diff(distance.max(least).min(most))
    };
    let others = || places.iter().copied().filter(|&tile| tile != start);
    let nearest = others().map(miss).min()?;
    let exits: Vec<Tile> = others().filter(|&tile| miss(tile) == nearest).collect();
    (map.start, map.exit) = (start, *stream.pick(&exits)?);
    Some(())
}
