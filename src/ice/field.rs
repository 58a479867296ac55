//! The one implementation of sliding and walking, laid out for speed. Playing and searching both run on it.
//!
//! A cell is a tile's index in rows that a ring of stop blocks surrounds. Rows are padded to a power of two of at
//! least 64 cells, so the same index finds a tile's bit in a set of words. A slide is then a scan for the next set
//! bit, and the player's region floods a word at a time.

use super::{Board, Ground};
use crate::grid::{Direction, Tile};

pub(super) type FieldCell = u32;

pub(super) const BARS_BLOCK: u8 = 1;
pub(super) const BARS_PLAYER: u8 = 2;
pub(super) const GOAL: u8 = 4;
pub(super) const BREAKS: u8 = 8;
const WALL: u8 = BARS_BLOCK | BARS_PLAYER;

/// Where a pushed block ends.
#[derive(Clone, Copy, Debug)]
pub(super) struct Glide {
    pub to: FieldCell,
    /// It entered a goal.
    pub sinks: bool,
    /// It broke the break block beyond `to`.
    pub breaks: bool,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Field {
    /// The cells in a padded row, and in a padded column.
    stride: u32,
    column_stride: u32,
    has_player_voids: bool,
    /// The cells that end a slide, by rows and again by columns.
    halts: Vec<u64>,
    halts_by_column: Vec<u64>,
    flags: Vec<u8>,
    /// The cells that the player may stand on.
    open: Vec<u64>,
    /// The cells that the last flood came to.
    reached: Vec<u64>,
    /// The words that it passed.
    queue: Vec<u32>,
    /// The words that all floods have passed: what walking has cost on this board.
    pub walked: u64,
}

impl Field {
    /// Takes a board's ground, without its blocks.
    pub fn load(&mut self, board: &Board) {
        let (width, height) = (board.ground.width() as usize + 2, board.ground.height() as usize + 2);
        let (stride, column_stride) = (width.next_power_of_two().max(64), height.next_multiple_of(64));
        (self.stride, self.column_stride) = (stride as u32, column_stride as u32);
        refill(&mut self.flags, stride * height, WALL);
        refill(&mut self.open, stride * height / 64, 0);
        refill(&mut self.reached, stride * height / 64, 0);
        refill(&mut self.halts, stride * height / 64, u64::MAX);
        refill(&mut self.halts_by_column, column_stride * width / 64, u64::MAX);
        self.queue.clear();
        self.walked = 0;
        self.has_player_voids = board.ground.values().contains(&Ground::PlayerVoid);
        for (y, row) in (1..).zip(board.ground.rows()) {
            for (cell, &ground) in (y * self.stride + 1..).zip(row) {
                let flags = flags_of(ground);
                self.toggle(cell, WALL ^ flags, flags & BARS_PLAYER == 0, flags & (BARS_BLOCK | GOAL) == 0);
            }
        }
    }

    pub fn cells(&self) -> usize {
        self.flags.len()
    }

    /// The cell of a tile of the board.
    pub fn cell(&self, tile: Tile) -> FieldCell {
        (tile.y + 1) as u32 * self.stride + (tile.x + 1) as u32
    }

    pub fn tile(&self, cell: FieldCell) -> Tile {
        Tile::new((cell % self.stride) as i32 - 1, (cell / self.stride) as i32 - 1)
    }

    #[inline]
    pub fn step(&self, cell: FieldCell, direction: Direction) -> FieldCell {
        cell.wrapping_add([self.stride.wrapping_neg(), u32::MAX, 1, self.stride][direction as usize])
    }

    #[inline]
    pub fn flags(&self, cell: FieldCell) -> u8 {
        self.flags[cell as usize]
    }

    #[inline]
    pub fn can_stand(&self, cell: FieldCell) -> bool {
        self.open[cell as usize / 64] >> (cell % 64) & 1 != 0
    }

    /// A cell's index when the board is laid out by columns.
    #[inline]
    fn by_column(&self, cell: FieldCell) -> u32 {
        (cell & (self.stride - 1)) * self.column_stride + (cell >> self.stride.trailing_zeros())
    }

    /// Flips some flags of a cell, and whether it is open to the player and to a sliding block.
    #[inline(always)]
    fn toggle(&mut self, cell: FieldCell, flags: u8, for_player: bool, for_block: bool) {
        let turned = self.by_column(cell);
        self.flags[cell as usize] ^= flags;
        self.open[cell as usize / 64] ^= u64::from(for_player) << (cell % 64);
        self.halts[cell as usize / 64] ^= u64::from(for_block) << (cell % 64);
        self.halts_by_column[turned as usize / 64] ^= u64::from(for_block) << (turned % 64);
    }

    /// Puts a block down, or lifts it again.
    #[inline]
    pub fn toggle_block(&mut self, cell: FieldCell) {
        self.toggle(cell, 0, self.flags(cell) & BARS_PLAYER == 0, true);
    }

