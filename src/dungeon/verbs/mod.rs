//! Dungeons on the command line.

mod render;
mod solve;

use super::page::DungeonPage;
use super::{Curator, DungeonOptions, Explanation, Map};
use crate::level::{Input, Options, Report, Verbs};
use crate::picture::Picture;
use crate::{Error, ErrorKind, Result};

#[derive(clap::Args)]
#[command(allow_negative_numbers = true)]
struct DungeonFlags {
    #[command(flatten)]
    options: DungeonOptions,
}

pub(super) fn table() -> Verbs {
    Verbs::default()
        .generate("Dungeon maps, picked by a fitness function", |flags: DungeonFlags| {
            Options::from_typed(&flags.options)
        })
        .candidate_sheet(candidate_sheet)
        .solve(solve::run, solve::DungeonSolveFlags::options)
        .explain(explain)
        .render(render::run)
        .page(DungeonPage)
}

fn candidate_sheet(options: &Options, seed: u64) -> Result<Picture> {
    let curator = Curator::new(&options.typed()?)?;
    curator.contact_sheet(&curator.choose(seed), None)
}

/// What parts the start from the exit.
fn explain(input: &Input, (): ()) -> Result<Report> {
    let explanation = input.warned(Map::read(input.source)?).explain();
    let Explanation { map, message, .. } = &explanation;
    let text = match &explanation.soft_lock {
        _ if explanation.gave_up => return Err(Error::new(ErrorKind::Limit, message).in_file(input.source.name())),
        Some(_) => format!("{map}\n{message} (marked *)\n"),
        None if explanation.walls.is_empty() => format!("{message}\n"),
        None => format!("{map}\n{message} (marked X)\n"),
    };
    Report::new(explanation.won, &explanation, text)
}
