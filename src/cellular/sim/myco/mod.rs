//! When mycos pick: tuning at the start of a run, and retuning when a shortage around one lasts.
//!
//! **Tuning** happens on loading and after each drag. All mycos lose their slots and memory and join a queue in cell
//! order. On loading, the slots that a myco had in the file are its *hint* for this tuning.
//!
//! **The queue.** Each myco in turn installs the pick saved for it, or else a fresh one. Its *shortage*, the set of its
//! empty [signals](view), then becomes *settled*, and none is *pending*. If that changed its slots or what they hold,
//! its neighbouring mycos without slots join the queue, each at most as many times in a pass as the level has cells.
//!
//! **Each tick**, every myco in cell order compares its shortage with those two, and then the queue is worked:
//!
//! | the shortage is | then |
//! |---|---|
//! | the settled one | nothing is pending any more |
//! | neither | it becomes the pending one, from this clock |
//! | the pending one, for 6 ticks or more | a [better pick](pick) is saved and queued; failing that, it is settled |

mod pick;
mod sight;
mod view;

use std::collections::VecDeque;

use arrayvec::ArrayVec;

use self::pick::Hashes;
use self::sight::{Shortage, Sight};
use self::view::{View, WeightTable};
use super::board::{NONE, RunState};
use super::{Entry, Runtime};
use crate::cellular::Fixture;
use crate::cellular::fixture::MOST_SLOTS;

/// Ticks that a shortage must last before a myco thinks again.
const PATIENCE: u32 = 6;

/// Resources to relay, in slot order.
type Set = ArrayVec<u32, MOST_SLOTS>;

/// What picks depend on, besides the board.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Picking {
    pub runtime: Runtime,
    pub version: u32,
}

#[derive(Clone, Debug, Default)]
struct Myco {
    cell: usize,
    /// On the C# engine, and on the web one.
    hashes: [Hashes; 2],
    hint: Set,
    sight: Sight,
    /// Which signals were empty when it last looked; `None` if slots around it have been replaced since.
    seen: Option<u64>,
    settled: Shortage,
    pending: Shortage,
    pending_since: Option<u32>,
    saved: Option<Set>,
    times_queued: usize,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Mycos {
    /// In cell order.
    all: Vec<Myco>,
    /// For each cell, its place in `all`.
    places: Vec<u32>,
    picking: Picking,
    /// Whether retuning twice has so far made this run differ from one that retunes once.
    pub second_look_mattered: bool,
    queue: VecDeque<usize>,
    changed: Vec<usize>,
    scales: WeightTable,
    /// Scratch: for each cell, the last myco whose survey reached it.
    visitors: Vec<u32>,
}

impl Mycos {
    pub fn bind(&mut self, fixture: &Fixture) {
        self.all.resize_with(fixture.cells.iter().filter(|cell| cell.is_myco()).count(), Myco::default);
        if self.all.is_empty() {
            return;
        }
        self.places.clear();
        self.places.resize(fixture.cells.len(), NONE);
        let cells = fixture.cells.iter().enumerate().filter(|(_, cell)| cell.is_myco());
        for (place, (myco, (index, cell))) in (0..).zip(self.all.iter_mut().zip(cells)) {
            self.places[index] = place;
            (myco.cell, myco.hashes) = (index, Hashes::both(&cell.id));
            myco.hint = cell.slots.iter().map(|slot| slot.resource as u32).collect();
        }
        self.scales.bind(fixture);
    }

    pub fn any(&self) -> bool {
        !self.all.is_empty()
    }

    /// The cells whose slots the last tuning or retuning replaced.
    pub fn changed(&self) -> &[usize] {
        &self.changed
    }

    /// Finds what each myco can see in a new layout.
    pub fn survey(&mut self, board: &RunState) {
        self.visitors.clear();
        self.visitors.resize(board.bodies.len(), NONE);
        for myco in &mut self.all {
            myco.sight.survey(board, myco.cell, &mut self.visitors);
            self.scales.weigh_distant(board, &mut myco.sight);
        }
    }

