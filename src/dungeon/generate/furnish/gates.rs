//! Which corridors get doors, and which rooms their keys.
//!
//! Doors are planned from the last to the first. Each shuts off the exit or a key that is planned already, so none can
//! be skipped, and its own key goes in what is still open, so each can be opened in turn.
//!
//! Small keys fit any small door, so a player may spend one out of turn. That is harmless if whoever gets to a small
//! door can also get the key that was planned for it. A new small door therefore never shuts off such a key, unless it
//! shuts off that key's door too.

use super::site::Site;
use super::tree::RoomTree;
use crate::dungeon::content::Content;
use crate::seed::Stream;

/// A room with fewer tiles makes a poor place for the end.
const SMALLEST_LAST_ROOM: i32 = 12;

/// Which way the choice of rooms for keys is bent, where the usual one has missed a requirement.
#[derive(Clone, Copy, Default)]
pub(in crate::dungeon::generate) struct Leaning {
    /// What each step off the way adds to a room's worth; below 0 for keys near it.
    pub step_worth: f64,
    /// Whether keys should be found before their doors.
    pub keys_first: bool,
}

/// A door and its key.
pub(super) struct Gate {
    /// The room that the door leads into.
    pub room: usize,
    pub key: Content,
    pub key_room: usize,
}

pub(super) struct GatePlan {
    pub tree: RoomTree,
    pub exit: usize,
    /// The last to be opened comes first.
    pub gates: Vec<Gate>,
    /// For each room, whether it lies on the way to the exit or to a key.
    pub is_needed: Vec<bool>,
    /// For each room, the first room behind the last door on the way to it, or else the start's.
    pub sections: Vec<usize>,
    /// Higher for a long main way, and for keys that lie off it and are found after their doors.
    pub quality: f64,
}

/// The item with the highest score, and that score.
pub(super) fn best<T>(scored: impl Iterator<Item = (T, f64)>) -> Option<(T, f64)> {
    scored.max_by(|a, b| a.1.total_cmp(&b.1))
}

fn points(holds: bool, points: f64) -> f64 {
    if holds { points } else { 0.0 }
}

impl GatePlan {
    /// One random plan, unless it runs out of corridors for doors.
    pub fn draw(
        site: &Site,
        [locks, small_keys]: [usize; 2],
        boss: bool,
        leaning: Leaning,
        stream: &mut Stream,
    ) -> Option<GatePlan> {
        let count = site.map.rooms.len();
        let tree = RoomTree::new(site, site.start.map_or_else(|| stream.below(count), |(room, _)| room));
        let exit = site.exit.map(|(room, _)| room).or_else(|| last_room(site, &tree, stream))?;
        if exit == tree.start() {
            return None;
        }
        let long_way = (count as f64).sqrt() * 1.5;
        let quality = 4.0 * (f64::from(tree.rooms[exit].depth) / long_way).min(1.0)
            - points(site.start.is_none() && site.map.rooms[tree.start()].template.is_some(), 3.0);
        let (is_needed, sections) = (vec![false; count], vec![tree.start(); count]);
        let mut plan = GatePlan { tree, exit, gates: Vec::new(), is_needed, sections, quality };
        plan.need(exit);

        // The last door is a lettered one, and the letters come in their order.
        let mut is_lettered: Vec<bool> = (0..locks + small_keys).map(|door| door < locks).collect();
        stream.shuffle(&mut is_lettered[locks.min(1)..]);
        let mut letters = (0..locks as u8).rev();
        for (planned, &has_letter) in is_lettered.iter().enumerate() {
            let key = if has_letter { Content::Key(letters.next()?) } else { Content::SmallKey };
            let room = plan.door_room(site, key, is_lettered.len() - planned - 1, boss, stream)?;
            for &beyond in plan.tree.branch(room) {
                if plan.sections[beyond] == plan.tree.start() {
                    plan.sections[beyond] = room;
                }
            }
            let (key_room, worth) = plan.key_room(room, leaning, stream)?;
            plan.quality += 2.0 * worth / is_lettered.len() as f64 + points(boss && room == exit, 2.0);
            plan.gates.push(Gate { room, key, key_room });
            plan.need(key_room);
        }
        Some(plan)
    }

