//! Levels without a recipe: ranges of `generate`, and `solve` on a folder.

use super::*;

#[test]
fn a_level_of_a_range_is_the_level_that_its_seed_gives_alone() {
    let scratch = Scratch::new();
    scratch.ok("generate cellular --from-level 2 --to-level 4 --save-dir saved --ship-dir shipped");
    scratch.ok("generate cellular --level 3 --save-dir usual");
    scratch.ok("generate cellular --level 3 --level-seed 1003 --save-dir seeded");
    assert_same(&scratch.tree("saved/level-003"), &scratch.tree("usual"));
    assert_same(&scratch.tree("seeded"), &scratch.tree("usual"));
    assert_eq!(scratch.read("shipped/level-003.json"), scratch.read("usual/starting-fixture.json"));
    assert!(scratch.read("saved/summary.csv").starts_with("level,status,"));
    scratch.ok("verify saved shipped").says("6 levels");

    let range =
        scratch.ok("generate ice --pushes 4 --from-level 5 --to-level 6 --level-seed-base 20 --format json").json();
    assert_eq!(range["levels"][1]["map"], scratch.ok("generate ice --pushes 4 --seed 26 --format json").json()["map"]);
    assert_eq!(scratch.ok("generate ice --pushes 4 --format json").json()["seed"], 1000);
}

#[test]
fn a_long_range_has_the_same_bytes_and_order_on_any_threads() {
    let scratch = Scratch::new();
    let run = |threads: u32| {
        let folders = format!("--ship-dir t{threads} --candidates-csv t{threads}/all.csv");
        scratch
            .ok(&format!("generate ice --width 7 --height 7 --pushes 3 --to-level 150 {folders} --threads {threads}"))
            .stdout
    };
    assert_eq!(run(1), run(3));
    assert_same(&scratch.tree("t1"), &scratch.tree("t3"));
}

#[test]
fn ranges_that_share_a_folder_share_its_summary() {
    let scratch = Scratch::new();
    let run = |range: &str| {
        let line = format!("generate cellular {range} --save-dir saved --ship-dir shipped");
        scratch.command(&line).stdout(std::process::Stdio::null()).spawn().unwrap()
    };
    let runs = ["--from-level 4 --to-level 6", "--to-level 3", "--from-level 2"].map(run);
    assert_eq!(runs.map(|mut run| run.wait().unwrap().code()), [Some(0); 3]);
    let levels: Vec<String> = rows(&scratch, "saved/summary.csv").iter().map(|row| row["level"].clone()).collect();
    assert_eq!(levels, ["1", "2", "3", "4", "5", "6"]);
}

#[test]
fn a_differing_level_is_replaced_only_with_overwrite() {
    let scratch = Scratch::new();
    for folder in ["--save-dir one", "--ship-dir many --to-level 2"] {
        scratch.ok(&format!("generate ice --pushes 4 {folder}"));
        let before = scratch.tree("");
        scratch.ok(&format!("generate ice --pushes 4 {folder}"));
        scratch.exits(2, &format!("generate ice --pushes 4 {folder} --seed 5")).says("--overwrite");
        assert_same(&scratch.tree(""), &before);
        scratch.ok(&format!("generate ice --pushes 4 {folder} --seed 5 --overwrite"));
        assert!(scratch.tree("") != before);
    }
}

#[test]
fn impossible_ranges_are_refused() {
    let scratch = Scratch::new();
    for flags in [
        "--from-level 3 --to-level 2",
        "--from-level 0",
        "--to-level 100001",
        "--to-level 2 --level-seed-base 18446744073709551615",
    ] {
        scratch.exits(2, &format!("generate ice {flags} --ship-dir out"));
    }
    assert!(scratch.tree("").is_empty());
}

#[test]
fn a_folder_of_starts_keeps_its_numbers_and_its_bytes() {
    let scratch = mixed();
    scratch.write("starts/level-002.json", scratch.json("out/level-002.json").to_string() + "\r\n");
    copy(&scratch, "out/level-006.json", "starts/level-006.json");
    copy(&scratch, "out/level-008.json", "starts/level-040.json");
    scratch.write("starts/level-007.txt", ICE_BOARD).write("starts/level-002-spare.json", "{");
    scratch.ok("solve starts --ship-dir solved").says("4 of 4 passed").says("level-002-spare.json");
    for start in ["level-002.json", "level-006.json", "level-040.json"] {
        assert_eq!(scratch.read(&format!("solved/{start}")), scratch.read(&format!("starts/{start}")));
    }
    scratch.ok("verify solved").says("4 levels");

    scratch.ok("--solve-puzzle-levels --from-level 2 --to-level 2 --levels-dir starts --solution-ticks 900 --beam-size 512 --save-dir saved");
    assert_eq!(rows(&scratch, "saved/summary.csv").len(), 1);
    scratch.ok("verify saved/level-002");
    scratch.exits(2, "solve starts --from-level 41").says("none of its 4 starts");
}

#[test]
fn a_start_that_fails_stops_the_others_only_if_asked() {
    let scratch = Scratch::new();
    scratch.write("starts/=a1.txt", ICE_BOARD).write("starts/b2.txt", ICE_BOARD.replace('#', "."));
    scratch.write("starts/b10.txt", CELLULAR_MAP).write("starts/README.md", "Drawn on Tuesday");
    let report = scratch.exits(1, "solve starts --save-dir all --format json").json();
    assert_eq!((&report["passed"], &report["levels"][1]["status"]), (&2.into(), &"failed".into()));
    assert_eq!(rows(&scratch, "all/summary.csv")[0]["file"], "'=a1.txt");
    scratch.exits(1, "solve starts --save-dir some --stop-on-failure");
    assert_eq!(rows(&scratch, "some/summary.csv").len(), 2);
    assert!(scratch.path("all/level-003").exists() && !scratch.path("some/level-003").exists());
}

#[test]
fn a_range_with_other_line_ends_is_no_conflict() {
    let scratch = Scratch::new();
    let line = "generate ice --pushes 4 --to-level 2 --ship-dir out";
    scratch.ok(line);
    let before = scratch.tree("out");
    for name in before.keys().map(|name| format!("out/{name}")) {
        scratch.write(&name, scratch.read(&name).replace('\n', "\r\n"));
    }
    scratch.ok(line);
    scratch.ok(&format!("{line} --overwrite"));
    assert_same(&scratch.tree("out"), &before);
}

#[test]
fn a_solution_is_no_start_and_two_starts_cannot_share_a_number() {
    let scratch = mixed();
    copy(&scratch, "out/level-002.json", "starts/mine.json");
    copy(&scratch, "out/level-002-solution.json", "starts/mine-solution.json");
    copy(&scratch, "out/level-002-definition.json", "starts/mine-definition.json");
    scratch.ok("solve starts").says("1 of 1 passed");
    copy(&scratch, "out/level-002.json", "starts/level-001.json");
    copy(&scratch, "out/level-003.json", "starts/level-1.json");
    scratch.exits(2, "solve starts").says("both level 1");
}

#[cfg(unix)]
#[test]
fn a_files_name_cannot_drive_the_terminal() {
    let scratch = Scratch::new();
    scratch.write("starts/a\u{1b}[31m\n::error::.txt", ICE_BOARD);
    let shown = scratch.ok("solve starts --ship-dir out").stdout;
    assert!(!shown.contains('\u{1b}') && !shown.contains("\n::"), "{shown}");
}
