//! Finds an arrangement of a Cellular start that wins as played.

use super::Fixture;
use crate::level::{Build, Request};
use crate::text::Source;
use crate::{Error, Result};

/// Solves a hand-made start into a whole level.
pub(crate) fn adopt(start: &Source, _request: &Request) -> Result<Build> {
    Err(Error::input("not built yet").in_file(start.name()))
}

/// The moves that a blind search tries before its first win, or `None` if it has not won within `budget` moves.
pub(crate) fn effort(_level: &Fixture, _seed: u64, _budget: u64) -> Option<u64> {
    None
}
