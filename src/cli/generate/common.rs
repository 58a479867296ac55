//! What `generate` does for every kind.

use std::path::{Path, PathBuf};

use anyhow::Result;
use levelsmith::level::{Kind, Level, Options, Part, Request};
use levelsmith::pack::{Batch, LevelResult, Status};
use levelsmith::search::Tried;

use crate::cli::output::{self, Answer, Format};
use crate::cli::pack::batch::{Shown, level_number, map, report_batch};

const SEED_BASE: u64 = 1000;

#[derive(clap::Args)]
#[command(next_help_heading = "Seeds and output")]
pub struct Common {
    /// The level's seed [default: the base, plus --level if there is one]. With a range, the base
    #[arg(long, visible_alias = "level-seed", value_name = "N")]
    seed: Option<u64>,
    /// Write the level into this folder; with a range, a folder for each level and summary.csv
    #[arg(long, value_name = "DIR")]
    save_dir: Option<PathBuf>,
    /// The first level of a range [default: 1]
    #[arg(long, value_name = "A", value_parser = level_number())]
    from_level: Option<u32>,
    /// The last level of a range [default: the first]
    #[arg(long, value_name = "B", value_parser = level_number())]
    to_level: Option<u32>,
    /// Level n has this seed plus n [default: 1000]
    #[arg(long, value_name = "N")]
    level_seed_base: Option<u64>,
    /// Write the levels into this folder as a pack: level-NNN.json and its companions
    #[arg(long, value_name = "DIR")]
    ship_dir: Option<PathBuf>,
    /// Replace files that exist and differ
    #[arg(long)]
    overwrite: bool,
    /// End a range at the first level that fails
    #[arg(long)]
    stop_on_failure: bool,
    /// List every candidate tried in this file
    #[arg(long, value_name = "FILE")]
    candidates_csv: Option<PathBuf>,
    /// The form of the result
    #[arg(long, value_enum, default_value_t)]
    format: Format,
}

impl Common {
    /// Generates what the flags ask for. The options need not be prepared.
    pub fn run(&self, kind: &dyn Kind, options: &Options) -> Result<Answer> {
        let mut batch = Batch::default();
        batch.save_dir.clone_from(&self.save_dir);
        batch.ship_dir.clone_from(&self.ship_dir);
        batch.candidates_csv.clone_from(&self.candidates_csv);
        (batch.overwrite, batch.stop_on_failure) = (self.overwrite, self.stop_on_failure);
        if self.single_seed().is_some() {
            return self.one(&batch, kind, &kind.prepare(options, Path::new(""))?);
        }
        let first = self.from_level.unwrap_or(1);
        let numbers = first..=self.to_level.unwrap_or(first);
        let base = self.level_seed_base.or(self.seed).unwrap_or(SEED_BASE);
        report_batch(&batch, numbers.clone().count(), self.format, |on_level| {
            batch.range(kind, options, numbers, base, on_level)
        })
    }

    /// The seed of one level of a kind with no `level` option; `None` with a range.
    pub fn single_seed(&self) -> Option<u64> {
        (self.from_level.is_none() && self.to_level.is_none()).then(|| self.seed_of(0))
    }

    fn seed_of(&self, level: u32) -> u64 {
        self.seed.unwrap_or(self.level_seed_base.unwrap_or(SEED_BASE).wrapping_add(level.into()))
    }

    fn one(&self, batch: &Batch, kind: &dyn Kind, options: &Options) -> Result<Answer> {
        let number = options.0.get("level").and_then(|level| u32::try_from(level.as_u64()?).ok());
        let bar = output::progress("candidates", None);
        let count = |_: &Tried| bar.inc(1);
        let mut request = Request::new(options, self.seed_of(number.unwrap_or(0)));
        request.number = number.or(self.ship_dir.as_ref().map(|_| 1));
        request.watcher = Some(&count);
        let (result, level) = batch.one(kind, &request)?;
        bar.finish_and_clear();
        result.warnings.iter().for_each(output::warn);
        let shown = Shown::new(result, level.as_ref());
        self.format.print(&shown, || self.describe(&shown.result, level.as_ref()))?;
        Ok((shown.result.status == Status::Passed).into())
    }

    fn describe(&self, result: &LevelResult, level: Option<&Level>) -> String {
        let Some(level) = level else { return format!("{result}\n") };
        let folders: Vec<&PathBuf> = self.save_dir.iter().chain(&self.ship_dir).collect();
        let mut sections = vec![map(level, Part::StartMap)];
        if folders.is_empty() {
            sections.push(map(level, Part::SolutionMap));
        }
        sections.extend([level.results.clone(), result.to_string()]);
        let sections: Vec<&str> = sections.iter().map(|text| text.trim_end()).filter(|text| !text.is_empty()).collect();
        let written: String = folders.iter().map(|folder| format!("written to {}\n", folder.display())).collect();
        format!("{}\n{written}", sections.join("\n\n"))
    }
}
