//! The same bytes however a pack is built, and nothing lost on the way.

use std::process::Stdio;
use std::time::Duration;

use levelsmith::seed::Stream;

use super::*;

#[test]
fn two_threads_give_the_bytes_of_one() {
    let scratch = Scratch::new();
    scratch.write("elsewhere/other.toml", MIXED.replace('\n', "\r\n"));
    scratch.ok("pack elsewhere/other.toml --ship-dir 'deep/ø ut' --threads 2").says("9 of 9 passed");
    assert_same(&scratch.tree("deep/ø ut"), &MIXED_PACK);
    assert_eq!(MIXED_PACK.len(), 9 * 5 + 2);
    scratch.ok("verify deep --regenerate");
}

/// Each kill follows the arrival of a few more files, so that it lands in the build however fast the machine is.
#[test]
fn twenty_kills_change_no_byte_and_leave_no_litter() {
    let scratch = Scratch::new();
    let long =
        MIXED.replace("count = 4", "count = 40").replace("count = 3", "count = 60").replace("count = 2", "count = 200");
    scratch.write("recipe.toml", &long).ok("pack recipe.toml --ship-dir whole");
    let files = || scratch.path("out").read_dir().map_or(0, Iterator::count);
    let (mut random, mut kills) = (Stream::new(1, "kills", 0), 0);
    for _ in 0..200 {
        let enough = files() + random.below(30);
        let mut run = scratch.command("pack recipe.toml --ship-dir out").stdout(Stdio::null()).spawn().unwrap();
        while files() < enough && run.try_wait().unwrap().is_none() {
            std::thread::sleep(Duration::from_micros(100));
        }
        std::thread::sleep(Duration::from_micros(random.below(2000) as u64));
        run.kill().unwrap();
        if run.wait().unwrap().success() || scratch.path("out/manifest.json").exists() {
            std::fs::remove_dir_all(scratch.path("out")).unwrap();
        } else {
            kills += 1;
        }
        if kills >= 20 && files() > 10 {
            break;
        }
    }
    assert!(kills >= 20);
    let report = scratch.ok("pack recipe.toml --ship-dir out --format json").json();
    assert!(report["reused"].as_u64().unwrap() > 0, "it began again rather than resume");
    assert_same(&scratch.tree("out"), &scratch.tree("whole"));
}

#[test]
fn a_rebuild_that_was_cut_short_is_not_taken_for_an_edit() {
    let scratch = mixed();
    scratch.write("new.toml", MIXED.replace("count = 4", "count = 4\nreroll = { 1 = 1, 2 = 1 }"));
    // A folder in the way of the summary stops the run after its levels, with the old manifest still there.
    remove(&scratch, "out/summary.csv");
    scratch.write("out/summary.csv/in-the-way", "");
    scratch.exits(2, "pack new.toml --ship-dir out").says("summary.csv");
    assert_eq!(changed_levels(&scratch.tree("out"), &MIXED_PACK), [1, 2]);
    std::fs::remove_dir_all(scratch.path("out/summary.csv")).unwrap();
    scratch.write("out/.levelsmith-partial", "half a fi");
    scratch.ok("pack recipe.toml --ship-dir out");
    assert_same(&scratch.tree("out"), &MIXED_PACK);
}

#[test]
fn an_edited_level_is_kept_until_overwrite_and_a_deleted_file_comes_back() {
    let scratch = mixed();
    scratch.edit_json("out/level-002.json", |start| start["note"] = "mine".into());
    remove(&scratch, "out/level-006-solution.txt");
    for _ in 0..2 {
        scratch.exits(1, "pack recipe.toml --ship-dir out").says("level-002.json was edited by hand");
        assert_eq!(differing(&scratch.tree("out"), &MIXED_PACK), ["level-002.json"]);
    }
    scratch.ok("verify out --update");
    scratch.exits(1, "pack recipe.toml --ship-dir out");
    assert_eq!(scratch.json("out/level-002.json")["note"], "mine");
    scratch.ok("pack recipe.toml --ship-dir out --overwrite");
    assert_same(&scratch.tree("out"), &MIXED_PACK);
}

