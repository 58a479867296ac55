//! Proposing one corridor with the room at its end, and checking that both have space.
//!
//! All four sides are handled alike, in a frame where `out` counts tiles away from the room's side and `across` is
//! the map's own coordinate along it.

use crate::dungeon::generate::Canvas;
use crate::dungeon::generate::borders::REACH;
use crate::dungeon::generate::span::Span;
use crate::dungeon::{Area, CorridorStyle, Room};
use crate::grid::{Direction, Tile};
use crate::seed::Stream;

/// The sizes that rooms and corridors may have.
#[derive(Clone, Copy)]
pub(super) struct RoomSizes {
    pub width: Span<i32>,
    pub height: Span<i32>,
    pub length: Span<i32>,
    pub thickness: Span<i32>,
    /// Whether rooms line up in rows and columns, which wastes no space.
    pub is_packed: bool,
}

impl RoomSizes {
    /// With each range cut down to its lowest `quarters`.
    pub fn squeezed(&self, quarters: i32) -> RoomSizes {
        let squeeze = |span: Span<i32>, least: i32| Span {
            max: (span.min + (span.max - span.min) * quarters / 4).max(least).min(span.max),
            ..span
        };
        RoomSizes {
            width: squeeze(self.width, self.thickness.min),
            height: squeeze(self.height, self.thickness.min),
            length: squeeze(self.length, 0),
            thickness: squeeze(self.thickness, 0),
            is_packed: quarters == 0,
        }
    }

    /// A room near the middle, wide enough for corridors if the sizes allow; if it stays alone, of two tiles or more.
    pub fn first_room(&self, inside: Area, is_alone: bool, stream: &mut Stream) -> Area {
        let least = if is_alone { 2 } else { self.thickness.min };
        let mut place = |sizes: Span<i32>, space: i32| {
            let size = sizes.limited(least, space).unwrap_or(sizes).draw(stream);
            let slack = space - size;
            (if self.is_packed { 1 } else { 1 + stream.between(slack / 4..=slack - slack / 4) }, size)
        };
        let ((x, width), (y, height)) = (place(self.width, inside.width), place(self.height, inside.height));
        Area::new(x, y, width, height)
    }
}

/// A corridor and its room.
pub(super) struct Branch {
    pub parts: Vec<Area>,
    pub length: i32,
    pub thickness: i32,
    pub room: Area,
}

/// The side of a room that a corridor is to leave.
pub(super) struct RoomSide {
    pub room: Room,
    pub side: Direction,
    /// Whether the room's floor may differ from its rectangle.
    pub is_ragged: bool,
}

#[derive(Clone, Copy)]
struct SideFrame {
    side: Direction,
    /// The map's coordinate of the first tile outside the room.
    edge: i32,
}

impl SideFrame {
    fn area(self, out: i32, length: i32, across: i32, breadth: i32) -> Area {
        match self.side {
            Direction::Right => Area::new(self.edge + out, across, length, breadth),
            Direction::Left => Area::new(self.edge - out - length + 1, across, length, breadth),
            Direction::Down => Area::new(across, self.edge + out, breadth, length),
            Direction::Up => Area::new(across, self.edge - out - length + 1, breadth, length),
        }
    }

    /// Whether an area lies inside the outer wall, and touches no floor but that of the room behind.
    fn has_space(self, canvas: &Canvas, area: Area) -> bool {
        let longest = canvas.floor.width().max(canvas.floor.height());
        let ahead = self.area(0, longest, 0, longest);
        canvas.inside().holds(area) && canvas.is_solid(area.grown(1).within(ahead))
    }
}

