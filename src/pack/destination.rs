//! A pack's folder while it is being built: what may be reused, what may be replaced, and what a person has edited.

use std::collections::BTreeMap;
use std::path::Path;

use super::changes::{Versions, built_versions, earlier_choices};
use super::job::{Job, Made};
use super::journal::Journal;
use super::manifest::{Digests, Manifest, ManifestEntry, is_shard_manifest};
use super::pool::EarlierChoices;
use super::{MANIFEST, Status};
use crate::level::{LevelFiles, Naming, Part};
use crate::store::Locked;
use crate::{Error, ErrorKind, Kinds, Result};

/// What becomes of a level's files that a person has edited.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Edits {
    /// They stay, and the level is not written.
    Kept,
    /// They are safe beside the recipe, so these copies are ours to replace.
    Adopted,
    /// They are replaced, as was asked.
    Overwritten,
}

/// An entry that an earlier run left.
struct Earlier {
    entry: ManifestEntry,
    reusable: bool,
}

pub(super) struct Destination {
    folder: Locked,
    earlier: BTreeMap<u32, Vec<Earlier>>,
    /// Journals and shards' manifests, which a whole pack's manifest supersedes.
    superseded: Vec<String>,
    journal: Journal,
    /// The levels that its manifest had.
    pub before: Versions,
    overwrite: bool,
}

impl Destination {
    /// Learns what is in a folder. Another pack, or a manifest that cannot be read, is refused without `overwrite`.
    pub fn open(folder: Locked, head: &Manifest, overwrite: bool) -> Result<Destination> {
        let journal = Journal::of_build(head);
        let listed = folder.path().read_dir().map_err(|cause| Error::io("read", folder.path(), &cause))?;
        let mut names: Vec<String> = listed.flatten().filter_map(|file| file.file_name().into_string().ok()).collect();
        names.retain(|name| name == MANIFEST || is_shard_manifest(name) || Journal::is_named(name));
        names.sort();
        let mut destination = Destination {
            folder,
            earlier: BTreeMap::new(),
            superseded: Vec::new(),
            before: Versions::new(),
            journal,
            overwrite,
        };
        for name in &names {
            if Journal::is_named(name) {
                Journal::read(&destination.folder, name)?
                    .into_iter()
                    .for_each(|entry| destination.remember(entry, true));
            } else {
                destination.read_manifest(&destination.path().join(name), head)?;
            }
        }
        destination.superseded = names.into_iter().filter(|name| name != MANIFEST).collect();
        Ok(destination)
    }

    fn read_manifest(&mut self, path: &Path, head: &Manifest) -> Result<()> {
        let manifest = match Manifest::read(path) {
            Ok(manifest) => manifest,
            Err(error) if error.kind() == ErrorKind::NewerFormat => return Err(error),
            Err(_) if self.overwrite => return Ok(()),
            Err(error) => return Err(conflict(error.to_string())),
        };
        if !self.overwrite {
            check_same_pack(self.path(), &manifest, head)?;
        }
        let reusable = !self.overwrite;
        if manifest.shard == head.shard {
            self.before = built_versions(&manifest);
        }
        manifest.levels.into_iter().for_each(|entry| self.remember(entry, reusable));
        Ok(())
    }

    /// Takes the files of this entry for ours.
    pub fn remember(&mut self, entry: ManifestEntry, reusable: bool) {
        self.earlier.entry(entry.number()).or_insert_with(|| Vec::with_capacity(1)).push(Earlier { entry, reusable });
    }

    fn earlier(&self, number: u32) -> impl Iterator<Item = &Earlier> {
        self.earlier.get(&number).into_iter().flatten()
    }

    pub fn earlier_choices(&self) -> EarlierChoices<'_> {
        earlier_choices(
            self.earlier.values().flatten().filter(|earlier| earlier.reusable).map(|earlier| &earlier.entry),
        )
    }

    pub fn path(&self) -> &Path {
        self.folder.path()
    }

    pub fn read(&self, number: u32) -> LevelFiles {
        LevelFiles::read(self.path(), Naming::numbered(number))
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

    /// Puts a level's files in the place of those that were `seen` before it was built. If one of those is not as we
    /// wrote it, and such `edits` are to be kept, it writes nothing and returns that file's name.
    pub fn put(&self, made: &mut Made, seen: Digests, edits: Edits) -> Result<Option<String>> {
        let (entry, number) = (&made.entry, made.entry.number());
        let Some(files) = &made.files else {
            // The files of a level that now fails stay, as they may be its last good copy; and stay known as ours.
            if edits == Edits::Adopted || self.edited(number, &seen).is_empty() {
                made.entry.digests = seen;
            }
            return Ok(None);
        };
        // Building may have taken minutes, and someone may have saved an edit meanwhile.
        let present = if seen == entry.digests { seen } else { Digests::of(&self.read(number)) };
        let changed: Vec<Part> = Part::ALL.into_iter().filter(|&part| !entry.digests.agree(&present, part)).collect();
        let edited = self.edited(number, &present).into_iter().find(|part| changed.contains(part));
        if let Some(part) = edited.filter(|_| edits == Edits::Kept) {
            return Ok(Some(files.naming.file(part)));
        }
        if !changed.is_empty() || self.overwrite {
            self.journal.append(&self.folder, entry)?;
        }
        for part in changed {
            let name = files.naming.file(part);
            files.bytes(part).map_or_else(|| self.folder.remove(&name), |bytes| self.folder.write(&name, bytes))?;
        }
        Ok(None)
    }

    /// Removes the levels that the recipe no longer has, and writes the manifest. Returns a file of each of those
    /// levels that stays because it was edited.
    pub fn finish(self, kinds: &Kinds, manifest: &Manifest) -> Result<Vec<String>> {
        let mut kept = Vec::new();
        if manifest.shard.is_none() {
            for (&number, _) in self.earlier.range(manifest.level_count + 1..) {
                let (present, naming) = (Digests::of(&self.read(number)), Naming::numbered(number));
                match self.edited(number, &present).first().filter(|_| !self.overwrite) {
                    Some(&edited) => kept.push(naming.file(edited)),
                    None => Part::ALL.into_iter().try_for_each(|part| self.folder.remove(&naming.file(part)))?,
                }
            }
            super::gather::of_pack(kinds, &self.folder, |kind| manifest.levels().any(|level| level.kind == kind))?;
        }
        manifest.save(&self.folder)?;
        let superseded = self.superseded.iter().filter(|_| manifest.shard.is_none());
        superseded.chain([&self.journal.name]).try_for_each(|name| self.folder.remove(name))?;
        Ok(kept)
    }
}

/// Refuses to build a pack into a folder that holds another.
pub(super) fn check_same_pack(folder: &Path, found: &Manifest, head: &Manifest) -> Result<()> {
    if (&found.name, found.seed) == (&head.name, head.seed) {
        return Ok(());
    }
    let cause = format!("this folder holds another pack, `{}` with seed {}", found.name, found.seed);
    Err(conflict(cause).in_file(folder.display()))
}

fn conflict(cause: String) -> Error {
    Error::new(ErrorKind::Conflict, format!("{cause}; pass --overwrite to replace it"))
}
