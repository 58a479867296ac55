//! Saving over what was written by hand.

use serde_json::{Value, json};

use crate::client::{Reply, Served, saving};
use crate::reviewing;
use crate::samples::{self, BOARD};

/// Opens a file of some kind, makes edits, and asks to save it in place.
fn save(served: &Served, key: &str, kind: &str, edits: &[Value]) -> Reply {
    let opened = served.open(key);
    let edited = |draft, edit| served.call(kind, json!({ "draft": draft, "edit": edit }))["draft"].clone();
    let draft = edits.iter().fold(opened[kind]["draft"].clone(), edited);
    served.post("save", saving(&opened, json!({ kind: draft })))
}

fn paint_goal() -> Value {
    json!({ "paint": { "tile": { "x": 1, "y": 2 }, "symbol": "$" } })
}

#[test]
fn a_map_keeps_its_title_its_tokens_and_the_order_of_its_cells() {
    let map = "For Ada:\r\n\r\nz . y\r\n. . .\r\n\r\nLegend:\r\n\
               z: last; produces B; needs A\r\ny: first; produces A; needs B\r\n";
    let (scratch, served) = reviewing("map.txt", map);
    let edits = [json!({ "rock": { "x": 0, "y": 1 } }), json!({ "drag": { "cell": 1, "to": { "x": 1, "y": 0 } } })];
    assert_eq!(save(&served, "map.txt", "cellular", &edits).status, 200);
    assert_eq!(scratch.read("work/map.txt"), map.replace("z . y\r\n. . .", "z y .\r\n# . ."));
}

#[test]
fn a_board_keeps_its_title_and_its_spacing() {
    let board = "The hook:\r\n  P . . % . .\r\n  . $ . . . .\r\n  . . . o . .\r\n\r\n";
    let (scratch, served) = reviewing("board.txt", board);
    assert_eq!(save(&served, "board.txt", "ice", &[paint_goal()]).status, 200);
    assert_eq!(scratch.read("work/board.txt"), board.replace(". . . o", ". $ . o"));
}

#[test]
fn added_keys_outlive_an_edit_and_stale_moves_do_not() {
    let rows: Vec<&str> = BOARD.lines().collect();
    let note = "a \"quoted // path\\";
    let moves = [json!({ "x": 3, "y": 2, "direction": "up" })];
    let file = json!({ "kind": "ice", "rows": rows, "moves": moves, "note": note, "see": "a/b" });
    let (scratch, served) = reviewing("board.json", &file.to_string());
    assert_eq!(save(&served, "board.json", "ice", &[paint_goal()]).status, 200);
    let saved = scratch.json("work/board.json");
    assert_eq!(json!([saved["rows"][2], saved["note"], saved["moves"]]), json!([".$.o..", note, null]));
}

#[test]
fn a_level_keeps_the_keys_added_to_its_files() {
    let scratch = samples::pack();
    let parts = |number| ["", "-solution", "-definition"].map(|part| format!("pack/level-00{number}{part}.json"));
    let files: Vec<String> = (2..=4).flat_map(parts).collect();
    for file in &files {
        scratch.edit_json(file, |json| json["author"] = "Ada".into());
    }
    let served = Served::start(scratch.command("review pack"));
    assert_eq!(save(&served, "level-002", "cellular", &[json!({ "rock": { "x": 0, "y": 0 } })]).status, 200);
    assert_eq!(save(&served, "level-003", "ice", &[json!({ "player": "free" })]).status, 200);
    let opened = served.open("level-004");
    let draft = json!({ "options": opened["dungeon"]["view"]["draft"]["options"], "seed": "1" });
    served.call("save", saving(&opened, json!({ "dungeon": draft })));
    for file in &files {
        assert_eq!(scratch.json(file)["author"], "Ada", "{file}");
    }
    scratch.ok("verify pack");
}

#[test]
fn comments_outlive_an_edit() {
    let commented = "{ \"kind\": \"ice\", // the first draft\n\"rows\": [\"Po.$\"] }";
    let (scratch, served) = reviewing("a.json", commented);
    assert_eq!(
        save(&served, "a.json", "ice", &[json!({ "paint": { "tile": { "x": 2, "y": 0 }, "symbol": "!" } })]).status,
        200
    );
    assert_eq!(scratch.read("work/a.json"), commented.replace("Po.$", "Po!$"));
}

#[test]
fn a_file_is_left_alone_where_saving_would_lose_something() {
    let aycblok = r#"{"pushBlockPositions":[{"x":0,"y":1}],"tiles":{"rows":1,"columns":3,"array":[0,4,8]}}"#;
    for (name, text, cause) in [("a.txt", BOARD, "cannot hold"), ("a.json", aycblok, "format")] {
        let (scratch, served) = reviewing(name, text);
        save(&served, name, "ice", &[json!({ "player": "free" })]).refuses(400, cause);
        assert_eq!(scratch.read(&format!("work/{name}")), text);
    }
}

#[test]
fn a_preview_does_not_replace_a_drawn_dungeon() {
    let cave = "#####\n#S.E#\n#####\n";
    let (scratch, served) = reviewing("cave.txt", cave);
    let draft = json!({ "dungeon": { "options": { "width": 30, "height": 24, "candidates": 4 }, "seed": "1" } });
    let request = saving(&served.open("cave.txt"), draft);
    served.post("save", request.clone()).refuses(400, "save a copy");
    served.call("copy", request);
    assert_eq!(scratch.read("work/cave.txt"), cave);
}
