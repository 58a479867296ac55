//! `explain` for a dungeon: what parts the start from the exit.

use anyhow::Result;
use levelsmith::dungeon::Map;
use levelsmith::text::Source;

use super::Common;
use crate::cli::output::{self, Answer};

#[derive(clap::Args)]
#[group(id = "dungeon")]
pub struct Flags {}

pub fn run(source: &Source, common: &Common, _flags: &Flags) -> Result<Answer> {
    let explanation = output::warned(Map::read(source)?).explain();
    common.format.print(&explanation, || match explanation.won {
        true => format!("{}\n", explanation.message),
        false => format!("{}\n{} (marked X)\n", explanation.map, explanation.message),
    })?;
    Ok(explanation.won.into())
}
