//! Files that hold many levels, such as a whole game or a set of Sokoban levels.
//!
//! `FILE#3` names the third level of one wherever a start is taken. Its solutions are recorded beside it, in
//! `NAME.solutions.json`, and `verify` holds the file to them.

use std::path::{Path, PathBuf};

use super::{Checks, Finding};
use crate::Result;
use crate::text::Source;

/// What follows a collection's name in the name of its recorded solutions.
pub(crate) const SOLUTIONS_EXTENSION: &str = "solutions.json";

/// A kind's files of many levels.
pub(crate) trait Collection: Send + Sync {
    /// The extensions that its files may have, besides those of any level.
    fn extensions(&self) -> &'static [&'static str];

    /// The collection of this name that the program carries, which opens like a file.
    fn bundled(&self, name: &str) -> Option<Source>;

    /// How many levels a file holds; `None` if it is a start by itself.
    fn count(&self, file: &Source) -> Result<Option<usize>>;

    /// One level, from 1, as a start by itself.
    fn start(&self, file: &Source, number: usize) -> Result<String>;

    /// For each level, what is wrong with its `recorded` solution. The findings' `file` is left empty.
    fn verify(&self, file: &Source, recorded: Option<&Source>, checks: &Checks) -> Result<Vec<Vec<Finding>>>;

    /// The starts of a pack as collections, one for each game, to lie beside them.
    fn gather(&self, starts: &[Source]) -> Vec<String>;

    /// Whether a file is just as [`Collection::gather`] wrote it, so that replacing it loses nothing.
    fn is_gathered(&self, file: &Source) -> bool;
}

/// Where a collection's solutions are recorded.
pub(crate) fn solutions_path(collection: &Path) -> PathBuf {
    collection.with_extension(SOLUTIONS_EXTENSION)
}

/// The solutions recorded beside a collection, if there are any.
pub(crate) fn recorded_solutions(collection: &Path) -> Result<Option<Source>> {
    let path = solutions_path(collection);
    path.exists().then(|| Source::read_found(&path)).transpose()
}

/// The file in `FILE#3`, and the number. A file that really has such a name is itself.
pub(crate) fn split_number(path: &Path) -> (&Path, Option<usize>) {
    let split = path.to_str().and_then(|path| path.rsplit_once('#'));
    match split.and_then(|(file, number)| Some((file, number.parse().ok()?))) {
        Some((file, number)) if !path.exists() => (Path::new(file), Some(number)),
        _ => (path, None),
    }
}

/// The name of the collection at this place, from 0, among those gathered beside a pack's levels.
pub(crate) fn gathered_name(place: usize) -> String {
    if place == 0 { "game.txt".into() } else { format!("game-{}.txt", place + 1) }
}

/// Whether [`gathered_name`] gives this name.
pub(crate) fn is_gathered_name(file: &str) -> bool {
    let number = file.strip_prefix("game-").and_then(|rest| rest.strip_suffix(".txt"));
    file == gathered_name(0) || number.is_some_and(|number| number.parse::<usize>().is_ok())
}
