//! The limits on a game, each well above real use and with its reason.

use crate::{Error, ErrorKind, Fault, Result, limits};

/// Bytes of text. The largest published games have about 100 KB.
pub const GAME_BYTES: usize = 4 << 20;

/// Objects. Each is a bitboard in every turn; the largest published games have a few hundred.
pub const OBJECTS: usize = 1024;

/// Tiles in a level, so that a tile's number fits 16 bits.
pub const TILES: usize = 1 << 16;

/// Tiles times layers, in all levels together. Each takes two bytes, and short rows are filled out.
pub const LEVEL_SLOTS: usize = 1 << 26;

/// Rules once directions, movements and properties are spelt out. Each property in a rule multiplies them.
pub const EXPANDED_RULES: usize = 100_000;

/// Cells and objects that those rules name, all told: a few long rules can cost as much as many short ones.
pub const EXPANDED_TERMS: usize = 4_000_000;

/// Words in one rule. Comparing its cells with one another takes the square of this.
pub const RULE_WORDS: usize = 1000;

/// Groups with a rigid rule, which is PuzzleScript's own limit.
pub const RIGID_GROUPS: usize = 30;

/// Win conditions. Real games have a handful, and each is tested in every turn.
pub const WIN_CONDITIONS: usize = 1000;

/// Faults reported at once. Later ones mostly follow from the first.
pub const FAULTS: usize = 10;

/// The error for a fault that is one of these limits.
pub fn exceeded<T>(fault: Fault) -> Result<T> {
    let refusal = Error::check(ErrorKind::Limit, vec![fault]);
    Err(refusal.expect_err("there is a fault"))
}

/// Refuses a level that is empty or past [`TILES`].
pub fn check_size(width: usize, height: usize) -> Result<()> {
    if width == 0 || height == 0 {
        return Err(Error::input("a level needs at least one tile"));
    }
    limits::check("the number of tiles in a level", width.saturating_mul(height) as u64, TILES as u64)
}
