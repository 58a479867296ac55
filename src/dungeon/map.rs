//! A dungeon that is known to be legal, and its form as rows of text.

use std::fmt;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Area;
use super::colours::Colours;
use crate::grid::{Grid, Tile};
use crate::text::Source;
use crate::{Error, ErrorKind, Fault, Result, json, limits};

/// Marks the walk in a solution's map. It reads as floor.
pub(super) const FOOTPRINT: u8 = b'*';

/// Wall and floor, with a start and an exit on two different floor tiles. It displays as its rows.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Map {
    pub(super) floor: Grid<bool>,
    pub(super) start: Tile,
    pub(super) exit: Tile,
    pub(super) rooms: Vec<Room>,
    pub(super) corridors: Vec<Corridor>,
    pub(super) colours: Colours,
}

/// A room as its generator laid it out. Rooms are numbered from 0, by their place in the list.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Room {
    /// Its rectangle, before any border noise; for a Voronoi room, the smallest rectangle round it.
    pub area: Area,
    /// A floor tile in its middle.
    pub centre: Tile,
}

/// A corridor, hall or doorway between two rooms.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Corridor {
    /// The number of the room that it leaves.
    pub from: u32,
    /// The number of the room that it enters.
    pub to: u32,
    /// The tiles between the two rooms, as the crow flies.
    pub length: i32,
    /// The tiles across it.
    pub thickness: i32,
    /// The rectangles of floor that it is made of: one if it is straight.
    pub parts: Vec<Area>,
}

impl Room {
    pub(super) fn filling(area: Area) -> Room {
        Room { area, centre: area.centre() }
    }
}

impl Map {
    /// Reads a drawn map, or any of a level's JSON files.
    pub fn read(source: &Source) -> Result<json::Parsed<Map>> {
        if json::is_json(source) {
            return Ok(super::files::read(source)?.map(|saved| saved.map));
        }
        let mut ends = Ends::default();
        let floor = source.grid(|tile, symbol| ends.is_floor(tile, symbol))?;
        Ok(json::Parsed::clean(ends.on(floor).map_err(|error| error.in_file(source.name()))?))
    }

    /// A map with no record of rooms.
    pub(super) fn bare(floor: Grid<bool>, start: Tile, exit: Tile) -> Map {
        Map { floor, start, exit, rooms: Vec::new(), corridors: Vec::new(), colours: Colours::default() }
    }

    /// For each tile, whether it is floor.
    pub fn floor(&self) -> &Grid<bool> {
        &self.floor
    }

    /// Where the player starts.
    pub fn start(&self) -> Tile {
        self.start
    }

    /// Where the player must get to.
    pub fn exit(&self) -> Tile {
        self.exit
    }

    /// Its rooms, if a generator recorded any.
    pub fn rooms(&self) -> &[Room] {
        &self.rooms
    }

    /// What joins its rooms.
    pub fn corridors(&self) -> &[Corridor] {
        &self.corridors
    }

    /// The map cut down to its floor, with exactly `margin` tiles of wall on every side.
    pub fn cropped(&self, margin: u32) -> Result<Map> {
        limits::check("the margin", margin.into(), limits::BOARD_SIDE)?;
        self.framed(self.used_area().grown(margin as i32))
    }

    /// The smallest area that holds all the floor.
    pub(super) fn used_area(&self) -> Area {
        let spans = (0..).zip(self.floor.rows()).filter_map(|(y, row)| {
            let (first, last) = (row.iter().position(|&open| open)?, row.iter().rposition(|&open| open)?);
            Some(Area::new(first as i32, y, (last - first + 1) as i32, 1))
        });
        spans.fold(Area::at(self.start), Area::joined)
    }

