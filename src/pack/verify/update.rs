//! `verify --update`: fresh figures, definitions and maps for the levels that still win.

use std::collections::BTreeMap;
use std::path::Path;

use crate::level::{Checks, Level, LevelFiles, Naming, Part, Record};
use crate::pack::journal::Journal;
use crate::pack::manifest::{Digests, Manifest, ManifestEntry};
use crate::pack::{Approval, Location, Status, batch};
use crate::search::in_order;
use crate::store::{Locked, same_but_line_ends};
use crate::{ErrorKind, Kinds, Result};

/// Updates a folder's levels and its manifest, and returns for each level the files that changed.
pub(super) fn update(
    kinds: &Kinds,
    checks: &Checks,
    locked: &Locked,
    levels: &[Naming],
    mut manifest: Option<&mut Manifest>,
) -> Result<Vec<Vec<String>>> {
    let folder = locked.path();
    let journal = Journal::of_update();
    let mut interrupted = BTreeMap::<u32, Vec<Digests>>::new();
    journal.clear_place(locked)?;
    for entry in Journal::entries(&folder.join(&journal.name))? {
        interrupted.entry(entry.number()).or_default().push(entry.digests);
    }
    let (mut updated, mut manifest_changed) = (Vec::new(), false);
    let work = |naming: &Naming| refreshed(kinds, checks, &Location::new(folder, naming.clone()));
    in_order(levels, work, |naming, found| {
        let mut written = Vec::new();
        if let Some((stored, fresh)) = found {
            if let Some(entry) = entry_of(manifest.as_deref_mut(), naming) {
                let before = entry.clone();
                // A level that someone edited keeps its old digests, so that `pack` still leaves it alone.
                let (present, noted) = (Digests::of(&stored), interrupted.remove(&entry.number()).unwrap_or_default());
                let is_ours = |part| noted.iter().chain([&before.digests]).any(|ours| ours.agree(&present, part));
                let is_kept = |part| stored.bytes(part) == fresh.bytes(part);
                let is_map = |part| matches!(part, Part::StartMap | Part::SolutionMap);
                if Part::ALL.into_iter().all(|part| is_ours(part) || is_map(part) && !is_kept(part)) {
                    entry.digests = Digests::of(&fresh);
                }
                record_in(entry, &fresh);
                if *entry != before {
                    journal.append(locked, entry)?;
                    manifest_changed = true;
                }
            }
            written = write_changed(locked, &stored, &fresh)?;
        }
        updated.push(written);
        Ok(std::ops::ControlFlow::Continue(()))
    })?;
    manifest.filter(|_| manifest_changed).map_or(Ok(()), |manifest| manifest.save(locked))?;
    // Levels that this run left out still need what an interrupted one noted.
    if interrupted.is_empty() {
        locked.remove(&journal.name)?;
    }
    Ok(updated)
}

/// Writes the files that differ from the stored ones, and returns their names.
fn write_changed(locked: &Locked, stored: &LevelFiles, fresh: &LevelFiles) -> Result<Vec<String>> {
    let mut written = Vec::new();
    for part in Part::ALL {
        let is_new =
            |bytes: &&[u8]| !stored.bytes(part).is_some_and(|old| old == *bytes || same_but_line_ends(old, bytes));
        let Some(bytes) = fresh.bytes(part).filter(is_new) else { continue };
        let name = name_on_disk(locked.path(), stored.naming.file(part));
        locked.write(&name, bytes)?;
        written.push(name);
    }
    Ok(written)
}

/// Puts an edited level in the place of a stored one, and its figures into the manifest. `pack` takes it for an edit.
pub(crate) fn replace(locked: &Locked, stored: &LevelFiles, level: &Level) -> Result<()> {
    if stored.naming.number().is_none() {
        return locked.write_all(&batch::saved_files(level), true);
    }
    let mut manifest = Manifest::of_folder(locked.path())?;
    write_changed(locked, stored, &level.files)?;
    let Some(entry) = entry_of(manifest.as_mut(), &stored.naming) else { return Ok(()) };
    let before = entry.clone();
    record_edit(entry, stored, &level.files);
    let has_changed = *entry != before;
    manifest.filter(|_| has_changed).map_or(Ok(()), |manifest| manifest.save(locked))
}

/// A level as it is and as it should be. One that cannot be refreshed is left for the checks to describe.
fn refreshed(kinds: &Kinds, checks: &Checks, location: &Location) -> Option<(LevelFiles, LevelFiles)> {
    let stored = location.read();
    let newer = Record::of(&stored).is_err_and(|error| error.kind() == ErrorKind::NewerFormat);
    // Any change would void the decision.
    let decided = Approval::read(location).ok().flatten().is_some_and(|approval| approval.covers(&stored));
    if newer || decided {
        return None;
    }
    let fresh = kinds.of_level(&stored).ok()?.refresh(&stored, checks).ok()??;
    Some((stored, fresh))
}

/// The name under which a file was read, since its extension may be in upper case.
fn name_on_disk(folder: &Path, name: String) -> String {
    let upper = name.rsplit_once('.').map(|(stem, end)| format!("{stem}.{}", end.to_ascii_uppercase()));
    upper.filter(|upper| !folder.join(&name).exists() && folder.join(upper).exists()).unwrap_or(name)
}

/// A level's entry in the manifest, unless it failed to build.
pub(super) fn entry_of<'a>(manifest: Option<&'a mut Manifest>, naming: &Naming) -> Option<&'a mut ManifestEntry> {
    let entry = manifest?.levels.get_mut((naming.number()? as usize).checked_sub(1)?)?;
    (entry.result.status != Status::Failed).then_some(entry)
}

/// Makes an entry describe an edited level. Its digests stay, as they are what tells `pack` of the edit.
pub(super) fn record_edit(entry: &mut ManifestEntry, stored: &LevelFiles, edited: &LevelFiles) {
    record_in(entry, edited);
    let [old, new] = [stored, edited].map(|files| Record::of(files).ok().flatten().unwrap_or_default());
    if new.seed != old.seed {
        (entry.result.seed, entry.first_seed, entry.retry) = (new.seed, new.seed, 0);
    }
    if new.options != old.options {
        entry.options = (&new.options).into();
    }
}

/// Puts a level's fresh figures into its entry.
fn record_in(entry: &mut ManifestEntry, fresh: &LevelFiles) {
    let Ok(Some(record)) = Record::of(fresh) else { return };
    entry.result.figures = record.figures;
    entry.result.closeness = record.near_win;
    entry.result.status = if record.near_win.is_some() { Status::Pending } else { Status::Passed };
    if record.near_win.is_none() {
        entry.result.cause = None;
    }
}
