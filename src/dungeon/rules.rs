//! The rules, one step at a time: for playing a map, and for checking a walk that a search found.

use std::collections::BTreeSet;
use std::fmt;

use super::Map;
use super::content::Content;
use crate::grid::{Direction, Tile};

/// The letter for each step of a walk, in the order of [`Direction::ALL`].
pub(super) const STEP_LETTERS: [char; 4] = ['U', 'L', 'R', 'D'];

/// Where the player is, and what has been taken and opened.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct KeyProgress {
    pub tile: Tile,
    /// A bit for each lettered key held, the lowest for `a`.
    pub letters: u8,
    /// The small keys in hand.
    pub small_keys: u32,
    /// The keys taken and the doors entered.
    pub used: BTreeSet<Tile>,
}

/// Why a step cannot be taken. It displays as what the step does, such as "runs into a wall".
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Obstacle {
    Wall,
    /// A door for which the player has no key.
    Locked(Content),
    OneWay,
    /// The player is at the exit already.
    Ended,
}

impl fmt::Display for Obstacle {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Obstacle::Wall => f.write_str("runs into a wall"),
            Obstacle::Locked(door) => write!(f, "has no key for the {door}"),
            Obstacle::OneWay => f.write_str("does not follow a one-way tile"),
            Obstacle::Ended => f.write_str("goes on past the exit"),
        }
    }
}

impl Map {
    /// The player on the start, with nothing in hand.
    pub(crate) fn begin(&self) -> KeyProgress {
        KeyProgress { tile: self.start, letters: 0, small_keys: 0, used: BTreeSet::new() }
    }

    /// Takes one step. One that is refused changes nothing.
    pub(crate) fn step(&self, progress: &mut KeyProgress, way: Direction) -> Result<(), Obstacle> {
        let next = progress.tile.step(way);
        let is_against = |tile: Tile| matches!(self.contents.get(&tile), Some(&Content::OneWay(only)) if only != way);
        if progress.tile == self.exit {
            return Err(Obstacle::Ended);
        } else if self.floor.get(next) != Some(&true) {
            return Err(Obstacle::Wall);
        } else if is_against(progress.tile) || is_against(next) {
            return Err(Obstacle::OneWay);
        }
        let unused = self.contents.get(&next).filter(|found| found.is_key_or_door() && !progress.used.contains(&next));
        if let Some(&content) = unused {
            match content {
                Content::Key(letter) => progress.letters |= 1 << letter,
                Content::SmallKey => progress.small_keys += 1,
                Content::Door(letter) if progress.letters >> letter & 1 == 1 => {}
                Content::SmallDoor if progress.small_keys > 0 => progress.small_keys -= 1,
                door => return Err(Obstacle::Locked(door)),
            }
            progress.used.insert(next);
        }
        progress.tile = next;
        Ok(())
    }
}

/// The direction of each step of a walk.
pub(super) fn directions(walk: &[Tile]) -> impl Iterator<Item = Direction> {
    walk.windows(2).filter_map(|pair| Direction::ALL.into_iter().find(|&way| pair[0].step(way) == pair[1]))
}

/// A walk as `U`, `D`, `L` and `R`.
pub(super) fn spelt(walk: &[Tile]) -> String {
    directions(walk).map(|way| STEP_LETTERS[way as usize]).collect()
}
