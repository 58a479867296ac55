//! `--time-limit`: ends the program with "gave up" when the time is out.
//!
//! No search looks at the clock, so a limit can never change a result, only withhold it. Every write is whole or
//! absent, and a pack resumes from its journal, so ending at any moment loses nothing that was finished.

use std::time::Duration;

use clap::{Arg, ArgMatches};

use super::output::{self, Format};

const FLAG: &str = "time-limit";

pub fn flag() -> Arg {
    let parse = |text: &str| {
        let seconds = text.parse().ok().filter(|&seconds: &f64| seconds > 0.0);
        seconds.and_then(|seconds| Duration::try_from_secs_f64(seconds).ok()).ok_or("give a number of seconds above 0")
    };
    let flag = Arg::new(FLAG).long(FLAG).value_name("SECONDS").value_parser(parse).help_heading(None);
    flag.help("Give up after this long. A result that comes in time is the same as without it")
}

/// Starts the clock, if the command was given a limit.
pub fn start(command: &str, given: &ArgMatches) {
    let given = given.subcommand().map_or(given, |(_, inner)| inner);
    let Ok(Some(&limit)) = given.try_get_one::<Duration>(FLAG) else { return };
    let format = given.try_get_one::<Format>("format").ok().flatten().copied().unwrap_or_default();
    let advice = if command == "pack" { "; the same command goes on from the levels that are built" } else { "" };
    let cause = format!("gave up at the time limit of {} s, which proves nothing{advice}", limit.as_secs_f64());
    std::thread::spawn(move || {
        std::thread::sleep(limit);
        let json = serde_json::json!({ "ok": false, "status": "gave-up", "cause": cause, "reason": cause });
        output::end_early(format, &json, &format!("{cause}\n"));
    });
}
