//! Joining rooms that already stand, by straight halls one tile thick. `rooms` and `voronoi` both end this way.
//!
//! Every run of wall that has a room at each end is a lane. The joined part starts as one room and takes in a
//! neighbour at a time, short halls first. No hall crosses or grazes anything, so each joins just its two rooms.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::canvas::paint;
use super::{Canvas, Carving};
use crate::dungeon::{Area, Corridor, Room};
use crate::grid::{Grid, Tile};
use crate::seed::Stream;

/// In a grid of owners, a tile of no room.
pub(super) const NOBODY: u32 = u32::MAX;

/// In a grid of owners, a tile of a hall.
pub(super) const HALL: u32 = u32::MAX - 1;

/// Halls count as up to this many tiles longer, at random, so that the nearest room is not always the one joined.
const RANDOM_EXTRA: i32 = 6;

/// A hall that is only a short cut may be this long. Longer ones cut across the look of the map.
const LONGEST_SHORT_CUT: i32 = 12;

pub(super) struct Halls {
    /// The longest hall.
    pub longest: i32,
    /// Joining stops at this many rooms.
    pub most_rooms: usize,
    pub loop_chance: f64,
}

#[derive(Clone, Copy)]
pub(super) struct Lane {
    /// The lower number first.
    pub rooms: [u32; 2],
    pub area: Area,
    pub is_level: bool,
}

impl Halls {
    /// Joins as many rooms as it can, walls in the rest, and numbers those kept in the order of joining.
    pub fn join(&self, canvas: &mut Canvas, mut owners: Grid<u32>, rooms: &[Room], stream: &mut Stream) -> Carving {
        let lanes = lanes(&owners, self.longest);
        let pairs: Vec<&[Lane]> = lanes.chunk_by(|a, b| a.rooms == b.rooms).collect();
        let mut pairs_of = vec![Vec::new(); rooms.len()];
        for (pair, lanes) in pairs.iter().enumerate() {
            lanes[0].rooms.iter().for_each(|&room| pairs_of[room as usize].push(pair));
        }

        let mut carving = Carving::default();
        let mut numbers = vec![NOBODY; rooms.len()];
        let mut is_dug = vec![false; pairs.len()];
        let mut waiting = BinaryHeap::new();
        let mut newest = in_largest_group(rooms.len(), &pairs);
        while let Some(room) = newest.take() {
            numbers[room] = carving.rooms.len() as u32;
            carving.rooms.push(rooms[room]);
            for &pair in &pairs_of[room] {
                waiting.push(Reverse((pairs[pair][0].area.size() + stream.between(0..=RANDOM_EXTRA), pair)));
            }
            while newest.is_none() && carving.rooms.len() < self.most_rooms {
                let Some(Reverse((_, pair))) = waiting.pop() else { break };
                let ends = pairs[pair][0].rooms.map(|room| room as usize);
                let Some(far) = (0..2).find(|&end| numbers[ends[end]] == NOBODY) else { continue };
                if let Some(area) = dig(canvas, &mut owners, pairs[pair], stream) {
                    carving.corridors.push(hall(numbers[ends[1 - far]], carving.rooms.len() as u32, area));
                    (is_dug[pair], newest) = (true, Some(ends[far]));
                }
            }
        }

        for (lanes, _) in pairs.iter().zip(is_dug).filter(|(_, is_dug)| !is_dug) {
            let [from, to] = lanes[0].rooms.map(|room| numbers[room as usize]);
            let may = from != NOBODY && to != NOBODY && lanes[0].area.size() <= LONGEST_SHORT_CUT;
            if may && stream.chance(self.loop_chance) {
                carving.corridors.extend(dig(canvas, &mut owners, lanes, stream).map(|area| hall(from, to, area)));
            }
        }
        for (owner, room) in (0..).zip(rooms).filter(|&(owner, _)| numbers[owner as usize] == NOBODY) {
            room.area.tiles().filter(|&tile| owners[tile] == owner).for_each(|tile| canvas.floor[tile] = false);
            canvas.note("drop", room.area);
        }
        carving
    }
}

pub(super) fn hall(from: u32, to: u32, area: Area) -> Corridor {
    Corridor { from, to, length: area.size(), thickness: 1, parts: vec![area] }
}

/// Every lane, with those between the same two rooms together. One pass in reading order finds both sorts, by
/// keeping the last room seen in the row and in each column.
pub(super) fn lanes(owners: &Grid<u32>, longest: i32) -> Vec<Lane> {
    let mut lanes = Vec::new();
    let mut add = |a: u32, b: u32, area: Area, is_level: bool| {
        if a != NOBODY && area.size() <= longest {
            lanes.push(Lane { rooms: [a.min(b), a.max(b)], area, is_level });
        }
    };
    let mut above = vec![(NOBODY, 0); owners.width() as usize];
    for (y, row) in (0..).zip(owners.rows()) {
        let mut left = (NOBODY, 0);
        for ((x, &owner), above) in (0..).zip(row).zip(&mut above).filter(|((_, owner), _)| **owner != NOBODY) {
            if owner != left.0 {
                add(left.0, owner, Area::new(left.1 + 1, y, x - left.1 - 1, 1), true);
            }
            if owner != above.0 {
                add(above.0, owner, Area::new(x, above.1 + 1, 1, y - above.1 - 1), false);
            }
            (left, *above) = ((owner, x), (owner, y));
        }
    }
    lanes.sort_by_key(|lane| u64::from(lane.rooms[0]) << 32 | u64::from(lane.rooms[1]));
    lanes
}

/// A room of the largest group that lanes connect.
fn in_largest_group(rooms: usize, pairs: &[&[Lane]]) -> Option<usize> {
    let (mut leaders, mut sizes): (Vec<usize>, _) = ((0..rooms).collect(), vec![1; rooms]);
    for lanes in pairs {
        let [a, b] = lanes[0].rooms.map(|room| {
            let mut room = room as usize;
            while leaders[room] != room {
                room = leaders[room];
            }
            room
        });
        if a != b {
            let (larger, smaller) = if sizes[a] >= sizes[b] { (a, b) } else { (b, a) };
            leaders[smaller] = larger;
            sizes[larger] += sizes[smaller];
        }
    }
    (0..rooms).max_by_key(|&room| sizes[room])
}

/// Digs one of the lanes between two rooms, from near the middle if it can, since doors in corners look wrong.
fn dig(canvas: &mut Canvas, owners: &mut Grid<u32>, lanes: &[Lane], stream: &mut Stream) -> Option<Area> {
    let first = lanes.len() / 4 + stream.below(lanes.len() - lanes.len() / 4 * 2);
    let lane = lanes[first..].iter().chain(lanes[..first].iter().rev()).find(|lane| {
        let (dx, dy) = if lane.is_level { (0, 1) } else { (1, 0) };
        let is_clear = |tile: Tile| owners[tile] == NOBODY || lane.rooms.contains(&owners[tile]);
        lane.area
            .tiles()
            .all(|tile| [-1, 0, 1].iter().all(|side| is_clear(Tile::new(tile.x + side * dx, tile.y + side * dy))))
    })?;
    paint(owners, lane.area, HALL);
    canvas.open("hall", lane.area);
    Some(lane.area)
}
