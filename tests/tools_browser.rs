//! The page in real Chromium. Each test sets up files and a server, has a scenario of `browser/scenarios.js` use the
//! page, and checks what that left on disk.
//!
//! It needs Node.js, `npm ci --prefix tests/browser`, and Chromium on `PATH` or in `CHROMIUM`. Screenshots go to
//! `target/tmp/screenshots`.

#[path = "review/client.rs"]
mod client;
mod common;
#[path = "review/samples.rs"]
mod samples;

use std::path::Path;
use std::process::Command;

use client::Served;
use common::Scratch;
use serde_json::{Value, json};

#[track_caller]
fn browse(scenario: &str, address: &str, given: Value) {
    let mut node = Command::new("node");
    node.arg(common::repository("tests/browser/run.js")).args([scenario, address, &given.to_string()]);
    let output = node.arg(Path::new(env!("CARGO_TARGET_TMPDIR")).join("screenshots")).output().expect("node starts");
    assert!(output.status.success(), "{scenario}: {}", String::from_utf8_lossy(&output.stderr));
}

#[test]
fn one_near_win_is_dragged_to_a_win_and_another_approved() {
    let scratch = samples::pack();
    let served = Served::start(scratch.command("review pack"));
    let [to, from] = served.spoil("level-001");
    served.spoil("level-002");
    scratch.exits(1, "verify pack");
    browse("mend", &served.url, json!({ "from": from, "to": to }));
    scratch.ok("verify pack/level-001.json");
    scratch.exits(1, "verify pack");
    browse("approve", &served.url, json!({ "reason": samples::MARKUP }));
    scratch.ok("verify pack");
    assert_eq!(scratch.json("pack/level-002-approval.json")["reason"], samples::MARKUP);
}

#[test]
fn a_map_is_edited_repaired_and_copied_from_the_keyboard() {
    let scratch = Scratch::new();
    let served = Served::start(scratch.write("work/map.txt", samples::MAP).command("review work"));
    browse("keyboard", &served.url, Value::Null);
    scratch.ok("verify work/map-copy");
}

#[test]
fn an_ice_level_is_played_to_its_end() {
    let scratch = samples::pack();
    let served = Served::start(scratch.command("review pack/level-003.json"));
    browse("playIce", &served.url, scratch.ok("solve pack/level-003.json --format json").json());
}

#[test]
fn an_ice_board_is_lost_taken_back_and_painted() {
    let scratch = Scratch::new();
    let served = Served::start(scratch.write("board.txt", samples::BOARD).command("review board.txt"));
    browse("paintIce", &served.url, Value::Null);
    assert_eq!(scratch.read("board.txt"), samples::BOARD.replace("...o", ".$.o"));
}

#[test]
fn a_dungeon_is_tuned_watched_and_saved() {
    let scratch = samples::pack();
    let served = Served::start(scratch.command("review pack"));
    browse("dungeon", &served.url, Value::Null);
    scratch.ok("verify pack");
    let options = &scratch.json("pack/level-004-definition.json")["levelsmith"]["options"];
    assert_eq!(json!([options["generator"], options["fitness"]]), json!(["voronoi", "distance + 2*loops"]));
}

#[test]
fn an_arcade_game_is_played_through_its_first_clear() {
    let scratch = Scratch::new();
    scratch.ok("arcade --seed 3 --autoplay --max-turns 30 --save bot.json");
    let served = Served::start(scratch.command("arcade --seed 3 --save game.json"));
    browse("arcade", &served.url, scratch.json("bot.json"));
    assert_eq!(scratch.ok("arcade --replay game.json --format json").json()["circuits"], 1);
}

#[test]
fn the_report_replays_every_kind_from_a_file() {
    let scratch = samples::pack();
    scratch.ok("review pack --out report.html");
    browse("report", scratch.path("report.html").to_str().unwrap(), Value::Null);
}

#[test]
fn names_stay_text() {
    let scratch = Scratch::new();
    scratch.write("work/fixture.json", samples::marked_up_fixture()).ok("review work --out report.html");
    let served = Served::start(scratch.command("review work"));
    for address in [&served.url, scratch.path("report.html").to_str().unwrap()] {
        browse("markup", address, json!({ "name": samples::MARKUP }));
    }
}
