//! `pack`.

use std::path::PathBuf;

use crate::Kinds;
use crate::pack::{Builder, PackReport, Plan, Progress, Recipe, Shard};
use anyhow::{Context, Result};

use super::batch;
use super::output::{self, Answer, Format};

const WAITING: &str = "another run is writing to this folder; waiting for it";

#[derive(clap::Args)]
pub struct PackArgs {
    /// The recipe, a TOML file
    recipe: PathBuf,
    /// The pack's folder. Levels already built there are kept, so a run that was stopped resumes
    #[arg(long, value_name = "DIR", required_unless_present = "dry_run")]
    ship_dir: Option<PathBuf>,
    /// Build only every Nth level, starting at level I, for `merge` to join
    #[arg(long, value_name = "I/N")]
    shard: Option<Shard>,
    /// Check the recipe and show the plan; build nothing
    #[arg(long)]
    dry_run: bool,
    /// Build every level afresh, and replace levels edited by hand or another pack
    #[arg(long)]
    overwrite: bool,
    /// Copy level N, as it now stands in the pack, beside the recipe, and make it a `file` entry there
    #[arg(long, value_name = "N", value_delimiter = ',', value_parser = batch::level_number())]
    #[arg(conflicts_with_all = ["dry_run", "shard"])]
    adopt: Vec<u32>,
    /// Where no design wins, keep the closest as pending, for `approve`
    #[arg(long)]
    allow_near_win: bool,
    /// List every candidate tried in this file. Every level is then built afresh
    #[arg(long, value_name = "FILE")]
    candidates_csv: Option<PathBuf>,
    /// The form of the result
    #[arg(long, value_enum, default_value_t)]
    format: Format,
}

pub fn run(kinds: &Kinds, args: PackArgs) -> Result<Answer> {
    let plan = || -> Result<Plan> {
        let plan = Plan::new(kinds, &Recipe::read(&args.recipe)?, args.allow_near_win)?;
        Ok(args.shard.into_iter().fold(plan, Plan::shard))
    };
    if args.dry_run {
        let plan = plan()?;
        args.format.print(&plan, || &plan)?;
        return Ok(Answer::Yes);
    }
    let mut builder = Builder::new(args.ship_dir.as_ref().context("--ship-dir is needed")?);
    builder.overwrite = args.overwrite;
    builder.candidates_csv.clone_from(&args.candidates_csv);
    for &number in &args.adopt {
        let (file, kept) = builder.adopt_watched(kinds, &args.recipe, number, &|_| output::note(WAITING))?;
        output::note(format_args!("level {number} now comes from {file}"));
        if !kept.is_empty() {
            output::note(format_args!("only a start is adopted; your other edits are kept as {}", kept.join(", ")));
        }
    }
    let plan = plan()?;
    report_build(args.format, |progress| builder.build(kinds, &plan, progress))
}

/// Runs a build under a progress bar, and prints its report.
pub fn report_build(
    format: Format,
    build: impl FnOnce(&(dyn Fn(Progress) + Sync)) -> crate::Result<PackReport>,
) -> Result<Answer> {
    let bar = output::progress("levels", Some(0));
    let report = build(&|progress| match progress {
        Progress::Waiting => output::note(WAITING),
        Progress::Begun(levels) => {
            bar.set_length(levels as u64);
            bar.reset();
        }
        Progress::Done(level) => {
            for warning in &level.warnings {
                bar.suspend(|| output::warn(format_args!("{}: {warning}", level.name())));
            }
            bar.inc(1);
        }
    })?;
    bar.finish_and_clear();
    format.print(&report, || &report)?;
    Ok(report.ok.into())
}
