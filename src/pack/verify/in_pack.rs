//! One level's verdict as verifying its whole pack would give it, at the cost of proving only that level.

use rayon::prelude::*;

use super::update::{entry_of, record_edit};
use super::{CheckedLevel, LevelReport, Verify, gone, mark_duplicates};
use crate::Kinds;
use crate::level::{LevelFiles, Naming, Part};
use crate::pack::Location;
use crate::pack::manifest::Manifest;

impl Verify {
    /// Verifies a level against its manifest, and against the `others` of its pack. With `edited`, it is the verdict
    /// that saving those files would bring. It writes nothing.
    pub(crate) fn level_in_pack(
        &self,
        kinds: &Kinds,
        location: &Location,
        others: &[Naming],
        edited: Option<&LevelFiles>,
    ) -> LevelReport {
        let (folder, stored) = (&location.folder, location.read());
        // A damaged manifest is a fault of the folder, and of no level.
        let mut manifest = Manifest::of_folder(folder).ok().flatten();
        if let Some((edited, entry)) = edited.zip(entry_of(manifest.as_mut(), &location.naming)) {
            record_edit(entry, &stored, edited);
        }
        let files = edited.unwrap_or(&stored);
        if let Some(manifest) = manifest.as_ref().filter(|_| !Part::ALL.iter().any(|&part| files.has(part)))
            && let Some(level) = gone(folder, manifest, &[]).into_iter().find(|level| level.naming == location.naming)
        {
            return level.report;
        }
        let listed = |naming: &Naming| {
            manifest.as_ref()?.entry(naming.number().filter(|&number| Naming::numbered(number) == *naming)?)
        };
        let own = self.check_files(kinds, location, files, listed(&location.naming));
        let twin = |naming: &Naming| {
            let (files, print) = (LevelFiles::read(folder, naming.clone()), own.fingerprint?);
            let kind = kinds.of_level(&files).ok().filter(|_| *naming != Naming::Saved)?;
            (kind.fingerprint(&files.source(Part::Start).ok()?).ok()? == print).then(|| {
                let mut twin = CheckedLevel::absent(folder, naming.clone());
                twin.as_listed = listed(naming).is_some_and(|entry| entry.fingerprint == Some(print.to_string()));
                (twin.report.kind, twin.fingerprint) = (Some(kind.name().to_string()), Some(print));
                twin
            })
        };
        let mut levels: Vec<CheckedLevel> = others.par_iter().filter_map(twin).collect();
        let order = |naming: &Naming| (naming.number(), naming.clone());
        let place = levels.partition_point(|level| order(&level.naming) < order(&location.naming));
        levels.insert(place, own);
        mark_duplicates(&mut levels);
        levels.swap_remove(place).report
    }
}
