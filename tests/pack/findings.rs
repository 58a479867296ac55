//! Each finding code: one level of a good pack is damaged, and it alone fails.

use serde_json::Value;

use super::*;

fn damaged(level: &str, code: &str, damage: impl Fn(&Scratch)) {
    for with_manifest in [true, false] {
        let scratch = mixed();
        if !with_manifest {
            remove(&scratch, "out/manifest.json");
        }
        damage(&scratch);
        let before = scratch.tree("out");
        assert_fails_alone(&scratch, "out", level, code);
        assert_same(&scratch.tree("out"), &before);
    }
}

fn cells(fixture: &mut Value) -> impl Iterator<Item = &mut Value> {
    fixture["cells"].as_array_mut().unwrap().iter_mut()
}

#[test]
fn unreadable() {
    for (level, file) in [("002", ".json"), ("003", "-definition.json"), ("005", "-solution.json"), ("008", ".json")] {
        damaged(&format!("level-{level}"), "unreadable", |scratch| {
            let name = format!("out/level-{level}{file}");
            scratch.write(&name, &scratch.read(&name)[..40]);
        });
    }
    damaged("level-001", "unreadable", |scratch| {
        SUFFIXES.iter().for_each(|end| _ = scratch.write(&format!("out/level-001{end}"), "?"))
    });
}

#[test]
fn missing_file() {
    for (level, file) in [("002", "-solution.json"), ("006", ".json"), ("009", "-definition.json")] {
        damaged(&format!("level-{level}"), "missing-file", |scratch| {
            remove(scratch, &format!("out/level-{level}{file}"))
        });
    }
    let scratch = mixed();
    remove(&scratch, "out/level-003.txt");
    scratch.ok("verify out");
    SUFFIXES.iter().for_each(|suffix| remove(&scratch, &format!("out/level-009{suffix}")));
    assert_fails_alone(&scratch, "out", "level-009", "missing-file");
}

#[test]
fn not_game_loadable() {
    damaged("level-001", "not-game-loadable", |scratch| {
        scratch.write("out/level-001.json", format!("// mine\n{}", scratch.read("out/level-001.json")));
    });
}

#[test]
fn solution_cells_differ() {
    damaged("level-002", "solution-cells-differ", |scratch| {
        copy(scratch, "out/level-003-solution.json", "out/level-002-solution.json")
    });
}

#[test]
fn solution_does_not_fit() {
    damaged("level-002", "solution-does-not-fit", |scratch| {
        scratch.edit_json("out/level-002-solution.json", |solution| {
            solution["grid"]["width"] = 40.into();
            solution["cells"][0]["x"] = 39.into();
        });
    });
}

#[test]
fn loses_as_loaded_and_as_played() {
    let starve =
        |fixture: &mut Value| cells(fixture).for_each(|cell| cell["sources"][0]["intervalTicks"] = 5000.into());
    damaged("level-003", "loses-as-loaded", |scratch| scratch.edit_json("out/level-003-solution.json", starve));
    damaged("level-003", "loses-as-played", |scratch| scratch.edit_json("out/level-003.json", starve));
    damaged("level-007", "loses-as-played", |scratch| {
        scratch
            .edit_json("out/level-007-solution.json", |solution| drop(solution["moves"].as_array_mut().unwrap().pop()));
    });
}

#[test]
fn start_already_wins() {
    damaged("level-004", "start-already-wins", |scratch| {
        copy(scratch, "out/level-004-solution.json", "out/level-004.json")
    });
}

#[test]
fn definition_stale() {
    damaged("level-001", "definition-stale", |scratch| {
        scratch
            .edit_json("out/level-001-definition.json", |file| file["solutionLayout"] = file["startingLayout"].clone());
    });
}

#[test]
fn map_stale() {
    for (level, other) in [("001", "002"), ("005", "006"), ("008", "009")] {
        damaged(&format!("level-{level}"), "map-stale", |scratch| {
            copy(scratch, &format!("out/level-{other}.txt"), &format!("out/level-{level}.txt"));
            scratch.exits(1, "verify out").says("--- stored").says("+++ actual");
        });
    }
}

#[test]
fn outcome_changed() {
    for (level, figure) in [("002", "swaps"), ("006", "difficulty"), ("009", "difficulty")] {
        damaged(&format!("level-{level}"), "outcome-changed", |scratch| {
            let definition = format!("out/level-{level}-definition.json");
            scratch.edit_json(&definition, |file| file["levelsmith"]["figures"][figure] = 77777.into());
            scratch.exits(1, "verify out").says(&format!("-{figure}: 77777"));
        });
    }
    let scratch = mixed();
    scratch.edit_json("out/manifest.json", |manifest| manifest["levels"][4]["figures"]["pushes"] = 9.into());
    assert_fails_alone(&scratch, "out", "level-005", "outcome-changed");
}

#[test]
fn not_optimal() {
    damaged("level-005", "not-optimal", |scratch| {
        // A second goal, straight below the block, opens a way of one push beside the recorded way of two.
        let shortcut = ICE_BOARD.replace(". . . . $", ". $ . . $");
        for (folder, board) in [("long", ICE_BOARD), ("short", &shortcut)] {
            scratch
                .write(&format!("{folder}/level-005.txt"), board)
                .ok(&format!("solve {folder} --ship-dir {folder}/out"));
        }
        for (suffix, folder) in SUFFIXES.into_iter().zip(["short", "short", "long", "long", "long"]) {
            copy(scratch, &format!("{folder}/out/level-005{suffix}"), &format!("out/level-005{suffix}"));
        }
    });
}

#[test]
fn near_win_unapproved() {
    damaged("level-003", "near-win-unapproved", |scratch| {
        scratch.edit_json("out/level-003-definition.json", |file| file["levelsmith"]["nearWin"] = 0.9.into());
    });
}

#[test]
fn duplicate() {
    let duplicate = |scratch: &Scratch, from: u32, to: u32| {
        SUFFIXES
            .iter()
            .for_each(|end| copy(scratch, &format!("out/level-00{from}{end}"), &format!("out/level-00{to}{end}")));
    };
    for (from, to) in [(1, 3), (5, 7), (8, 9)] {
        damaged(&format!("level-00{to}"), "duplicate", |scratch| duplicate(scratch, from, to));
    }
    let scratch = mixed();
    duplicate(&scratch, 7, 5);
    assert_fails_alone(&scratch, "out", "level-005", "duplicate");
}
