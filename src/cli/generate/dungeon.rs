//! `generate dungeon`.

use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use levelsmith::dungeon::{Curator, Dungeon, DungeonOptions};
use levelsmith::level::{Kind, Options};
use levelsmith::store;
use levelsmith::text::has_extension;

use super::common::Common;
use crate::cli::output::Answer;
use crate::cli::render;

#[derive(clap::Args)]
#[command(allow_negative_numbers = true)]
pub struct Args {
    /// Draw the candidates with their scores, the first 64 at most, into this .png or .bmp
    #[arg(long, value_name = "FILE")]
    contact_sheet: Option<PathBuf>,
    #[command(flatten)]
    options: DungeonOptions,
    #[command(flatten)]
    common: Common,
}

pub fn run(args: Args) -> Result<Answer> {
    let options = Dungeon.prepare(&Options::from_typed(&args.options)?, Path::new(""))?;
    let Some(path) = &args.contact_sheet else { return args.common.run(&Dungeon, &options) };
    let Some(seed) = args.common.single_seed() else {
        bail!("--contact-sheet shows the candidates for one level; for a sheet of a range, `render` its folder");
    };
    if !(has_extension(path, "png") || has_extension(path, "bmp")) {
        bail!("{}: the contact sheet's name must end in .png or .bmp", path.display());
    }
    let answer = args.common.run(&Dungeon, &options)?;
    // It is drawn even when no candidate passed, since it then shows why.
    let curator = Curator::new(&options.typed()?)?;
    store::write(path, &render::encode(&curator.contact_sheet(&curator.choose(seed), None)?, path)?)?;
    Ok(answer)
}