impl RoomSide {
    /// One random branch, if it has space.
    pub fn propose(
        &self,
        canvas: &Canvas,
        sizes: &RoomSizes,
        style: CorridorStyle,
        stream: &mut Stream,
    ) -> Option<Branch> {
        let is_level = matches!(self.side, Direction::Left | Direction::Right);
        let Area { x, y, width, height } = self.room.area;
        let (first, side_length) = if is_level { (y, height) } else { (x, width) };
        let (depths, breadths) = if is_level { (sizes.width, sizes.height) } else { (sizes.height, sizes.width) };

        // A corridor that turns needs a wall between its turn and each room.
        let turning_room = if style == CorridorStyle::Straight { None } else { Some(2) };
        let thickest = side_length.min(breadths.max).min(turning_room.map_or(i32::MAX, |room| sizes.length.max - room));
        let thickness = sizes.thickness.limited(1, thickest)?.draw(stream);
        let length = sizes.length.limited(turning_room.map_or(1, |room| thickness + room), i32::MAX)?.draw(stream);
        let (depth, breadth) = (depths.draw(stream), breadths.limited(thickness, i32::MAX)?.draw(stream));

        let door = first + door_offset(side_length, thickness, stream);
        let frame = self.frame(canvas, door)?;
        let turns = turns(style, length, thickness, stream);
        let end = door + turns.iter().map(|&(_, shift)| shift).sum::<i32>();
        let lines_up = sizes.is_packed && (first..=first + breadth - thickness).contains(&end);
        let across = if lines_up { first } else { end - door_offset(breadth, thickness, stream) };
        let room = frame.area(length, depth, across, breadth);
        if !frame.has_space(canvas, room) {
            return None;
        }

        let mut parts = Vec::with_capacity(2 * turns.len() + 1);
        let (mut out, mut across) = (0, door);
        for (at, shift) in turns {
            parts.push(frame.area(out, at - out, across, thickness));
            parts.push(frame.area(at, thickness, across.min(across + shift), shift.abs() + thickness));
            (out, across) = (at + thickness, across + shift);
        }
        parts.push(frame.area(out, length - out, across, thickness));
        parts.iter().all(|&part| frame.has_space(canvas, part)).then_some(Branch { parts, length, thickness, room })
    }

    /// The frame for a door at this place along the side.
    fn frame(&self, canvas: &Canvas, door: i32) -> Option<SideFrame> {
        let (area, centre) = (self.room.area, self.room.centre);
        let edge = [area.y - 1, area.x - 1, area.right(), area.bottom()][self.side as usize];
        if !self.is_ragged {
            return Some(SideFrame { side: self.side, edge });
        }
        // Walk from the centre to the door's line, and along that to the wall.
        let is_level = matches!(self.side, Direction::Left | Direction::Right);
        let corner = if is_level { Tile::new(centre.x, door) } else { Tile::new(door, centre.y) };
        let is_floor = |tile: Tile| canvas.floor.get(tile) == Some(&true);
        let mut line = std::iter::successors(Some(corner), |tile| Some(tile.step(self.side)));
        let wall = line.find(|&tile| !is_floor(tile))?;
        let is_own = Area::at(centre).joined(Area::at(corner)).tiles().all(is_floor)
            && area.grown(REACH + 1).holds(Area::at(wall));
        is_own.then_some(SideFrame { side: self.side, edge: if is_level { wall.x } else { wall.y } })
    }
}

/// Where along a side a door begins: clear of the corners, where the side is long enough.
fn door_offset(side_length: i32, thickness: i32, stream: &mut Stream) -> i32 {
    let inset = i32::from(side_length - thickness >= 2);
    stream.between(inset..=side_length - thickness - inset)
}

/// Where a corridor steps to the side, and by how much. Steps lie a tile apart at least, so that a wall parts them.
fn turns(style: CorridorStyle, length: i32, thickness: i32, stream: &mut Stream) -> Vec<(i32, i32)> {
    let last = length - thickness - 1;
    let sign = |stream: &mut Stream| if stream.chance(0.5) { 1 } else { -1 };
    match style {
        CorridorStyle::Straight => Vec::new(),
        CorridorStyle::Bent => {
            vec![(stream.between(1..=last), sign(stream) * stream.between(thickness + 1..=thickness + length.min(8)))]
        }
        CorridorStyle::Wandering => {
            let (mut turns, mut at, mut heading) = (Vec::new(), 1, sign(stream));
            while at <= last {
                turns.push((at, heading * stream.between(1..=2)));
                at += thickness + stream.between(1..=2);
                heading *= if stream.chance(0.4) { -1 } else { 1 };
            }
            turns
        }
    }
}
