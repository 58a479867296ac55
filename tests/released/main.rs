//! What is released keeps working: its flags, its JSON, its routes, its exports and the files that it wrote.
//!
//! `stored/` and `snapshots/` came from the release's own binary, and never change with a later build. A later build
//! may add flags and keys, and may not drop or alter any. To record a release, name its binary in `RECORD_RELEASE`.

#[path = "../review/client.rs"]
mod client;
#[path = "../common/mod.rs"]
mod common;

use std::process::Command;

use client::Served;
use common::{Scratch, repository};
use serde_json::{Map, Value, json};

const COMMANDS: &str = "|generate|generate cellular|generate ice|generate dungeon|pack|merge|verify|solve|sim|explain|\
                        repair|approve|review|arcade|render|export|schema|completions";

/// Commands whose answers follow from the rules, so every released value must come out again.
const SAME_VALUES: &[&str] = &[
    "verify pack",
    "approve near-win",
    "sim pack/level-001-solution.json",
    "explain pack/level-001.json",
    "explain pack/level-003.json",
    "explain samples/ice-unsolvable.txt",
    "explain pack/level-005.json",
    "explain samples/cellar-blocked.txt",
    "solve pack/level-005.json --fitness distance",
    "solve samples/cellar-blocked.txt",
    "arcade --replay arcade.json",
    "pack pack/recipe.toml --dry-run",
];

/// Commands that search. A better search may give other values, under the same keys.
const SAME_KEYS: &[&str] = &[
    "generate cellular --level 3",
    "generate ice --width 8 --height 8 --pushes 5",
    "generate dungeon --width 24 --height 16",
    "generate dungeon --width 24 --height 16 --to-level 2",
    "solve pack/level-001.json --measure",
    "solve pack/level-003.json --map",
    "solve samples/ice-aycblok.json",
    "solve samples/by-hand",
    "repair samples/near-win.txt",
    "repair samples/ice-unsolvable.txt",
    "pack pack/recipe.toml --ship-dir pack",
    "arcade --games 2 --max-turns 5",
];

fn stored() -> Scratch {
    let scratch = Scratch::new();
    scratch.copy("tests/released/stored", "");
    scratch
}

fn command(scratch: &Scratch, line: &str) -> Command {
    let Some(release) = std::env::var_os("RECORD_RELEASE") else { return scratch.command(line) };
    let mut command = Command::new(release);
    command.args(shlex::split(line).unwrap()).current_dir(scratch.path(""));
    command
}

