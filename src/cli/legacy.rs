//! The command lines of the Cellular authors' own tool, rewritten into ours before they are parsed.

use std::ffi::OsString;
use std::path::Path;

use anyhow::{Result, bail};
use clap::Command;

use super::output;

/// Flags that only tuned their program. Each takes a value.
const WITHOUT_EFFECT: [&str; 4] = ["--event-capacity", "--progress-stride", "--beam-size", "--candidate-limit"];

/// Their solver takes this too. Ours judges a start by the sources in its file, which is what the game will load.
const WITHOUT_EFFECT_ON_SOLVING: &str = "--source-rate";

/// Their modes that have no line-for-line twin here, each with our command for the job.
const OTHER_MODES: [(&str, &str); 3] = [
    ("--debug", "step through a fixture with `levelsmith sim FIXTURE --debug`"),
    ("--generate", "make a level with `levelsmith generate cellular --level N --save-dir DIR`"),
    (
        "--generate-playable-puzzle-levels",
        "make a range of levels with `levelsmith generate cellular --progression myco --from-level A --to-level B \
         --ship-dir DIR`",
    ),
];

pub fn translate(command: &Command, mut args: Vec<OsString>) -> Result<Vec<OsString>> {
    if args.len() < 2 {
        return Ok(args);
    }
    let has = |args: &[OsString], switch: &str| args.iter().any(|arg| arg == switch);
    let is_ours =
        args[1..].iter().any(|word| command.find_subcommand(word).is_some()) || names_a_fixture(command, &args[1]);
    if let Some((mode, job)) = OTHER_MODES.into_iter().find(|(mode, _)| !is_ours && has(&args, mode)) {
        bail!("{mode} is a mode of the Cellular tools; {job}");
    }
    let solving = has(&args, "--solve-puzzle-levels").then_some(WITHOUT_EFFECT_ON_SOLVING);
    let ignored: Vec<&str> =
        WITHOUT_EFFECT.into_iter().chain(solving).filter(|flag| remove_flag(&mut args, flag)).collect();
    if !ignored.is_empty() {
        output::note(format_args!("{}: accepted, but of no effect here", ignored.join(", ")));
    }
    if remove_switch(&mut args, "--generate-puzzle-level") {
        args.splice(1..1, ["generate".into(), "cellular".into()]);
    } else if remove_switch(&mut args, "--solve-puzzle-levels") {
        args.insert(1, "solve".into());
    } else if args.get(1).is_some_and(|word| names_a_fixture(command, word)) {
        if args.get(2).and_then(|ticks| ticks.to_str()).is_some_and(|ticks| !ticks.starts_with("--")) {
            args.insert(2, "--ticks".into());
        }
        args.insert(1, "sim".into());
    }
    Ok(args)
}

/// A mistyped subcommand is left for the parser, which suggests the right one.
fn names_a_fixture(command: &Command, word: &OsString) -> bool {
    let path = Path::new(word);
    (path.is_file() || path.extension().is_some())
        && !word.as_encoded_bytes().starts_with(b"-")
        && command.find_subcommand(word).is_none()
}

fn remove_switch(args: &mut Vec<OsString>, switch: &str) -> bool {
    args.iter().position(|arg| arg == switch).map(|at| args.remove(at)).is_some()
}

/// Removes every `FLAG VALUE` and `FLAG=VALUE`, and says whether there was one.
fn remove_flag(args: &mut Vec<OsString>, flag: &str) -> bool {
    let before = args.len();
    args.retain(|arg| !arg.to_str().and_then(|arg| arg.strip_prefix(flag)).is_some_and(|rest| rest.starts_with('=')));
    while let Some(at) = args.windows(2).position(|pair| pair[0] == flag) {
        args.drain(at..at + 2);
    }
    args.len() < before
}
