//! What a build changes in a pack that is already there: levels added, replaced, moved and removed.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;

use schemars::JsonSchema;
use serde::Serialize;

use super::history::History;
use super::job::Job;
use super::manifest::{Digests, Manifest, ManifestEntry};
use super::{Builder, Plan, Status};
use crate::Result;
use crate::level::{LevelFiles, Naming};

/// Runs of numbers that the text lists for each sort of change. The JSON has them all.
const RUNS_SHOWN: usize = 12;

/// Levels by their numbers. It displays as a line for each sort of change.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Changes {
    /// New levels that take no other's place.
    pub added: Vec<u32>,
    /// Levels that take the place of another, which is gone.
    pub replaced: Vec<u32>,
    /// Levels that have another number.
    pub moved: Vec<Moved>,
    /// Levels that are gone, by the numbers that they had.
    pub removed: Vec<u32>,
    /// Before a build: levels of a `sort` or a `pool` that will be chosen afresh, and so may change.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub undecided: Vec<u32>,
    /// Before a build: levels that someone has edited, and that will be left as they are.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub edited: Vec<u32>,
}

/// A level that has another number.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Moved {
    /// The number that it had.
    pub from: u32,
    /// The number that it has.
    pub to: u32,
}

/// What makes a level the same one under any number, and what also changes with its files.
pub(super) type Versions = BTreeMap<u32, (String, String)>;

/// The levels of a manifest as they were built.
pub(super) fn built_versions(manifest: &Manifest) -> Versions {
    let version = |entry: &ManifestEntry| {
        let identity = format!("{} {}", entry.result.kind, entry.fingerprint.as_ref()?);
        Some((entry.number(), (identity, format!("{:?}", entry.digests))))
    };
    manifest.levels.iter().filter_map(version).collect()
}

fn planned_version(job: Job) -> (u32, (String, String)) {
    let unplaced = Job { level: 0, place: 0, block: String::new(), pool: None, ..job };
    (job.level, (Job { title: None, sort: None, ..unplaced.clone() }.digest(), unplaced.digest()))
}

impl Changes {
    /// The levels that are `left` as they were count as no change.
    pub(super) fn between(old: &Versions, new: &Versions, left: &BTreeSet<u32>) -> Changes {
        let numbers: BTreeMap<&String, u32> = old.iter().map(|(&number, (identity, _))| (identity, number)).collect();
        let survivors: BTreeSet<&String> = new.values().map(|(identity, _)| identity).collect();
        let mut changes = Changes::default();
        for (&number, version) in new.iter().filter(|(number, _)| !left.contains(number)) {
            match (old.get(&number), numbers.get(&version.0)) {
                (Some(was), _) if was == version => {}
                (Some(was), _) if was.0 == version.0 => changes.replaced.push(number),
                (_, Some(&from)) => changes.moved.push(Moved { from, to: number }),
                (Some(was), None) if !survivors.contains(&was.0) => changes.replaced.push(number),
                _ => changes.added.push(number),
            }
        }
        let is_accounted = |number: &u32| left.contains(number) || changes.replaced.binary_search(number).is_ok();
        let gone = old.iter().filter(|(number, (identity, _))| !survivors.contains(identity) && !is_accounted(number));
        let removed = gone.map(|(&number, _)| number).collect();
        Changes { removed, ..changes }
    }
}

impl Builder {
    /// What building a plan would change, going by the folder's manifest and files. It builds and writes nothing.
    pub fn preview(&self, plan: &Plan) -> Result<Changes> {
        let manifest = Manifest::of_folder(&self.ship_dir)?;
        let history = self.ship_dir.is_dir().then(|| History::read(&self.ship_dir, &plan.head, self.overwrite));
        let history = history.transpose()?.unwrap_or_default();
        let built =
            || manifest.iter().flat_map(|old| &old.levels).filter(|entry| entry.result.status != Status::Failed);
        let is_ours = |entry: &&ManifestEntry| plan.head.shard.is_none_or(|shard| shard.holds(entry.number()));
        let old: Versions = built().filter(is_ours).map(|entry| planned_version(entry.job())).collect();
        let mut known = plan.pools.known(&history.choices());
        let (mut new, mut undecided) = (Versions::new(), BTreeSet::new());
        for job in &plan.jobs {
            match known.remove(&job.level).unwrap_or_else(|| Some(job.clone())) {
                None if old.contains_key(&job.level) => drop(undecided.insert(job.level)),
                chosen => new.extend([planned_version(chosen.unwrap_or_else(|| job.clone()))]),
            }
        }
        let is_edited = |&number: &u32| {
            let present = Digests::of(&LevelFiles::read(&self.ship_dir, Naming::numbered(number)));
            !history.edited(number, &present).is_empty()
        };
        let numbers: BTreeSet<u32> = old.keys().chain(new.keys()).copied().filter(|_| !self.overwrite).collect();
        let edited: BTreeSet<u32> = numbers.into_iter().filter(is_edited).collect();
        let changes = Changes::between(&old, &new, &(&undecided | &edited));
        Ok(Changes { undecided: Vec::from_iter(&undecided - &edited), edited: Vec::from_iter(edited), ..changes })
    }
}

fn range(first: u32, last: u32) -> String {
    if first == last { first.to_string() } else { format!("{first}-{last}") }
}

fn listed(runs: Vec<String>) -> String {
    let more = if runs.len() > RUNS_SHOWN { ", ..." } else { "" };
    format!("{}{more}", runs[..runs.len().min(RUNS_SHOWN)].join(", "))
}

impl fmt::Display for Changes {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if *self == Changes::default() {
            return writeln!(f, "no level changes");
        }
        let runs = |numbers: &[u32]| {
            numbers.chunk_by(|a, b| a + 1 == *b).map(|run| range(run[0], run[run.len() - 1])).collect::<Vec<String>>()
        };
        let moves = self.moved.chunk_by(|a, b| a.from + 1 == b.from && a.to + 1 == b.to).map(|run| {
            let (first, last) = (run[0], run[run.len() - 1]);
            format!("{} to {}", range(first.from, last.from), range(first.to, last.to))
        });
        for (what, runs) in [
            ("added", runs(&self.added)),
            ("replaced", runs(&self.replaced)),
            ("moved", moves.collect()),
            ("removed", runs(&self.removed)),
            ("to be chosen afresh", runs(&self.undecided)),
            ("to be left as edited", runs(&self.edited)),
        ] {
            if !runs.is_empty() {
                writeln!(
                    f,
                    "{what}: {} {}",
                    if runs.len() == 1 && !runs[0].contains('-') { "level" } else { "levels" },
                    listed(runs)
                )?;
            }
        }
        Ok(())
    }
}
