//! Our JSON, Aycblok's JSON and XML, the move report, and pictures.

use levelsmith::ice::{Ice, Puzzle};
use levelsmith::level::Kind;
use levelsmith::text::Source;
use serde_json::{Value, json};

use crate::TWO_PUSHES;
use crate::common::Scratch;

fn puzzle(text: &str) -> Puzzle {
    Puzzle::parse(&Source::new("file", text)).unwrap().value
}

/// [`TWO_PUSHES`] as Aycblok saves it.
fn aycblok() -> Value {
    let at = |row, column| json!({"X": row, "Y": column});
    json!({
        "Seed": -7,
        "PushBlockPositions": [at(2, 3)],
        "Tiles": {"Rows": 4, "Columns": 6, "Array": [0,0,0,2,0,0, 0,8,0,0,0,0, 0,0,0,4,0,0, 0,0,0,0,0,130]},
        "Moves": [
            {"PushBlock": 0, "StopTile": 2, "FromPosition": at(2, 3), "ToPosition": at(1, 3)},
            {"PushBlock": 0, "StopTile": 8, "FromPosition": at(1, 3), "ToPosition": at(1, 1)},
        ],
    })
}

#[test]
fn aycblok_files_come_back_as_they_were() {
    let read = puzzle(&aycblok().to_string());
    assert_eq!(read.board.to_string(), TWO_PUSHES.replace("......\n", ".....%\n"));
    let moves = read.solution().unwrap();
    assert_eq!(serde_json::from_str::<Value>(&read.aycblok_json(&moves).unwrap()).unwrap(), aycblok());
    let xml = read.aycblok_xml(&moves).unwrap();
    assert!(xml.contains("<PuzzleTile>BreakBlock Garbage</PuzzleTile>"));
    assert_eq!(puzzle(&xml), read);
    assert_eq!(puzzle(&format!("\n  {}", xml.replace("a:", "d2p1:").replace("xmlns:a", "xmlns:d2p1"))), read);

    let document = roxmltree::Document::parse(&xml).unwrap();
    let names: Vec<&str> =
        document.root_element().children().filter(|n| n.is_element()).map(|n| n.tag_name().name()).collect();
    assert_eq!(names, ["Seed", "PushBlockPositions", "Tiles", "Moves"]);
    for node in document.descendants().filter(|node| node.is_element()) {
        let common = ["Vector2DInt", "X", "Y", "Rows", "Columns", "Array"].contains(&node.tag_name().name());
        assert!(node.tag_name().namespace().unwrap().ends_with(if common { "/Common" } else { "/Aycblok" }));
    }
}

#[test]
fn stops_that_aycblok_never_plans_have_their_own_flags() {
    let edge_and_void = puzzle("...+\n.o..\n...$\n");
    let push = |x, y, direction| serde_json::from_value(json!({"x": x, "y": y, "direction": direction})).unwrap();
    let written = edge_and_void.aycblok_json(&[push(1, 1, "up"), push(1, 0, "right")]).unwrap();
    let moves = &serde_json::from_str::<Value>(&written).unwrap()["Moves"];
    assert_eq!((&moves[0]["StopTile"], &moves[1]["StopTile"]), (&json!(64), &json!(16)));
}

#[test]
fn a_block_on_a_player_void_stays_on_it() {
    let scratch = Scratch::new();
    let file =
        json!({"PushBlockPositions": [{"X": 0, "Y": 1}], "Tiles": {"Rows": 1, "Columns": 3, "Array": [0, 36, 8]}});
    scratch.write("a.json", file.to_string()).ok("solve a.json --save-dir out");
    assert_eq!(scratch.json("out/starting-fixture.json")["blocksOnPlayerVoid"], json!([{"x": 1, "y": 0}]));
    scratch.ok("verify out");
    let start = Source::new("start", scratch.read("out/starting-fixture.json"));
    assert!(puzzle(start.text()).aycblok_json(&[]).unwrap().contains("[0,36,8]"));
    assert_eq!(Ice.undraw(&Ice.draw(&start).unwrap()).unwrap(), start.text());
}

