//! Writing over a user's files.

use super::client::{Served, saving};
use super::*;

fn sprite(rock: &Value) -> Value {
    format!("rock at {},{}", rock["x"], rock["y"]).into()
}

#[test]
fn an_update_keeps_each_key_on_its_own_item() {
    let scratch = stored();
    for (file, list) in [("level-002.json", "/grid/rocks"), ("level-002-definition.json", "/startingLayout/rocks")] {
        let mut content = scratch.json(&format!("pack/{file}"));
        let rocks = content.pointer_mut(list).unwrap().as_array_mut().unwrap();
        assert!(rocks.len() > 1);
        rocks.reverse();
        rocks.iter_mut().for_each(|rock| rock["sprite"] = sprite(rock));
        // The comment forces a rewrite, since the game cannot load it.
        scratch
            .write(&format!("pack/{file}"), format!("// mine\n{content}"))
            .ok("verify pack --update --solution-ticks 300");
        let updated = scratch.json(&format!("pack/{file}"));
        assert!(updated.pointer(list).unwrap().as_array().unwrap().iter().all(|rock| rock["sprite"] == sprite(rock)));
    }
}

#[test]
fn an_update_leaves_a_passing_start_and_its_map_as_they_are() {
    let scratch = stored();
    scratch.write("pack/level-003.json", format!("// mine\n{}", scratch.read("pack/level-003.json")));
    scratch.write("pack/level-003.txt", format!("My floe:\n{}", scratch.read("pack/level-003.txt")));
    let definition = scratch.read("pack/level-003-definition.json").replacen("\"pushes\"", "/* mine */ \"pushes\"", 1);
    scratch.write("pack/level-003-definition.json", &definition);
    scratch.ok("solve samples/ice-aycblok.json --save-dir own");
    scratch.write("own/starting-fixture.json", scratch.read("samples/ice-aycblok.json"));
    let before = scratch.tree("");
    scratch.write("pack/level-003-definition.json", definition.replacen("\"width\": 9", "\"width\": 8", 1));
    scratch.ok("verify pack/level-003.json own --update");
    for name in ["pack/level-003.json", "pack/level-003.txt", "own/starting-fixture.json"] {
        assert_eq!(scratch.read(name).as_bytes(), before[name], "{name}");
    }
    assert!(scratch.read("pack/level-003-definition.json").contains("/* mine */"));
}

#[test]
fn saving_from_the_page_keeps_nested_keys_and_the_mode() {
    let scratch = stored();
    for file in ["pack/level-001.json", "pack/level-001-solution.json", "pack/level-001-definition.json"] {
        scratch.edit_json(file, |content| content["cells"][0]["hintText"] = "Start here".into());
    }
    scratch.edit_json("pack/level-001-definition.json", |definition| definition["mode"] = "Tutorial".into());
    let (served, start) = (Served::start(scratch.command("review pack")), scratch.read("pack/level-001.json"));
    let opened = served.open("level-001");
    served.call("save", saving(&opened, json!({ "cellular": opened["cellular"]["draft"] })));
    assert_eq!(scratch.read("pack/level-001.json"), start);
    served.spoil("level-001");
    for file in ["pack/level-001.json", "pack/level-001-solution.json", "pack/level-001-definition.json"] {
        assert_eq!(scratch.json(file)["cells"][0]["hintText"], "Start here", "{file}");
    }
    assert_eq!(scratch.json("pack/level-001-definition.json")["mode"], "Tutorial");
}

#[test]
fn an_update_that_could_not_write_the_manifest_is_mended_by_the_next() {
    let scratch = stored();
    std::fs::remove_file(scratch.path("pack/summary.csv")).unwrap();
    std::fs::create_dir(scratch.path("pack/summary.csv")).unwrap();
    scratch.exits(2, "verify pack --update --solution-ticks 300");
    std::fs::remove_dir(scratch.path("pack/summary.csv")).unwrap();
    scratch.ok("verify pack --update --solution-ticks 300");
    assert!(scratch.tree("pack").keys().all(|name| !name.starts_with('.')));
    let recipe = scratch.read("pack/recipe.toml").replacen("level = 4", "level = 4\nreroll = { 1 = 1 }", 1);
    scratch.write("pack/recipe.toml", recipe).ok("pack pack/recipe.toml --ship-dir pack");
}

#[test]
fn solving_some_levels_keeps_the_other_rows_of_the_summary() {
    let scratch = stored();
    for (folder, numbers) in [("all", &[1, 2, 3, 4, 5][..]), ("ends", &[1, 5])] {
        for number in numbers {
            scratch.write(&format!("{folder}/level-00{number}.txt"), scratch.read("samples/by-hand/corner.txt"));
        }
        scratch.ok(&format!("solve {folder} --save-dir out"));
        let summary = scratch.read("out/summary.csv");
        assert_eq!(summary.lines().skip(1).map(|row| &row[..1]).collect::<String>(), "12345");
    }
}
