//! `generate dungeon`.

use anyhow::Result;
use levelsmith::dungeon::{Dungeon, DungeonOptions};
use levelsmith::level::Options;

use super::common::Common;
use crate::cli::output::Answer;

#[derive(clap::Args)]
#[command(allow_negative_numbers = true)]
pub struct Args {
    #[command(flatten)]
    options: DungeonOptions,
    #[command(flatten)]
    common: Common,
}

pub fn run(args: Args) -> Result<Answer> {
    args.common.run(&Dungeon, &Options::from_typed(&args.options)?)
}
