//! `verify`.

use std::path::PathBuf;

use crate::pack::Verify;
use crate::{Kinds, json, limits};
use anyhow::Result;

use super::output::{self, Answer};

#[derive(clap::Args)]
pub struct VerifyArgs {
    /// Folders to search, with those below them; a level's own file stands for that level, and a game for all of its
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// The form of the result
    #[arg(long, value_enum, default_value_t)]
    format: ReportFormat,
    /// First rewrite the figures, definitions and maps of the levels that still win, and normalise their JSON
    #[arg(long)]
    update: bool,
    /// Also prove that each pack's recipe still gives these bytes
    #[arg(long)]
    regenerate: bool,
    /// The recipe to regenerate from [default: recipe.toml in the pack's folder, else what its manifest records]
    #[arg(long, value_name = "FILE", requires = "regenerate")]
    recipe: Option<PathBuf>,
    /// Ticks over which a Cellular run is judged [default: what the definition records, else 200]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=limits::TICKS as i64))]
    solution_ticks: Option<u32>,
    /// States that proving a solution shortest may hold [default: what the definition records]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
    max_states: Option<u64>,
    /// The Cellular engines that a level must win on [default: all]
    #[arg(long, value_parser = ["csharp", "web", "web-slow", "all"])]
    engine: Option<String>,
}

#[derive(Clone, Copy, Default, clap::ValueEnum)]
enum ReportFormat {
    /// For people
    #[default]
    Text,
    /// For scripts
    Json,
    /// JUnit XML, for a CI system's test report
    Junit,
    /// Annotations for GitHub Actions
    Github,
}

pub fn run(kinds: &Kinds, args: VerifyArgs) -> Result<Answer> {
    let mut verify = Verify::default();
    verify.checks.solution_ticks = args.solution_ticks;
    verify.checks.max_states = args.max_states;
    verify.checks.engine = args.engine;
    (verify.update, verify.regenerate, verify.recipe) = (args.update, args.regenerate, args.recipe);
    let bar = output::progress("checks", Some(0));
    let report = verify.run(kinds, &args.paths, &|total| {
        bar.set_length(total);
        bar.inc(1);
    })?;
    bar.finish_and_clear();
    output::print(match args.format {
        ReportFormat::Text => report.to_string(),
        ReportFormat::Json => json::write(&report)?,
        ReportFormat::Junit => report.junit(),
        ReportFormat::Github => report.github(),
    })?;
    Ok(report.ok.into())
}
