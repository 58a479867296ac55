//! `game.txt`: a folder's levels in one file of their game's own format, for the kinds that have one.

use super::find::{Location, shipped_in};
use crate::level::collection::gathered_name;
use crate::level::{Kind, Part};
use crate::store::Locked;
use crate::text::Source;
use crate::{Kinds, Result};

/// Writes the collections of these kinds' levels. Returns the names of the files that stay because someone else wrote
/// or edited them. No flag replaces those, since one may well be the designer's own game.
pub(super) fn write<'a>(kinds: impl Iterator<Item = &'a dyn Kind>, folder: &Locked) -> Result<Vec<String>> {
    let (mut place, mut kept) = (0, Vec::new());
    for (kind, collection) in kinds.filter_map(|kind| Some((kind, kind.verbs().collection?))) {
        let start = |level: &Location| Source::read_found(&folder.path().join(level.naming.file(Part::Start))).ok();
        let starts: Vec<Source> =
            shipped_in(folder.path())?.iter().filter_map(start).filter(|start| kind.recognises(start)).collect();
        for text in collection.gather(&starts) {
            let name = gathered_name(place);
            let path = folder.path().join(&name);
            match path.exists().then(|| Source::read_found(&path)) {
                Some(Ok(old)) if old.text() == text => {}
                Some(old) if !old.as_ref().is_ok_and(|old| collection.is_gathered(old)) => kept.push(name),
                _ => folder.write(&name, text.as_bytes())?,
            }
            place += 1;
        }
    }
    Ok(kept)
}

/// What to tell of a file that [`write`] kept.
pub(super) fn kept_warning(file: &str) -> String {
    format!("{file} was edited or is not ours, so it stays as it is; remove it to have one with these levels")
}

/// Gathers the shipped levels of a folder, if any is of a kind among those `named`.
pub(super) fn of_pack(kinds: &Kinds, folder: &Locked, named: impl Fn(&str) -> bool) -> Result<()> {
    let present = kinds.iter().filter(|kind| named(kind.name()));
    let kept = write(present, folder)?;
    kept.iter().for_each(|file| kinds.warn(kept_warning(file)));
    Ok(())
}
