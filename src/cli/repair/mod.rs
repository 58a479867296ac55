//! `repair`: finds out what the file is, and hands it to that kind's search for a mend.

mod cellular;
mod ice;

use std::path::PathBuf;

use anyhow::{Result, bail};
use levelsmith::Kinds;

use super::output::{Answer, Format};

#[derive(clap::Args)]
pub struct Args {
    /// A Cellular arrangement or an ice board. It is left as it is
    file: PathBuf,
    #[command(flatten)]
    common: Common,
    #[command(flatten, next_help_heading = "Cellular")]
    cellular: cellular::Flags,
    #[command(flatten, next_help_heading = "Ice")]
    ice: ice::Flags,
}

#[derive(clap::Args)]
pub struct Common {
    /// Write the repaired level into this folder
    #[arg(long, value_name = "DIR")]
    save_dir: Option<PathBuf>,
    /// Replace files that exist and differ
    #[arg(long)]
    overwrite: bool,
    /// The form of the result
    #[arg(long, value_enum, default_value_t)]
    format: Format,
}

pub fn run(args: Args) -> Result<Answer> {
    if let Some(folder) = &args.common.save_dir
        && let (Ok(folder), Ok(file)) = (folder.canonicalize(), args.file.canonicalize())
        && levelsmith::level::Part::ALL.iter().any(|part| folder.join(part.saved_name()) == file)
    {
        bail!("{}: saving there would replace the design itself; choose another --save-dir", args.file.display());
    }
    let kinds = Kinds::default();
    let (kind, source) = kinds.open(&args.file)?;
    match kind.name() {
        "cellular" => cellular::run(&source, &args.common, &args.cellular),
        "ice" => ice::run(&source, &args.common, &args.ice),
        other => bail!("{}: a {other} cannot be repaired; `levelsmith explain` shows what to change", source.name()),
    }
}
