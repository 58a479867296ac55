//! `generate`: a file a kind for its flags, and `common` for all that follows from them.

mod cellular;
mod common;
mod dungeon;
mod ice;

use anyhow::Result;

use super::output::Answer;

#[derive(clap::Args)]
pub struct Args {
    #[command(subcommand)]
    kind: KindArgs,
}

#[derive(clap::Subcommand)]
enum KindArgs {
    /// Cells that swap and react under the game's simulator
    Cellular(Box<cellular::Args>),
    /// Sliding ice blocks, with a proven number of pushes
    Ice(Box<ice::Args>),
    /// Dungeon maps, picked by a fitness function
    Dungeon(Box<dungeon::Args>),
}

pub fn run(args: Args) -> Result<Answer> {
    match args.kind {
        KindArgs::Cellular(args) => cellular::run(*args),
        KindArgs::Ice(args) => ice::run(*args),
        KindArgs::Dungeon(args) => dungeon::run(*args),
    }
}
