//! Building a plan into a folder: levels in parallel, then in order through the check for repeats and onto the disk.

use std::ops::ControlFlow;
use std::path::PathBuf;

use super::destination::{Destination, Edits};
use super::job::{Job, Made, Repeats};
use super::manifest::{Digests, Manifest, ManifestEntry};
use super::pipeline::{self, Candidates};
use super::{LevelResult, PackReport, Plan};
use crate::store::Locked;
use crate::{Kinds, Result};

/// What a build has to tell while it runs.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum Progress<'a> {
    /// Another run is writing to the folder, and this one waits for it.
    Waiting,
    /// This many candidates of sorted and pooled blocks are made first.
    Pooling(usize),
    /// One of those is done.
    Pooled,
    /// The build begins, and has this many levels.
    Begun(usize),
    /// A level is done.
    Done(&'a LevelResult),
}

/// Builds packs into a folder.
///
/// Levels that are already there, as the manifest has them, are not built again; so a run that was killed resumes.
/// Those that the recipe has changed are replaced, unless someone has edited them.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Builder {
    /// The pack's folder.
    pub ship_dir: PathBuf,
    /// Whether to build every level afresh, and replace edited levels or another pack.
    pub overwrite: bool,
    /// A file that lists every candidate tried. Every level is then built afresh.
    pub candidates_csv: Option<PathBuf>,
    /// Levels whose edits are safe in the recipe's own files.
    pub(super) adopted: Vec<u32>,
}

impl Builder {
    /// A builder that replaces nothing edited.
    pub fn new(ship_dir: impl Into<PathBuf>) -> Builder {
        Builder { ship_dir: ship_dir.into(), overwrite: false, candidates_csv: None, adopted: Vec::new() }
    }

    /// Builds a plan. A level that fails does not stop the others, and is in the report.
    pub fn build(&self, kinds: &Kinds, plan: &Plan, progress: &(dyn Fn(Progress) + Sync)) -> Result<PackReport> {
        self.build_from(kinds, plan, self.lock(progress)?, |_| None, progress)
    }

    pub(super) fn lock(&self, progress: &(dyn Fn(Progress) + Sync)) -> Result<Locked> {
        Locked::folder_or_wait(&self.ship_dir, || progress(Progress::Waiting))
    }

    /// As [`Builder::build`], taking first tries from `stock` where it has them.
    pub(super) fn build_from(
        &self,
        kinds: &Kinds,
        plan: &Plan,
        folder: Locked,
        stock: impl Fn(&Job) -> Option<Made> + Sync,
        progress: &(dyn Fn(Progress) + Sync),
    ) -> Result<PackReport> {
        let mut destination = Destination::open(folder, &plan.head, self.overwrite)?;
        let before = std::mem::take(&mut destination.history.before);
        let note = |entry: &ManifestEntry| destination.note_choice(entry);
        let (plan, pooled) = &plan.chosen(kinds, &destination.history.choices(), note, progress)?;
        let pooled = |job: &Job| pooled.get(&job.level).filter(|_| self.candidates_csv.is_none()).cloned();
        progress(Progress::Begun(plan.jobs.len()));
        let first_try = |job: &Job, candidates: &mut Candidates| {
            let files = destination.read(job.level);
            let present = Digests::of(&files);
            let reusable = destination.history.reusable(job, &present).filter(|_| self.candidates_csv.is_none());
            let reusable = reusable.filter(|entry| entry.describes(kinds, &files));
            let is_sound = |made: &Made| made.files.as_ref().is_none_or(|files| made.entry.describes(kinds, files));
            let made = match reusable {
                Some(entry) => {
                    Made { entry: ManifestEntry { options: job.options.clone(), ..entry.clone() }, files: Some(files) }
                }
                None => stock(job)
                    .filter(is_sound)
                    .or_else(|| pooled(job))
                    .unwrap_or_else(|| job.make(kinds, 0, candidates)),
            };
            (made, present, reusable.is_some())
        };
        let mut manifest = Manifest { levels: Vec::with_capacity(plan.jobs.len()), ..plan.head.head() };
        let (mut repeats, mut edited, mut reused) = (Repeats::default(), Vec::new(), 0);
        let list = self.candidates_csv.as_deref();
        pipeline::run(&plan.jobs, list, first_try, |job, (made, present, was_there), candidates| {
            // A shard cannot see the other levels, so repeats are left to the merge.
            let mut made = if plan.head.shard.is_some() { made } else { repeats.settle(kinds, job, made, candidates) };
            edited.extend(destination.put(&mut made, present, self.edits_of(job.level))?);
            reused += usize::from(was_there && made.entry.retry == 0);
            progress(Progress::Done(&made.entry.result));
            manifest.levels.push(made.entry);
            Ok(ControlFlow::Continue(()))
        })?;
        edited.extend(destination.finish(kinds, &manifest)?);
        Ok(PackReport::new(manifest, &self.ship_dir, edited, reused, &before))
    }

    fn edits_of(&self, number: u32) -> Edits {
        if self.adopted.contains(&number) {
            Edits::Adopted
        } else if self.overwrite {
            Edits::Overwritten
        } else {
            Edits::Kept
        }
    }
}
