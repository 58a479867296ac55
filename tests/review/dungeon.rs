//! Previewing and saving dungeons.

use serde_json::json;

use crate::client::{Served, saving};
use crate::{reviewing, samples};

#[test]
fn a_saved_preview_is_what_generate_makes() {
    let scratch = samples::pack();
    let served = Served::start(scratch.command("review pack"));
    let opened = served.open("level-004");
    assert!(opened["dungeon"]["view"]["making"]["steps"]["steps"].as_array().unwrap().len() > 1);

    let options =
        json!({ "generator": "voronoi", "width": 30, "height": 24, "candidates": 5, "fitness": "distance + loops" });
    let draft = json!({ "options": options, "seed": u64::MAX.to_string() });
    let preview = served.call("dungeon", draft.clone());
    served.call("save", saving(&opened, json!({ "dungeon": draft })));
    scratch.ok("verify pack");
    assert_eq!(served.open("level-004")["dungeon"]["view"]["drawing"], preview["drawing"]);
    let flags = "--generator voronoi --width 30 --height 24 --candidates 5 --fitness 'distance + loops'";
    scratch.ok(&format!("generate dungeon {flags} --seed {} --save-dir made", u64::MAX));
    assert_eq!(scratch.read("pack/level-004.txt"), scratch.read("made/starting-map.txt"));
}

#[test]
fn a_shipped_dungeon_can_be_watched_being_made() {
    let scratch = crate::common::Scratch::new();
    let mut command = scratch.command("review");
    command.arg(crate::common::repository("levels/dungeon"));
    assert!(Served::start(command).open("level-003")["dungeon"]["view"]["making"].is_object());
}

#[test]
fn a_drawn_map_shows_what_parts_its_ends_and_bad_options_are_named() {
    let (_scratch, served) = reviewing("cave.txt", "#####\n#S#E#\n#####\n");
    let view = &served.open("cave.txt")["dungeon"]["view"];
    assert_eq!(json!([view["won"], view["walls"], view["making"]]), json!([false, [{ "x": 2, "y": 1 }], null]));
    served.post("dungeon", json!({ "options": { "fitness": "distanse" }, "seed": "1" })).refuses(400, "distanse");
    served.post("dungeon", json!({ "options": {}, "seed": "-1" })).refuses(400, "seed");
}
