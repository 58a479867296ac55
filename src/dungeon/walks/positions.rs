//! Dijkstra's search over positions: a stop, and what the player has taken and opened on the way to it.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use rustc_hash::FxHashMap;

use super::flood::{NEVER, Sense};
use super::{EXIT, Leg, START, StopSet, Walks};
use crate::dungeon::content::Content;
use crate::grid::Tile;
use crate::{Error, ErrorKind, Result, limits};

/// Legs that a search may follow, for each position that it may hold.
const LEGS_A_POSITION: u64 = 16;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum WalkGoal {
    /// The exit, by the fewest steps and then the fewest turns.
    ShortestWalk,
    /// The exit, by any walk that enters no door of this letter.
    ExitWithout(u8),
    /// Every position, and every leg between two.
    Everywhere,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
struct StopAndKeys {
    /// The small keys taken and the small doors opened.
    used: StopSet,
    letters: u8,
    stop: u8,
    /// The axis of the last step, where turns count; else 0.
    axis: u8,
}

/// Steps, and then turns.
type Cost = (u64, u64);

struct Arrival {
    position: StopAndKeys,
    cost: Cost,
    /// The position before it on the cheapest walk; for the start, itself.
    parent: u32,
}

/// The positions that a search found, by number.
pub(super) struct Positions {
    aim: WalkGoal,
    arrivals: Vec<Arrival>,
    numbers: FxHashMap<StopAndKeys, u32>,
    waiting: BinaryHeap<Reverse<(Cost, u32)>>,
    /// The positions at the exit, cheapest first.
    exits: Vec<usize>,
    /// Each leg followed, as the position that it leads to and the one that it leaves; only for [`WalkGoal::Everywhere`].
    pub legs: Vec<(u32, u32)>,
}

impl Positions {
    pub fn search(walks: &Walks, aim: WalkGoal) -> Result<Positions> {
        let (arrivals, numbers, waiting, exits, legs) = Default::default();
        let mut found = Positions { aim, arrivals, numbers, waiting, exits, legs };
        for axis in 0..=u8::from(aim == WalkGoal::ShortestWalk) {
            found.offer(StopAndKeys { stop: START as u8, axis, ..StopAndKeys::default() }, (0, 0), axis.into());
        }
        let mut followed = 0;
        while let Some(Reverse((cost, number))) = found.waiting.pop() {
            let stop = found.stop(number as usize);
            if cost > found.arrivals[number as usize].cost {
                continue;
            } else if stop == EXIT {
                found.exits.push(number as usize);
                if aim != WalkGoal::Everywhere {
                    break;
                }
            }
            walks.stops[stop].legs.iter().for_each(|leg| found.follow(walks, number, leg));
            followed += walks.stops[stop].legs.len() as u64;
            if (found.arrivals.len() as u64).max(followed / LEGS_A_POSITION) > limits::KEY_POSITIONS {
                let cause = format!(
                    "the search gave up: the small keys and doors can be used in too many orders, above the limit \
                     of {} positions",
                    limits::KEY_POSITIONS
                );
                return Err(Error::new(ErrorKind::Limit, cause));
            }
        }
        Ok(found)
    }

    fn follow(&mut self, walks: &Walks, from: u32, leg: &Leg) {
        let Arrival { position, cost: (steps, turns), .. } = self.arrivals[from as usize];
        let Some(next) = self.enter(walks, position, leg.to) else { return };
        let steps = steps + u64::from(leg.steps);
        if self.aim == WalkGoal::ShortestWalk {
            for (axis, more) in (0..).zip(leg.turns[usize::from(position.axis)]).filter(|&(_, more)| more < NEVER) {
                self.offer(StopAndKeys { axis, ..next }, (steps, turns + u64::from(more)), from);
            }
        } else {
            let to = self.offer(next, (steps, 0), from);
            self.legs.extend((self.aim == WalkGoal::Everywhere).then_some((to, from)));
        }
    }

    /// The position after entering a stop, if the player can.
    fn enter(&self, walks: &Walks, mut position: StopAndKeys, stop: usize) -> Option<StopAndKeys> {
        let count = |set: StopSet| (position.used & set).count_ones();
        let (taken, opened, bit) = (count(walks.small_keys), count(walks.small_doors), 1 << stop);
        match walks.stops[stop].content {
            Some(Content::Key(letter)) if self.aim != WalkGoal::ExitWithout(letter) => position.letters |= 1 << letter,
            Some(Content::Door(letter)) if position.letters >> letter & 1 == 0 => return None,
            // With a key for every door, it no longer matters which were taken.
            Some(Content::SmallKey) if position.used & bit == 0 && taken + 1 >= walks.small_doors.count_ones() => {
                position.used |= walks.small_keys;
            }
            Some(Content::SmallDoor) if position.used & bit == 0 && taken == opened => return None,
            Some(Content::SmallKey | Content::SmallDoor) => position.used |= bit,
            _ => {}
        }
        Some(StopAndKeys { stop: stop as u8, ..position })
    }

    /// Notes a walk to a position, and returns the position's number.
    fn offer(&mut self, position: StopAndKeys, cost: Cost, parent: u32) -> u32 {
        let number = *self.numbers.entry(position).or_insert(self.arrivals.len() as u32);
        let arrival = Arrival { position, cost, parent };
        match self.arrivals.get_mut(number as usize) {
            Some(known) if known.cost <= cost => return number,
            Some(known) => *known = arrival,
            None => self.arrivals.push(arrival),
        }
        self.waiting.push(Reverse((cost, number)));
        number
    }

    pub fn count(&self) -> usize {
        self.arrivals.len()
    }

    pub fn stop(&self, number: usize) -> usize {
        self.arrivals[number].position.stop.into()
    }

    pub fn steps(&self, number: usize) -> u64 {
        self.arrivals[number].cost.0
    }

    pub fn at_exit(&self) -> impl Iterator<Item = usize> {
        self.exits.iter().copied()
    }

    pub fn stops_reached(&self) -> StopSet {
        self.arrivals.iter().fold(0, |set, arrival| set | 1 << arrival.position.stop)
    }

    /// The tiles of the cheapest walk to a position, from the start.
    pub fn walk_to(&self, end: usize, walks: &mut Walks) -> Vec<Tile> {
        let before = |&number: &usize| Some(self.arrivals[number].parent as usize).filter(|&parent| parent != number);
        let backwards: Vec<StopAndKeys> =
            std::iter::successors(Some(end), before).map(|number| self.arrivals[number].position).collect();
        let mut walk = vec![walks.map.start];
        for pair in backwards.windows(2).rev() {
            let (to, from) = (pair[0], pair[1]);
            let last = (self.aim == WalkGoal::ShortestWalk).then_some(to.axis.into());
            walks.flood.run(walks.stops[usize::from(from.stop)].tile, Sense::From);
            walk.extend(walks.flood.walk_to(walks.stops[usize::from(to.stop)].tile, from.axis.into(), last));
        }
        walk
    }
}
