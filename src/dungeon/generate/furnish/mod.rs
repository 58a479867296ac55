//! Giving rooms their locks, keys, loops, shortcuts and other contents.
//!
//! The rooms are first cut back to a tree (`site`), in which a door on any corridor shuts off all that lies beyond.
//! Doors and keys are planned on that tree (`gates`), halls are dug that lead round no door (`shortcuts`), and each
//! thing gets its tile (`placing`). None of that is trusted: a floor counts only once [`is_sound`] has searched it.

mod gates;
mod placing;
mod shortcuts;
pub(super) mod site;
mod tree;

use gates::GatePlan;
pub(super) use gates::Leaning;
use site::Site;

use super::span::within;
use super::templates::{self, RoomTemplate};
use super::{Carving, Refusal};
use crate::dungeon::content::{Content, Contents, LETTERS};
use crate::dungeon::walks::{Unlocked, Walks};
use crate::dungeon::{Area, DungeonOptions, Map};
use crate::grid::{Direction, Grid};
use crate::seed::Stream;
use crate::{Error, Result};

/// Each small key can double the positions that the proof must search.
const MOST_SMALL_KEYS: i32 = 12;

/// Plans of doors and keys that are drawn for one floor, of which the best is built. They cost no search of tiles.
const PLANS: usize = 12;

/// What a plan loses of its quality if it leaves no rooms for the treasure, and again if it leaves none for the loops.
const LACK: f64 = 4.0;

/// What the options ask for. A count that is `None` was not given, so templates may bring any number.
pub(super) struct Furnishing {
    locks: usize,
    small_keys: Option<usize>,
    one_ways: Option<usize>,
    treasures: Option<usize>,
    monsters: Option<usize>,
    loops: usize,
    boss: bool,
    templates: Vec<RoomTemplate>,
    /// About the templates that can never be used.
    pub warnings: Vec<String>,
    /// The share of the rooms that may get a loop beyond those asked for; `None` keeps as many as were carved.
    pub spare_loops: Option<f64>,
}

impl Furnishing {
    /// `None` if the options ask for bare rooms.
    pub fn new(options: &DungeonOptions, inside: Area) -> Result<Option<Furnishing>> {
        let count = |name: &str, given: Option<i32>, most: i32| {
            given.map(|count| within(name, count, 0..=most).map(|count| count as usize)).transpose()
        };
        let mut furnishing = Furnishing {
            locks: count("locks", options.locks, LETTERS.into())?.unwrap_or(0),
            small_keys: count("small-keys", options.small_keys, MOST_SMALL_KEYS)?,
            one_ways: count("one-ways", options.one_ways, inside.size() / 4)?,
            treasures: count("treasures", options.treasures, inside.size() / 2)?,
            monsters: count("monsters", options.monsters, inside.size() / 2)?,
            loops: count("loops", options.loops, inside.size() / 4)?.unwrap_or(0),
            boss: options.boss,
            templates: options.room_templates.as_deref().map_or(Ok(Vec::new()), |all| templates::parse(all, inside))?,
            warnings: Vec::new(),
            spare_loops: None,
        };
        if !options.asks_for_contents() {
            return Ok(None);
        } else if options.grow.is_some() {
            return Err(Error::options("a level that is grown keeps its own contents, and cannot be given more"));
        }
        furnishing.drop_crowded_templates()?;
        let least = furnishing.doors().max(1) + 1;
        match options.n_rooms.or(options.max_rooms).or(options.max_points) {
            Some(rooms) if (rooms as usize) < least => Err(Error::options(format!(
                "these contents need {least} rooms at least, one for the start and one behind each door, but there \
                 can be only {rooms}"
            ))),
            _ => Ok(Some(furnishing)),
        }
    }

    /// Takes out each template that holds more than a whole floor may.
    fn drop_crowded_templates(&mut self) -> Result<()> {
        for template in std::mem::take(&mut self.templates) {
            match self.excess(&Contents::new(), &template.contents) {
                Some(option) => {
                    self.warnings
                        .push(format!("{} is left out: it holds more than `{option}` asks for", template.name));
                }
                None => self.templates.push(template),
            }
        }
        match self.warnings.first() {
            Some(warning) if self.templates.is_empty() => {
                Err(Error::options(format!("{warning}; no other can be used")))
            }
            _ => Ok(()),
        }
    }

