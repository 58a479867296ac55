//! `explain`: finds out what the file is, and hands it to that kind's diagnosis.

mod cellular;
mod dungeon;
mod ice;

use std::path::PathBuf;

use anyhow::Result;
use levelsmith::Kinds;

use super::output::{Answer, Format};

#[derive(clap::Args)]
pub struct Args {
    /// A design of any kind
    file: PathBuf,
    #[command(flatten)]
    common: Common,
    #[command(flatten, next_help_heading = "Cellular")]
    cellular: cellular::Flags,
    #[command(flatten, next_help_heading = "Ice")]
    ice: ice::Flags,
    #[command(flatten, next_help_heading = "Dungeon")]
    dungeon: dungeon::Flags,
}

#[derive(clap::Args)]
pub struct Common {
    /// The form of the result
    #[arg(long, value_enum, default_value_t)]
    format: Format,
}

pub fn run(args: Args) -> Result<Answer> {
    let kinds = Kinds::default();
    let (kind, source) = kinds.open(&args.file)?;
    match kind.name() {
        "ice" => ice::run(&source, &args.common, &args.ice),
        "dungeon" => dungeon::run(&source, &args.common, &args.dungeon),
        _ => cellular::run(&source, &args.common, &args.cellular),
    }
}
