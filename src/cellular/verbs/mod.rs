//! Cellular on the command line.

mod explain;
mod repair;
mod solve;

use std::path::Path;

use super::page::CellularPage;
use super::sim::Sim;
use super::{Drag, Fixture, generate};
use crate::Result;
use crate::json::Parsed;
use crate::level::{Options, Verbs};
use crate::text::Source;

pub(super) fn table() -> Verbs {
    Verbs::default()
        .generate("Cells that swap and react under the game's simulator", |flags: generate::Options| {
            Options::from_typed(&flags)
        })
        .solve(solve::run, solve::CellularSolveFlags::options)
        .explain(explain::run)
        .repair(repair::run)
        .page(CellularPage)
}

/// The drags of `--moves`, which the game would all allow.
pub(crate) fn read_moves(fixture: &Fixture, path: &Path) -> Result<Parsed<Vec<Drag>>> {
    let drags = Drag::read_all(&Source::read(path)?)?;
    Sim::played(fixture, &drags.value).map_err(|error| error.in_file(path.display()))?;
    Ok(drags)
}
