//! Changing one thing in a pack, and nothing else.

use super::*;

#[test]
fn a_reroll_changes_one_level() {
    let scratch = mixed();
    let mut seen = vec![scratch.read("out/level-006.json")];
    for reroll in 1..=2 {
        scratch.write("recipe.toml", MIXED.replace("count = 3", &format!("count = 3\nreroll = {{ 2 = {reroll} }}")));
        assert_eq!(scratch.ok("pack recipe.toml --ship-dir out --format json").json()["reused"], 8);
        assert_eq!(changed_levels(&scratch.tree("out"), &MIXED_PACK), [6]);
        assert!(!seen.contains(&scratch.read("out/level-006.json")));
        seen.push(scratch.read("out/level-006.json"));
    }
}

#[test]
fn an_inserted_block_only_renumbers_the_others() {
    let scratch = mixed();
    let block = "[[levels]]\nkind = 'ice'\ncount = 2\nwidth = 9\nheight = 7\npushes = 4\n\n";
    scratch.write("recipe.toml", MIXED.replacen("[[levels]]", &format!("{block}[[levels]]"), 1));
    scratch.ok("pack recipe.toml --ship-dir out");
    let after = scratch.tree("out");
    for (number, suffix) in (1..=9).flat_map(|number| SUFFIXES[..4].iter().map(move |suffix| (number, suffix))) {
        let name = |number: u32| format!("level-{number:03}{suffix}");
        assert!(MIXED_PACK[&name(number)] == after[&name(number + 2)], "{}", name(number));
    }
    scratch.ok("verify out");
}

fn hand_made() -> Scratch {
    let scratch = Scratch::new();
    let recipe = "[[levels]]\nkind = 'cellular'\nlevel = 3\n\
                  [[levels]]\nkind = 'ice'\nfile = 'by hand/board-*.txt'\n\
                  [[levels]]\nfile = 'by hand/cells.txt'\n";
    scratch.write("a [game]/recipe.toml", recipe).write("a [game]/by hand/cells.txt", CELLULAR_MAP);
    scratch.write("a [game]/by hand/board-9.txt", ICE_BOARD);
    scratch.write("a [game]/by hand/board-10.TXT", format!("{ICE_BOARD}. . . . . .\r\n"));
    scratch.ok("pack 'a [game]/recipe.toml' --ship-dir out");
    scratch
}

#[test]
fn hand_made_levels_ship_in_natural_order_and_regenerate() {
    let scratch = hand_made();
    assert_eq!(scratch.read("out/level-002.txt").lines().count(), 5);
    assert_eq!(scratch.read("out/level-003.txt").lines().count(), 6);
    assert_eq!(scratch.json("out/level-004.json")["grid"]["rocks"].as_array().unwrap().len(), 1);
    scratch.ok("verify out --regenerate");
    scratch.ok("verify out --regenerate --recipe 'a [game]/recipe.toml'");
    let absolute = common::quoted(scratch.path("a [game]/recipe.toml"));
    scratch.ok(&format!("pack {absolute} --ship-dir again"));
    assert_same(&scratch.tree("again"), &scratch.tree("out"));
}

#[test]
fn a_broken_hand_made_level_fails_alone() {
    let breaks = [
        ("board-9.txt", ICE_BOARD.replace('#', "."), "level-002"),
        ("board-9.txt", ICE_BOARD.replace("#", "# ."), "level-002"),
        ("cells.txt", CELLULAR_MAP.replace("needs B,C,D", "needs B,C,Z"), "level-004"),
        ("cells.txt", "nonsense".to_string(), "level-004"),
    ];
    for (file, text, level) in breaks {
        let scratch = hand_made();
        let before = scratch.tree("out");
        scratch.write(&format!("a [game]/by hand/{file}"), text);
        assert_fails_alone(&scratch, "out --regenerate --recipe 'a [game]/recipe.toml'", level, "outcome-changed");
        for (folder, code) in [("out", "outcome-changed"), ("fresh", "missing-file")] {
            let line = format!("pack {} --ship-dir {folder}", common::quoted(scratch.path("a [game]/recipe.toml")));
            scratch.exits(1, &line).says("3 of 4 passed").says(&format!("{level}  FAILED"));
            assert_fails_alone(&scratch, folder, level, code);
            assert!(!scratch.read(&format!("{folder}/manifest.json")).contains("[game]"));
        }
        assert_eq!(changed_levels(&scratch.tree("out"), &before), [0; 0]);
    }
}

#[test]
fn adopting_keeps_the_starts_and_moves_no_other_level() {
    let scratch = mixed();
    scratch.write("out/level-006.txt", ICE_BOARD);
    scratch.ok("pack recipe.toml --ship-dir out --adopt 2,6,7,8");
    let recipe = scratch.read("recipe.toml");
    assert!(
        recipe.contains("# The middle of the pack.")
            && recipe.contains(r#"file = { 2 = "adopted/cellular-002.json" }"#)
    );
    let after = scratch.tree("out");
    assert!(changed_levels(&after, &MIXED_PACK).iter().all(|number| [2, 6, 7, 8].contains(number)));
    for start in ["level-002.json", "level-007.txt", "level-008.txt"] {
        assert!(after[start] == MIXED_PACK[start], "{start}");
    }
    assert_eq!(scratch.read("out/level-006.txt").replace(' ', ""), ICE_BOARD.replace(' ', ""));

    scratch.ok("pack recipe.toml --ship-dir out --adopt 2");
    scratch.ok("pack recipe.toml --ship-dir fresh");
    assert_eq!(scratch.read("recipe.toml"), recipe);
    assert_same(&scratch.tree("fresh"), &after);
    scratch.exits(2, "pack recipe.toml --ship-dir out --adopt 10").says("levels 1 to 9");
    scratch.exits(2, "pack recipe.toml --ship-dir unbuilt --adopt 1").says("build this recipe");
}

#[test]
fn a_start_that_the_solver_gives_up_on_ships_with_the_solution_beside_it() {
    let scratch = Scratch::new();
    scratch.ok("generate cellular --level 20 --ship-dir drawn");
    scratch.write("recipe.toml", "[[levels]]\nkind = 'cellular'\nfile = 'drawn/*.json'\nmax-work = 1\n");
    scratch.ok("pack recipe.toml --ship-dir out").says("1 of 1 passed");
    assert_eq!(scratch.read("out/level-001-solution.txt"), scratch.read("drawn/level-020-solution.txt"));
    scratch.ok("verify out --regenerate");
    scratch.write("long.toml", scratch.read("recipe.toml") + "solution-ticks = 300\n");
    scratch.ok("pack long.toml --ship-dir long");
    assert_eq!(scratch.json("long/level-001-definition.json")["levelsmith"]["figures"]["ticks"], 300);
    copy(&scratch, "drawn/level-020.json", "drawn/level-020-solution.json");
    scratch.exits(1, "pack recipe.toml --ship-dir losing");
}
