//! Files of many levels, held to the solutions that are recorded beside them.

use std::path::{Path, PathBuf};

use super::{LevelReport, VerifyReport};
use crate::level::collection::{SOLUTIONS_EXTENSION, recorded_solutions, solutions_path};
use crate::level::{Checks, Code, Finding};
use crate::pack::{Location, MANIFEST, find};
use crate::text::Source;
use crate::{Kinds, Result, json, store};

const ORPHANED: &str =
    "the game of this name is gone or cannot be read as one; mend it, or else rename or delete its solutions";

const UNRECORDED: &str =
    "its levels were not checked, since no solutions lie beside it; run `levelsmith solve` on it with --record";

/// The verdict on each level of a file; `None` if the file is no collection. Its solutions stand for it.
pub(super) fn of_file(kinds: &Kinds, path: &Path, checks: &Checks) -> Result<Option<Vec<LevelReport>>> {
    if path.is_dir() || path.ends_with(MANIFEST) || Location::of_file(path).is_some() {
        return Ok(None);
    }
    let path = recorded_for(path)?.unwrap_or_else(|| path.to_path_buf());
    let Ok((kind, source)) = kinds.open_quietly(&path) else { return Ok(None) };
    let Some(collection) = kind.verbs().collection.filter(|_| path.exists()) else { return Ok(None) };
    let file = path.file_name().unwrap_or_default().to_string_lossy();
    let report = |name: String, findings: Vec<Finding>| {
        let mut report = LevelReport::new(name, store::folder_of(&path));
        report.kind = Some(kind.name().to_string());
        for finding in findings {
            let file = if finding.file.is_empty() { file.to_string() } else { finding.file.clone() };
            report.add(Finding { file, ..finding });
        }
        report
    };
    match recorded_solutions(&path).and_then(|recorded| collection.verify(&source, recorded.as_ref(), checks)) {
        Ok(levels) if levels.is_empty() => {
            Ok(Some(vec![report(file.to_string(), vec![Finding::error(Code::MissingFile, "", "it has no level")])]))
        }
        Ok(levels) => Ok(Some((1..).zip(levels).map(|(n, found)| report(format!("{file}#{n}"), found)).collect())),
        Err(error) if error.kind() == crate::ErrorKind::NewerFormat => Err(error),
        Err(error) => {
            let blamed = error.faults().iter().find_map(|fault| Path::new(fault.file.as_ref()?).file_name());
            let finding = Finding::unreadable(blamed.unwrap_or_default().to_string_lossy(), &error);
            Ok(Some(vec![report(file.to_string(), vec![finding])]))
        }
    }
}

/// The file whose solutions these are.
fn recorded_for(solutions: &Path) -> Result<Option<PathBuf>> {
    if !solutions.to_string_lossy().ends_with(SOLUTIONS_EXTENSION) {
        return Ok(None);
    }
    let files = find::list(store::folder_of(solutions))?.0.into_iter().map(|file| solutions.with_file_name(file));
    Ok(files
        .filter(|file| solutions_path(file) == solutions)
        .min_by_key(|file| !crate::text::has_extension(file, "txt")))
}

/// The verdict on each level that has recorded solutions in a folder or below it. A file of levels that has none, and
/// solutions that have lost their file, are findings: neither may pass for checked.
pub(super) fn of_folder(kinds: &Kinds, folder: &Path, checks: &Checks, report: &mut VerifyReport) -> Result<()> {
    let mut ahead = vec![(folder.to_path_buf(), false)];
    while let Some((folder, is_below_levels)) = ahead.pop() {
        let (files, below) = find::list(&folder)?;
        // Beside built levels lie their own game and their hand-made starts, which those levels vouch for.
        let is_among_levels = is_below_levels || files.iter().any(|file| Location::of_file(Path::new(file)).is_some());
        ahead.extend(below.into_iter().rev().map(|below| (below, is_among_levels)));
        for file in &files {
            let path = folder.join(file);
            let mut finding = None;
            if file.ends_with(SOLUTIONS_EXTENSION) {
                match of_file(kinds, &path, checks)? {
                    Some(levels) => report.levels.extend(levels),
                    None if is_ours(&path) => finding = Some(Finding::error(Code::MissingFile, file, ORPHANED)),
                    None => {}
                }
            } else if !is_among_levels && !solutions_path(&path).exists() && kinds.count_levels(&path).is_some() {
                finding = Some(Finding::warning(Code::NoSolutionRecorded, file, UNRECORDED));
            }
            report.folders.extend(finding.map(|finding| LevelReport::of_folder(&folder, finding)));
        }
    }
    Ok(())
}

/// Another program may give its files the same ending.
fn is_ours(solutions: &Path) -> bool {
    Source::read_found(solutions).is_ok_and(|source| json::mentions_key(&source, "formatVersion"))
}
