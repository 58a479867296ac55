//! `merge`.

use std::path::PathBuf;

use crate::Kinds;
use crate::pack::Builder;
use anyhow::Result;

use super::output::Answer;
use super::pack::{ReportArgs, report_build};

#[derive(clap::Args)]
pub struct MergeArgs {
    /// The folders that `pack --shard` wrote
    #[arg(required = true, value_name = "SHARD_DIR")]
    shards: Vec<PathBuf>,
    /// The folder for the whole pack
    #[arg(long, value_name = "DIR")]
    ship_dir: PathBuf,
    /// Replace levels edited by hand, or another pack
    #[arg(long)]
    overwrite: bool,
    #[command(flatten)]
    shown: ReportArgs,
}

pub fn run(kinds: &Kinds, args: MergeArgs) -> Result<Answer> {
    let mut builder = Builder::new(args.ship_dir);
    builder.overwrite = args.overwrite;
    report_build(&args.shown, |progress| builder.merge(kinds, &args.shards, progress))
}
