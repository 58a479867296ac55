//! `solve`: finds out what the path is, and hands it to that kind's solver.

mod cellular;
mod dungeon;
mod folder;
mod ice;

use std::path::PathBuf;

use anyhow::{Result, ensure};
use levelsmith::Kinds;
use levelsmith::level::{Kind, Options};

use super::output::{Answer, Format};

#[derive(clap::Args)]
pub struct Args {
    /// A start of any kind, or a folder of them
    #[arg(required_unless_present = "levels_dir")]
    path: Option<PathBuf>,
    /// The folder, as the Cellular authors' scripts name it
    #[arg(long, value_name = "DIR", conflicts_with = "path")]
    levels_dir: Option<PathBuf>,
    #[command(flatten)]
    common: Common,
    #[command(flatten, next_help_heading = "A folder")]
    folder: folder::Flags,
    #[command(flatten, next_help_heading = "Cellular")]
    cellular: cellular::Flags,
    #[command(flatten, next_help_heading = "Ice")]
    ice: ice::Flags,
    #[command(flatten, next_help_heading = "Dungeon")]
    dungeon: dungeon::Flags,
}

#[derive(clap::Args)]
pub struct Common {
    /// Write the solved level into this folder; with a folder of starts, into a folder for each
    #[arg(long, value_name = "DIR")]
    save_dir: Option<PathBuf>,
    /// Replace files that exist and differ
    #[arg(long)]
    overwrite: bool,
    /// The seed of a search that draws at random
    #[arg(long, visible_alias = "level-seed", default_value_t = 1000)]
    seed: u64,
    /// The form of the result
    #[arg(long, value_enum, default_value_t)]
    format: Format,
}

pub fn run(args: Args) -> Result<Answer> {
    let path = args.path.as_ref().or(args.levels_dir.as_ref()).cloned().unwrap_or_default();
    if path.is_dir() || args.levels_dir.is_some() {
        let options = |kind: &dyn Kind| match kind.name() {
            "cellular" => args.cellular.options(),
            "ice" => args.ice.options(),
            "dungeon" => args.dungeon.options(),
            _ => Ok(Options::default()),
        };
        return folder::run(&path, &args.common, &args.folder, &options);
    }
    let kinds = Kinds::default();
    let (kind, source) = kinds.open(&path)?;
    ensure!(
        !args.folder.any(),
        "--ship-dir, --from-level, --to-level and --stop-on-failure are for a folder; one level goes to --save-dir"
    );
    match kind.name() {
        "ice" => ice::run(&source, &args.common, &args.ice),
        "dungeon" => dungeon::run(&source, &args.common, &args.dungeon),
        _ => cellular::run(&source, &args.common, &args.cellular),
    }
}
