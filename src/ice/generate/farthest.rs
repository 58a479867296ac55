//! The best starts for one or two blocks on given ground, found by searching backwards from the win.
//!
//! Solving forwards judges one start. One search backwards judges them all, for the price of about three: it finds how
//! many pushes each placing of the blocks needs, and in how many ways. It plays an easier game, in which the player
//! stands wherever the ground allows and nothing breaks, so its answer is only a proposal for the solver.

use crate::grid::Tile;
use crate::ice::{Board, Ground};
use crate::seed::Stream;

/// The pairs of tiles grow with the square of the board, and larger boards have room for long routes without this.
const MOST_TILES: usize = 170;

/// What a start loses, in pushes, when its solutions grow by a factor of e.
const SOLUTIONS_COST: f32 = 0.7;

/// A block that has gone into a goal. It is a cell of the ring, where none can be.
const HOME: u16 = 0;

const CROSSED: u8 = 1;
const STOOD_ON: u8 = 2;
const STOPS: u8 = 4;
const PLAIN: u8 = 8;

/// The search, with buffers that it keeps from one board to the next. Cells are in rows with a ring around them.
#[derive(Default)]
pub(super) struct BackwardSearch {
    stride: usize,
    flags: Vec<u8>,
    goals: Vec<u16>,
    /// For each pair of cells, the lower first: 0, or 1 more than its place in `placings`.
    places: Vec<u16>,
    /// In order of their pushes.
    placings: Vec<BlockPlacing>,
}

#[derive(Clone, Copy)]
struct BlockPlacing {
    cells: [u16; 2],
    pushes: u16,
    solutions: f32,
}

impl BackwardSearch {
    pub fn suits(board: &Board) -> bool {
        board.ground.values().len() <= MOST_TILES && (1..=2).contains(&board.blocks.len())
    }

    /// The placings that the last search met.
    pub fn states(&self) -> u64 {
        self.placings.len() as u64
    }

    /// Tiles for the board's blocks from which they need as many pushes as may be, up to `most`, in few ways.
    pub fn farthest(&mut self, board: &Board, most: usize, stream: &mut Stream) -> Option<Vec<Tile>> {
        self.load(board);
        let blocks = board.blocks.len();
        let mut next = 0;
        while let Some(&placing) = self.placings.get(next).filter(|placing| usize::from(placing.pushes) < most) {
            self.draw_back(placing, blocks);
            next += 1;
        }
        let is_start = |placing: &&BlockPlacing| {
            placing.cells[2 - blocks..].iter().all(|&cell| self.flags[usize::from(cell)] & PLAIN != 0)
        };
        let (mut best, mut best_worth) = (None, f32::MIN);
        for placing in self.placings.iter().rev().filter(is_start) {
            if f32::from(placing.pushes) + 1.0 < best_worth {
                break;
            }
            let worth =
                f32::from(placing.pushes) - SOLUTIONS_COST * libm::logf(placing.solutions) + stream.unit() as f32;
            if worth > best_worth {
                (best, best_worth) = (Some(placing.cells), worth);
            }
        }
        let tile =
            |&cell: &u16| Tile::new(i32::from(cell) % self.stride as i32 - 1, i32::from(cell) / self.stride as i32 - 1);
        Some(best?[2 - blocks..].iter().map(tile).collect())
    }

    fn load(&mut self, board: &Board) {
        self.stride = board.ground.width() as usize + 2;
        self.flags.clear();
        self.flags.resize(self.stride * (board.ground.height() as usize + 2), STOPS);
        self.goals.clear();
        for (tile, &ground) in board.ground.tiles().zip(board.ground.values()) {
            let cell = (tile.y as usize + 1) * self.stride + tile.x as usize + 1;
            let flag = |holds: bool, flag: u8| if holds { flag } else { 0 };
            self.flags[cell] = flag(ground.holds_block(), CROSSED)
                | flag(ground.holds_player(), STOOD_ON)
                | flag(!ground.holds_block() && !ground.is_goal(), STOPS)
                | flag(ground == Ground::Floor && board.start != Some(tile), PLAIN);
            self.goals.extend(ground.is_goal().then_some(cell as u16));
        }
        self.places.clear();
        self.places.resize(self.flags.len().pow(2), 0);
        self.placings.clear();
        self.placings.push(BlockPlacing { cells: [HOME; 2], pushes: 0, solutions: 1.0 });
    }

    /// Notes every placing from which one push leads to this one.
    fn draw_back(&mut self, after: BlockPlacing, blocks: usize) {
        let [low, high] = after.cells;
        let steps = [1, -1, self.stride as isize, -(self.stride as isize)];
        for (moved, other) in [(low, high), (high, low)] {
            if moved != HOME {
                for step in steps {
                    let beyond = usize::from(moved).wrapping_add_signed(step);
                    if self.flags[beyond] & STOPS != 0 || beyond == usize::from(other) {
                        self.draw_along(after, moved, -step, other);
                    }
                }
            }
        }
        if high == HOME || (low == HOME && blocks == 2) {
            for goal in 0..self.goals.len() {
                steps.into_iter().for_each(|step| self.draw_along(after, self.goals[goal], step, high));
            }
        }
    }

    #[inline]
    fn draw_along(&mut self, after: BlockPlacing, end: u16, back: isize, other: u16) {
        let other = usize::from(other);
        let mut from = usize::from(end).wrapping_add_signed(back);
        while self.flags[from] & CROSSED != 0 && from != other {
            let stance = from.wrapping_add_signed(back);
            if self.flags[stance] & STOOD_ON != 0 && stance != other {
                let (low, high) = (from.min(other), from.max(other));
                let place = &mut self.places[low * self.flags.len() + high];
                if *place == 0 {
                    self.placings.push(BlockPlacing {
                        cells: [low as u16, high as u16],
                        pushes: after.pushes + 1,
                        ..after
                    });
                    *place = self.placings.len() as u16;
                } else {
                    let known = &mut self.placings[usize::from(*place) - 1];
                    known.solutions += if known.pushes > after.pushes { after.solutions } else { 0.0 };
                }
            }
            from = stance;
        }
    }
}
