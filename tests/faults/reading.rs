//! What a file is taken for, and what is said of it.

use super::*;

const WINS_ALREADY: &str =
    "A1 B1 .. ..\n.. .. .. ..\n\nLegend:\nA1: a; produces A; needs B\nB1: b; produces B; needs A\n";

#[test]
fn an_extra_key_does_not_change_a_files_kind() {
    let scratch = stored();
    let extras =
        [json!({"resources": ["wood"]}), json!({"exit": "north"}), json!({"meta": {"cells": 4}}), json!({"cells": 4})];
    let foreign = [json!({"layers": 1, "tilesets": 2}), json!({"PushBlockPositions": []})];
    for (file, own_key) in [("pack/level-003.json", "pushes"), ("pack/level-005.json", "distance")] {
        for extra in extras.iter().chain(&foreign).filter(|extra| own_key == "pushes" || extra.get("exit").is_none()) {
            let mut start = scratch.json(file);
            start.as_object_mut().unwrap().extend(extra.as_object().unwrap().clone());
            let solved = scratch.write("start.json", start.to_string()).ok("solve start.json --format json").json();
            assert!(solved[own_key].is_u64(), "{file} with {extra}");
        }
    }
}

#[test]
fn another_kinds_flag_gets_a_warning() {
    let scratch = stored();
    scratch.ok("explain pack/level-003.json --moves absent.json").says("--moves is for cellular levels");
    scratch.ok("solve samples/by-hand --fitness distance").says("--fitness is for dungeon levels");
    assert_eq!(scratch.ok("explain pack/level-003.json --max-states 100000").stderr, "");
}

#[test]
fn a_start_that_already_wins_fails_alone_in_a_folder_and_in_a_pack() {
    for start in ["P..$\n....\n", WINS_ALREADY] {
        let scratch = Scratch::new();
        scratch.write("starts/a.txt", start).write("recipe.toml", "[[levels]]\nfile = \"starts/a.txt\"\n");
        scratch.exits(1, "solve starts/a.txt --save-dir out").says("warning");
        scratch.exits(1, "solve starts --ship-dir out").says("FAILED");
        scratch.exits(1, "pack recipe.toml --ship-dir out").says("1 failed");
        assert!(scratch.tree("out").keys().all(|name| !name.ends_with(".txt")));
    }
}

#[test]
fn repair_shuffles_a_start_that_already_wins() {
    let scratch = Scratch::new();
    scratch.write("a.txt", WINS_ALREADY).ok("repair a.txt --save-dir out").says("shuffled start");
    scratch.ok("verify out");
}

#[test]
fn wall_and_floor_alone_are_no_level() {
    Scratch::new()
        .write("a.txt", "#####\n#...#\n#####\n")
        .exits(2, "solve a.txt")
        .says("no block, goal, start or exit");
}

#[test]
fn spaces_that_stand_for_tiles_are_named() {
    let scratch = Scratch::new();
    scratch.write("a.txt", "#####  \n#S..#  \n#.#.#  \n  #..E#\n  #####\n").exits(2, "solve a.txt").says("indentation");
    scratch.write("a.txt", "#S#####\n# #   #\n#   # #\n#####E#\n").exits(2, "solve a.txt").says("write `.` for floor");
    scratch.write("a.txt", "#####\n    #S.E#\n    #####\n").ok("solve a.txt");
}

#[test]
fn another_programs_format_gets_one_line_on_what_we_read() {
    let scratch = Scratch::new();
    let rows = "T...@@......\n".repeat(12);
    let fenced =
        format!("```json\n{{\"kind\": \"ice\",\n\"rows\": [\"P.o.$\",\n{}]}}\n```\n", "\".....\",\n".repeat(20));
    let files: [&[u8]; 4] = [
        b"\xff\xd8\xff\xe0\x00\x10JFIF\x00",
        &format!("type octile\nheight 12\nwidth 12\nmap\n{rows}").into_bytes(),
        fenced.as_bytes(),
        br#"{"jsonVersion": "1.5.3", "defs": {"layers": [], "tilesets": []}}"#,
    ];
    for file in files {
        let run = scratch.write("file", file).exits(2, "solve file");
        assert_eq!(run.says("not a level of a known kind").says("Tiled maps").stderr.lines().count(), 1);
    }
}

#[test]
fn escape_codes_in_ids_do_not_reach_the_terminal() {
    let scratch = stored();
    let start = scratch.read("pack/level-001.json").replace("cell-a", "\\u001b[2J\\u009b");
    scratch.write("start.json", start);
    for verb in ["sim", "explain", "solve", "repair", "explain --format json"] {
        let run = scratch.run(&format!("{verb} start.json"));
        assert!(run.code < 2 && !format!("{}{}", run.stdout, run.stderr).contains(['\u{1b}', '\u{9b}']), "{verb}");
    }
    assert!(scratch.run("explain start.json --format json").json().to_string().contains('\u{9b}'));
}

#[test]
fn a_manifest_that_was_only_reformatted_still_regenerates() {
    let scratch = Scratch::new();
    let recipe =
        "[[levels]]\nkind = \"dungeon\"\nwidth = 20\nheight = 14\n[[levels]]\nkind = \"cellular\"\nlevel = 2\n";
    scratch.write("recipe.toml", recipe).ok("pack recipe.toml --ship-dir out");
    scratch.edit_json("out/manifest.json", Value::sort_all_objects);
    scratch.ok("verify out --regenerate --recipe recipe.toml");
    scratch.ok("verify out --regenerate");
    scratch.edit_json("out/manifest.json", |manifest| manifest["name"] = "another".into());
    scratch.exits(1, "verify out --regenerate --recipe recipe.toml").says("manifest.json");
}
