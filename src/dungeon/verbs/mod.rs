//! Dungeons on the command line.

mod render;
mod solve;

use super::page::DungeonPage;
use super::{Curator, DungeonOptions, Map};
use crate::Result;
use crate::level::{Input, Options, Report, Verbs};
use crate::picture::Picture;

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
    let text = match explanation.won {
        true => format!("{}\n", explanation.message),
        false => format!("{}\n{} (marked X)\n", explanation.map, explanation.message),
    };
    Report::new(explanation.won, &explanation, text)
}
