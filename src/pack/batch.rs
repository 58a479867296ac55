//! Levels without a recipe: one, a range, or a folder of starts, written to the folders that were asked for.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::{ControlFlow, RangeInclusive};
use std::path::{Path, PathBuf};

use super::pipeline::{self, Candidates};
use super::sheet::{Sheet, SummaryRow};
use super::{LevelResult, SUMMARY, Start, Status, gather};
use crate::level::{Kind, Level, Naming, Options, Part, Request};
use crate::store::{self, Locked};
use crate::{Error, Kinds, Result, limits, text};

/// Saves a level into a folder of its own, with `results.txt` and its attachments. Without `overwrite`, nothing is
/// written if any of those files exists and differs.
pub fn save(level: &Level, folder: &Path, overwrite: bool) -> Result<()> {
    store::write_all(folder, &saved_files(level), overwrite)
}

pub(super) fn saved_files(level: &Level) -> Vec<(String, &[u8])> {
    let mut files = named(level, &Naming::Saved);
    files.push(("results.txt".to_string(), level.results.as_bytes()));
    files.extend(level.attachments.iter().map(|(name, bytes)| (name.clone(), bytes.as_slice())));
    files
}

fn named<'a>(level: &'a Level, naming: &Naming) -> Vec<(String, &'a [u8])> {
    Part::ALL.into_iter().filter_map(|part| Some((naming.file(part), level.files.bytes(part)?))).collect()
}

/// The names of a kind's options, in the order in which it writes them.
pub(super) fn option_names(kind: &dyn Kind) -> Vec<String> {
    let schema = kind.options_schema();
    schema.get("properties").and_then(|all| all.as_object()).into_iter().flat_map(|all| all.keys().cloned()).collect()
}

pub(super) fn has_option(kind: &dyn Kind, name: &str) -> bool {
    option_names(kind).iter().any(|known| known == name)
}

/// Hears of each level in the order of their numbers, once it is written.
pub type OnLevel<'a> = &'a mut (dyn FnMut(LevelResult, Option<&Level>) + Send);

/// Where a batch of levels goes. Levels are built in parallel, and only a few are in memory at a time.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Batch {
    /// A folder for one level; or, for many, for a folder each and `summary.csv`.
    pub save_dir: Option<PathBuf>,
    /// A folder for the levels under their names in a pack.
    pub ship_dir: Option<PathBuf>,
    /// A file that lists every candidate tried.
    pub candidates_csv: Option<PathBuf>,
    /// Whether to replace files that exist and differ.
    pub overwrite: bool,
    /// Whether to end at the first level that does not pass.
    pub stop_on_failure: bool,
}

impl Batch {
    /// Generates one level. If it is shipped and the request has no number, it is level 1.
    pub fn one(&self, kind: &dyn Kind, request: &Request) -> Result<(LevelResult, Option<Level>)> {
        let request = Request { attachments: self.save_dir.is_some(), ..*request };
        let mut result =
            LevelResult { level: request.number, kind: kind.name().into(), seed: request.seed, ..Default::default() };
        let mut level = None;
        let make = |request: &Request, candidates: &mut Candidates| pipeline::build(kind, None, request, candidates);
        pipeline::run(&[request], self.candidates_csv.as_deref(), make, |_, build, _| {
            level = result.note(Ok(build?));
            level
                .iter()
                .try_for_each(|level| self.write(level, self.save_dir.as_deref(), request.number.unwrap_or(1)))?;
            Ok(ControlFlow::Continue(()))
        })?;
        result.warnings.extend(self.gather(level.iter().map(|_| kind))?);
        Ok((result, level))
    }

    /// Generates a range. Level n has the seed `seed_base` + n, and n as its `level` option if the kind has one.
    pub fn range(
        &self,
        kind: &dyn Kind,
        options: &Options,
        numbers: RangeInclusive<u32>,
        seed_base: u64,
        on_level: OnLevel,
    ) -> Result<()> {
        let (first, last) = (*numbers.start(), *numbers.end());
        limits::check("the last level", last.into(), limits::LEVEL_NUMBER)?;
        if first == 0 || first > last {
            return Err(Error::options(format!("there are no levels from {first} to {last}; they count up from 1")));
        }
        if seed_base.checked_add(last.into()).is_none() {
            return Err(Error::options(format!("the seed base {seed_base} plus {last} does not fit 64 bits")));
        }
        let levelled = has_option(kind, "level");
        let prepare = |options: &Options, number: u32| {
            let mut options = options.clone();
            if levelled {
                options.0.insert("level".to_string(), number.into());
            }
            kind.prepare(&options, Path::new(""))
        };
        let options = if levelled { options.clone() } else { prepare(options, first)? };
        if levelled {
            numbers.clone().rev().try_for_each(|number| prepare(&options, number).map(drop))?;
        }
        let build = |&number: &u32, candidates: &mut Candidates| {
            let seed = seed_base + u64::from(number);
            let mut result = LevelResult { level: Some(number), kind: kind.name().into(), seed, ..Default::default() };
            let level = result
                .note(prepare(&options, number).and_then(|options| {
                    pipeline::build(kind, None, &self.request(&options, seed, number), candidates)
                }));
            (result, level)
        };
        self.run(&[kind], &numbers.collect::<Vec<u32>>(), build, on_level)
    }

