//! `solve` for a Cellular start.

use std::path::PathBuf;

use anyhow::Result;
use levelsmith::cellular::Fixture;
use levelsmith::cellular::solve::{self, Hint, Status};
use levelsmith::level::{Options, Request};
use levelsmith::pack;
use levelsmith::text::Source;

use super::Common;
use crate::cli::output::{self, Answer};

#[derive(clap::Args)]
#[group(id = "cellular")]
pub struct Flags {
    /// Set out from this solution, map, definition or list of drags, which may be stale
    #[arg(long, value_name = "FILE")]
    hint: Option<PathBuf>,
    #[command(flatten)]
    options: solve::Options,
}

pub fn run(source: &Source, common: &Common, flags: &Flags) -> Result<Answer> {
    let parsed = Fixture::read(source)?;
    let told: Vec<String> = parsed.warnings.iter().map(ToString::to_string).collect();
    let start = output::warned(parsed);
    let hint =
        flags.hint.as_ref().map(|path| Hint::read(&Source::read(path)?, &start).map(output::warned)).transpose()?;
    let solution = solve::solve(&start, hint.as_ref(), &flags.options, common.seed)?;

    let mut found = solution.warnings();
    let keeps =
        solution.status == Status::Solved || (solution.status == Status::GaveUp && flags.options.allow_near_win);
    match &common.save_dir {
        Some(folder) if keeps => {
            let level = solution.level(source, &Request::new(&Options::from_typed(&flags.options)?, common.seed))?;
            pack::save(&level, folder, common.overwrite)?;
            found = level.warnings;
        }
        Some(_) if solution.status == Status::GaveUp => {
            output::note("nothing was saved; --allow-near-win saves the best layout as a near-win");
        }
        _ => {}
    }
    found.retain(|warning| !told.contains(warning));
    common.format.print(&solution, || &solution)?;
    found.iter().for_each(output::warn);
    Ok((solution.status == Status::Solved).into())
}

impl Flags {
    /// The kind's options that these flags stand for, when a folder of starts is solved.
    pub fn options(&self) -> levelsmith::Result<Options> {
        if self.hint.is_some() {
            return Err(levelsmith::Error::options("--hint is for one start, not for a folder"));
        }
        Options::from_typed(&self.options)
    }
}
