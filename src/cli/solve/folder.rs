//! `solve` for a folder of starts.

use std::path::Path;

use anyhow::Result;
use levelsmith::level::{Kind, Options};

use super::Common;
use crate::cli::output::Answer;

#[derive(clap::Args)]
#[group(id = "folder")]
pub struct Flags {}

pub fn run(
    _folder: &Path,
    _common: &Common,
    _flags: &Flags,
    _options: &(dyn Fn(&dyn Kind) -> levelsmith::Result<Options> + Sync),
) -> Result<Answer> {
    anyhow::bail!("not built yet")
}
