//! Dungeons: generators, the curator, measures, files and pictures.

#[path = "../common/mod.rs"]
mod common;
mod curator;
mod files;
mod floors;
mod generators;
mod keys;
mod measures;
mod pictures;
mod plain_search;
mod requirements;
mod templates;

use levelsmith::dungeon::{Candidate, Curator, DungeonOptions, Map};
use levelsmith::text::Source;
use serde_json::Value;

/// Two rooms, a dead end, a ring round a pillar and a sealed pocket.
const HAND_DRAWN: &str = "\
###########
#S..#.....#
#.....###.#
#...#.....#
##.####.###
##.#.##..E#
###########
";

fn map(rows: &str) -> Map {
    Map::read(&Source::new("map", rows)).unwrap().value
}

fn curator(options: Value) -> Curator {
    let typed: DungeonOptions = serde_json::from_value(options.clone()).unwrap();
    Curator::new(&typed).unwrap_or_else(|why| panic!("{options}: {why}"))
}

fn winner(options: Value, seed: u64) -> Candidate {
    curator(options.clone()).choose(seed).winner.unwrap_or_else(|why| panic!("{options}, seed {seed}: {why}"))
}