    /// The map within another frame, which must hold all its floor. What is new is wall.
    pub(super) fn framed(&self, frame: Area) -> Result<Map> {
        limits::check_board(frame.width as u64, frame.height as u64)?;
        let origin = Tile::new(frame.x, frame.y);
        let moved = |tile: Tile| Tile::new(tile.x - origin.x, tile.y - origin.y);
        let kept = frame.within(Area::of(&self.floor));
        let mut floor = Grid::new(frame.width, frame.height, false);
        for (from, to) in kept.rows(self.floor.width()).zip(kept.seen_from(origin).rows(frame.width)) {
            floor.values_mut()[to].copy_from_slice(&self.floor.values()[from]);
        }
        // Border noise or an editor may have walled up the part of a rectangle that the frame cuts off.
        let nearest = |tile: Tile| Tile::new(tile.x.clamp(0, frame.width - 1), tile.y.clamp(0, frame.height - 1));
        let clipped = |area: Area| {
            let corners = [Tile::new(area.x, area.y), Tile::new(area.right() - 1, area.bottom() - 1)];
            Area::at(nearest(moved(corners[0]))).joined(Area::at(nearest(moved(corners[1]))))
        };
        let room = |room: &Room| Room { area: clipped(room.area), centre: nearest(moved(room.centre)) };
        let corridor = |old: &Corridor| Corridor { parts: old.parts.iter().copied().map(clipped).collect(), ..*old };
        Ok(Map {
            floor,
            start: moved(self.start),
            exit: moved(self.exit),
            rooms: self.rooms.iter().map(room).collect(),
            corridors: self.corridors.iter().map(corridor).collect(),
            colours: self.colours,
        })
    }

    /// The rows, with a walk drawn on them in `*`.
    pub fn with_walk(&self, walk: &[Tile]) -> String {
        self.marked(walk, FOOTPRINT)
    }

    /// The rows, with a symbol in place of some tiles.
    pub(super) fn marked(&self, tiles: &[Tile], symbol: u8) -> String {
        let mut symbols = self.symbols();
        for &tile in tiles.iter().filter(|&&tile| tile != self.start && tile != self.exit) {
            if let Some(place) = symbols.get_mut(tile) {
                *place = symbol;
            }
        }
        let mut text = Vec::with_capacity(symbols.values().len() + symbols.height() as usize);
        for row in symbols.rows() {
            text.extend_from_slice(row);
            text.push(b'\n');
        }
        String::from_utf8_lossy(&text).into_owned()
    }

    pub(super) fn symbols(&self) -> Grid<u8> {
        let mut symbols = self.floor.map(|&open| if open { b'.' } else { b'#' });
        symbols[self.start] = b'S';
        symbols[self.exit] = b'E';
        symbols
    }

    /// Whether both have the same tiles, start and exit.
    pub(super) fn has_tiles_of(&self, other: &Map) -> bool {
        (&self.floor, self.start, self.exit) == (&other.floor, other.start, other.exit)
    }
}

impl fmt::Display for Map {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.with_walk(&[]))
    }
}

/// The start and the exit, as a reader comes upon them.
#[derive(Default)]
pub(super) struct Ends {
    start: Option<Tile>,
    exit: Option<Tile>,
}

impl Ends {
    /// What a symbol means, or what is wrong with it.
    pub fn is_floor(&mut self, tile: Tile, symbol: char) -> std::result::Result<bool, String> {
        let (end, name) = match symbol {
            '#' => return Ok(false),
            '.' | '*' => return Ok(true),
            'S' => (&mut self.start, "start"),
            'E' => (&mut self.exit, "exit"),
            _ => {
                let symbol = symbol.escape_debug();
                return Err(format!("`{symbol}` is not a dungeon tile; use # wall, . floor, S start or E exit"));
            }
        };
        match *end.get_or_insert(tile) {
            first if first == tile => Ok(true),
            first => Err(format!("a second {name}; the first is in row {}, column {}", first.y, first.x)),
        }
    }

    /// The map, if both were found.
    pub fn on(self, floor: Grid<bool>) -> Result<Map> {
        let ends = [(self.start, "start; mark a tile S"), (self.exit, "exit; mark a tile E")];
        let missing = ends.iter().filter(|(end, _)| end.is_none());
        Error::check(
            ErrorKind::Input,
            missing.map(|(_, what)| Fault::new(format!("the map has no {what}"))).collect(),
        )?;
        Ok(Map::bare(floor, self.start.unwrap_or_default(), self.exit.unwrap_or_default()))
    }
}
