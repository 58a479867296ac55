//! Joining shards into the pack that one machine would have built.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use rayon::prelude::*;

use super::job::{Job, Made};
use super::manifest::{Digests, Manifest, ManifestEntry, is_shard_manifest};
use super::{Builder, PackReport, Plan, Progress, Status, find, plan};
use crate::level::{GENERATOR, LevelFiles, Naming, Part};
use crate::{Error, ErrorKind, Fault, Kinds, Result};

/// A shard's manifest, and where it is.
struct FoundShard {
    folder: PathBuf,
    path: PathBuf,
    manifest: Manifest,
}

impl FoundShard {
    fn fault(&self, cause: impl Into<String>) -> Fault {
        Fault { file: Some(self.path.display().to_string()), ..Fault::new(cause) }
    }

    /// A level as the shard built it, or else the name of a file that is not.
    fn level(&self, entry: &ManifestEntry) -> std::result::Result<Made, String> {
        if entry.result.status == Status::Failed {
            return Ok(Made { entry: ManifestEntry { digests: Digests::default(), ..entry.clone() }, files: None });
        }
        let stored = LevelFiles::read(&self.folder, Naming::numbered(entry.number()));
        let digests = Digests::of(&stored);
        if let Some(part) = Part::ALL.into_iter().find(|&part| !digests.agree(&entry.digests, part)) {
            return Err(stored.naming.file(part));
        }
        // The journey here may have changed the line ends.
        let texts = Part::ALL.into_iter().filter_map(|part| Some((part, stored.source(part).ok()?.text().to_string())));
        let mut files = LevelFiles::from_texts(texts);
        files.naming = stored.naming.clone();
        Ok(Made { entry: entry.clone(), files: Some(files) })
    }
}

impl Builder {
    /// Joins the shards in these folders, rebuilding each level that repeats a lower-numbered one. Shards that are
    /// missing, given twice, edited, or of another pack or release are refused before anything is written.
    pub fn merge(
        &self,
        kinds: &Kinds,
        folders: &[PathBuf],
        progress: &(dyn Fn(Progress) + Sync),
    ) -> Result<PackReport> {
        let is_target =
            |folder: &Path| folder.canonicalize().is_ok_and(|real| self.ship_dir.canonicalize().ok() == Some(real));
        let mut lock = folders.iter().any(|folder| is_target(folder)).then(|| self.lock(progress)).transpose()?;
        let mut shards = Vec::new();
        for folder in folders {
            let found = read_shards(folder)?;
            // A merge in place removes the shards' manifests last. If it got that far, only clearing up is left.
            if folders.len() == 1
                && let Ok(Some(whole)) = Manifest::of_folder(folder)
                && found.iter().all(|shard| shard.manifest.plan == whole.plan)
                && let Some(lock) = lock.take()
            {
                return self.build_from(kinds, &whole.to_plan(), lock, |_| None, progress);
            }
            if found.is_empty() {
                let cause = "no shard is in this folder; build one with `levelsmith pack RECIPE --shard I/N`";
                return Err(Error::input(cause).in_file(folder.display()));
            }
            shards.extend(found);
        }
        let plan = join(&shards)?;
        // In the target itself, a merge that was killed may already have replaced a level.
        let elsewhere = shards.iter().filter(|shard| !is_target(&shard.folder));
        Error::check(ErrorKind::Input, elsewhere.flat_map(damage).collect())?;
        let entries = shards.iter().flat_map(|shard| shard.manifest.levels.iter().map(move |entry| (shard, entry)));
        let by_number: BTreeMap<u32, _> = entries.map(|found| (found.1.number(), found)).collect();
        let stock = |job: &Job| by_number.get(&job.level).and_then(|(shard, entry)| shard.level(entry).ok());
        self.build_from(kinds, &plan, lock.map_or_else(|| self.lock(progress), Ok)?, stock, progress)
    }
}

fn read_shards(folder: &Path) -> Result<Vec<FoundShard>> {
    let read = |file: String| {
        let path = folder.join(file);
        Ok(FoundShard { folder: folder.to_path_buf(), manifest: Manifest::read(&path)?, path })
    };
    find::list(folder)?.0.into_iter().filter(|file| is_shard_manifest(file)).map(read).collect()
}

fn damage(shard: &FoundShard) -> Vec<Fault> {
    let changed = shard.manifest.levels.par_iter().filter_map(|entry| shard.level(entry).err());
    changed.map(|file| shard.fault(format!("{file} is missing or edited; build this shard again"))).collect()
}

/// The plan of the whole pack, if the shards are all of it and each is there once.
fn join(shards: &[FoundShard]) -> Result<Plan> {
    let first = shards.first().ok_or_else(|| Error::options("there are no shards to merge"))?;
    let count = first.manifest.shard.map_or(0, |shard| shard.count);
    let (mut faults, mut seen) = (Vec::new(), BTreeMap::new());
    for found in shards {
        let (manifest, other) = (&found.manifest, first.path.display());
        let same_pack = |a: &Manifest, b: &Manifest| {
            (&a.plan, &a.recipe, &a.name, a.seed, a.level_count) == (&b.plan, &b.recipe, &b.name, b.seed, b.level_count)
        };
        let cause = match manifest.shard {
            None => "this is not the manifest of a shard".to_string(),
            _ if manifest.generator != GENERATOR => {
                format!("mismatched shards: this one was built by {}, and this is {GENERATOR}", manifest.generator)
            }
            _ if !same_pack(manifest, &first.manifest) => {
                format!("mismatched shards: its recipe, flags or hand-made files are not those of {other}")
            }
            Some(shard) if shard.count != count => {
                format!("mismatched shards: this is shard {shard}, and {other} is one of {count}")
            }
            Some(shard) => match seen.insert(shard.index, &found.path) {
                Some(earlier) => format!("overlapping shards: shard {shard} is also {}", earlier.display()),
                None => continue,
            },
        };
        faults.push(found.fault(cause));
    }
    Error::check(ErrorKind::Input, faults)?;
    let missing: Vec<u32> = (1..=count).filter(|index| !seen.contains_key(index)).collect();
    if !missing.is_empty() {
        let listed: Vec<String> = missing.iter().take(20).map(|index| format!("{index}/{count}")).collect();
        let more = if missing.len() > listed.len() { ", ..." } else { "" };
        return Err(Error::input(format!("missing shards: {}{more}", listed.join(", "))));
    }
    let mut jobs: Vec<Job> = shards.iter().flat_map(|shard| &shard.manifest.levels).map(ManifestEntry::job).collect();
    jobs.sort_by_key(|job| job.level);
    if plan::digest(&jobs) != first.manifest.plan {
        return Err(Error::input("mismatched shards: a manifest has been edited since its shard was built"));
    }
    Ok(Plan { head: Manifest { shard: None, ..first.manifest.head() }, jobs, pools: Default::default() })
}
