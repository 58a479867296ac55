//! Loops and one-way shortcuts that lead round no door.
//!
//! A loop joins two rooms behind the same doors. A shortcut leads back towards the start, to a room behind no door that
//! the player has not opened already.

use super::gates::GatePlan;
use super::site::Site;
use crate::dungeon::content::Content;
use crate::dungeon::generate::Refusal;
use crate::dungeon::generate::canvas::paint;
use crate::dungeon::generate::halls::{Lane, hall};
use crate::dungeon::{Area, Map};
use crate::grid::{Direction, Tile};
use crate::seed::Stream;

/// A hall that spares more corridors than this is no better for it.
const LONGEST_WAY_ROUND: u32 = 6;

/// Two rooms that a hall could join.
struct Link<'a> {
    /// The one that is farther from the start.
    from: usize,
    to: usize,
    lanes: &'a [Lane],
    /// Higher for a short hall that spares a long way round.
    worth: f64,
    is_dug: bool,
}

pub(super) fn dig(
    map: &mut Map,
    site: &Site,
    plan: &GatePlan,
    loops: usize,
    one_ways: usize,
    stream: &mut Stream,
) -> Result<(), Refusal> {
    let mut links = links(site, plan, stream);
    let has_key = |room: usize| f64::from(u8::from(plan.gates.iter().any(|gate| gate.key_room == room)));
    // A loop through a key's room could put the key on the direct way, while a way home from there is a reward.
    let as_loop = |link: &Link| {
        let is_allowed = plan.sections[link.from] == plan.sections[link.to];
        is_allowed.then(|| link.worth - 3.0 * (has_key(link.from) + has_key(link.to)))
    };
    let as_shortcut = |link: &Link| {
        let is_allowed = plan.tree.leads_to(plan.sections[link.to], link.from);
        is_allowed.then(|| link.worth + 3.0 * (has_key(link.from) - has_key(link.to)))
    };
    if dig_best(map, &mut links, loops, as_loop).len() < loops {
        return Err(Refusal::NoPlaceForLoops);
    }
    let shortcuts = dig_best(map, &mut links, one_ways, as_shortcut);
    if shortcuts.len() < one_ways {
        return Err(Refusal::NoPlaceForOneWays);
    }
    for (to, Lane { area, is_level, .. }) in shortcuts {
        let (first, last) = (Tile::new(area.x, area.y), Tile::new(area.right() - 1, area.bottom() - 1));
        let way = if is_level { Direction::Right } else { Direction::Down };
        let (tile, way) = if site.owners[last.step(way)] == to as u32 { (last, way) } else { (first, way.opposite()) };
        map.contents.insert(tile, Content::OneWay(way));
    }
    let as_spare = |link: &Link| as_loop(link).filter(|&worth| worth > 0.0);
    dig_best(map, &mut links, site.spare_loops.saturating_sub(loops), as_spare);
    Ok(())
}

/// The lanes between each two rooms. The exit's room keeps its one way in.
fn pairs(site: &Site, exit: usize) -> impl Iterator<Item = &[Lane]> {
    site.lanes.chunk_by(|a, b| a.rooms == b.rooms).filter(move |lanes| !lanes[0].rooms.contains(&(exit as u32)))
}

/// How many loops could be dug that pass a third room, and so are more than a second door beside the first.
pub(super) fn round_trips(site: &Site, plan: &GatePlan) -> usize {
    let is_round_trip = |&[a, b]: &[usize; 2]| {
        plan.sections[a] == plan.sections[b] && plan.tree.rooms[a].parent != b && plan.tree.rooms[b].parent != a
    };
    pairs(site, plan.exit).map(|lanes| lanes[0].rooms.map(|room| room as usize)).filter(is_round_trip).count()
}

fn links<'a>(site: &'a Site, plan: &GatePlan, stream: &mut Stream) -> Vec<Link<'a>> {
    let link = |lanes: &'a [Lane]| {
        let mut rooms = lanes[0].rooms.map(|room| room as usize);
        rooms.sort_by_key(|&room| plan.tree.rooms[room].steps);
        let [to, from] = rooms;
        let spared = match plan.tree.distance(from, to) {
            1 => -6.0,
            corridors => f64::from(corridors.min(LONGEST_WAY_ROUND)),
        };
        let worth = spared - f64::from(lanes[0].area.size()) / 4.0 + 2.0 * stream.unit();
        Link { from, to, lanes, worth, is_dug: false }
    };
    pairs(site, plan.exit).map(link).collect()
}

/// Digs up to `count` of the links that have a score, the highest first. Returns each hall with the room it leads to.
fn dig_best(
    map: &mut Map,
    links: &mut [Link],
    count: usize,
    score: impl Fn(&Link) -> Option<f64>,
) -> Vec<(usize, Lane)> {
    let mut ranked: Vec<(f64, &mut Link)> =
        links.iter_mut().filter(|link| !link.is_dug).filter_map(|link| Some((score(link)?, link))).collect();
    ranked.sort_by(|a, b| b.0.total_cmp(&a.0));
    let dug = ranked.into_iter().filter_map(|(_, link)| {
        // From the middle, since doors in corners look wrong.
        let (before, after) = link.lanes.split_at(link.lanes.len() / 2);
        let lane = *after.iter().chain(before.iter().rev()).find(|lane| is_clear(map, lane))?;
        paint(&mut map.floor, lane.area, true);
        map.corridors.push(hall(link.from as u32, link.to as u32, lane.area));
        link.is_dug = true;
        Some((link.to, lane))
    });
    dug.take(count).collect()
}

/// Whether a hall here would have wall on both sides all the way.
fn is_clear(map: &Map, lane: &Lane) -> bool {
    let Area { x, y, width, height } = lane.area;
    let with_sides = if lane.is_level { Area::new(x, y - 1, width, 3) } else { Area::new(x - 1, y, 3, height) };
    with_sides.tiles().all(|tile| !map.floor[tile])
}
