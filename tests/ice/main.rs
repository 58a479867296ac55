//! Ice: the rules, both searches, generating, files, verifying, explaining and repairing.

#[path = "../common/mod.rs"]
mod common;
mod files;
mod generating;
mod mending;
mod pictures;
mod properties;
mod reference;
mod requiring;
mod shipped;
mod solving;
mod verifying;

use levelsmith::ice::Board;
use levelsmith::text::Source;

/// Won by `3,2 up`, which breaks the break block, and `3,1 left`.
const TWO_PUSHES: &str = "...%..\n.$....\n...o..\n......\n";

fn board(text: &str) -> Board {
    Board::parse(&Source::new("board", text)).unwrap()
}
