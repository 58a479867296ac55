//! Rooms that are joined as a tree, with the places where a door can stand and where a hall can be dug.

use crate::dungeon::generate::Carving;
use crate::dungeon::generate::borders::REACH;
use crate::dungeon::generate::canvas::paint;
use crate::dungeon::generate::halls::{self, HALL, Lane, NOBODY};
use crate::dungeon::{Area, Corridor, Map};
use crate::grid::{Direction, Grid, Tile};

/// Longer halls cut across the look of the map, and are dull to walk.
const LONGEST_HALL: i32 = 16;

#[derive(Clone)]
pub(in crate::dungeon::generate) struct Site {
    /// Its start and exit mean nothing yet.
    pub map: Map,
    /// For each tile, its room. A corridor is [`HALL`], and so is a wall that was drawn by hand, which must stay.
    pub owners: Grid<u32>,
    /// The loops that were filled in to make the tree, and should be dug again where they can be.
    pub spare_loops: usize,
    /// The room and the tile of a start that a template brought.
    pub start: Option<(usize, Tile)>,
    /// The room that a template with a boss or an exit became, and the exit if it has one.
    pub exit: Option<(usize, Option<Tile>)>,
    /// For each room, its neighbours, each with the corridor to it.
    pub neighbours: Vec<Vec<(usize, usize)>>,
    /// For each corridor, where a door could stand.
    pub necks: Vec<Vec<Neck>>,
    /// Where halls could be dug, with those between the same two rooms together.
    pub lanes: Vec<Lane>,
}

/// A line of tiles across a corridor, from wall to wall. A door takes one of them, and the rest are walled up.
#[derive(Clone, Copy)]
pub(in crate::dungeon::generate) struct Neck {
    pub across: Area,
    pub door: Tile,
}

impl Site {
    /// Every generator records first the corridors that join a new room, so the rest are its loops.
    pub fn new(floor: Grid<bool>, Carving { rooms, mut corridors, .. }: Carving) -> Site {
        let mut map = Map::bare(floor, Tile::default(), Tile::default());
        let spare = corridors.split_off(rooms.len() - 1);
        spare.iter().flat_map(|hall| &hall.parts).for_each(|&part| paint(&mut map.floor, part, false));
        let mut owners = map.floor.map(|_| NOBODY);
        corridors.iter().flat_map(|corridor| &corridor.parts).for_each(|&part| paint(&mut owners, part, HALL));
        let mut waiting = Vec::new();
        for (number, room) in (0..).zip(&rooms) {
            waiting.push(room.centre);
            while let Some(tile) = waiting.pop() {
                if map.floor[tile] && owners[tile] == NOBODY {
                    owners[tile] = number;
                    waiting.extend(tile.neighbours());
                }
            }
        }
        let mut neighbours = vec![Vec::new(); rooms.len()];
        for (number, corridor) in corridors.iter().enumerate() {
            neighbours[corridor.from as usize].push((corridor.to as usize, number));
            neighbours[corridor.to as usize].push((corridor.from as usize, number));
        }
        (map.rooms, map.corridors) = (rooms, corridors);
        let (start, exit, necks, lanes) = Default::default();
        Site { map, owners, spare_loops: spare.len(), start, exit, neighbours, necks, lanes }
    }

    /// Finds the necks and the lanes, once the rooms have their last shape.
    pub fn find_halls(&mut self) {
        self.necks = self.map.corridors.iter().map(|corridor| necks(&self.map.floor, corridor)).collect();
        self.lanes = halls::lanes(&self.owners, LONGEST_HALL);
        self.lanes.retain(|lane| lane.rooms[1] != HALL && lane.area.size() > 0);
    }

    pub fn tiles_of(&self, room: usize) -> impl Iterator<Item = Tile> {
        let bounds = self.map.rooms[room].area.grown(REACH).within(Area::of(&self.owners));
        bounds.tiles().filter(move |&tile| self.owners[tile] == room as u32)
    }
}

fn necks(floor: &Grid<bool>, corridor: &Corridor) -> Vec<Neck> {
    let thickness = corridor.thickness;
    let neck = |first: Tile, along: Direction, side: Direction| {
        let (dx, dy) = side.offset();
        let last = Tile::new(first.x + dx * (thickness - 1), first.y + dy * (thickness - 1));
        let across = Area::at(first).joined(Area::at(last));
        let door = across.centre();
        let is_floor = |tile: Tile| floor.get(tile) == Some(&true);
        let is_walled = !is_floor(first.step(side.opposite())) && !is_floor(last.step(side));
        let leads_on = is_floor(door.step(along)) && is_floor(door.step(along.opposite()));
        (is_walled && leads_on).then_some(Neck { across, door })
    };
    let mut necks = Vec::new();
    for part in &corridor.parts {
        if part.height == thickness {
            let columns = (part.x..part.right()).map(|x| Tile::new(x, part.y));
            necks.extend(columns.filter_map(|first| neck(first, Direction::Right, Direction::Down)));
        }
        if part.width == thickness {
            let rows = (part.y..part.bottom()).map(|y| Tile::new(part.x, y));
            necks.extend(rows.filter_map(|first| neck(first, Direction::Down, Direction::Right)));
        }
    }
    necks
}
