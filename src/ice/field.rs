//! The one implementation of sliding and walking, laid out for speed. Playing and searching both run on it.
//!
//! A cell is a tile's index in rows that a ring of stop blocks surrounds. Rows are padded to a multiple of 64 cells,
//! so the same index finds a tile's bit in a set of words, and the player's region floods a word at a time.

use super::{Board, Ground};
use crate::grid::{Direction, Tile};

pub(super) type Cell = u32;

pub(super) const BARS_BLOCK: u8 = 1;
pub(super) const BARS_PLAYER: u8 = 2;
pub(super) const GOAL: u8 = 4;
pub(super) const BREAKS: u8 = 8;
const BLOCK: u8 = 16;
const WALL: u8 = BARS_BLOCK | BARS_PLAYER;

/// Where a pushed block ends.
#[derive(Clone, Copy, Debug)]
pub(super) struct Glide {
    pub to: Cell,
    /// It entered a goal.
    pub sinks: bool,
    /// It broke the break block beyond `to`.
    pub breaks: bool,
    /// It started on or crossed a player void, so the player cannot be sure to follow it.
    pub over_void: bool,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Field {
    stride: u32,
    flags: Vec<u8>,
    /// The cells that the player may stand on.
    open: Vec<u64>,
    /// The cells that the last flood came to.
    reached: Vec<u64>,
    queue: Vec<u32>,
}

impl Field {
    /// Takes a board's ground, without its blocks.
    pub fn load(&mut self, board: &Board) {
        let stride = (board.ground.width() as usize + 2).next_multiple_of(64);
        let cells = stride * (board.ground.height() as usize + 2);
        self.stride = stride as u32;
        self.flags.clear();
        self.flags.resize(cells, WALL);
        self.open.clear();
        self.open.resize(cells / 64, 0);
        self.reached.resize(cells / 64, 0);
        for (y, row) in board.ground.rows().enumerate() {
            for (cell, &ground) in ((y + 1) * stride + 1..).zip(row) {
                let flags = flags_of(ground);
                self.flags[cell] = flags;
                self.open[cell / 64] |= u64::from(flags & BARS_PLAYER == 0) << (cell % 64);
            }
        }
    }

    pub fn cells(&self) -> usize {
        self.flags.len()
    }

    /// The cell of a tile of the board.
    pub fn cell(&self, tile: Tile) -> Cell {
        (tile.y + 1) as u32 * self.stride + (tile.x + 1) as u32
    }

    pub fn tile(&self, cell: Cell) -> Tile {
        Tile::new((cell % self.stride) as i32 - 1, (cell / self.stride) as i32 - 1)
    }

    #[inline]
    pub fn step(&self, cell: Cell, direction: Direction) -> Cell {
        cell.wrapping_add([self.stride.wrapping_neg(), u32::MAX, 1, self.stride][direction as usize])
    }

    #[inline]
    pub fn flags(&self, cell: Cell) -> u8 {
        self.flags[cell as usize]
    }

    #[inline]
    pub fn can_stand(&self, cell: Cell) -> bool {
        self.flags(cell) & (BARS_PLAYER | BLOCK) == 0
    }

    #[inline]
    fn toggle(&mut self, cell: Cell, flags: u8, opens: bool) {
        self.flags[cell as usize] ^= flags;
        self.open[cell as usize / 64] ^= u64::from(opens) << (cell % 64);
    }

    /// Puts a block down, or lifts it again.
    #[inline]
    pub fn toggle_block(&mut self, cell: Cell) {
        self.toggle(cell, BLOCK, self.flags(cell) & BARS_PLAYER == 0);
    }

    /// Breaks a break block, or mends it again.
    #[inline]
    pub fn toggle_break(&mut self, cell: Cell) {
        self.toggle(cell, WALL | BREAKS, true);
    }

    /// Where the block on `from` would slide to; `None` if it cannot move.
    #[inline]
    pub fn glide(&self, from: Cell, direction: Direction) -> Option<Glide> {
        let (mut to, mut crossed) = (from, self.flags(from));
        loop {
            let next = self.step(to, direction);
            let flags = self.flags(next);
            if flags & (BARS_BLOCK | BLOCK | GOAL) != 0 {
                let (sinks, breaks, over_void) = (flags & GOAL != 0, flags & BREAKS != 0, crossed & BARS_PLAYER != 0);
                let to = if sinks { next } else { to };
                return (to != from).then_some(Glide { to, sinks, breaks, over_void });
            }
            (to, crossed) = (next, crossed | flags);
        }
    }

    /// Makes a glide, or takes it back.
    #[inline]
    pub fn toggle_glide(&mut self, from: Cell, direction: Direction, glide: Glide) {
        self.toggle_block(from);
        if !glide.sinks {
            self.toggle_block(glide.to);
        }
        if glide.breaks {
            self.toggle_break(self.step(glide.to, direction));
        }
    }

    /// Walks out from a cell, and says whether it came to all the `wanted` ones. It stops as soon as it has, so only
    /// after `false` does [`Field::is_reached`] know the whole region.
    pub fn flood(&mut self, from: Cell, mut wanted: &[Cell]) -> bool {
        self.reached.fill(0);
        self.queue.clear();
        self.spread(from as usize / 64, 1 << (from % 64));
        let row = self.stride as usize / 64;
        let mut next = 0;
        loop {
            while wanted.first().is_some_and(|&cell| self.is_reached(cell)) {
                wanted = &wanted[1..];
            }
            if wanted.is_empty() {
                return true;
            }
            let Some(&word) = self.queue.get(next) else { return false };
            next += 1;
            let word = word as usize;
            let bits = self.reached[word];
            self.spread(word - row, bits);
            self.spread(word + row, bits);
            if row > 1 {
                self.spread(word - 1, bits << 63);
                self.spread(word + 1, bits >> 63);
            }
        }
    }

    /// Finds the whole region around a cell.
    pub fn flood_all(&mut self, from: Cell) {
        // Cell 0 is in the ring, so no walk ever comes to it.
        self.flood(from, &[0]);
    }

    #[inline]
    pub fn is_reached(&self, cell: Cell) -> bool {
        self.reached[cell as usize / 64] >> (cell % 64) & 1 != 0
    }

    #[inline(always)]
    fn spread(&mut self, word: usize, seeds: u64) {
        let open = self.open[word];
        let fresh = seeds & open & !self.reached[word];
        if fresh != 0 {
            self.reached[word] |= runs_holding(fresh, open);
            self.queue.push(word as u32);
        }
    }
}

fn flags_of(ground: Ground) -> u8 {
    match ground {
        Ground::Floor => 0,
        Ground::Stop | Ground::Void => WALL,
        Ground::Break => WALL | BREAKS,
        Ground::Goal | Ground::UsedGoal => GOAL,
        Ground::BlockVoid => BARS_BLOCK,
        Ground::PlayerVoid => BARS_PLAYER,
    }
}

/// The runs of set bits in `open` that hold a bit of `seeds`. A carry fills upwards, and doubling shifts downwards.
#[inline]
fn runs_holding(seeds: u64, open: u64) -> u64 {
    let upwards = (open.wrapping_add(seeds) ^ open) & open;
    let (mut filled, mut clear) = (seeds, open);
    for shift in [1, 2, 4, 8, 16, 32] {
        filled |= clear & (filled >> shift);
        clear &= clear >> shift;
    }
    filled | upwards
}
