//! `generate cellular`.

use anyhow::Result;

use super::common::Common;
use crate::cli::output::Answer;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    common: Common,
}

pub fn run(_args: Args) -> Result<Answer> {
    anyhow::bail!("not built yet")
}
