//! Levels without a recipe: one, a range, or a folder of starts, written to the folders that were asked for.

use std::collections::BTreeMap;
use std::ops::{ControlFlow, RangeInclusive};
use std::path::{Path, PathBuf};

use super::ordered::in_order;
use super::sheet::{Row, Sheet, build_listed};
use super::{LevelResult, SUMMARY, Start, Status};
use crate::level::{Kind, Level, Naming, Options, Part, Request};
use crate::store::{self, Locked};
use crate::{Error, Kinds, Result, limits, text};

/// Saves a level into a folder of its own, with `results.txt` and its attachments. Without `overwrite`, nothing is
/// written if any of those files exists and differs.
pub fn save(level: &Level, folder: &Path, overwrite: bool) -> Result<()> {
    let mut files = named(level, &Naming::Saved);
    files.push(("results.txt".to_string(), level.results.as_bytes()));
    files.extend(level.attachments.iter().map(|(name, bytes)| (name.clone(), bytes.as_slice())));
    store::write_all(folder, &files, overwrite)
}

pub(super) fn named<'a>(level: &'a Level, naming: &Naming) -> Vec<(String, &'a [u8])> {
    Part::ALL.into_iter().filter_map(|part| Some((naming.file(part), level.files.bytes(part)?))).collect()
}

/// Whether a kind has an option of this name.
pub(super) fn has_option(kind: &dyn Kind, name: &str) -> bool {
    kind.options_schema().get("properties").is_some_and(|properties| properties.get(name).is_some())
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
        let mut candidates = self.candidates();
        let build = build_listed(&request, candidates.as_mut(), |request| kind.build(request))?;
        let mut result =
            LevelResult { level: request.number, kind: kind.name().into(), seed: request.seed, ..Default::default() };
        let level = result.note(Ok(build));
        if let Some(level) = &level {
            self.write(level, self.save_dir.as_deref(), request.number.unwrap_or(1))?;
        }
        self.save_candidates(candidates)?;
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
        let build = |&number: &u32, candidates: Option<&mut Sheet>| {
            let seed = seed_base + u64::from(number);
            let mut result = LevelResult { level: Some(number), kind: kind.name().into(), seed, ..Default::default() };
            let level = result.note(prepare(&options, number).and_then(|options| {
                build_listed(&self.request(&options, seed, number), candidates, |request| kind.build(request))
            }));
            (result, level)
        };
        self.run(&numbers.collect::<Vec<u32>>(), build, on_level)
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
        let solve = |start: &Start, candidates: Option<&mut Sheet>| {
            let file = start.path.file_name().map(|name| name.to_string_lossy().into_owned());
            let mut result = LevelResult { level: Some(start.number), seed, file, ..Default::default() };
            let mut plain_text = None;
            let build = kinds.open(&start.path).and_then(|(kind, source)| {
                result.kind = kind.name().to_string();
                let request = self.request(&options[kind.name()], seed, start.number);
                let build = build_listed(&request, candidates, |request| kind.adopt(&source, request));
                plain_text = Some(source).filter(text::Source::is_plain_utf8);
                build
            });
            let mut level = result.note(build);
            if let (Some(level), Some(source)) = (&mut level, plain_text) {
                restore_line_ends(level, &source, &start.path);
            }
            (result, level)
        };
        self.run(starts, solve, on_level)
    }

    fn request<'a>(&self, options: &'a Options, seed: u64, number: u32) -> Request<'a> {
        Request { number: Some(number), attachments: self.save_dir.is_some(), ..Request::new(options, seed) }
    }

    fn run<J: Sync>(
        &self,
        jobs: &[J],
        build: impl Fn(&J, Option<&mut Sheet>) -> (LevelResult, Option<Level>) + Sync,
        on_level: OnLevel,
    ) -> Result<()> {
        let mut candidates = self.candidates();
        let mut summary = Sheet::new(&[]);
        let mut done: Option<RangeInclusive<u32>> = None;
        let work = |job: &J| {
            let mut tried = self.candidates();
            (build(job, tried.as_mut()), tried)
        };
        in_order(jobs, work, |_, ((result, level), tried)| {
            let number = result.level.unwrap_or(1);
            if let Some(level) = &level {
                self.write(level, self.save_dir.as_ref().map(|dir| dir.join(result.name())).as_deref(), number)?;
            }
            if let (Some(all), Some(tried)) = (&mut candidates, tried) {
                all.append(tried);
            }
            if self.save_dir.is_some() {
                summary.push(&result.row());
                done = Some(done.as_ref().map_or(number, |done| *done.start())..=number);
            }
            let stop = self.stop_on_failure && result.status != Status::Passed;
            on_level(result, level.as_ref());
            Ok(if stop { ControlFlow::Break(()) } else { ControlFlow::Continue(()) })
        })?;
        if let (Some(folder), Some(done)) = (&self.save_dir, done) {
            update_summary(folder, summary, done)?;
        }
        self.save_candidates(candidates)
    }

    fn write(&self, level: &Level, own_folder: Option<&Path>, number: u32) -> Result<()> {
        own_folder.map_or(Ok(()), |folder| save(level, folder, self.overwrite))?;
        let ship = |folder: &Path| store::write_all(folder, &named(level, &Naming::numbered(number)), self.overwrite);
        self.ship_dir.as_deref().map_or(Ok(()), ship)
    }

    fn candidates(&self) -> Option<Sheet> {
        self.candidates_csv.as_ref().map(|_| Sheet::of_candidates())
    }

    fn save_candidates(&self, candidates: Option<Sheet>) -> Result<()> {
        candidates.zip(self.candidates_csv.as_ref()).map_or(Ok(()), |(sheet, path)| sheet.save(path))
    }
}

/// Kinds see text with `\n` line ends. Where one has kept a start's text, this gives it the file's own bytes back.
fn restore_line_ends(level: &mut Level, source: &text::Source, path: &Path) {
    if level.files.bytes(Part::Start) == Some(source.text().as_bytes())
        && let Ok(bytes) = text::read_bytes(path)
        && text::Source::decode(source.name(), &bytes).as_ref() == Ok(source)
    {
        level.files.set(Part::Start, bytes);
    }
}

/// Puts this run's rows into `summary.csv`. Rows of other levels stay, since several runs may share a folder.
fn update_summary(folder: &Path, rows: Sheet, ours: RangeInclusive<u32>) -> Result<()> {
    let folder = Locked::folder(folder)?;
    let earlier = text::Source::read(folder.path().join(SUMMARY)).ok();
    let mut reader = csv::Reader::from_reader(earlier.as_ref().map_or("", text::Source::text).as_bytes());
    let columns = reader.headers().cloned().unwrap_or_default();
    let (mut all, mut after) = (Sheet::new(&["level", "status"]), Sheet::new(&[]));
    for record in reader.records().flatten() {
        let row = Row(columns.iter().zip(&record).map(|(name, value)| (name.into(), value.into())).collect());
        match row.get("level").and_then(|number| number.parse::<u32>().ok()) {
            Some(number) if number < *ours.start() => all.push(&row),
            Some(number) if number > *ours.end() => after.push(&row),
            _ => {}
        }
    }
    all.append(rows);
    all.append(after);
    folder.write_with(SUMMARY, |file| all.write(file))
}
