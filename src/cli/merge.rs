//! `merge`.

use std::path::PathBuf;

use anyhow::Result;
use levelsmith::Kinds;
use levelsmith::pack::Builder;

use super::output::{Answer, Format};
use super::pack::report_build;

#[derive(clap::Args)]
pub struct Args {
    /// The folders that `pack --shard` wrote
    #[arg(required = true, value_name = "SHARD_DIR")]
    shards: Vec<PathBuf>,
    /// The folder for the whole pack
    #[arg(long, value_name = "DIR")]
    ship_dir: PathBuf,
    /// Replace levels edited by hand, or another pack
    #[arg(long)]
    overwrite: bool,
    /// The form of the result
    #[arg(long, value_enum, default_value_t)]
    format: Format,
}

pub fn run(args: Args) -> Result<Answer> {
    let mut builder = Builder::new(args.ship_dir);
    builder.overwrite = args.overwrite;
    report_build(args.format, |progress| builder.merge(&Kinds::default(), &args.shards, progress))
}
