//! Many levels at once, of any kind: building them from a recipe or as a range, and guarding them once shipped.
//!
//! Everything here sees a kind only through [`Kind`](crate::level::Kind).
//!
//! A [`Recipe`] is checked into a [`Plan`], which a [`Builder`] builds into a folder with a [`Manifest`]. A [`Batch`]
//! makes levels without a recipe. [`Verify`] checks folders from either, or from another tool.

mod adopt;
mod approval;
mod batch;
mod block;
mod build;
mod changes;
mod choose;
mod destination;
mod find;
mod gather;
mod hand_made;
mod history;
mod job;
mod journal;
mod manifest;
mod merge;
mod pipeline;
mod plan;
mod pool;
mod recipe;
mod report;
mod report_text;
mod result;
mod sheet;
mod sift;
mod verify;

pub(crate) use approval::is_excused;
pub use approval::{Approval, Decision, Standing, decide};
pub use batch::{Batch, OnLevel, save};
pub use build::{Builder, Progress};
pub use changes::{Changes, Moved};
pub use find::{Location, Start, find, find_starts};
pub(crate) use find::{beside_levels, natural_key, starts_in};
pub use manifest::Manifest;
pub use plan::{Plan, Shard};
pub use recipe::Recipe;
pub use report::{ChallengeDip, Dip, PackReport, Spread, Variety};
pub use result::{LevelResult, Status};
pub(crate) use verify::{Backup, replace};
pub use verify::{LevelReport, Verify, VerifyReport};

const MANIFEST: &str = "manifest.json";
const SUMMARY: &str = "summary.csv";

/// Names come from files that anyone may have written. XML cannot hold control characters, and terminals obey them.
fn printable(text: &str) -> String {
    let unfit = |c: char| (c.is_control() && c != '\n' && c != '\t') || matches!(c, '\u{fffe}' | '\u{ffff}');
    text.replace(unfit, "\u{fffd}")
}
