//! `corridors`: each side of a room sprouts corridors with a new room at the end, until there are exactly enough.

mod branch;
mod settle;

use branch::{Doorway, Sizes};
pub(super) use settle::Base;

use super::{Canvas, Draft, Method, borders};
use crate::dungeon::{Area, Corridor, CorridorStyle, Room};
use crate::grid::Direction;
use crate::seed::Stream;

/// Sizes and places tried for a corridor and its room, before its side counts as having no space.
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
    sizes: Sizes,
    style: CorridorStyle,
    most_a_side: i32,
    corridor_chance: f64,
    change_chance: f64,
    border_noise: f64,
    base: Option<Base>,
}

/// A room that may still sprout.
struct Bud {
    room: usize,
    /// For each side, the corridors that it may yet get.
    free: [i32; 4],
}

impl Method for Corridors {
    fn carve(&self, canvas: &mut Canvas, stream: &mut Stream) -> Draft {
        let mut draft = Draft::default();
        for (attempt, quarters) in ATTEMPTS.into_iter().enumerate() {
            if attempt > 0 {
                canvas.clear();
            }
            draft = self.attempt(canvas, &self.sizes.squeezed(quarters), stream);
            if draft.rooms.len() == self.rooms {
                break;
            }
        }
        let old = self.base.as_ref().map_or(0, |base| base.map.rooms.len());
        borders::roughen(canvas, &draft.rooms[old..], &draft.corridors, self.border_noise, stream);
        draft
    }

    fn fewest_rooms(&self) -> usize {
        self.rooms
    }
}

impl Corridors {
    fn attempt(&self, canvas: &mut Canvas, sizes: &Sizes, stream: &mut Stream) -> Draft {
        let (mut draft, first) = self.begin(canvas, sizes, stream);
        let mut buds = vec![Bud { room: first, free: [self.most_a_side; 4] }];
        let mut current = 0;
        for _ in 0..self.rooms * VISITS_A_ROOM {
            self.visit(canvas, &mut draft, &mut buds, current, sizes, stream);
            let is_spent = buds[current].free == [0; 4];
            if is_spent {
                buds.swap_remove(current);
            }
            if draft.rooms.len() == self.rooms || buds.is_empty() {
                break;
            }
            // Going on from the newest room makes long wings, and going back to any other makes side branches.
            if is_spent || stream.chance(self.change_chance) {
                current = if stream.chance(0.5) { buds.len() - 1 } else { stream.below(buds.len()) };
            }
        }
        draft
    }

    /// Opens the first room, or the saved level. Returns the room to go on from.
    fn begin(&self, canvas: &mut Canvas, sizes: &Sizes, stream: &mut Stream) -> (Draft, usize) {
        if let Some(Base { map, room }) = &self.base {
            canvas.floor.clone_from(&map.floor);
            canvas.note("saved", canvas.whole());
            let ends = Some((map.start, map.exit));
            return (Draft { rooms: map.rooms.clone(), corridors: map.corridors.clone(), ends }, *room);
        }
        let area = sizes.first_room(canvas.inside(), self.rooms == 1, stream);
        canvas.open("room", area);
        (Draft { rooms: vec![Room::filling(area)], ..Draft::default() }, 0)
    }

    /// Gives each side of a room its chances of a corridor.
    fn visit(
        &self,
        canvas: &mut Canvas,
        draft: &mut Draft,
        buds: &mut Vec<Bud>,
        bud: usize,
        sizes: &Sizes,
        stream: &mut Stream,
    ) {
        let from = buds[bud].room;
        let is_saved = self.base.as_ref().is_some_and(|base| base.room == from);
        let mut sides = Direction::ALL;
        stream.shuffle(&mut sides);
        for side in sides {
            for _ in 0..buds[bud].free[side as usize] {
                if draft.rooms.len() == self.rooms || !stream.chance(self.corridor_chance) {
                    continue;
                }
                let doorway = Doorway { room: draft.rooms[from], side, is_ragged: is_saved };
                let tries = if is_saved { TRIES_FROM_SAVED } else { TRIES };
                let Some(branch) = (0..tries).find_map(|_| doorway.propose(canvas, sizes, self.style, stream)) else {
                    buds[bud].free[side as usize] = 0;
                    break;
                };
                buds[bud].free[side as usize] -= 1;
                let mut free = [self.most_a_side; 4];
                free[side.opposite() as usize] -= 1;
                buds.push(Bud { room: draft.rooms.len(), free });

                branch.parts.iter().for_each(|&part| canvas.open("corridor", part));
                canvas.open("room", branch.room);
                let (length, thickness, parts) = (branch.length, branch.thickness, branch.parts);
                draft.corridors.push(Corridor {
                    from: from as u32,
                    to: draft.rooms.len() as u32,
                    length,
                    thickness,
                    parts,
                });
                draft.rooms.push(Room::filling(branch.room));
            }
        }
    }
}

/// The most rooms of one size that fit in an area, with a wall between them.
fn capacity(inside: Area, width: i32, height: i32) -> i32 {
    ((inside.width + 1) / (width + 1)) * ((inside.height + 1) / (height + 1))
}
