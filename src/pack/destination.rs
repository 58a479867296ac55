//! A pack's folder while it is being built: writing levels into it without losing what a person has edited.

use super::history::History;
use super::job::Made;
use super::journal::Journal;
use super::manifest::{Digests, Manifest, ManifestEntry};
use crate::level::{LevelFiles, Naming, Part};
use crate::store::Locked;
use crate::{Kinds, Result};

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

pub(super) struct Destination {
    folder: Locked,
    pub history: History,
    journal: Journal,
    overwrite: bool,
}

impl Destination {
    pub fn open(folder: Locked, head: &Manifest, overwrite: bool) -> Result<Destination> {
        let history = History::read(folder.path(), head, overwrite)?;
        let journal = Journal::of_build(head);
        journal.clear_place(&folder)?;
        Ok(Destination { folder, history, journal, overwrite })
    }

    pub fn read(&self, number: u32) -> LevelFiles {
        LevelFiles::read(self.folder.path(), Naming::numbered(number))
    }

    /// Notes a level that a pool has chosen, so that a run which is stopped need not make that pool again. Its files
    /// must wait, since it may yet turn out to repeat an earlier level.
    pub fn note_choice(&self, entry: &ManifestEntry) -> Result<()> {
        self.journal.append(&self.folder, entry)
    }

    /// Puts a level's files in the place of those that were `seen` before it was built. If one of those is not as we
    /// wrote it, and such `edits` are to be kept, it writes nothing and returns that file's name.
    pub fn put(&self, made: &mut Made, seen: Digests, edits: Edits) -> Result<Option<String>> {
        let (entry, number) = (&made.entry, made.entry.number());
        let Some(files) = &made.files else {
            // The files of a level that now fails stay, as they may be its last good copy; and stay known as ours.
            if edits == Edits::Adopted || self.history.edited(number, &seen).is_empty() {
                made.entry.digests = seen;
            }
            return Ok(None);
        };
        // Building may have taken minutes, and someone may have saved an edit meanwhile.
        let present = if seen == entry.digests { seen } else { Digests::of(&self.read(number)) };
        let changed: Vec<Part> = Part::ALL.into_iter().filter(|&part| !entry.digests.agree(&present, part)).collect();
        let edited = self.history.edited(number, &present).into_iter().find(|part| changed.contains(part));
        if let Some(part) = edited.filter(|_| edits == Edits::Kept) {
            // Its other files stay known as ours, so that undoing the edit frees the level.
            if let Some(written) = self.history.before_edit(entry, &present) {
                made.entry.digests = written.clone();
            }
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
            for number in self.history.numbers_after(manifest.level_count) {
                let (present, naming) = (Digests::of(&self.read(number)), Naming::numbered(number));
                match self.history.edited(number, &present).first().filter(|_| !self.overwrite) {
                    Some(&edited) => kept.push(naming.file(edited)),
                    None => Part::ALL.into_iter().try_for_each(|part| self.folder.remove(&naming.file(part)))?,
                }
            }
            super::gather::of_pack(kinds, &self.folder, |kind| manifest.levels().any(|level| level.kind == kind))?;
        }
        manifest.save(&self.folder)?;
        let superseded = self.history.superseded.iter().filter(|_| manifest.shard.is_none());
        superseded.chain([&self.journal.name]).try_for_each(|name| self.folder.remove(name))?;
        Ok(kept)
    }
}
