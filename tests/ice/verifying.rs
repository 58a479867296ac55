//! `verify` on ice levels: each sort of damage gets its own finding.

use serde_json::json;

use crate::TWO_PUSHES;
use crate::common::{Scratch, quoted, repository};

fn saved() -> Scratch {
    let scratch = Scratch::new();
    scratch.write("a.txt", TWO_PUSHES).ok("solve a.txt --save-dir out");
    scratch.ok("verify out");
    scratch
}

fn codes(scratch: &Scratch, flags: &str) -> Vec<String> {
    let report = scratch.exits(1, &format!("verify out --format json {flags}")).json();
    report["levels"][0]["findings"]
        .as_array()
        .unwrap()
        .iter()
        .map(|found| found["code"].as_str().unwrap().into())
        .collect()
}

#[test]
fn a_shortcut_makes_the_solution_not_optimal() {
    let scratch = saved();
    for file in ["out/starting-fixture.json", "out/solution-fixture.json"] {
        scratch.edit_json(file, |file| file["rows"][2] = "$..o..".into());
    }
    assert_eq!(codes(&scratch, ""), ["map-stale", "not-optimal", "map-stale"]);
    scratch.exits(1, "verify out --update").says("not-optimal");
}

#[test]
fn a_solution_is_played_on_the_start_and_not_on_its_own_board() {
    let scratch = saved();
    scratch.edit_json("out/starting-fixture.json", |start| start["rows"][3] = "...#..".into());
    assert_eq!(codes(&scratch, ""), ["map-stale", "solution-cells-differ", "loses-as-played"]);
}

#[test]
fn moves_that_lose_are_found() {
    let scratch = saved();
    scratch.edit_json("out/solution-fixture.json", |solution| solution["moves"][1]["direction"] = "right".into());
    assert_eq!(codes(&scratch, ""), ["loses-as-loaded", "loses-as-played"]);
}

#[test]
fn stale_records_are_found_and_can_be_updated() {
    let scratch = saved();
    let before = scratch.tree("out");
    scratch.edit_json("out/level.json", |definition| {
        definition["pushes"] = json!(3);
        definition["levelsmith"]["figures"]["solutions"] = json!(9);
    });
    assert_eq!(codes(&scratch, ""), ["definition-stale", "outcome-changed"]);
    scratch.run("verify out --update");
    assert_eq!(scratch.tree("out"), before);
}

#[test]
fn a_report_may_have_any_number_of_frames_to_a_band() {
    let scratch = saved();
    scratch.ok("solve a.txt --report-columns 1 --save-dir narrow");
    let report = scratch.read("narrow/solution-map.txt");
    scratch.write("out/solution-map.txt", report.replace('\n', "\r\n")).ok("verify out");
    scratch.write("out/solution-map.txt", report.replacen('%', "#", 1));
    assert_eq!(codes(&scratch, ""), ["map-stale"]);
}

#[test]
fn giving_up_is_neither_a_pass_nor_a_shorter_solution() {
    let scratch = Scratch::new();
    scratch.ok(&format!("solve {} --save-dir out", quoted(repository("tests/ice/boards/blocks-3.txt"))));
    assert_eq!(codes(&scratch, "--max-states 5"), ["gave-up"]);
}

#[test]
fn updating_keeps_a_designer_s_keys() {
    let scratch = saved();
    for file in ["out/starting-fixture.json", "out/solution-fixture.json", "out/level.json"] {
        scratch.edit_json(file, |file| file["title"] = json!("Thaw"));
    }
    scratch.edit_json("out/solution-fixture.json", |solution| solution["moves"][0]["hint"] = json!("Break it"));
    let annotated = scratch.tree("out");
    scratch.edit_json("out/level.json", |definition| definition["pushes"] = json!(3));
    scratch.ok("verify out --update");
    assert_eq!(scratch.tree("out"), annotated);
}

#[test]
fn a_board_without_blocks_is_not_saved_as_a_level() {
    let scratch = Scratch::new();
    scratch.write("a.txt", "P..$").exits(1, "solve a.txt").says("solved in 0 pushes").says("no blocks");
    scratch.exits(1, "solve a.txt --save-dir out").says("no blocks");
    scratch.exits(2, "repair a.txt --save-dir out").says("no blocks");
    assert!(!scratch.path("out/level.json").exists());
}
