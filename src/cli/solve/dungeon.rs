//! `solve` for a dungeon level.

use anyhow::Result;
use levelsmith::text::Source;

use super::Common;
use crate::cli::output::Answer;

#[derive(clap::Args)]
#[group(id = "dungeon")]
pub struct Flags {}

pub fn run(_source: &Source, _common: &Common, _flags: &Flags) -> Result<Answer> {
    anyhow::bail!("not built yet")
}

impl Flags {
    /// The kind's options that these flags stand for, when a start is solved into a level.
    pub fn options(&self) -> levelsmith::Result<levelsmith::level::Options> {
        Ok(levelsmith::level::Options::default())
    }
}
