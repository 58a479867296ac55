//! One test for each fault that lost a user's work or misjudged her file, named for the right behaviour.

#[path = "../review/client.rs"]
mod client;
#[path = "../common/mod.rs"]
mod common;

mod reading;
#[cfg(unix)]
mod unix;
mod writing;

use common::Scratch;
use serde_json::{Value, json};

/// A scratch folder with the released pack of all kinds in `pack`, and its samples.
fn stored() -> Scratch {
    let scratch = Scratch::new();
    scratch.copy("tests/released/stored", "");
    scratch
}
