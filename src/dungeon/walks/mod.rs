//! Walks under the rules of keys, doors and one-way tiles: the shortest, and those that end in a soft lock.
//!
//! A search over tiles would cross every room once for each set of keys. But nothing changes between one key or door
//! and the next, so those, the start and the exit are the *stops*, the tiles are searched once from each for its *legs*
//! to the others, and sets of keys are tried on that small graph alone.

mod flood;
mod positions;
mod soft_lock;

use flood::{Flood, NEVER, Sense, Turns};
use positions::{Positions, WalkGoal};
pub(crate) use soft_lock::SoftLock;

use super::Map;
use super::content::Content;
use super::survey::Survey;
use crate::grid::Tile;
use crate::{Result, limits};

/// A bit for each stop.
type StopSet = u128;

const START: usize = 0;
const EXIT: usize = 1;

struct Stop {
    tile: Tile,
    content: Option<Content>,
    legs: Vec<Leg>,
}

/// The shortest way to another stop that passes no third.
struct Leg {
    to: usize,
    steps: u32,
    turns: Turns,
}

/// A map's stops and legs.
pub(super) struct Walks<'a> {
    map: &'a Map,
    flood: Flood,
    stops: Vec<Stop>,
    small_keys: StopSet,
    small_doors: StopSet,
}

impl<'a> Walks<'a> {
    pub fn new(map: &'a Map) -> Result<Walks<'a>> {
        let contents = map.contents.iter().filter(|(_, content)| content.is_key_or_door());
        limits::check("the number of keys and doors", contents.clone().count() as u64, limits::KEYS_AND_DOORS)?;
        let ends = [(map.start, None), (map.exit, None)];
        let stops = ends.into_iter().chain(contents.map(|(&tile, &content)| (tile, Some(content))));
        let mut stops: Vec<Stop> = stops.map(|(tile, content)| Stop { tile, content, legs: Vec::new() }).collect();

        let mut flood = Flood::new(map);
        let places: Vec<usize> = stops.iter().map(|stop| flood.place(stop.tile)).collect();
        places.iter().for_each(|&place| flood.is_barrier[place] = true);
        for (from, stop) in stops.iter_mut().enumerate().filter(|&(from, _)| from != EXIT) {
            flood.run(stop.tile, Sense::From);
            flood.count_turns(&places);
            let legs = places.iter().enumerate();
            let legs = legs.map(|(to, &place)| Leg { to, steps: flood.steps[place], turns: flood.turns[place] });
            stop.legs = legs.filter(|leg| leg.to != from && leg.steps != NEVER).collect();
        }
        let set_of = |content: Content| {
            let having = stops.iter().enumerate().filter(|(_, stop)| stop.content == Some(content));
            having.map(|(number, _)| 1 << number).sum()
        };
        let (small_keys, small_doors) = (set_of(Content::SmallKey), set_of(Content::SmallDoor));
        Ok(Walks { map, flood, stops, small_keys, small_doors })
    }

    /// A shortest walk from the start to the exit, with the fewest turns.
    pub fn shortest(&mut self) -> Result<Option<Vec<Tile>>> {
        let positions = Positions::search(self, WalkGoal::ShortestWalk)?;
        Ok(positions.at_exit().next().map(|end| positions.walk_to(end, self)))
    }

    /// Whether there is a way out with every key of this letter taken off the map.
    pub fn can_skip(&self, letter: u8) -> Result<bool> {
        Ok(Positions::search(self, WalkGoal::ExitWithout(letter))?.at_exit().next().is_some())
    }

    /// The tiles of the keys and doors that no order of play brings the player to.
    pub fn out_of_reach(&self) -> Result<Vec<Tile>> {
        let reached = Positions::search(self, WalkGoal::Everywhere)?.stops_reached();
        let stops = self.stops.iter().enumerate().skip(EXIT + 1);
        Ok(stops.filter(|&(number, _)| reached >> number & 1 == 0).map(|(_, stop)| stop.tile).collect())
    }
}

/// Steps to or from one tile for a player who needs no keys, but must follow one-way tiles.
pub(super) struct Unlocked(Flood);

impl Unlocked {
    /// From the start, going no further than any tile that is `shut`.
    pub fn from_start(map: &Map, shut: &[Tile]) -> Unlocked {
        let mut flood = Flood::new(map);
        for &tile in shut {
            let place = flood.place(tile);
            flood.is_barrier[place] = true;
        }
        flood.run(map.start, Sense::From);
        Unlocked(flood)
    }

    pub fn to_exit(map: &Map) -> Unlocked {
        let mut flood = Flood::new(map);
        flood.run(map.exit, Sense::Towards);
        Unlocked(flood)
    }

    pub fn distance(&self, tile: Tile) -> Option<u32> {
        self.0.distance(tile)
    }
}

impl Map {
    /// Whether anything but walls can stand in the player's way.
    pub(super) fn has_obstacles(&self) -> bool {
        self.contents.values().any(|content| content.is_obstacle())
    }

    /// [`Map::shortest_walk`], or the limit that the search for it ran into.
    pub(crate) fn solve(&self) -> Result<Option<Vec<Tile>>> {
        match self.has_obstacles() {
            true => Walks::new(self)?.shortest(),
            false => Ok(Survey::new(&self.floor, self.start).walk_to(self.exit)),
        }
    }

    /// The soft lock that is fewest steps from the start. A map with no way out at all has none.
    pub(crate) fn soft_lock(&self) -> Result<Option<SoftLock>> {
        if self.has_obstacles() { Walks::new(self)?.soft_lock() } else { Ok(None) }
    }
}
