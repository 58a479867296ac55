//! `verify` on the game's own packs, against what the game's engine finds in them.

mod common;

use std::collections::BTreeSet;

use common::{Scratch, quoted, shared};

#[test]
fn the_game_pack_has_exactly_the_listed_findings() {
    let table = std::fs::read_to_string(shared("cellular/game-pack-findings.csv")).unwrap();
    let rows: Vec<Vec<&str>> = table.lines().map(|row| row.split(',').collect()).collect();
    let report =
        Scratch::new().exits(1, &format!("verify --format json {}", quoted(shared("cellular/game-pack")))).json();
    let levels = report["levels"].as_array().unwrap();
    assert_eq!(levels.len(), rows.len() - 1);
    for (number, (level, row)) in (1..).zip(levels.iter().zip(&rows[1..])) {
        let mut expected: BTreeSet<&str> = (1..row.len()).filter(|&at| row[at] == "1").map(|at| rows[0][at]).collect();
        if matches!(number, 1..=10 | 16..=18) {
            expected.insert("map-stale");
        }
        if number == 44 {
            expected.insert("too-large-for-game");
        }
        let found: BTreeSet<&str> =
            level["findings"].as_array().unwrap().iter().map(|f| f["code"].as_str().unwrap()).collect();
        assert_eq!((level["name"].as_str().unwrap(), found), (row[0], expected));
    }
}

#[test]
fn the_first_pack_passes() {
    let report = Scratch::new().ok(&format!("verify --format json {}", quoted(shared("cellular/first-pack")))).json();
    let levels = report["levels"].as_array().unwrap();
    assert_eq!(levels.len(), 20);
    assert!(levels.iter().all(|level| level["findings"] == serde_json::json!([])), "{report}");
}

#[test]
fn we_draw_the_games_starts_as_the_game_does() {
    for number in 1..=44 {
        let file = |extension: &str| shared(&format!("cellular/game-pack/level-{number:03}.{extension}"));
        let start =
            levelsmith::cellular::Fixture::read(&levelsmith::text::Source::read(file("json")).unwrap()).unwrap();
        let theirs = std::fs::read_to_string(file("txt")).unwrap();
        assert_eq!(start.value.to_map().trim_end(), theirs.trim_end(), "level {number}");
    }
}
