//! `verify --update`: fresh figures, definitions and maps for the levels that still win.

use std::path::Path;

use crate::level::{Checks, Level, LevelFiles, Naming, Part, Record};
use crate::pack::manifest::{Digests, Manifest};
use crate::pack::{Approval, Location, Status, batch, ordered::in_order};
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
    let (mut updated, mut manifest_changed) = (Vec::new(), false);
    let work = |naming: &Naming| refreshed(kinds, checks, &Location::new(folder, naming.clone()));
    in_order(levels, work, |naming, found| {
        let mut written = Vec::new();
        if let Some((stored, fresh)) = found {
            for part in Part::ALL {
                let is_new = |bytes: &&[u8]| !stored.bytes(part).is_some_and(|old| same_but_line_ends(old, bytes));
                let Some(bytes) = fresh.bytes(part).filter(is_new) else { continue };
                written.push(name_on_disk(folder, naming.file(part)));
                written.last().map_or(Ok(()), |name| locked.write(name, bytes))?;
            }
            if let (Some(manifest), Some(number)) = (&mut manifest, naming.number()) {
                manifest_changed |= record_in(manifest, number, &stored, &fresh);
            }
        }
        updated.push(written);
        Ok(std::ops::ControlFlow::Continue(()))
    })?;
    manifest.filter(|_| manifest_changed).map_or(Ok(()), |manifest| manifest.save(locked))?;
    Ok(updated)
}

/// Puts an edited level in the place of a stored one, and its figures into the manifest. `pack` takes it for an edit.
pub(crate) fn replace(location: &Location, level: &Level) -> Result<()> {
    let Some(number) = location.number() else { return batch::save(level, &location.folder, true) };
    let locked = Locked::folder(&location.folder)?;
    let manifest = Manifest::of_folder(&location.folder)?;
    for (name, bytes) in batch::named(level, &location.naming) {
        locked.write(&name_on_disk(&location.folder, name), bytes)?;
    }
    let Some(mut manifest) = manifest else { return Ok(()) };
    if record_in(&mut manifest, number, &level.files, &level.files) { manifest.save(&locked) } else { Ok(()) }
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

/// Puts a level's fresh figures into the manifest, and says whether that changed it.
fn record_in(manifest: &mut Manifest, number: u32, stored: &LevelFiles, fresh: &LevelFiles) -> bool {
    let entry = (number as usize).checked_sub(1).and_then(|index| manifest.levels.get_mut(index));
    let (Some(entry), Ok(Some(record))) = (entry, Record::of(fresh)) else { return false };
    if entry.result.status == Status::Failed {
        return false;
    }
    let before = entry.clone();
    entry.result.figures = record.figures;
    entry.result.closeness = record.near_win;
    entry.result.status = if record.near_win.is_some() { Status::Pending } else { Status::Passed };
    if record.near_win.is_none() {
        entry.result.cause = None;
    }
    // A level whose JSON someone edited keeps its old digests, so that `pack` still leaves it alone.
    let stored = Digests::of(stored);
    if [Part::Start, Part::Solution, Part::Definition].into_iter().all(|part| stored.agree(&entry.digests, part)) {
        entry.digests = Digests::of(fresh);
    }
    *entry != before
}
