//! `solve` for a folder of starts.

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use levelsmith::Kinds;
use levelsmith::level::{Kind, Options};
use levelsmith::pack::{self, Batch};

use super::Common;
use crate::cli::output::{self, Answer};
use crate::cli::pack::batch::{level_number, report_batch};

#[derive(clap::Args)]
#[group(id = "folder")]
pub struct Flags {
    /// Write the solved levels into this folder as a pack
    #[arg(long, value_name = "DIR")]
    ship_dir: Option<PathBuf>,
    /// The first level to solve
    #[arg(long, value_name = "A", value_parser = level_number())]
    from_level: Option<u32>,
    /// The last level to solve
    #[arg(long, value_name = "B", value_parser = level_number())]
    to_level: Option<u32>,
    /// End at the first level that is not solved
    #[arg(long)]
    stop_on_failure: bool,
}

impl Flags {
    /// Whether any was given, which makes no sense for one file.
    pub fn any(&self) -> bool {
        self.ship_dir.is_some() || self.from_level.is_some() || self.to_level.is_some() || self.stop_on_failure
    }
}

pub fn run(
    folder: &Path,
    common: &Common,
    flags: &Flags,
    options: &(dyn Fn(&dyn Kind) -> levelsmith::Result<Options> + Sync),
) -> Result<Answer> {
    let (mut starts, passed_over) = pack::find_starts(folder)?;
    ensure!(!starts.is_empty(), "{}: no start is in this folder", folder.display());
    let (first, last) = (flags.from_level.unwrap_or(0), flags.to_level.unwrap_or(u32::MAX));
    let found = starts.len();
    starts.retain(|start| (first..=last).contains(&start.number));
    ensure!(
        !starts.is_empty(),
        "{}: none of its {found} starts is within --from-level and --to-level",
        folder.display()
    );
    if !passed_over.is_empty() && starts.len() == found {
        output::note(format_args!("passed over, as not named like level-001.json: {}", passed_over.join(", ")));
    }
    let mut batch = Batch::default();
    batch.save_dir.clone_from(&common.save_dir);
    batch.ship_dir.clone_from(&flags.ship_dir);
    (batch.overwrite, batch.stop_on_failure) = (common.overwrite, flags.stop_on_failure);
    report_batch(&batch, starts.len(), common.format, |on_level| {
        batch.solve(&Kinds::default(), &starts, options, common.seed, on_level)
    })
}
