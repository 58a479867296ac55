//! Many levels at once, of any kind: building them from a recipe or as a range, and guarding them once shipped.
//!
//! Everything here sees a kind only through [`Kind`](crate::level::Kind).

mod approval;
mod batch;
mod find;
mod ordered;
mod result;
mod sheet;
mod verify;

pub use approval::{Approval, Decision, Standing, decide};
pub use batch::{Batch, OnLevel, save};
pub use find::{Location, Start, find, find_starts};
pub use result::{LevelResult, Status};
pub use verify::{LevelReport, Verify, VerifyReport};

const MANIFEST: &str = "manifest.json";
const SUMMARY: &str = "summary.csv";

/// A number and its noun, such as `1 level` or `2 levels`.
fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