fn printed(scratch: &Scratch, line: &str) -> String {
    let output = command(scratch, line).output().unwrap();
    assert_ne!(output.status.code(), Some(2), "{line}: {}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

/// The released text of this name.
fn snapshot(name: &str, now: &str) -> String {
    let path = repository("tests/released/snapshots").join(name);
    if std::env::var_os("RECORD_RELEASE").is_some() {
        std::fs::write(&path, now).unwrap();
    }
    std::fs::read_to_string(path).unwrap()
}

/// Asserts that `now` has all of `released`: its values too, or only its keys and their types.
fn assert_keeps(path: &str, released: &Value, now: &Value, values: bool) {
    match (released, now) {
        (Value::Object(released), Value::Object(now)) => {
            // Which reasons turn candidates away is the search's own affair.
            for (key, value) in released.iter().filter(|_| values || !path.ends_with(".rejected")) {
                let found = now.get(key).unwrap_or_else(|| panic!("{path}.{key} is gone"));
                assert_keeps(&format!("{path}.{key}"), value, found, values);
            }
        }
        (Value::Array(released), Value::Array(now)) => {
            assert!(!values || released.len() == now.len(), "{path} has {} items", now.len());
            let compared = released.iter().zip(now).take(if values { usize::MAX } else { 1 });
            compared.enumerate().for_each(|(at, (was, is))| assert_keeps(&format!("{path}[{at}]"), was, is, values));
        }
        // A message is for people, and may be put better.
        _ if values && !path.ends_with(".message") => assert_eq!(released, now, "{path}"),
        _ => assert_eq!(std::mem::discriminant(released), std::mem::discriminant(now), "{path}"),
    }
}

fn assert_answers_keep(name: &str, answers: Map<String, Value>, values: bool) {
    let lines: Vec<String> = answers.iter().map(|(asked, answer)| format!("{}: {answer}", json!(asked))).collect();
    let released = snapshot(name, &format!("{{\n{}\n}}\n", lines.join(",\n")));
    assert_keeps(name, &serde_json::from_str(&released).unwrap(), &answers.into(), values);
}

/// What a script can type: the subcommands, flags, aliases and listed values of a help text.
fn typeable(help: &str) -> Vec<String> {
    let flags = help.split(|c: char| !c.is_alphanumeric() && c != '-').filter(|word| word.starts_with("--"));
    let values = help.lines().filter_map(|line| Some(line.trim().strip_prefix("- ")?.split_once(':')?.0));
    let listed = help.split("Commands:\n").skip(1).flat_map(|rest| rest.lines().take_while(|line| !line.is_empty()));
    flags.chain(values).chain(listed.filter_map(|line| line.split_whitespace().next())).map(String::from).collect()
}

#[test]
fn every_command_flag_and_listed_value_is_still_offered() {
    let scratch = Scratch::new();
    for name in COMMANDS.split('|') {
        let help = printed(&scratch, &format!("{name} --help"));
        let file = format!("help {name}").trim().replace(' ', "-") + ".txt";
        let now = typeable(&help);
        for word in typeable(&snapshot(&file, &help)) {
            assert!(now.contains(&word), "`{name}` no longer offers {word}");
        }
    }
}

#[test]
fn every_verb_gives_its_released_json() {
    for (name, lines, values) in [("values.json", SAME_VALUES, true), ("keys.json", SAME_KEYS, false)] {
        let scratch = stored();
        let answer = |line: &str| serde_json::from_str(&printed(&scratch, &format!("{line} --format json"))).unwrap();
        assert_answers_keep(name, lines.iter().map(|line| (line.to_string(), answer(line))).collect(), values);
    }
}

#[test]
fn the_pages_routes_give_their_released_keys() {
    let scratch = stored();
    let (review, mut answers) = (Served::start(command(&scratch, "review pack")), Map::new());
    assert_eq!(review.get("/").status, 200);
    answers.insert("overview".into(), review.call("overview", json!({})));
    for (kind, key) in [("cellular", "level-001"), ("ice", "level-003"), ("dungeon", "level-005")] {
        let opened = review.open(key);
        let draft = opened[kind].get("view").unwrap_or(&opened[kind])["draft"].clone();
        let asked = if kind == "dungeon" { draft.clone() } else { json!({ "draft": draft }) };
        answers.insert(kind.into(), review.call(kind, asked));
        answers.insert(format!("thumbnail {kind}"), review.call("thumbnail", json!({ "key": key })));
        let mut saving = client::saving(&opened, json!({ kind: draft }));
        saving["name"] = kind.into();
        for call in ["download", "copy", "save"] {
            answers.insert(format!("{call} {kind}"), review.call(call, saving.clone()));
        }
        answers.insert(format!("open {kind}"), opened);
    }
    let (spoilt, _) = review.strand_a_cell(&review.open("level-001")["cellular"]);
    answers.insert("cellular-suggest".into(), review.call("cellular-suggest", json!({ "draft": spoilt["draft"] })));

    let near_win = Served::start(command(&scratch, "review near-win"));
    let stamp = &near_win.open("/")["stamp"];
    let decision = json!({ "key": "/", "stamp": stamp, "decision": "rejected", "by": "QA", "reason": "" });
    answers.insert("decide".into(), near_win.call("decide", decision));

    let arcade = Served::start(command(&scratch, "arcade"));
    let (saved, first) = (scratch.read("arcade.json").into_bytes(), &scratch.json("arcade.json")["moves"][0]);
    for (call, body) in [
        ("game", json!({})),
        ("restart", json!({ "seed": "7" })),
        ("place", json!({ "version": 1, "placement": first })),
        ("saved-game", json!({})),
        ("resume", json!({ "name": "arcade.json", "bytes": saved })),
    ] {
        answers.insert(call.into(), arcade.call(call, body));
    }
    answers.values_mut().for_each(first_items);
    assert_answers_keep("routes.json", answers, false);
}

/// Only the first item of a list is compared, and replays are long.
fn first_items(value: &mut Value) {
    match value {
        Value::Array(items) => {
            items.truncate(1);
            items.iter_mut().for_each(first_items);
        }
        Value::Object(members) => {
            members.remove("schema");
            members.values_mut().for_each(first_items);
        }
        _ => {}
    }
}

#[test]
fn exports_are_as_released_and_released_ones_still_open() {
    let scratch = stored();
    for (level, forms) in [(1, "tmx tmj"), (3, "tmx tmj json xml"), (5, "tmx tmj")] {
        let start = format!("pack/level-00{level}.json");
        let picture = |file: &str| {
            printed(&scratch, &format!("render {file} --out picture.bmp"));
            std::fs::read(scratch.path("picture.bmp")).unwrap()
        };
        for name in forms.split(' ').map(|form| format!("export-{level}.{form}")) {
            printed(&scratch, &format!("export {start} --out now/{name}"));
            let now = scratch.read(&format!("now/{name}"));
            let released = snapshot(&name, &now);
            scratch.write(&name, &released);
            if level == 5 {
                // A dungeon's rooms have become objects, so its maps are held to the level that they open as.
                let opened = |file: &str| levelsmith::Kinds::default().open(&scratch.path(file)).unwrap().1;
                for file in [name.clone(), format!("now/{name}")] {
                    let level: Value = serde_json::from_str(opened(&file).text()).unwrap();
                    assert_eq!(level, scratch.json(&start), "{file}");
                }
            } else {
                assert_eq!(released, now, "{name}");
            }
            assert!(name.ends_with(['n', 'l']) || picture(&name) == picture(&start), "{name} opens as another level");
        }
    }
}

#[test]
fn stored_files_verify_and_pack_changes_no_level() {
    let scratch = stored();
    let before = scratch.tree("pack");
    scratch.ok("verify pack near-win").says("1 passed by approval");
    scratch.ok("arcade --autoplay --resume arcade.json --max-turns 1");
    scratch.ok("pack pack/recipe.toml --ship-dir pack");
    let after = scratch.tree("pack");
    for (name, bytes) in before.iter().filter(|(name, _)| name.starts_with("level-")) {
        assert!(after[name] == *bytes, "{name} has changed");
    }
    scratch.ok("verify pack");
}
