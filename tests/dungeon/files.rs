//! Reading maps as people save them, and verifying levels.

use serde_json::json;

use crate::common::Scratch;
use crate::{HAND_DRAWN, map, winner};

#[test]
fn a_saved_level_reopens_whole() {
    let original = winner(
        json!({"width": 50, "height": 40, "corridor-style": "bent", "foreground-color": "#abc", "margin": 0}),
        1,
    )
    .map;
    assert_eq!(map(&original.to_json().unwrap()), original);
}

#[test]
fn ordinary_forms_read_like_the_clean_map() {
    let scratch = Scratch::new();
    let parted = |by: &str| {
        HAND_DRAWN
            .lines()
            .map(|row| row.chars().map(String::from).collect::<Vec<_>>().join(by) + "\r\n")
            .collect::<String>()
    };
    let utf16: Vec<u8> = format!("\u{feff}{}", parted("\t")).encode_utf16().flat_map(u16::to_le_bytes).collect();
    let clean = scratch.write("clean.txt", HAND_DRAWN).ok("solve clean.txt").stdout;
    for form in [parted(", ").into_bytes(), format!("Some Cellar:\n\n  {}", parted("\u{a0}")).into_bytes(), utf16] {
        assert_eq!(scratch.write("ma pièce.TXT", form).ok("solve 'ma pièce.TXT'").stdout, clean);
    }
}

#[test]
fn a_damaged_map_gets_its_place_and_cause() {
    let scratch = Scratch::new();
    for (text, fault) in [
        ("S.#\n.x.\n..E", "map:2:2: row 1, column 1: `x` is not a dungeon tile"),
        ("S.#\n.o.\n..E", "`o` is not a dungeon tile"),
        ("S.#\n.S.\n..E", "a second start"),
        ("S.#\n..\n..E", "map:2:3"),
        ("S..", "no exit"),
        ("S..T#\n.~W..\n....E", "map:2:3: row 1, column 2"),
        ("\n", "empty"),
        (r#"{"kind": "dungeon", "rows": ["S.E", ".."]}"#, "rows[1]: the row has 2 tiles"),
        (r#"{"kind": "dungeon", "rows": ["S.E"], "exit": {"x": 1, "y": 0}}"#, "the rows have it at 2,0"),
        (r#"{"kind": "dungeon", "formatVersion": 2, "rows": 7}"#, "newer"),
        (
            r#"{"kind": "dungeon", "rows": ["S.E"], "rooms": [{"area": {"x": 2147483647, "y": 0, "width": 9, "height": 1}, "centre": {}}]}"#,
            "not lie on the map",
        ),
    ] {
        scratch.write("map", text).exits(2, "solve map").says(fault);
    }
}

fn shipped() -> Scratch {
    let scratch = Scratch::new();
    scratch.write("starts/map.txt", HAND_DRAWN).ok("solve starts --ship-dir pack");
    scratch.ok("verify pack");
    scratch
}

#[test]
fn each_damage_has_its_finding() {
    for (file, from, to, code) in [
        ("level-001.json", "##.####.###", "##.########", "loses-as-played"),
        ("level-001.json", "##.#.##..E#", "####.##..E#", "outcome-changed"),
        ("level-001.json", "\"rows\"", "\"rows", "unreadable"),
        ("level-001.txt", "#S..#", "#S.##", "map-stale"),
        ("level-001-solution.txt", "**E", "..E", "map-stale"),
        ("level-001-solution.json", "\"walk\": \"", "\"walk\": \"U", "loses-as-loaded"),
        ("level-001-solution.json", "\"walk\": \"", "\"walk\": \"RL", "not-optimal"),
        ("level-001-solution.json", "##.#.##..E#", "####.##..E#", "solution-cells-differ"),
        ("level-001-definition.json", "##.#.##..E#", "####.##..E#", "definition-stale"),
        ("level-001-definition.json", "\"loops\": 1", "\"loops\": 2", "outcome-changed"),
    ] {
        let (scratch, path) = (shipped(), format!("pack/{file}"));
        scratch.write(&path, scratch.read(&path).replace(from, to)).exits(1, "verify pack --format json").says(code);
    }
}

#[test]
fn updating_mends_a_level_that_still_wins_and_no_other() {
    let scratch = shipped();
    let start = scratch.read("pack/level-001.json");
    scratch.write("pack/level-001.json", start.replace("##.#.##..E#", "####.##..E#")).ok("verify pack --update");
    assert_eq!(scratch.json("pack/level-001-definition.json")["levelsmith"]["figures"]["floor"], 27);
    let broken = scratch.write("pack/level-001.json", start.replace("##.####.###", "##.########")).tree("pack");
    scratch.exits(1, "verify pack --update");
    assert_eq!(scratch.tree("pack"), broken);
}

#[test]
fn a_mirrored_map_is_a_duplicate() {
    let scratch = Scratch::new();
    let mirrored: String = HAND_DRAWN.lines().map(|row| row.chars().rev().collect::<String>() + "\n").collect();
    scratch.write("starts/a.txt", HAND_DRAWN).write("starts/b.txt", mirrored).run("solve starts --ship-dir pack");
    scratch.exits(1, "verify pack --format json").says("duplicate");
}

#[test]
fn updating_keeps_a_designer_s_keys_and_a_damaged_definition() {
    let scratch = Scratch::new();
    scratch.ok("generate dungeon --width 30 --height 20 --candidates 2 --save-dir out");
    for file in ["out/starting-fixture.json", "out/solution-fixture.json", "out/level.json"] {
        scratch.edit_json(file, |file| (file["title"], file["rooms"][0]["loot"]) = (json!("Crypt"), json!(3)));
    }
    let annotated = scratch.tree("out");
    scratch.edit_json("out/level.json", |file| file["levelsmith"]["figures"]["floor"] = json!(1));
    scratch.ok("verify out --update");
    assert_eq!(scratch.tree("out"), annotated);

    let damaged = scratch.read("out/level.json").replace("\"seed\":", "\"seed\"");
    scratch.write("out/level.json", &damaged).exits(1, "verify out --update").says("unreadable");
    assert_eq!(scratch.read("out/level.json"), damaged);
}
