//! `pack`.

pub(super) mod batch;

use anyhow::Result;

use super::output::Answer;

#[derive(clap::Args)]
pub struct Args {}

pub fn run(_args: Args) -> Result<Answer> {
    anyhow::bail!("not built yet")
}
