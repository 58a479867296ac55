//! The solver on the game's own starts, which lie outside the repository.

mod common;

use common::{Scratch, quoted, shared};

#[test]
fn the_games_starts_all_get_live_and_robust_solutions() {
    let (scratch, pack) = (Scratch::new(), shared("cellular/game-pack"));
    let names: Vec<String> = (1..=44).map(|number| format!("level-{number:03}")).collect();
    let start = |name: &str| std::fs::read(pack.join(format!("{name}.json"))).unwrap();
    for name in &names {
        scratch.write(&format!("starts/{name}.json"), start(name));
    }
    scratch.exits(1, "solve starts --ship-dir out").says("43 of 44 passed").says("start-already-wins");
    for name in names.iter().filter(|name| *name != "level-018") {
        assert_eq!(std::fs::read(scratch.path(&format!("out/{name}.json"))).unwrap(), start(name));
        let figures = &scratch.json(&format!("out/{name}-definition.json"))["levelsmith"]["figures"];
        assert!(figures["live"] == 1 && figures["robust"] == 1, "{name}: {figures}");
    }
    scratch.ok("repair starts/level-018.json --save-dir mended");
    scratch.ok("verify out mended");
}

#[test]
fn the_first_pack_is_solved_under_the_default_settings() {
    let scratch = Scratch::new();
    scratch.ok(&format!("solve {} --max-work 10000000 --ship-dir out", quoted(shared("cellular/first-pack"))));
    scratch.ok("verify out");
}

#[test]
fn the_third_batch_line_solves_level_six() {
    let scratch = Scratch::new();
    scratch.ok(&format!(
        "--solve-puzzle-levels --from-level 6 --to-level 6 --levels-dir {} --solution-ticks 900 \
         --candidate-limit 10000 --beam-size 512 --event-capacity 262144 --progress-stride 250 --save-dir DIR",
        quoted(shared("cellular/game-pack"))
    ));
    scratch.ok("verify DIR");
}