    /// Breaks a break block, or mends it again.
    #[inline]
    pub fn toggle_break(&mut self, cell: FieldCell) {
        self.toggle(cell, WALL | BREAKS, true, true);
    }

    /// Where the block on `from` would slide to. That is `from` itself if it cannot move.
    #[inline(always)]
    pub fn glide(&self, from: FieldCell, direction: Direction) -> Glide {
        let halt = match direction {
            Direction::Up => from - distance_back(&self.halts_by_column, self.by_column(from)) * self.stride,
            Direction::Left => from - distance_back(&self.halts, from),
            Direction::Right => from + distance_on(&self.halts, from),
            Direction::Down => from + distance_on(&self.halts_by_column, self.by_column(from)) * self.stride,
        };
        let flags = self.flags(halt);
        let sinks = flags & GOAL != 0;
        Glide {
            to: if sinks { halt } else { self.step(halt, direction.opposite()) },
            sinks,
            breaks: flags & BREAKS != 0,
        }
    }

    /// The furthest tile behind a block to which the player is sure to be able to follow it as it slides.
    #[inline]
    pub fn follow(&self, from: FieldCell, direction: Direction, to: FieldCell) -> FieldCell {
        let mut cell = if self.has_player_voids { from } else { to };
        while cell != to && self.flags(cell) & BARS_PLAYER == 0 {
            cell = self.step(cell, direction);
        }
        self.step(cell, direction.opposite())
    }

    /// Makes a glide, or takes it back.
    #[inline]
    pub fn toggle_glide(&mut self, from: FieldCell, direction: Direction, glide: Glide) {
        self.toggle_block(from);
        if !glide.sinks {
            self.toggle_block(glide.to);
        }
        if glide.breaks {
            self.toggle_break(self.step(glide.to, direction));
        }
    }

    /// As [`Field::toggle_glide`], but for the player alone, which is quicker. Nothing may slide until it is taken back.
    #[inline]
    pub fn toggle_glide_for_player(&mut self, from: FieldCell, direction: Direction, glide: Glide) {
        let beyond = self.step(glide.to, direction);
        let holds_player = |cell| self.flags(cell) & BARS_PLAYER == 0;
        for (cell, flips) in
            [(from, holds_player(from)), (glide.to, !glide.sinks & holds_player(glide.to)), (beyond, glide.breaks)]
        {
            self.open[cell as usize / 64] ^= u64::from(flips) << (cell % 64);
        }
    }

    /// Walks out from a cell, and says whether it came to all the `wanted` ones. It stops as soon as it has, so only
    /// after `false` does [`Field::is_reached`] know the whole region.
    pub fn flood(&mut self, from: FieldCell, mut wanted: &[FieldCell]) -> bool {
        self.walked += self.queue.len() as u64;
        self.queue.drain(..).for_each(|word| self.reached[word as usize] = 0);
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

    /// Whether the open sides of a cell are all joined by its own corners, so that no flood is needed to tell.
    #[inline]
    pub fn is_walked_round(&self, cell: FieldCell) -> bool {
        let (above, below) = (cell - self.stride, cell + self.stride);
        let sides = [above, cell + 1, below, cell - 1].map(|side| self.can_stand(side));
        let corners = [above + 1, below + 1, below - 1, above - 1].map(|corner| self.can_stand(corner));
        // Each unbroken run of sides has one end.
        (0..4).map(|n| u32::from(sides[n] & !(corners[n] & sides[(n + 1) % 4]))).sum::<u32>() <= 1
    }

    /// Finds the whole region around a cell.
    pub fn flood_all(&mut self, from: FieldCell) {
        // Cell 0 is in the ring, so no walk ever comes to it.
        self.flood(from, &[0]);
    }

    #[inline]
    pub fn is_reached(&self, cell: FieldCell) -> bool {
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

pub(super) fn refill<T: Copy>(values: &mut Vec<T>, length: usize, value: T) {
    values.clear();
    values.resize(length, value);
}

/// How far it is from a bit to the next set one. The ring around the board makes sure that there is one.
#[inline]
fn distance_on(words: &[u64], from: u32) -> u32 {
    let (mut word, mut bits) = (from / 64, words[from as usize / 64] & (!1 << (from % 64)));
    while bits == 0 {
        word += 1;
        bits = words[word as usize];
    }
    word * 64 + bits.trailing_zeros() - from
}

#[inline]
fn distance_back(words: &[u64], from: u32) -> u32 {
    let (mut word, mut bits) = (from / 64, words[from as usize / 64] & !(u64::MAX << (from % 64)));
    while bits == 0 {
        word -= 1;
        bits = words[word as usize];
    }
    from - (word * 64 + bits.ilog2())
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
