//! Ice: solving beside the plain baseline, and the generation targets, all as whole processes.
//!
//! Sections: `solve`, `default`, `tight`, `pack`, `generate`, `long`, `memory`; and, only when named, `confirm`,
//! which takes some minutes.

mod support;

use std::path::{Path, PathBuf};
use std::process::Command;

use support::{chosen, levelsmith, median, quoted, repository};

const EXAMPLE: &str =
    "generate ice --width 20 --height 20 --goal-size 2x2 --blocks 3 --garbage-density 0.1 --break-chance 0.5";

const TIGHT: &str = "generate ice --width 8 --height 8 --blocks 2 --goal-size 1x1 --pushes 16 --pieces stop \
                     --garbage-density 0 --require 'idle_pieces == 0, solutions <= 4'";

fn main() {
    let scratch = support::scratch();
    let folder = scratch.path();
    if chosen("solve") {
        solve(folder);
    }
    if chosen("default") {
        default_options(folder);
    }
    if chosen("tight") {
        generate(folder, "16 pushes on 8 x 8, no idle piece, at most 4 solutions", TIGHT, 16, 100);
        println!("tight: refusing 100 blocks: {}", levelsmith(folder, "generate ice --blocks 100 --pushes 200"));
    }
    if chosen("pack") {
        let recipe = quoted(&repository("levels/ice/recipe.toml"));
        println!("pack: levels/ice: {}", levelsmith(folder, &format!("pack {recipe} --threads 2 --ship-dir pack")));
    }
    if chosen("generate") {
        generate(folder, "20 pushes on 20 x 20", &format!("{EXAMPLE} --pushes 20"), 20, 100);
        generate(folder, "40 pushes on 20 x 20", &format!("{EXAMPLE} --pushes 40"), 40, 11);
    }
    if chosen("long") {
        let line = "generate ice --width 12 --height 12 --blocks 3 --pushes 80 --garbage-density 0";
        generate(folder, "80 pushes on 12 x 12", line, 80, 5);
    }
    if chosen("memory") {
        let board = quoted(&repository("tests/ice/boards/hard-breaks.txt"));
        println!(
            "memory: a map that uses the whole default budget: {}",
            levelsmith(folder, &format!("solve {board} --map"))
        );
    }
    if std::env::args().any(|argument| argument == "confirm") {
        confirm(folder);
    }
}

/// On one thread of a quiet machine the time is the CPU time. It includes verifying each level and writing its files.
fn default_options(folder: &Path) {
    const LEVELS: u32 = 200;
    let cost =
        levelsmith(folder, &format!("generate ice --from-level 1 --to-level {LEVELS} --threads 1 --ship-dir all"));
    assert_eq!(cost.code, Some(0));
    let repeats = |number: u32| {
        let text = std::fs::read_to_string(folder.join(format!("all/level-{number:03}-definition.json")));
        let definition: serde_json::Value = serde_json::from_str(&text.expect("a definition")).expect("JSON");
        definition["levelsmith"]["figures"]["repeats"].as_f64().expect("a figure")
    };
    let share = (1..=LEVELS).map(repeats).sum::<f64>() / f64::from(20 * LEVELS);
    let each = cost.seconds / f64::from(LEVELS);
    println!("default: 20 pushes on one thread: {:.1} ms a level; {:.1}% repeats", each * 1e3, share * 100.0);
}

fn baseline(folder: &Path) -> Option<PathBuf> {
    let (source, program) = (support::shared("baselines/ice.rs")?, folder.join("judge"));
    let built = Command::new("rustc").args(["-O", "--edition", "2021", "-o"]).arg(&program).arg(source).status();
    assert!(built.expect("rustc starts").success());
    Some(program)
}

fn solve(folder: &Path) {
    let judge = baseline(folder);
    let mut ratios = Vec::new();
    for name in ["breaks", "cluttered", "five-blocks", "four-blocks", "long", "unsolvable", "voids", "wide"] {
        let board = quoted(&repository(&format!("tests/ice/boards/hard-{name}.txt")));
        let times: Vec<f64> =
            (0..9).map(|_| levelsmith(folder, &format!("solve {board} --player walk")).seconds).collect();
        print!("solve: hard-{name}: {:.1} ms", median(&times) * 1e3);
        if let Some(judge) = &judge {
            let plain = support::run(judge, folder, &format!("solve walk {board}")).seconds;
            ratios.push(plain / median(&times));
            print!("; baseline {plain:.2} s; {:.0} times as fast", plain / median(&times));
        }
        println!();
    }
    if let Some(least) = ratios.iter().copied().reduce(f64::min) {
        let mean = (ratios.iter().map(|ratio| ratio.ln()).sum::<f64>() / ratios.len() as f64).exp();
        println!("solve: geometric mean {mean:.0} times as fast, least {least:.0}");
    }
}

fn seeds(count: usize) -> impl Iterator<Item = u32> {
    [12345].into_iter().chain(1..).take(count)
}

fn generate(folder: &Path, title: &str, line: &str, pushes: usize, count: usize) {
    let (mut times, mut peak, mut exact) = (Vec::new(), 0.0f64, 0);
    for seed in seeds(count) {
        let cost = levelsmith(folder, &format!("{line} --seed {seed} --threads 2 --save-dir {pushes}-{seed}"));
        times.push(cost.seconds);
        peak = peak.max(cost.megabytes.unwrap_or(f64::NAN));
        let solved = levelsmith(folder, &format!("solve {pushes}-{seed}/starting-map.txt")).stdout;
        exact += usize::from(solved.starts_with(&format!("solved in {pushes} pushes")));
    }
    let (middle, worst) = (median(&times), times.iter().copied().fold(0.0, f64::max));
    println!(
        "generate: {title}: {exact} of {count} exact; median {middle:.3} s, worst {worst:.2} s, at most {peak:.0} MB"
    );
}

fn confirm(folder: &Path) {
    let Some(judge) = baseline(folder) else { return };
    let verdict = |seed| {
        levelsmith(folder, &format!("{EXAMPLE} --pushes 20 --seed {seed} --save-dir confirm-{seed}"));
        support::run(&judge, folder, &format!("solve walk confirm-{seed}/starting-map.txt")).stdout
    };
    let verdicts: Vec<String> = seeds(20).map(verdict).collect();
    let count = |start| verdicts.iter().filter(|verdict| verdict.starts_with(start)).count();
    let (confirmed, unknown) = (count("optimal 20 "), count("unknown"));
    println!(
        "confirm: of 20, the baseline confirms {confirmed}, gives up on {unknown}, contradicts {}",
        20 - confirmed - unknown
    );
}
