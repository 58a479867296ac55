//! Tests and writes on bitboards.
//!
//! A run of cells is known by its first tile. To find the tiles where it matches, each feature's bitboard is shifted
//! back by its cell's distance from that tile, and all are combined. For `right [ > player | crate ]`:
//!
//! ```text
//! moving right   player    crate     crate, shifted   matches
//!   . 1 . .      . 1 . .   . . 1 1      . 1 1 .       . 1 . .
//! ```
//!
//! A shift brings in bits of the next column or bitboard, but only to tiles where the run has no room anyway.

use std::sync::Arc;

/// One bitboard, shifted by some tiles.
#[derive(Clone, Copy, Debug)]
pub struct Shifted {
    word: u32,
    bits: u32,
}

impl Shifted {
    pub fn new(start: usize, tiles: usize) -> Shifted {
        Shifted { word: (start + tiles / 64) as u32, bits: (tiles % 64) as u32 }
    }

    #[inline(always)]
    pub fn read<const N: usize>(self, boards: &[u64], word: usize) -> [u64; N] {
        let at = self.word as usize + word;
        let words = &boards[at..at + N + 1];
        std::array::from_fn(|i| ((u128::from(words[i + 1]) << 64 | u128::from(words[i])) >> (self.bits % 64)) as u64)
    }

    /// Sets or clears the bits that `tiles` are shifted to, and gives those that changed.
    #[inline(always)]
    fn write<const SETS: bool>(self, boards: &mut [u64], word: usize, tiles: u64) -> u64 {
        let (at, spread) = (self.word as usize + word, u128::from(tiles) << (self.bits % 64));
        let mut flipped = 0;
        for (word, bits) in boards[at..at + 2].iter_mut().zip([spread as u64, (spread >> 64) as u64]) {
            let flips = bits & if SETS { !*word } else { *word };
            *word ^= flips;
            flipped |= flips;
        }
        flipped
    }
}

/// One alternative of a clause.
#[derive(Clone, Copy, Debug)]
struct Literal {
    board: Shifted,
    /// All ones if the feature must be absent.
    inverter: u64,
    ends_clause: bool,
}

/// A condition on tiles: every clause must hold, by any of its alternatives.
#[derive(Clone, Debug)]
pub struct Filter {
    /// The tiles that it may hold for, in whole blocks.
    room: Arc<[u64]>,
    literals: Vec<Literal>,
}

impl Filter {
    pub fn new(room: Arc<[u64]>) -> Filter {
        Filter { room, literals: Vec::new() }
    }

    /// Adds a clause: one of these is set, or if not `is_set`, one of them is clear. There must be at least one.
    pub fn require(&mut self, boards: impl IntoIterator<Item = Shifted>, is_set: bool) {
        let inverter = if is_set { 0 } else { u64::MAX };
        self.literals.extend(boards.into_iter().map(|board| Literal { board, inverter, ends_clause: false }));
        if let Some(last) = self.literals.last_mut() {
            last.ends_clause = true;
        }
    }

    /// Writes the tiles that pass to `found`, and says whether there are any.
    #[inline(always)]
    pub fn find<const N: usize>(&self, boards: &[u64], found: &mut [u64]) -> bool {
        let mut any = 0;
        for (block, (room, found)) in self.room.as_chunks::<N>().0.iter().zip(found.as_chunks_mut::<N>().0).enumerate()
        {
            *found = self.sift(boards, block * N, *room);
            any |= union(*found);
            if N < super::layout::WIDEST_BLOCK {
                break;
            }
        }
        any != 0
    }

    pub fn holds_at(&self, boards: &[u64], tile: usize) -> bool {
        self.sift(boards, tile / 64, [1 << (tile % 64)]) != [0]
    }

    #[inline(always)]
    fn sift<const N: usize>(&self, boards: &[u64], word: usize, mut tiles: [u64; N]) -> [u64; N] {
        let mut clause = [0; N];
        for literal in &self.literals {
            let bits = literal.board.read::<N>(boards, word);
            clause = std::array::from_fn(|i| clause[i] | (bits[i] ^ literal.inverter));
            if literal.ends_clause {
                tiles = std::array::from_fn(|i| tiles[i] & clause[i]);
                if union(tiles) == 0 {
                    break;
                }
                clause = [0; N];
            }
        }
        tiles
    }
}

#[inline(always)]
fn union<const N: usize>(words: [u64; N]) -> u64 {
    words.into_iter().fold(0, |all, word| all | word)
}

/// What a run of cells does to the tiles that it matched.
#[derive(Clone, Debug, Default)]
pub struct Writes {
    pub sets: Vec<Shifted>,
    pub clears: Vec<Shifted>,
}

impl Writes {
    /// Applies them at these tiles of one word, and says whether anything changed.
    #[inline(always)]
    pub fn apply(&self, boards: &mut [u64], word: usize, tiles: u64) -> bool {
        let mut flipped = 0;
        self.clears.iter().for_each(|board| flipped |= board.write::<false>(boards, word, tiles));
        self.sets.iter().for_each(|board| flipped |= board.write::<true>(boards, word, tiles));
        flipped != 0
    }
}

#[inline(always)]
pub fn is_set(board: &[u64], tile: usize) -> bool {
    board[tile / 64] >> (tile % 64) & 1 != 0
}

/// The places of a word's set bits, rising.
#[inline(always)]
pub fn ones(mut word: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let place = (word != 0).then_some(word.trailing_zeros() as usize);
        word &= word.wrapping_sub(1);
        place
    })
}

/// The tiles of a bitboard, rising.
pub fn tiles(board: &[u64]) -> impl Iterator<Item = usize> {
    board.iter().enumerate().flat_map(|(index, &word)| ones(word).map(move |place| index * 64 + place))
}
