//! `corridors`: each side of a room sprouts corridors with a new room at the end, until there are exactly enough.

mod branch;
mod settle;

use branch::{RoomSide, RoomSizes};
pub(super) use settle::SavedLevel;

use super::{Canvas, Carver, Carving, borders};
use crate::dungeon::{Area, Corridor, CorridorStyle, Room};
use crate::grid::Direction;
use crate::seed::Stream;

/// RoomSizes and places tried for a corridor and its room, before its side counts as having no space.
const TRIES: i32 = 8;

/// The same for the room that a saved level grows from. Everything hangs on it, and its border may be ragged.
const TRIES_FROM_SAVED: i32 = 200;

/// For each fresh start, the quarters of each range of sizes that it draws from, counted from the minimum. A map that
/// ran out of space is begun again with smaller rooms, and at last with the smallest in rows and columns.
const ATTEMPTS: [i32; 6] = [4, 4, 2, 1, 0, 0];

/// Visits to rooms, for each room wanted. At the least chance of a corridor, 1 in 100, a room needs about 200.
const VISITS_A_ROOM: usize = 2000;

pub(super) struct Corridors {
    rooms: usize,
    sizes: RoomSizes,
    style: CorridorStyle,
    most_a_side: i32,
    corridor_chance: f64,
    change_chance: f64,
    border_noise: f64,
    base: Option<SavedLevel>,
}

/// A room that may still sprout.
struct OpenRoom {
    room: usize,
    /// For each side, the corridors that it may yet get.
    free: [i32; 4],
}

impl Carver for Corridors {
    fn carve(&self, canvas: &mut Canvas, stream: &mut Stream) -> Carving {
        let mut carving = Carving::default();
        for (attempt, quarters) in ATTEMPTS.into_iter().enumerate() {
            if attempt > 0 {
                canvas.clear();
            }
            carving = self.attempt(canvas, &self.sizes.squeezed(quarters), stream);
            if carving.rooms.len() == self.rooms {
                break;
            }
        }
        let old = self.base.as_ref().map_or(0, |base| base.map.rooms.len());
        borders::roughen(canvas, &carving.rooms[old..], &carving.corridors, self.border_noise, stream);
        carving
    }

    fn fewest_rooms(&self) -> usize {
        self.rooms
    }
}

impl Corridors {
    fn attempt(&self, canvas: &mut Canvas, sizes: &RoomSizes, stream: &mut Stream) -> Carving {
        let (mut carving, first) = self.begin(canvas, sizes, stream);
        let mut open_rooms = vec![OpenRoom { room: first, free: [self.most_a_side; 4] }];
        let mut current = 0;
        for _ in 0..self.rooms * VISITS_A_ROOM {
            self.visit(canvas, &mut carving, &mut open_rooms, current, sizes, stream);
            let is_spent = open_rooms[current].free == [0; 4];
            if is_spent {
                open_rooms.swap_remove(current);
            }
            if carving.rooms.len() == self.rooms || open_rooms.is_empty() {
                break;
            }
            // Going on from the newest room makes long wings, and going back to any other makes side branches.
            if is_spent || stream.chance(self.change_chance) {
                current = if stream.chance(0.5) { open_rooms.len() - 1 } else { stream.below(open_rooms.len()) };
            }
        }
        carving
    }

    /// Opens the first room, or the saved level. Returns the room to go on from.
    fn begin(&self, canvas: &mut Canvas, sizes: &RoomSizes, stream: &mut Stream) -> (Carving, usize) {
        if let Some(SavedLevel { map, room }) = &self.base {
            canvas.floor.clone_from(&map.floor);
            canvas.note("saved", canvas.whole());
            let (ends, contents) = (Some((map.start, map.exit)), map.contents.clone());
            return (Carving { rooms: map.rooms.clone(), corridors: map.corridors.clone(), ends, contents }, *room);
        }
        let area = sizes.first_room(canvas.inside(), self.rooms == 1, stream);
        canvas.open("room", area);
        (Carving { rooms: vec![Room::filling(area)], ..Carving::default() }, 0)
    }

    /// Gives each side of a room its chances of a corridor.
    fn visit(
        &self,
        canvas: &mut Canvas,
        carving: &mut Carving,
        open_rooms: &mut Vec<OpenRoom>,
        visited: usize,
        sizes: &RoomSizes,
        stream: &mut Stream,
    ) {
        let from = open_rooms[visited].room;
        let is_saved = self.base.as_ref().is_some_and(|base| base.room == from);
        let mut sides = Direction::ALL;
        stream.shuffle(&mut sides);
        for side in sides {
            for _ in 0..open_rooms[visited].free[side as usize] {
                if carving.rooms.len() == self.rooms || !stream.chance(self.corridor_chance) {
                    continue;
                }
                let doorway = RoomSide { room: carving.rooms[from], side, is_ragged: is_saved };
                let tries = if is_saved { TRIES_FROM_SAVED } else { TRIES };
                let Some(branch) = (0..tries).find_map(|_| doorway.propose(canvas, sizes, self.style, stream)) else {
                    open_rooms[visited].free[side as usize] = 0;
                    break;
                };
                open_rooms[visited].free[side as usize] -= 1;
                let mut free = [self.most_a_side; 4];
                free[side.opposite() as usize] -= 1;
                open_rooms.push(OpenRoom { room: carving.rooms.len(), free });

                branch.parts.iter().for_each(|&part| canvas.open("corridor", part));
                canvas.open("room", branch.room);
                let (length, thickness, parts) = (branch.length, branch.thickness, branch.parts);
                carving.corridors.push(Corridor {
                    from: from as u32,
                    to: carving.rooms.len() as u32,
                    length,
                    thickness,
                    parts,
                });
                carving.rooms.push(Room::filling(branch.room));
            }
        }
    }
}

/// The most rooms of one size that fit in an area, with a wall between them.
fn capacity(inside: Area, width: i32, height: i32) -> i32 {
    ((inside.width + 1) / (width + 1)) * ((inside.height + 1) / (height + 1))
}
