//! `explain` for a Cellular design.

use std::path::PathBuf;

use crate::cellular::sim::Entry;
use crate::cellular::{Fixture, diagnose};
use crate::text::Source;

use super::read_moves;
use crate::Result;
use crate::level::{Input, Report};

#[derive(clap::Args)]
pub(super) struct CellularExplainFlags {
    /// Ticks to run; the second half of them is the evidence
    #[arg(long, value_name = "N", default_value_t = 200, visible_alias = "solution-ticks")]
    ticks: u32,
    /// Judge the file as loaded, with its quantities and hints, and not as after a drag
    #[arg(long, conflicts_with_all = ["moves", "start"])]
    as_loaded: bool,
    /// Make these drags first
    #[arg(long, value_name = "FILE", conflicts_with = "start")]
    moves: Option<PathBuf>,
    /// Play this start to the design's layout in the fewest drags, as `verify` does
    #[arg(long, value_name = "FILE")]
    start: Option<PathBuf>,
}

pub(super) fn run(input: &Input, flags: CellularExplainFlags) -> Result<Report> {
    let fixture = input.warned(Fixture::read(input.source)?);
    let diagnosis = if let Some(path) = &flags.start {
        let start = input.warned(Fixture::read(&Source::read(path)?)?);
        diagnose::explain_solution(&start, &fixture, flags.ticks)?
    } else if let Some(path) = &flags.moves {
        diagnose::explain_moves(&fixture, &input.warned(read_moves(&fixture, path)?), flags.ticks)?
    } else {
        diagnose::explain(&fixture, if flags.as_loaded { Entry::Loaded } else { Entry::Dragged(1) }, flags.ticks)?
    };
    Report::new(diagnosis.won, &diagnosis, &diagnosis)
}
