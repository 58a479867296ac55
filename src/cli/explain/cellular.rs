//! `explain` for a cellular level.

use anyhow::Result;
use levelsmith::text::Source;

use super::Common;
use crate::cli::output::Answer;

#[derive(clap::Args)]
#[group(id = "cellular")]
pub struct Flags {}

pub fn run(_source: &Source, _common: &Common, _flags: &Flags) -> Result<Answer> {
    anyhow::bail!("not built yet")
}
