//! What `generate` does for every kind.

use anyhow::Result;
use levelsmith::level::{Kind, Options};

use crate::cli::output::Answer;

#[derive(clap::Args)]
pub struct Common {}

impl Common {
    pub fn run(&self, _kind: &dyn Kind, _options: &Options) -> Result<Answer> {
        anyhow::bail!("not built yet")
    }
}