#[test]
fn a_checkout_with_other_line_ends_is_no_edit() {
    let scratch = mixed();
    for name in MIXED_PACK.keys().map(|name| format!("out/{name}")) {
        scratch.write(&name, scratch.read(&name).replace('\n', "\r\n"));
    }
    let before = scratch.tree("out");
    scratch.ok("verify out --update --regenerate");
    assert_same(&scratch.tree("out"), &before);
    assert_eq!(scratch.ok("pack recipe.toml --ship-dir out --format json").json()["reused"], 9);
}

#[test]
fn another_pack_and_another_tools_levels_are_not_replaced() {
    let scratch = mixed();
    scratch.write("other.toml", MIXED.replace("seed = 7", "seed = 8"));
    scratch.exits(2, "pack other.toml --ship-dir out").says("holds another pack");
    assert_same(&scratch.tree("out"), &MIXED_PACK);
    remove(&scratch, "out/manifest.json");
    scratch.exits(1, "pack other.toml --ship-dir out");
    assert_eq!(changed_levels(&scratch.tree("out"), &MIXED_PACK), [0; 0]);
}

#[test]
fn levels_that_the_recipe_drops_go_unless_edited() {
    let scratch = mixed();
    scratch.write("out/level-009.txt", "mine");
    scratch.write("recipe.toml", &MIXED[..MIXED.rfind("[[levels]]").unwrap()]);
    scratch.exits(1, "pack recipe.toml --ship-dir out").says("level-009.txt").says("no longer has it");
    assert!(!scratch.path("out/level-008.json").exists() && scratch.path("out/level-009.json").exists());
}

