//! `explain` for a Cellular design.

use std::path::PathBuf;

use anyhow::Result;
use levelsmith::cellular::sim::Entry;
use levelsmith::cellular::{Fixture, diagnose};
use levelsmith::text::Source;

use super::Common;
use crate::cli::output::{self, Answer};
use crate::cli::sim::read_moves;

#[derive(clap::Args)]
#[group(id = "cellular")]
pub struct Flags {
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

pub fn run(source: &Source, common: &Common, flags: &Flags) -> Result<Answer> {
    let fixture = output::warned(Fixture::read(source)?);
    let diagnosis = if let Some(path) = &flags.start {
        let start = output::warned(Fixture::read(&Source::read(path)?)?);
        diagnose::explain_solution(&start, &fixture, flags.ticks)?
    } else if flags.moves.is_some() {
        diagnose::explain_moves(&fixture, &read_moves(&fixture, flags.moves.as_deref())?, flags.ticks)?
    } else {
        diagnose::explain(&fixture, if flags.as_loaded { Entry::Loaded } else { Entry::Dragged(1) }, flags.ticks)?
    };
    common.format.print(&diagnosis, || &diagnosis)?;
    Ok(diagnosis.won.into())
}
