//! What earlier runs recorded in a pack's folder: what may be reused, and which files a person has edited since.

use std::collections::BTreeMap;
use std::path::Path;

use super::changes::{Versions, built_versions};
use super::job::Job;
use super::journal::Journal;
use super::manifest::{Digests, Manifest, ManifestEntry, is_shard_manifest};
use super::pool::EarlierChoices;
use super::{MANIFEST, Status};
use crate::level::Part;
use crate::{Error, ErrorKind, Result};

/// An entry that an earlier run left.
struct Earlier {
    entry: ManifestEntry,
    reusable: bool,
}

#[derive(Default)]
pub(super) struct History {
    earlier: BTreeMap<u32, Vec<Earlier>>,
    /// Journals and shards' manifests, which a whole pack's manifest supersedes.
    pub superseded: Vec<String>,
    /// The levels that its manifest had.
    pub before: Versions,
}

impl History {
    /// Reads a folder, and changes nothing. Another pack, or a manifest that cannot be read, is refused without
    /// `overwrite`.
    pub fn read(folder: &Path, head: &Manifest, overwrite: bool) -> Result<History> {
        let listed = folder.read_dir().map_err(|cause| Error::io("read", folder, &cause))?;
        let mut names: Vec<String> = listed.flatten().filter_map(|file| file.file_name().into_string().ok()).collect();
        names.retain(|name| name == MANIFEST || is_shard_manifest(name) || Journal::is_named(name));
        names.sort();
        let mut history = History::default();
        for name in &names {
            if Journal::is_named(name) {
                Journal::entries(&folder.join(name))?.into_iter().for_each(|entry| history.remember(entry, true));
            } else {
                history.read_manifest(folder, name, head, overwrite)?;
            }
        }
        history.superseded = names.into_iter().filter(|name| name != MANIFEST).collect();
        Ok(history)
    }

    fn read_manifest(&mut self, folder: &Path, name: &str, head: &Manifest, overwrite: bool) -> Result<()> {
        let manifest = match Manifest::read(&folder.join(name)) {
            Ok(manifest) => manifest,
            Err(error) if error.kind() == ErrorKind::NewerFormat => return Err(error),
            Err(_) if overwrite => return Ok(()),
            Err(error) => return Err(conflict(error.to_string())),
        };
        if !overwrite && (&manifest.name, manifest.seed) != (&head.name, head.seed) {
            let cause = format!("this folder holds another pack, `{}` with seed {}", manifest.name, manifest.seed);
            return Err(conflict(cause).in_file(folder.display()));
        }
        if manifest.shard == head.shard {
            self.before = built_versions(&manifest);
        }
        manifest.levels.into_iter().for_each(|entry| self.remember(entry, !overwrite));
        Ok(())
    }

    fn remember(&mut self, entry: ManifestEntry, reusable: bool) {
        self.earlier.entry(entry.number()).or_insert_with(|| Vec::with_capacity(1)).push(Earlier { entry, reusable });
    }

    fn earlier(&self, number: u32) -> impl Iterator<Item = &Earlier> {
        self.earlier.get(&number).into_iter().flatten()
    }

    /// The numbers past this one that any run has had.
    pub fn numbers_after(&self, last: u32) -> impl Iterator<Item = u32> {
        self.earlier.range(last + 1..).map(|(&number, _)| number)
    }

    pub fn choices(&self) -> EarlierChoices<'_> {
        let entries = self.earlier.values().flatten().filter(|earlier| earlier.reusable).map(|earlier| &earlier.entry);
        entries.filter_map(|entry| Some(((entry.pool.as_deref()?, entry.place), entry))).collect()
    }

    /// The entry of the job's first try, if that is what is `present`. A retry depends on other levels, so it is
    /// never reused.
    pub fn reusable(&self, job: &Job, present: &Digests) -> Option<&ManifestEntry> {
        let mut entries = self.earlier(job.level).filter(|earlier| earlier.reusable).map(|earlier| &earlier.entry);
        entries.find(|entry| {
            entry.retry == 0
                && entry.result.status != Status::Failed
                && entry.digests == *present
                && entry.job().is_same_as(job)
        })
    }

    /// The files among those `present` that are not as we wrote them.
    pub fn edited(&self, number: u32, present: &Digests) -> Vec<Part> {
        let is_ours = |part: Part| self.earlier(number).any(|earlier| earlier.entry.digests.agree(present, part));
        Part::ALL.into_iter().filter(|&part| present.get(part).is_some() && !is_ours(part)).collect()
    }

    /// What the files of an edited level were when we wrote them, for the `entry` that could not replace them.
    pub fn before_edit(&self, entry: &ManifestEntry, present: &Digests) -> Option<&Digests> {
        // The same level under other options would later pass for built, though its definition is the old one.
        let is_distinct =
            |old: &&ManifestEntry| old.fingerprint != entry.fingerprint || old.job().is_same_as(&entry.job());
        let kept = |written: &&Digests| Part::ALL.into_iter().filter(|&part| written.agree(present, part)).count();
        let old = self.earlier(entry.number()).map(|earlier| &earlier.entry).filter(is_distinct);
        old.map(|old| &old.digests).filter(|written| kept(written) > 0).max_by_key(kept)
    }
}

fn conflict(cause: String) -> Error {
    Error::new(ErrorKind::Conflict, format!("{cause}; pass --overwrite to replace it"))
}
