//! How `generate` and `solve` report a batch of levels.

use std::collections::BTreeMap;

use anyhow::Result;
use serde::Serialize;

use crate::cli::output::{self, Answer, Format};
use crate::level::{Level, Part};
use crate::limits;
use crate::pack::{Batch, LevelResult, OnLevel, Status};
use crate::text::counted;

/// Warnings that differ only in their numbers are shown this many times, and then counted.
const ALIKE_SHOWN: usize = 3;

pub fn level_number() -> clap::builder::RangedI64ValueParser<u32> {
    clap::value_parser!(u32).range(1..=limits::LEVEL_NUMBER as i64)
}

pub fn map(level: &Level, part: Part) -> String {
    String::from_utf8_lossy(level.files.bytes(part).unwrap_or_default()).into_owned()
}

/// A result, with the level's map for a reader who has no file to look in.
#[derive(Serialize)]
pub struct Shown {
    #[serde(flatten)]
    pub result: LevelResult,
    #[serde(skip_serializing_if = "Option::is_none")]
    map: Option<String>,
}

impl Shown {
    pub fn new(result: LevelResult, level: Option<&Level>) -> Shown {
        Shown { result, map: level.map(|level| map(level, Part::StartMap)) }
    }
}

/// The warnings of a batch, by their words: how often each came, and the last such.
#[derive(Default)]
struct BatchWarnings(BTreeMap<String, (usize, String)>);

impl BatchWarnings {
    fn add(&mut self, result: &LevelResult) {
        for warning in &result.warnings {
            let (count, last) = self.0.entry(warning.replace(|c: char| c.is_ascii_digit(), "")).or_default();
            (*count, *last) = (*count + 1, format!("{}: {warning}", result.name()));
            if *count <= ALIKE_SHOWN {
                output::warn(last);
            }
        }
    }

    fn finish(self) {
        for (count, last) in self.0.into_values() {
            match count.saturating_sub(ALIKE_SHOWN) {
                0 => {}
                1 => output::warn(last),
                more => {
                    let others = counted(more - 1, "other");
                    output::warn(format_args!("{last} (and {others} like it, which --format json lists)"));
                }
            }
        }
    }
}

/// Runs a batch of `total` levels under a progress bar, and prints a line for each as it comes, or JSON at the end.
pub fn report_batch(
    batch: &Batch,
    total: usize,
    format: Format,
    run: impl FnOnce(OnLevel) -> crate::Result<()>,
) -> Result<Answer> {
    #[derive(Default, Serialize)]
    struct BatchTotals {
        ok: bool,
        passed: usize,
        pending: usize,
        failed: usize,
        levels: Vec<Shown>,
    }

    let unsaved = batch.save_dir.is_none() && batch.ship_dir.is_none();
    let bar = output::progress("levels", Some(total as u64));
    let (mut totals, mut near_wins, mut printed) = (BatchTotals::default(), Vec::new(), Ok(()));
    let mut warnings = BatchWarnings::default();
    let ran = run(&mut |result, level| {
        *match result.status {
            Status::Passed => &mut totals.passed,
            Status::Pending => &mut totals.pending,
            _ => &mut totals.failed,
        } += 1;
        near_wins.extend(result.closeness.map(|closeness| (closeness, result.name())));
        let shown = Shown::new(result, level.filter(|_| unsaved));
        let Shown { result, map } = &shown;
        if format == Format::Text && printed.is_ok() {
            let map = map.as_ref().map(|map| format!("{map}\n")).unwrap_or_default();
            printed = output::print(format_args!("{result}\n{map}"));
        }
        warnings.add(result);
        bar.inc(1);
        totals.levels.extend(Some(shown).filter(|_| format == Format::Json));
    });
    bar.finish_and_clear();
    warnings.finish();
    ran?;
    printed?;
    totals.ok = totals.passed == total;
    format.print(&totals, || {
        let mut text = format!("{} of {total} passed, {} failed\n", totals.passed, totals.failed);
        if !near_wins.is_empty() {
            near_wins.sort_by(|a, b| b.0.total_cmp(&a.0));
            text += "near-wins that await `levelsmith approve`, closest first:\n";
            text.extend(near_wins.iter().map(|(closeness, name)| format!("  {name}  {closeness:.3}\n")));
        }
        text
    })?;
    Ok(totals.ok.into())
}
