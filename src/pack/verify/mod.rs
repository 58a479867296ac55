//! The regression gate: each level by its kind's own checks, then each pack as a whole.

mod formats;
mod report;

use std::collections::BTreeMap;
use std::path::PathBuf;

use rayon::prelude::*;
pub use report::{LevelReport, VerifyReport};

use super::find::{self, Folder};
use super::{Location, approval};
use crate::level::{Checks, Code, Finding, Fingerprint, LevelFiles, Naming, Part, Record};
use crate::{Kinds, Result};

/// How to verify.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Verify {
    /// Budgets that replace the levels' own.
    pub checks: Checks,
}

/// A level's verdict, and what the checks of its pack need to know about it.
struct Checked {
    naming: Naming,
    report: LevelReport,
    fingerprint: Option<Fingerprint>,
}

impl Verify {
    /// Verifies the levels in these folders and below them; a level's file stands for that level. `progress` hears
    /// the number of levels in all, once for each that is done.
    pub fn run(&self, kinds: &Kinds, paths: &[PathBuf], progress: &(dyn Fn(u64) + Sync)) -> Result<VerifyReport> {
        let mut report = VerifyReport::default();
        let folders = gather(paths, &mut report)?;
        let total = folders.iter().map(|folder| folder.levels.len() as u64).sum();
        let parts: Vec<Result<VerifyReport>> =
            folders.into_par_iter().map(|folder| self.folder(kinds, folder, &|| progress(total))).collect();
        for part in parts {
            let part = part?;
            report.levels.extend(part.levels);
            report.folders.extend(part.folders);
        }
        report.ok = !report.levels.is_empty() && report.levels.iter().chain(&report.folders).all(|level| level.ok);
        Ok(report)
    }

    /// Verifies one level by itself, without the checks that need the rest of its pack. It writes nothing.
    pub fn level(&self, kinds: &Kinds, location: &Location) -> LevelReport {
        self.check(kinds, location, &location.read()).report
    }

    fn folder(&self, kinds: &Kinds, folder: Folder, done: &(dyn Fn() + Sync)) -> Result<VerifyReport> {
        let check = |naming: &Naming| {
            let location = Location::new(&folder.path, naming.clone());
            let checked = self.check(kinds, &location, &location.read());
            done();
            checked
        };
        let mut levels: Vec<Checked> = folder.levels.par_iter().with_max_len(1).map(check).collect();
        mark_duplicates(&mut levels);
        Ok(VerifyReport { levels: levels.into_iter().map(|level| level.report).collect(), ..Default::default() })
    }

    fn check(&self, kinds: &Kinds, location: &Location, files: &LevelFiles) -> Checked {
        let mut report = LevelReport::new(location.name(), &location.folder);
        let (mut findings, mut fingerprint) = (Vec::new(), None);
        let record = Record::of(files);
        match kinds.of_level(files) {
            Ok(kind) => {
                report.kind = Some(kind.name().to_string());
                findings = kind.verify(files, &self.checks);
                if location.naming != Naming::Saved {
                    fingerprint = files.source(Part::Start).and_then(|start| kind.fingerprint(&start)).ok();
                }
            }
            Err(error) => {
                let blamed = if matches!(record, Ok(Some(_))) { Part::Definition } else { Part::Start };
                for part in Part::ALL {
                    files.parse(part, &mut findings, |_| if part == blamed { Err(error.clone()) } else { Ok(()) });
                }
            }
        }
        let definition = files.naming.file(Part::Definition);
        if let Err(error) = &record
            && !findings.iter().any(|finding| finding.code == Code::Unreadable && finding.file == definition)
        {
            findings.push(Finding::unreadable(definition, error));
        }
        let record = record.ok().flatten().unwrap_or_default();
        (report.difficulty, report.closeness) = (record.figures.get("difficulty"), record.near_win);
        if let Some((standing, approval)) = approval::weigh(location, files, record.near_win.is_some(), &mut findings) {
            (report.standing, report.approval) = (Some(standing), approval);
        }
        findings.into_iter().for_each(|finding| report.add(finding));
        Checked { naming: location.naming.clone(), report, fingerprint }
    }
}

/// The folders to verify, each once however many of the paths lead to it.
fn gather(paths: &[PathBuf], report: &mut VerifyReport) -> Result<Vec<Folder>> {
    let (mut all, mut places) = (Vec::<Folder>::new(), BTreeMap::new());
    for path in paths {
        let found = find::folders(path)?;
        if found.is_empty() {
            let message = "no level is in this folder or below it";
            report.folders.push(LevelReport::of_folder(path, Finding::error(Code::MissingFile, "", message)));
        }
        for folder in found {
            let place = *places.entry(folder.path.canonicalize().unwrap_or(folder.path.clone())).or_insert(all.len());
            match all.get_mut(place) {
                Some(known) => {
                    known.whole |= folder.whole;
                    known.levels.extend(folder.levels);
                }
                None => all.push(folder),
            }
        }
    }
    all.iter_mut().for_each(|folder| find::sort_levels(&mut folder.levels));
    Ok(all)
}

fn mark_duplicates(levels: &mut [Checked]) {
    let mut originals = BTreeMap::new();
    for level in levels {
        let Some(fingerprint) = level.fingerprint else { continue };
        let original = originals.entry((level.report.kind.clone(), fingerprint)).or_insert(level.report.name.clone());
        if *original != level.report.name {
            let message = format!("it is {original} again, up to turning, mirroring and renaming; replace one of them");
            level.report.add(Finding::error(Code::Duplicate, level.naming.file(Part::Start), message));
        }
    }
}
