//! Generates Cellular levels.

mod options;

pub use options::{Difficulty, Options, Progression};

use crate::level::{self, Build, Request};
use crate::{Error, Result};

/// Refuses impossible options, and returns them as they are stored.
pub(crate) fn prepare(options: &level::Options) -> Result<level::Options> {
    level::Options::from_typed(&options.typed::<Options>()?)
}

/// Searches for the level, and proves it from its files.
pub(crate) fn build(_request: &Request) -> Result<Build> {
    Err(Error::options("not built yet"))
}