#[test]
fn a_files_own_moves_are_judged() {
    let scratch = Scratch::new();
    let claim = |edit: &dyn Fn(&mut Value)| {
        let mut file = aycblok();
        edit(&mut file);
        scratch.write("a.json", file.to_string()).ok("solve a.json --format json").json()["claim"]["status"].clone()
    };
    assert_eq!(claim(&|_| {}), "shortest");
    assert_eq!(claim(&|file| file["Tiles"]["Array"][12] = 8.into()), "not-shortest");
    assert_eq!(claim(&|file| drop(file["Moves"].as_array_mut().unwrap().pop())), "unfinished");
    assert_eq!(claim(&|file| file["Moves"][0]["ToPosition"]["X"] = 0.into()), "illegal");
    assert_eq!(claim(&|file| file["Moves"][0]["ToPosition"]["Y"] = i32::MIN.into()), "illegal");
    scratch.ok("solve a.json").says("the file's own moves (2) are illegal: push 1");
}

#[test]
fn damaged_files_are_refused_with_their_cause() {
    let scratch = Scratch::new();
    let edited = |pointer: &str, value: Value| {
        let mut file = aycblok();
        *file.pointer_mut(pointer).unwrap() = value;
        file.to_string()
    };
    let xml = puzzle(TWO_PUSHES).aycblok_xml(&[]).unwrap();
    for (text, cause) in [
        (edited("/Seed", json!(1u64 << 31)), "Seed"),
        (edited("/Tiles/Rows", json!(5)), "24 tiles do not make a board of 5 rows"),
        (edited("/Tiles/Rows", json!(4_000_000_000u32)), "above the limit"),
        (edited("/Tiles/Array/8", json!(64)), "row 1, column 2: the flags 64"),
        (edited("/PushBlockPositions/0/X", json!(-1)), "no block there"),
        (xml.replace("BreakBlock", "BrakeBlock"), "did you mean `BreakBlock`"),
        (xml.replace("</Tiles>", ""), "malformed XML"),
        (format!("<PuzzleLayout>{}", "<a>".repeat(100_000)), "depth of nesting"),
        (r#"{"kind": "ice", "rows": [".o.$", ".x.."]}"#.into(), "row 1, column 1: unknown symbol"),
        (r#"{"kind": "ice", "rows": [".o.$", "."]}"#.into(), "row 1, column 1: the row has 1 tiles"),
        (r#"{"kind": "ice", "formatVersion": 99, "rows": 3}"#.into(), "newer"),
    ] {
        scratch.write("file", text).exits(2, "solve file").says(cause);
    }
}

#[test]
fn our_start_remembers_its_player_model() {
    let scratch = Scratch::new();
    scratch.write("a.txt", "P#.o.$\n").exits(1, "solve a.txt");
    scratch.ok("solve a.txt --player free --save-dir out");
    assert_eq!(scratch.ok("solve out/starting-fixture.json --format json").json()["player"], "free");
    scratch.exits(1, "solve out/starting-fixture.json --player walk");
    scratch.ok("verify out");
}

#[test]
fn the_move_report_lays_frames_side_by_side() {
    let two = puzzle(TWO_PUSHES);
    let report = |columns| two.report(&two.solution().unwrap(), Some(columns)).unwrap();
    let frames = "\
Start board:   Move 1:        Move 2:
. . . % . .    . . . . . .    . . . . . .
. $ . . . .    . $ . o . .    . * . . . .
. . . o . .    . . . . . .    . . . . . .
. . . . . .    . . . . . .    . . . . . .

Key:
";
    assert!(report(3).starts_with(frames), "{}", report(3));
    assert!(report(2).contains(". . . . . .    . . . . . .\n\nMove 2:\n"));
}

#[test]
fn the_animation_has_a_frame_for_each_push() {
    let scratch = Scratch::new();
    scratch.write("a.txt", TWO_PUSHES).ok("solve a.txt --save-dir out");
    let file = std::fs::File::open(scratch.path("out/solution.gif")).unwrap();
    assert_eq!(gif::DecodeOptions::new().read_info(file).unwrap().into_iter().count(), 3);
}

#[test]
fn fingerprints_ignore_turning_and_where_in_his_region_the_player_starts() {
    let fingerprint = |text| Ice.fingerprint(&Source::new("file", text)).unwrap();
    assert_eq!(fingerprint("P.o.$\n"), fingerprint("$\n.\no\nP\n.\n"));
    assert_ne!(fingerprint("P.o.$\n"), fingerprint("..oP$\n"));
}
