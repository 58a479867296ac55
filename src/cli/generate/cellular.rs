//! `generate cellular`.

use anyhow::Result;
use levelsmith::cellular::{Cellular, generate};
use levelsmith::level::Options;

use super::common::Common;
use crate::cli::output::Answer;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    options: generate::Options,
    #[command(flatten)]
    common: Common,
}

pub fn run(args: Args) -> Result<Answer> {
    args.common.run(&Cellular, &Options::from_typed(&args.options)?)
}