    /// An option whose count would be passed if `more` were added to what is `present`.
    fn excess(&self, present: &Contents, more: &Contents) -> Option<&'static str> {
        let is_passed = |like: Content, most: usize| count(present, like) + count(more, like) > most;
        let passed = self.asked().into_iter().find(|&(_, like, most)| most.is_some_and(|most| is_passed(like, most)));
        passed.map(|(option, ..)| option)
    }

    fn doors(&self) -> usize {
        self.locks + self.small_keys.unwrap_or(0)
    }

    /// Rooms enough for a choice of ways before each door, and for treasure off them, if the map has space.
    pub fn comfortable_rooms(&self, inside: Area) -> i32 {
        const TILES_A_ROOM: i32 = 50;
        let halls = self.loops + self.one_ways.unwrap_or(0);
        let rooms = 4 + 3 * self.doors() + self.treasures.unwrap_or(0).min(6) + 2 * halls.saturating_sub(1);
        (rooms as i32).min(inside.size() / TILES_A_ROOM).max(self.doors() as i32 + 3)
    }

    /// For each sort of content that templates may bring, its option and how many that asks for.
    fn asked(&self) -> [(&'static str, Content, Option<usize>); 5] {
        [
            ("small-keys", Content::SmallKey, self.small_keys),
            ("one-ways", Content::OneWay(Direction::Up), self.one_ways),
            ("treasures", Content::Treasure, self.treasures),
            ("monsters", Content::Monster, self.monsters),
            ("boss", Content::Boss, Some(self.boss.into())),
        ]
    }

    /// The carved rooms as a tree, with templates in place of some.
    pub fn site(&self, floor: Grid<bool>, carving: Carving, stream: &mut Stream) -> std::result::Result<Site, Refusal> {
        if carving.rooms.len() <= self.doors().max(1) {
            return Err(Refusal::NoPlaceForDoors);
        }
        let mut site = Site::new(floor, carving);
        if let Some(share) = self.spare_loops {
            site.spare_loops = stream.below((site.map.rooms.len() as f64 * share) as usize + 1);
        }
        let is_allowed = |present: &Contents, more: &Contents| self.excess(present, more).is_none();
        templates::stamp_all(&self.templates, &mut site, &is_allowed, stream)?;
        site.find_halls();
        Ok(site)
    }

    /// One way of furnishing a site.
    pub fn furnish(&self, site: &Site, leaning: Leaning, stream: &mut Stream) -> std::result::Result<Map, Refusal> {
        let [small_keys, one_ways, treasures, monsters, _] =
            self.asked().map(|(_, like, asked)| asked.unwrap_or(0).saturating_sub(count(&site.map.contents, like)));
        let plans =
            (0..PLANS).filter_map(|_| GatePlan::draw(site, [self.locks, small_keys], self.boss, leaning, stream));
        let scored = plans.map(|plan| {
            let spare_rooms = plan.is_needed.iter().filter(|&&is_needed| !is_needed).count();
            let lacking = treasures.saturating_sub(spare_rooms) as f64 / treasures.max(1) as f64
                + f64::from(u8::from(shortcuts::round_trips(site, &plan) < self.loops));
            let score = plan.quality - LACK * lacking;
            (plan, score)
        });
        let (plan, _) = gates::best(scored).ok_or(Refusal::NoPlaceForDoors)?;
        let mut map = site.map.clone();
        shortcuts::dig(&mut map, site, &plan, self.loops, one_ways, stream)?;
        placing::place(&mut map, site, &plan, self.boss, [treasures, monsters], stream)?;
        Ok(map)
    }
}

/// The contents of the same class as this one.
fn count(contents: &Contents, like: Content) -> usize {
    contents.values().filter(|content| content.class() == like.class()).count()
}

/// Whether a floor with a way out has no soft lock, no lettered door that can be skipped and nothing out of reach.
pub(super) fn is_sound(map: &Map) -> Result<bool> {
    if map.contents.is_empty() {
        return Ok(true);
    }
    let (mut walks, reach) = (Walks::new(map)?, Unlocked::from_start(map, &[]));
    for (&tile, content) in &map.contents {
        if reach.distance(tile).is_none() || matches!(content, &Content::Key(letter) if walks.can_skip(letter)?) {
            return Ok(false);
        }
    }
    Ok(walks.out_of_reach()?.is_empty() && walks.soft_lock()?.is_none())
}