    /// Gives every myco its first pick, on a board where all are bare.
    pub fn tune(&mut self, board: &mut RunState, entry: Entry, picking: Picking) {
        (self.picking, self.second_look_mattered) = (picking, false);
        self.queue.extend(0..self.all.len());
        self.work_queue(board, entry == Entry::Loaded);
        self.changed.clear();
        self.changed.extend(self.all.iter().map(|myco| myco.cell));
    }

    /// Whether each myco remembers at `clock` just what it did in an earlier state, at that one's.
    pub fn remember_alike(&self, clock: u32, earlier: &Mycos, earlier_clock: u32) -> bool {
        self.all.iter().zip(&earlier.all).all(|(now, then)| now.memory(clock) == then.memory(earlier_clock))
    }

    /// Follows a leap of the clock.
    pub fn postpone(&mut self, ticks: u32) {
        self.all.iter_mut().filter_map(|myco| myco.pending_since.as_mut()).for_each(|since| *since += ticks);
    }

    pub fn retune(&mut self, board: &mut RunState) {
        self.changed.clear();
        for (place, myco) in self.all.iter_mut().enumerate() {
            myco.watch(board);
            if myco.pending_since.is_some_and(|since| board.clock - since >= PATIENCE) {
                let present: Set = board.resources(myco.cell).iter().copied().collect();
                myco.saved = View::new(board, myco, &mut self.scales, self.picking).improve_on(&present);
                if myco.saved.is_some() {
                    self.queue.push_back(place);
                } else {
                    myco.settled.clone_from(&myco.pending);
                    myco.pending_since = None;
                }
            }
        }
        if !self.queue.is_empty() {
            self.work_queue(board, false);
            // The web engine retunes twice. No shortage can ripen in between, so all that the second time does is to
            // see the new picks a tick sooner.
            if self.picking.runtime == Runtime::Web {
                for myco in &mut self.all {
                    self.second_look_mattered |= myco.watch(board);
                }
            }
        }
    }

    fn work_queue(&mut self, board: &mut RunState, with_hints: bool) {
        self.all.iter_mut().for_each(|myco| myco.times_queued = 0);
        self.queue.iter().for_each(|&place| self.all[place].times_queued = 1);
        while let Some(place) = self.queue.pop_front() {
            let myco = &mut self.all[place];
            let pick = myco.saved.take().unwrap_or_else(|| {
                let hint = if with_hints { &myco.hint[..] } else { &[] };
                View::new(board, myco, &mut self.scales, self.picking).pick(hint)
            });
            let changed = board.install(myco.cell, &pick);
            (myco.settled, myco.pending_since, myco.seen) = (myco.sight.shortage(board), None, None);
            if changed {
                self.announce(board, place);
            }
        }
    }

    /// Tells the mycos around one that its slots have changed, and queues those beside it that have none.
    fn announce(&mut self, board: &RunState, place: usize) {
        self.changed.push(self.all[place].cell);
        for near in self.all[place].sight.ring.clone() {
            let place = self.places[near.cell as usize] as usize;
            let Some(other) = self.all.get_mut(place) else { continue };
            other.seen = None;
            if near.touches && board.bodies[other.cell].slots == 0 && other.times_queued < board.bodies.len() {
                other.times_queued += 1;
                self.queue.push_back(place);
            }
        }
    }
}

impl Myco {
    /// The settled shortage, and the pending one with its age.
    fn memory(&self, clock: u32) -> (&Shortage, Option<(&Shortage, u32)>) {
        (&self.settled, self.pending_since.map(|since| (&self.pending, clock - since)))
    }

    /// Brings the pending shortage up to date, and says whether that changed it. While the same signals are empty
    /// there is nothing to do.
    fn watch(&mut self, board: &RunState) -> bool {
        let empty = Some(self.sight.empty_signals(board));
        if std::mem::replace(&mut self.seen, empty) == empty {
            return false;
        }
        let shortage = self.sight.shortage(board);
        if shortage == self.settled {
            return self.pending_since.take().is_some();
        }
        let is_new = self.pending_since.is_none() || shortage != self.pending;
        if is_new {
            (self.pending, self.pending_since) = (shortage, Some(board.clock));
        }
        is_new
    }
}
