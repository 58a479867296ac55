//! `repair` for a Cellular design.

use std::path::{Path, PathBuf};

use anyhow::Result;
use levelsmith::cellular::Fixture;
use levelsmith::cellular::solve::{self, Repair, RepairOptions, RepairStatus};
use levelsmith::level::{Options, Part, Request};
use levelsmith::pack;
use levelsmith::text::Source;

use super::Common;
use crate::cli::output::{self, Answer};

#[derive(clap::Args)]
#[group(id = "cellular")]
pub struct Flags {
    /// The start that the design is played from [default: a solution file's own start; else the design itself]
    #[arg(long, value_name = "FILE")]
    start: Option<PathBuf>,
    #[command(flatten)]
    options: RepairOptions,
}

pub fn run(source: &Source, common: &Common, flags: &Flags) -> Result<Answer> {
    let (design, options) = (output::warned(Fixture::read(source)?), &flags.options);
    let from = |path: &Path| -> levelsmith::Result<(Source, Repair)> {
        let start = Source::read(path)?;
        let repair = solve::repair(&design, Some(&Fixture::read(&start)?.value), options);
        Ok((start.clone(), repair.map_err(|error| error.in_file(start.name()))?))
    };
    // A solution file whose cells have been edited is a design of its own.
    let from_own_start = || {
        let found = from(&start_beside(Path::new(source.name()))?).ok()?;
        output::note(format_args!("played from {}", found.0.name()));
        Some(found)
    };
    let (start, repair) = match flags.start.as_deref().map(from).transpose()?.or_else(from_own_start) {
        Some(found) => found,
        None => (source.clone(), solve::repair(&design, None, options)?),
    };

    if let Some(folder) = common.save_dir.as_ref().filter(|_| repair.wins()) {
        let mut recorded = solve::Options::default();
        recorded.solution_ticks = options.solution_ticks;
        let level = repair.level(&start, &Request::new(&Options::from_typed(&recorded)?, options.seed))?;
        pack::save(&level, folder, common.overwrite)?;
        level.warnings.iter().for_each(output::warn);
    }
    common.format.print(&repair, || &repair)?;
    if repair.status == RepairStatus::Unsolvable {
        output::note("--allow-need-changes lets a repair change what cells need");
    }
    Ok(repair.wins().into())
}

/// Where the start would be, if the file is named like a level's solution or its map.
fn start_beside(file: &Path) -> Option<PathBuf> {
    let name = file.file_name()?.to_str()?;
    let start = [Part::Solution, Part::SolutionMap].into_iter().find_map(|part| {
        let saved = (name == part.saved_name()).then(|| Part::Start.saved_name().to_string());
        saved.or_else(|| Some(format!("{}{}", name.strip_suffix(part.suffix())?, Part::Start.suffix())))
    });
    Some(file.with_file_name(start?))
}
