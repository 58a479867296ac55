//! `generate ice`.

use anyhow::Result;
use levelsmith::ice::{Ice, IceOptions};
use levelsmith::level::Options;

use super::common::Common;
use crate::cli::output::Answer;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    options: IceOptions,
    #[command(flatten)]
    common: Common,
}

pub fn run(args: Args) -> Result<Answer> {
    // As data these would be nulls, and so silently become the defaults.
    let shares = [args.options.garbage_density, args.options.break_chance];
    anyhow::ensure!(
        shares.iter().all(|share| share.is_finite()),
        "--garbage-density and --break-chance must be from 0 to 1"
    );
    args.common.run(&Ice, &Options::from_typed(&args.options)?)
}
