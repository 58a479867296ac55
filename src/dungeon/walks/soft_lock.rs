//! Soft locks: positions that the player can get into, and from which the exit cannot be reached.
//!
//! Any other step can be taken back, so a soft lock begins on a small door or a one-way tile. Doors are stops. A
//! one-way tile is not, as a map may have thousands: it is safe if it leads to a stop from which the player can still
//! win, and of all the tiles that lead to the same stops only the nearest need be looked at.

use std::collections::BTreeMap;
use std::fmt;

use super::flood::Sense;
use super::positions::{Positions, WalkGoal};
use super::{EXIT, StopSet, Walks};
use crate::Result;
use crate::dungeon::content::Content;
use crate::dungeon::rules::spelt;
use crate::grid::Tile;
use crate::text::counted;

/// A message spells a walk of up to this many steps.
const STEPS_SPELT: usize = 400;

/// A walk after which the exit cannot be reached. It serialises as `{"walk": "RRDL"}`, and displays as a sentence.
#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize)]
pub(crate) struct SoftLock {
    /// From the start. Only the last step is the mistake.
    #[serde(skip)]
    pub tiles: Vec<Tile>,
    /// The same in letters.
    pub walk: String,
    #[serde(skip)]
    is_at_door: bool,
}

impl fmt::Display for SoftLock {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mistake = if self.is_at_door { "spends a small key on the door" } else { "takes the one-way tile" };
        let (end, steps) = (self.tiles.last().copied().unwrap_or_default(), self.walk.len());
        write!(f, "a player who {mistake} at {end} can be left with no way out, after {}", counted(steps, "step"))?;
        if steps <= STEPS_SPELT { write!(f, ": {}", self.walk) } else { Ok(()) }
    }
}

/// For each set of stops that some one-way tile leads to, the steps to the nearest such tile, and the tile.
type OneWays = BTreeMap<StopSet, (u32, Tile)>;

impl Walks<'_> {
    /// The soft lock that is fewest steps from the start.
    pub fn soft_lock(&mut self) -> Result<Option<SoftLock>> {
        let is_final = |content: &Content| matches!(content, Content::SmallDoor | Content::OneWay(_));
        if !self.map.contents.values().any(is_final) {
            return Ok(None);
        }
        let mut positions = Positions::search(self, WalkGoal::Everywhere)?;
        if positions.at_exit().next().is_none() {
            return Ok(None);
        }
        let (winning, one_ways) = (winning_stops(&mut positions), self.one_ways());
        let mistakes = winning.iter().enumerate().filter_map(|(number, &winning)| {
            let fatal = one_ways[positions.stop(number)].iter().filter(|&(ahead, _)| ahead & winning == 0);
            let (more, tile) = match winning {
                0 => (0, None),
                _ => fatal.map(|(_, &(steps, tile))| (steps, Some(tile))).min()?,
            };
            Some((positions.steps(number) + u64::from(more), number, tile))
        });
        let Some((_, number, one_way)) = mistakes.min() else { return Ok(None) };
        let mut tiles = positions.walk_to(number, self);
        if let Some(one_way) = one_way {
            self.flood.run(self.stops[positions.stop(number)].tile, Sense::From);
            tiles.extend(self.flood.walk_to(one_way, 0, None));
        }
        Ok(Some(SoftLock { walk: spelt(&tiles), tiles, is_at_door: one_way.is_none() }))
    }

    /// For each stop, the one-way tiles that can be reached from it without passing another.
    fn one_ways(&mut self) -> Vec<OneWays> {
        let mut nearest = vec![OneWays::new(); self.stops.len()];
        let flood = &mut self.flood;
        let tiles = self.map.contents.iter().filter(|(_, content)| matches!(content, Content::OneWay(_)));
        let mut leads_to: BTreeMap<usize, StopSet> = tiles.map(|(&tile, _)| (flood.place(tile), 0)).collect();
        if leads_to.is_empty() {
            return nearest;
        }
        for (number, stop) in self.stops.iter().enumerate() {
            flood.run(stop.tile, Sense::Towards);
            for place in flood.reached().filter(|&place| flood.is_one_way(place)) {
                *leads_to.entry(place).or_default() |= 1 << number;
            }
        }
        for (number, stop) in self.stops.iter().enumerate().filter(|&(number, _)| number != EXIT) {
            flood.run(stop.tile, Sense::From);
            for place in flood.reached().filter(|&place| flood.is_one_way(place)) {
                nearest[number].entry(leads_to[&place]).or_insert((flood.steps[place], flood.tile(place)));
            }
        }
        nearest
    }
}

/// For each position, the stops to which the player can go next and still win, its own among them; none if it is lost.
fn winning_stops(positions: &mut Positions) -> Vec<StopSet> {
    let mut legs = std::mem::take(&mut positions.legs);
    legs.sort_unstable();
    let mut winning = vec![0; positions.count()];
    let mut waiting: Vec<usize> = positions.at_exit().collect();
    while let Some(number) = waiting.pop() {
        let stop: StopSet = 1 << positions.stop(number);
        winning[number] |= stop;
        let first = legs.partition_point(|&(to, _)| (to as usize) < number);
        for &(_, from) in legs[first..].iter().take_while(|&&(to, _)| to as usize == number) {
            if winning[from as usize] == 0 {
                waiting.push(from as usize);
            }
            winning[from as usize] |= stop;
        }
    }
    winning
}