    fn need(&mut self, room: usize) {
        self.tree.way_back(room).for_each(|room| self.is_needed[room] = true);
    }

    /// The rooms behind no door so far, each before those beyond it.
    fn open_rooms(&self) -> impl DoubleEndedIterator<Item = usize> {
        self.tree.order.iter().copied().filter(|&room| self.sections[room] == self.tree.start())
    }

    /// The room that the next door leads into. It leaves a fair share of the open rooms for the `earlier` doors.
    fn door_room(&self, site: &Site, key: Content, earlier: usize, boss: bool, stream: &mut Stream) -> Option<usize> {
        let mut beyond = vec![1; self.sections.len()];
        for room in self.open_rooms().rev().filter(|&room| room != self.tree.start()) {
            beyond[self.tree.rooms[room].parent] += beyond[room];
        }
        let open = beyond[self.tree.start()];
        let share = open as f64 / (earlier + 2) as f64;
        let is_possible = |&room: &usize| {
            self.is_needed[room]
                && open - beyond[room] > earlier
                && !site.necks[self.tree.rooms[room].corridor].is_empty()
                && (key != Content::SmallKey || self.is_safe_for_small_door(room))
        };
        let scored = self.open_rooms().skip(1).filter(is_possible).map(|room| {
            let guards_next_key = self.gates.last().is_some_and(|next| self.tree.leads_to(room, next.key_room));
            let score = points(guards_next_key, 1.0) + points(boss && room == self.exit, 9.0)
                - (beyond[room] as f64 - share).abs() / share;
            (room, score + stream.unit())
        });
        best(scored).map(|(room, _)| room)
    }

    fn is_safe_for_small_door(&self, room: usize) -> bool {
        let mut small = self.gates.iter().filter(|gate| gate.key == Content::SmallKey);
        small.all(|gate| !self.shuts_off(room, gate.key_room) || self.shuts_off(room, gate.room))
    }

    /// Whether a door into `first` stands before a room, or before a lettered key that the room needs.
    fn shuts_off(&self, first: usize, room: usize) -> bool {
        let mut lettered = self.gates.iter().filter(|gate| gate.key != Content::SmallKey);
        self.tree.leads_to(first, room)
            || lettered.any(|gate| self.tree.leads_to(gate.room, room) && self.shuts_off(first, gate.key_room))
    }

    /// An open room for the key to the door into `locked`, and how good a place it is.
    fn key_room(&self, locked: usize, leaning: Leaning, stream: &mut Stream) -> Option<(usize, f64)> {
        let rooms = &self.tree.rooms;
        let door_steps = (rooms[rooms[locked].parent].steps + 2 * rooms[locked].steps) / 3;
        // For each room, the last on the way to it that the player must pass anyway.
        let mut forks = vec![0; rooms.len()];
        let scored = self.open_rooms().map(|room| {
            forks[room] = if self.is_needed[room] { room } else { forks[rooms[room].parent] };
            let (here, fork) = (rooms[room], rooms[forks[room]]);
            let is_taken = room == self.tree.start() || self.gates.iter().any(|gate| gate.key_room == room);
            let worth = [0.0, 2.5, 3.0, 3.0, 2.5][(here.depth - fork.depth).min(4) as usize]
                + leaning.step_worth * f64::from(here.steps - fork.steps)
                + points(here.steps > door_steps, if leaning.keys_first { -6.0 } else { 2.5 })
                + points(self.tree.is_dead_end(room), 0.5)
                - points(is_taken, 3.0);
            ((room, worth), worth + stream.unit())
        });
        best(scored).map(|(chosen, _)| chosen)
    }
}

/// A dead end for the exit: far from the start, but not always the farthest, which leaves no room to find a key later.
fn last_room(site: &Site, tree: &RoomTree, stream: &mut Stream) -> Option<usize> {
    let scored = tree.order[1..].iter().copied().filter(|&room| tree.is_dead_end(room)).map(|room| {
        let own = &site.map.rooms[room];
        let suits = own.area.size() >= SMALLEST_LAST_ROOM && own.template.is_none();
        (room, f64::from(tree.rooms[room].steps) * (0.4 + stream.unit()) * if suits { 1.0 } else { 0.2 })
    });
    best(scored).map(|(room, _)| room)
}
