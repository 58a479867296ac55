//! `repair` for a Cellular design.

use std::path::{Path, PathBuf};

use crate::cellular::Fixture;
use crate::cellular::solve::{self, Repair, RepairOptions, RepairStatus};
use crate::level::{Options, Part, Request};
use crate::text::Source;

use crate::Result;
use crate::level::{Input, Report};

#[derive(clap::Args)]
pub(super) struct CellularRepairFlags {
    /// The start that the design is played from [default: a solution file's own start; else the design itself]
    #[arg(long, value_name = "FILE")]
    start: Option<PathBuf>,
    #[command(flatten)]
    options: RepairOptions,
}

pub(super) fn run(input: &Input, flags: CellularRepairFlags) -> Result<Report> {
    let (design, options) = (input.warned(Fixture::read(input.source)?), &flags.options);
    let from = |path: &Path| -> Result<(Source, Repair)> {
        let start = Source::read(path)?;
        let repair = solve::repair(&design, Some(&Fixture::read(&start)?.value), options);
        Ok((start.clone(), repair.map_err(|error| error.in_file(start.name()))?))
    };
    // A solution file whose cells have been edited is a design of its own.
    let from_own_start = || {
        let found = from(&start_beside(Path::new(input.source.name()))?).ok()?;
        input.note(format_args!("played from {}", found.0.name()));
        Some(found)
    };
    let (start, repair) = match flags.start.as_deref().map(from).transpose()?.or_else(from_own_start) {
        Some(found) => found,
        None => (input.source.clone(), solve::repair(&design, None, options)?),
    };

    if repair.status == RepairStatus::Unsolvable {
        input.note("--allow-need-changes lets a repair change what cells need");
    } else if repair.status == RepairStatus::AlreadyWins && start == *input.source {
        input.note("as a start it wins with no move; the level that --save-dir writes has a shuffled start");
    }
    let recorded = Options::from_typed(&solve::Options {
        solution_ticks: options.solution_ticks,
        engine: options.engine,
        ..Default::default()
    })?;
    let level = (input.saving && repair.wins()).then(|| repair.level(&start, &Request::new(&recorded, options.seed)));
    Ok(Report::new(repair.wins(), &repair, &repair)?.with_level(level.transpose()?))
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
