//! The figures of a floor with contents, beside the [`Measures`] that every map has.

use super::content::{Content, LETTERS};
use super::survey::Survey;
use super::walks::Unlocked;
use super::{Map, Measures};
use crate::Result;
use crate::grid::Tile;
use crate::search::Figures;

/// Every figure that can be named. The first are the [`Measures::NAMES`].
pub(super) const NAMES: [&str; 17] = [
    "distance",
    "dead_ends",
    "floor",
    "rooms",
    "loops",
    "turns",
    "difficulty",
    "challenge",
    "backtracking",
    "key_detour",
    "door_first_share",
    "locks",
    "small_keys",
    "one_ways",
    "treasures",
    "monsters",
    "templates",
];

/// A player who looks for the way sees about this many tiles with each step.
const TILES_SEEN: f64 = 8.0;

/// What a key adds to the effort of a floor, and again if its door must be remembered until it is found.
const KEY_EFFORT: f64 = 0.25;

/// What the keys that a walk takes ask of the player. Lengths are for a player who needs no key.
#[derive(Default)]
struct KeyFigures {
    /// The keys that the walk takes and that open some door of the map.
    keys: u32,
    /// Those that lie farther from the start than a door which they open.
    doors_first: u32,
    /// The fewest steps by which one of them lies off the direct way.
    detour: Option<u32>,
    /// The steps that the walk is longer than the direct way.
    backtracking: u32,
}

impl KeyFigures {
    fn of(map: &Map, walk: &[Tile]) -> KeyFigures {
        let mut found = KeyFigures::default();
        if !map.has_obstacles() {
            return found;
        }
        let (from_start, to_exit) = (Unlocked::from_start(map, &[]), Unlocked::to_exit(map));
        let Some(direct) = from_start.distance(map.exit) else { return found };
        found.backtracking = (walk.len() as u32).saturating_sub(direct + 1);
        let mut shut: Vec<(Tile, Content)> = map.contents.iter().map(|(&tile, &content)| (tile, content)).collect();
        shut.retain(|(_, content)| content.is_key_or_door());
        for &tile in walk {
            let Some(place) = shut.iter().position(|&(own, _)| own == tile) else { continue };
            let door = shut.remove(place).1.door();
            let doors = shut.iter().filter(|&&(_, content)| Some(content) == door);
            let nearest_door = doors.filter_map(|&(door, _)| from_start.distance(door)).min();
            if let (Some(door), Some(key), Some(rest)) =
                (nearest_door, from_start.distance(tile), to_exit.distance(tile))
            {
                let detour = (key + rest - direct) / 2;
                found.keys += 1;
                found.doors_first += u32::from(door < key);
                found.detour = Some(found.detour.map_or(detour, |least| least.min(detour)));
            }
        }
        found
    }
}

impl Measures {
    /// The same with the distance and the turns of a walk, which is empty if there is none.
    pub(super) fn along(self, walk: &[Tile]) -> Measures {
        let turns = walk.windows(3).filter(|three| three[0].x != three[2].x && three[0].y != three[2].y).count();
        Measures { distance: walk.len().saturating_sub(1) as u32, turns: turns as u32, ..self }
    }
}

impl Map {
    /// The measures, given a shortest walk or an empty one.
    pub(super) fn measures_along(&self, walk: &[Tile]) -> Measures {
        Survey::new(&self.floor, self.start).measures(self).along(walk)
    }

    /// Every figure, given the measures and a shortest walk. A map with no obstacles needs no walk.
    pub(super) fn all_figures(&self, measures: &Measures, walk: &[Tile]) -> Figures {
        let KeyFigures { keys, doors_first, detour, backtracking } = KeyFigures::of(self, walk);
        let count = |is_it: &dyn Fn(Content) -> bool| self.contents.values().filter(|&&own| is_it(own)).count() as f64;
        let locks = (0..LETTERS).filter(|&letter| count(&|own| own == Content::Door(letter)) > 0.0).count();
        let steps = f64::from(measures.distance + backtracking) + f64::from(measures.floor) / TILES_SEEN;
        let effort = steps * (1.0 + KEY_EFFORT * f64::from(keys + doors_first));
        let mut figures = measures.figures();
        figures.merge(Figures::from([
            ("challenge", if measures.distance == 0 { 0.0 } else { (libm::log2(1.0 + effort) * 1e3).round() / 1e3 }),
            ("backtracking", backtracking.into()),
            ("key_detour", detour.unwrap_or(0).into()),
            ("door_first_share", f64::from(doors_first) / f64::from(keys.max(1))),
            ("locks", locks as f64),
            ("small_keys", count(&|own| own == Content::SmallKey)),
            ("one_ways", count(&|own| matches!(own, Content::OneWay(_)))),
            ("treasures", count(&|own| own == Content::Treasure)),
            ("monsters", count(&|own| own == Content::Monster)),
            ("templates", self.rooms.iter().filter(|room| room.template.is_some()).count() as f64),
        ]));
        figures
    }

    /// The figures that a level records: all if it has contents, else the measures and those that are `named`.
    pub(super) fn recorded(&self, all: &Figures, named: impl Fn(&str) -> bool) -> Figures {
        let mut figures = Figures::default();
        for name in
            NAMES.into_iter().filter(|name| !self.contents.is_empty() || Measures::NAMES.contains(name) || named(name))
        {
            figures.set(name, all.get(name).unwrap_or_default());
        }
        figures
    }

    /// The shortest walk, which is empty if there is none, with the measures and every figure.
    pub(crate) fn measured(&self) -> Result<(Vec<Tile>, Measures, Figures)> {
        let walk = self.solve()?.unwrap_or_default();
        let measures = self.measures_along(&walk);
        let figures = self.all_figures(&measures, &walk);
        Ok((walk, measures, figures))
    }
}

/// Figures as `name: value`, one a line, in the order of [`NAMES`].
pub(super) fn listed(figures: &Figures) -> String {
    NAMES.iter().filter_map(|name| Some(format!("{name}: {}\n", figures.get(name)?))).collect()
}
