//! Whether the game will find a folder's levels. It opens `level-%03d.json`, by number.

use std::collections::BTreeSet;

use crate::level::{Code, Finding, Naming, Part};

pub(super) fn verify(files: &[String]) -> Vec<Finding> {
    let (mut findings, mut numbers) = (Vec::new(), BTreeSet::new());
    for (file, number) in files.iter().filter_map(|file| Some((file, meant_number(file)?))) {
        numbers.insert(number);
        let name = start_name(number);
        if *file != name {
            let message =
                format!("the game opens level {number} as {name}, and never this file; rename the level's files");
            findings.push(Finding::error(Code::Misnumbered, file, message));
        }
    }
    // A folder may be one range of a larger game, so it need not begin at 1, and a gap is only a warning.
    for (&before, &after) in numbers.iter().zip(numbers.iter().skip(1)) {
        let missing = match after - before {
            1 => continue,
            2 => format!("level {}", before + 1),
            _ => format!("levels {} to {}", before + 1, after - 1),
        };
        let message =
            format!("the game opens levels by number, and will not find {missing} on its way to level {after}");
        findings.push(Finding::warning(Code::Misnumbered, start_name(before + 1), message));
    }
    findings
}

fn start_name(number: u32) -> String {
    Naming::numbered(number).file(Part::Start)
}

/// The level whose start a file is meant to be, however its name is spelt: `level-3.json`, `Level_003.JSON`.
fn meant_number(file: &str) -> Option<u32> {
    let file = file.to_ascii_lowercase();
    let digits = file.strip_prefix("level")?.strip_suffix(".json")?.trim_start_matches(['-', '_', ' ', '.']);
    digits.parse().ok()
}