#[test]
fn runs_at_once_on_one_folder_all_succeed() {
    let scratch = Scratch::new();
    scratch.write("recipe.toml", MIXED);
    let lines = [
        "pack recipe.toml --ship-dir same",
        "pack recipe.toml --ship-dir same",
        "pack recipe.toml --ship-dir halves --shard 1/2",
        "pack recipe.toml --ship-dir halves --shard 2/2",
    ];
    let runs = lines.map(|line| scratch.command(line).stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap());
    assert_eq!(runs.map(|mut run| run.wait().unwrap().code()), [Some(0); 4]);
    assert_same(&scratch.tree("same"), &MIXED_PACK);
    for _ in 0..2 {
        scratch.ok("merge halves --ship-dir halves");
        assert_same(&scratch.tree("halves"), &MIXED_PACK);
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_full_disk_is_named() {
    let scratch = mixed();
    std::os::unix::fs::symlink("/dev/full", scratch.path("full.csv")).unwrap();
    scratch
        .exits(2, "pack recipe.toml --ship-dir out --candidates-csv full.csv")
        .says("full.csv: cannot write: the disk is full");
    assert_same(&scratch.tree("out"), &MIXED_PACK);
}

#[test]
fn asking_for_more_levels_than_exist_is_said_and_the_rest_is_built() {
    let scratch = Scratch::new();
    scratch.write(
        "recipe.toml",
        "[[levels]]\nkind = 'cellular'\nlevel = 1\ncount = 3\n[[levels]]\nkind = 'cellular'\nlevel = 4\n",
    );
    scratch.exits(1, "pack recipe.toml --ship-dir out").says("more distinct levels than").says("2 of 4 passed");
    let statuses: Vec<String> = rows(&scratch, "out/summary.csv").iter().map(|row| row["status"].clone()).collect();
    assert_eq!(statuses, ["passed", "failed", "failed", "passed"]);
    assert_eq!(failures(&scratch, "out").into_keys().collect::<Vec<_>>(), ["level-002", "level-003"]);
}

#[test]
fn the_report_agrees_with_the_candidates_the_manifest_and_the_levels() {
    let scratch = mixed();
    let report = scratch.ok("pack recipe.toml --ship-dir out --candidates-csv all.csv --format json").json();
    assert_same(&scratch.tree("out"), &MIXED_PACK);
    let candidates = rows(&scratch, "all.csv");
    assert_eq!(report["candidates"]["tried"], candidates.len());
    assert_eq!(report["candidates"]["accepted"], candidates.iter().filter(|row| row["status"] == "accepted").count());
    for (reason, count) in report["candidates"]["rejected"].as_object().unwrap() {
        assert_eq!(*count, candidates.iter().filter(|row| row["reason"] == *reason).count());
    }
    let manifest = scratch.json("out/manifest.json");
    assert_eq!(manifest["recipe"], MIXED);
    for (index, row) in rows(&scratch, "out/summary.csv").iter().enumerate() {
        let record = &scratch.json(&format!("out/level-{:03}-definition.json", index + 1))["levelsmith"];
        for key in ["seed", "options", "figures"] {
            assert_eq!(manifest["levels"][index][key], record[key]);
        }
        assert_eq!(row["difficulty"].parse().ok(), record["figures"]["difficulty"].as_f64());
    }
    let pushes = &report["variety"]["ice"]["figures"]["pushes"];
    assert_eq!([&pushes["min"], &pushes["median"], &pushes["max"]], [3.0, 4.0, 5.0]);
}

#[test]
fn dips_are_found_within_a_kind() {
    let scratch = Scratch::new();
    let ice = |pushes: u32| format!("[[levels]]\nkind = 'ice'\npushes = {pushes}\n");
    scratch.write("recipe.toml", format!("{}[[levels]]\nkind = 'cellular'\nlevel = 1\n{}", ice(15), ice(3)));
    let dips = &scratch.ok("pack recipe.toml --ship-dir out --format json").json()["dips"];
    assert_eq!(dips.as_array().unwrap().len(), 1);
    assert_eq!([&dips[0]["level"], &dips[0]["after"]], ["level-003", "level-001"]);
}

#[test]
fn building_mends_a_manifest_that_lies_about_a_level() {
    let scratch = mixed();
    scratch.edit_json("out/manifest.json", |manifest| {
        let levels = &mut manifest["levels"];
        levels[0]["seed"] = 5.into();
        levels[1]["figures"]["swaps"] = 1.into();
        levels[3]["fingerprint"] = levels[2]["fingerprint"].clone();
        levels[4]["status"] = "failed".into();
        levels[5]["status"] = "pending".into();
    });
    assert_eq!(failures(&scratch, "out").into_keys().collect::<Vec<_>>(), ["level-002", "level-005"]);
    assert_eq!(scratch.ok("pack recipe.toml --ship-dir out --format json").json()["reused"], 4);
    assert_same(&scratch.tree("out"), &MIXED_PACK);
}

#[test]
fn a_first_build_that_was_cut_short_fails_verify() {
    let scratch = Scratch::new();
    scratch.write("recipe.toml", MIXED).write("out/summary.csv/in-the-way", "");
    scratch.exits(2, "pack recipe.toml --ship-dir out");
    scratch.exits(1, "verify out").says("has not finished");
    std::fs::remove_dir_all(scratch.path("out/summary.csv")).unwrap();
    scratch.ok("pack recipe.toml --ship-dir out");
    scratch.ok("verify out");
}

#[cfg(unix)]
#[test]
fn a_journal_that_is_a_link_leads_nowhere() {
    let scratch = mixed();
    scratch.write("outside.txt", "mine");
    std::os::unix::fs::symlink("../outside.txt", scratch.path("out/.levelsmith-journal-manifest.jsonl")).unwrap();
    scratch.ok("pack recipe.toml --ship-dir out --overwrite");
    assert_eq!(scratch.read("outside.txt"), "mine");
    assert_same(&scratch.tree("out"), &MIXED_PACK);
}
