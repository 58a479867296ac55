//! Generating and verifying Cellular levels, whole process, and the difficulty bands measured with other seeds.

mod support;

use std::path::Path;

use support::{chosen, levelsmith, median, quoted, scratch, shared};

/// Levels made for each band.
const GRADED_LEVELS: u64 = 5;

fn main() {
    if chosen("classic") {
        generate("classic levels 1 to 20 (target 1 s)", "--from-level 1 --to-level 20");
        generate("classic levels 1 to 200 (target 15 s, 200 MB)", "--from-level 1 --to-level 200");
        generate("classic level 200", "--level 200");
        generate("classic level 2000", "--level 2000");
    }
    if chosen("verify")
        && let Some(pack) = shared("cellular/game-pack")
    {
        let (folder, line) = (scratch(), format!("verify {}", quoted(&pack)));
        let seconds: Vec<f64> = (0..5).map(|_| levelsmith(folder.path(), &line).seconds).collect();
        println!("verify the game's pack (target 0.25 s): {:.3} s", median(&seconds));
    }
    if chosen("myco") {
        generate("myco levels 1 to 44 (target 5 s)", "--progression myco --from-level 1 --to-level 44");
        generate("myco level 200 (target 10 s)", "--progression myco --level 200");
        generate("myco levels 1 to 200 (target 120 s, 500 MB)", "--progression myco --from-level 1 --to-level 200");
        generate("myco level 2000", "--progression myco --level 2000");
    }
    if chosen("difficulty") {
        difficulty();
    }
}

fn generate(what: &str, flags: &str) {
    println!("{what}: {}", levelsmith(scratch().path(), &format!("generate cellular {flags} --ship-dir pack")));
}

fn difficulty() {
    let percent = |shares: Vec<f64>| shares.iter().map(|share| format!(" {:.4}%", 100.0 * share)).collect::<String>();
    for (level, band, target) in
        [(3, "easy", "at least 1.5%"), (3, "hard", "at most 0.4%"), (5, "hard", "at most 0.01%")]
    {
        let shares = graded(level, band, "random_win_share");
        println!("level {level} {band}, random-win shares (target {target}):{}", percent(shares));
    }
    let [easy, hard] = ["easy", "hard"].map(|band| graded(10, band, "solving_effort"));
    let least = hard.iter().zip(&easy).map(|(hard, easy)| hard / easy).fold(f64::MAX, f64::min);
    println!("level 10, solving effort: easy {easy:?}, hard {hard:?}");
    println!(
        "level 10, hard over easy (target 10): {:.1} by medians, {least:.1} at least",
        median(&hard) / median(&easy)
    );
}

/// Makes some levels of a band, and measures each with a seed that had no part in choosing it.
fn graded(level: u32, band: &str, measure: &str) -> Vec<f64> {
    let one = |seed: u64| {
        let folder = scratch();
        let line = format!("generate cellular --level {level} --difficulty {band} --seed {seed} --save-dir level");
        let made = levelsmith(folder.path(), &line);
        assert_eq!(made.code, Some(0), "{line}");
        (made.seconds, remeasure(folder.path(), measure, 777_000 + seed))
    };
    let (seconds, values): (Vec<f64>, Vec<f64>) = (1..=GRADED_LEVELS).map(one).unzip();
    println!("level {level} {band}, to generate: {:.2} s", median(&seconds));
    values
}

fn remeasure(folder: &Path, measure: &str, seed: u64) -> f64 {
    let solved =
        levelsmith(folder, &format!("solve level/starting-fixture.json --measure --seed {seed} --format json"));
    let solved: serde_json::Value = serde_json::from_str(&solved.stdout).expect("JSON from solve");
    solved["measures"][measure].as_f64().expect("the measure")
}