    /// Solves hand-made starts, each with the `options` of its kind. A start that the game can load keeps its bytes.
    pub fn solve(
        &self,
        kinds: &Kinds,
        starts: &[Start],
        options: &(dyn Fn(&dyn Kind) -> Result<Options> + Sync),
        seed: u64,
        on_level: OnLevel,
    ) -> Result<()> {
        let prepared = |kind: &dyn Kind| Ok((kind.name(), kind.prepare(&options(kind)?, Path::new(""))?));
        let options: BTreeMap<&str, Options> = kinds.iter().map(prepared).collect::<Result<_>>()?;
        let solve = |start: &Start, candidates: &mut Candidates| {
            let file = start.path.file_name().map(|name| name.to_string_lossy().into_owned());
            let mut result = LevelResult { level: Some(start.number), seed, file, ..Default::default() };
            let opened = text::check_plain_file(&start.path).and_then(|()| kinds.open(&start.path));
            let build = opened.and_then(|(kind, source)| {
                result.kind = kind.name().to_string();
                let solution = super::hand_made::solution_beside(&start.path);
                let mut request = self.request(&options[kind.name()], seed, start.number);
                request.solution = solution.as_deref();
                pipeline::build(kind, Some(&source), &request, candidates)
            });
            let level = result.note(build);
            (result, level)
        };
        self.run(&kinds.iter().collect::<Vec<_>>(), starts, solve, on_level)
    }

    fn request<'a>(&self, options: &'a Options, seed: u64, number: u32) -> Request<'a> {
        Request { number: Some(number), attachments: self.save_dir.is_some(), ..Request::new(options, seed) }
    }

    fn run<J: Sync>(
        &self,
        kinds: &[&dyn Kind],
        jobs: &[J],
        build: impl Fn(&J, &mut Candidates) -> (LevelResult, Option<Level>) + Sync,
        on_level: OnLevel,
    ) -> Result<()> {
        let (mut summary, mut done) = (Sheet::new(&[]), BTreeSet::new());
        let (mut left, mut shipped) = (jobs.len(), BTreeSet::new());
        pipeline::run(jobs, self.candidates_csv.as_deref(), build, |_, (mut result, level), _| {
            let number = result.level.unwrap_or(1);
            if let Some(level) = &level {
                self.write(level, self.save_dir.as_ref().map(|dir| dir.join(result.name())).as_deref(), number)?;
                shipped.insert(result.kind.clone());
            }
            if self.save_dir.is_some() {
                summary.push(&result.row());
                done.insert(number);
            }
            let stop = self.stop_on_failure && result.status != Status::Passed;
            left -= 1;
            if stop || left == 0 {
                result
                    .warnings
                    .extend(self.gather(kinds.iter().copied().filter(|kind| shipped.contains(kind.name())))?);
            }
            on_level(result, level.as_ref());
            Ok(if stop { ControlFlow::Break(()) } else { ControlFlow::Continue(()) })
        })?;
        self.save_dir.iter().find(|_| !done.is_empty()).map_or(Ok(()), |folder| update_summary(folder, summary, &done))
    }

    /// Gathers the shipped levels of these kinds into their games' own files. Returns warnings.
    fn gather<'a>(&self, kinds: impl Iterator<Item = &'a dyn Kind>) -> Result<Vec<String>> {
        let mut kinds = kinds.filter(|kind| kind.verbs().collection.is_some()).peekable();
        let Some(folder) = self.ship_dir.as_ref().filter(|_| kinds.peek().is_some()) else { return Ok(Vec::new()) };
        let kept = gather::write(kinds, &Locked::folder(folder)?)?;
        Ok(kept.iter().map(|file| gather::kept_warning(file)).collect())
    }

    fn write(&self, level: &Level, own_folder: Option<&Path>, number: u32) -> Result<()> {
        own_folder.map_or(Ok(()), |folder| save(level, folder, self.overwrite))?;
        let ship = |folder: &Path| store::write_all(folder, &named(level, &Naming::numbered(number)), self.overwrite);
        self.ship_dir.as_deref().map_or(Ok(()), ship)
    }
}

/// Puts this run's rows into `summary.csv`. Rows of other levels stay, since several runs may share a folder.
fn update_summary(folder: &Path, rows: Sheet, ours: &BTreeSet<u32>) -> Result<()> {
    let folder = Locked::folder(folder)?;
    let earlier = text::Source::read_found(&folder.path().join(SUMMARY)).ok();
    let mut reader = csv::Reader::from_reader(earlier.as_ref().map_or("", text::Source::text).as_bytes());
    let columns = reader.headers().cloned().unwrap_or_default();
    let number = |row: &SummaryRow| row.get("level").and_then(|number| number.parse::<u32>().ok());
    let row = |record: csv::StringRecord| {
        SummaryRow(columns.iter().zip(&record).map(|(k, v)| (k.into(), v.into())).collect())
    };
    let is_another = |row: &SummaryRow| number(row).is_some_and(|number| !ours.contains(&number));
    let mut others = reader.records().flatten().map(row).filter(is_another).peekable();
    folder.write_with(SUMMARY, |file| {
        let mut all = Sheet::new(&["level", "status"]);
        rows.for_each(|row| {
            while let Some(other) = others.next_if(|other| number(other) < number(&row)) {
                all.push(&other);
            }
            all.push(&row);
            Ok(())
        })?;
        others.for_each(|other| all.push(&other));
        all.write(file)
    })
}
