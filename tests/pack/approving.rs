//! Near-wins: pending, approved, void and rejected.

use super::*;

/// Four ticks are too few for any design of this size to win.
const LOSING: &str = "[[levels]]\nkind = 'cellular'\ncount = 3\nlevel = { from = 4, to = 6 }\n\
                      solution-ticks = 4\nneed-attempts = 2\nlayout-candidates = 4\n\
                      [[levels]]\nkind = 'ice'\npushes = 4\n";

fn pending() -> Scratch {
    let scratch = Scratch::new();
    scratch
        .write("recipe.toml", LOSING)
        .exits(1, "pack recipe.toml --ship-dir out --allow-near-win")
        .says("3 near-win");
    scratch
}

#[test]
fn near_wins_are_kept_only_when_allowed_and_queue_by_closeness() {
    let scratch = pending();
    scratch.exits(1, "pack recipe.toml --ship-dir strict").says("3 failed");
    assert!(!scratch.path("strict/level-001.json").exists());
    let failures = failures(&scratch, "out");
    assert!(failures.len() == 3 && failures.values().all(|codes| codes.contains(&"near-win-unapproved".into())));
    let queue = scratch.ok("approve out --format json").json();
    let closeness: Vec<f64> =
        queue["levels"].as_array().unwrap().iter().map(|level| level["closeness"].as_f64().unwrap()).collect();
    assert!(
        closeness.len() == 3
            && closeness.is_sorted_by(|a, b| a >= b)
            && closeness.iter().all(|c| (0.0..=1.0).contains(c))
    );
}

#[test]
fn an_approval_holds_until_the_content_changes() {
    let scratch = pending();
    scratch.exits(2, "approve out --level 1 --by Ana").says("--reason");
    scratch.exits(2, "approve out --level 1 --by ' ' --reason fine").says("who");
    scratch.exits(2, "approve out --by Ana --reason fine").says("--level N");
    scratch.exits(2, "approve out --level 4 --by Ana --reason fine").says("it wins");
    for level in ["out --level 1", "out/level-002.json", "out --level 3"] {
        scratch.ok(&format!("approve {level} --by Ana --reason 'a <good> lesson'"));
    }
    assert_eq!(scratch.json("out/level-002-approval.json")["reason"], "a <good> lesson");
    scratch.ok("verify out --update --regenerate").says("3 passed by approval");
    scratch.ok("pack recipe.toml --ship-dir out --allow-near-win");

    for name in SUFFIXES.map(|suffix| format!("out/level-002{suffix}")) {
        let text = scratch.read(&name);
        scratch.write(&name, text.replace('\n', "\r\n")).ok("verify out");
        assert_fails_alone(scratch.write(&name, format!("{text}\n")), "out", "level-002", "near-win-unapproved");
        scratch.write(&name, text);
    }
    copy(&scratch, "out/level-001-approval.json", "out/level-003-approval.json");
    assert_fails_alone(&scratch, "out", "level-003", "near-win-unapproved");
    scratch.edit_json("out/level-003-approval.json", |approval| approval["formatVersion"] = 2.into());
    scratch.exits(1, "verify out").says("format version 2 is newer");
}

#[test]
fn a_rejected_level_leaves_the_queue_keeps_its_files_and_does_not_ship() {
    let scratch = pending();
    let before = scratch.tree("out");
    scratch.ok("approve out --level 2 --reject --by Ana");
    assert_eq!(differing(&scratch.tree("out"), &before), ["level-002-approval.json"]);
    scratch.ok("approve out").says("rejected").says("2 pending");
    scratch.exits(1, "verify out/level-002.json").says("Ana rejected it");
}

#[test]
fn a_level_edited_into_losing_can_be_approved_but_only_its_losing_is_excused() {
    let scratch = mixed();
    scratch.edit_json("out/level-002.json", |start| start["win"]["durationTicks"] = 5000.into());
    assert_eq!(failures(&scratch, "out")["level-002"], ["loses-as-played"]);
    scratch.ok("approve out --level 2 --by Ana --reason 'meant to be lost'");
    scratch.ok("verify out");
    copy(&scratch, "out/level-001.txt", "out/level-002.txt");
    scratch.ok("approve out --level 2 --by Ana --reason again").says("still fails");
    assert_eq!(failures(&scratch, "out")["level-002"], ["map-stale"]);
}

#[test]
fn a_saved_near_win_is_approved_by_its_folder() {
    let scratch = Scratch::new();
    let line =
        "generate cellular --level 5 --solution-ticks 4 --need-attempts 2 --layout-candidates 4 --allow-near-win";
    scratch.exits(1, &format!("{line} --save-dir near")).says("pending");
    assert_fails_alone(&scratch, "near", "near", "near-win-unapproved");
    scratch.ok("approve near --by Ana --reason close");
    scratch.ok("verify near");
}
