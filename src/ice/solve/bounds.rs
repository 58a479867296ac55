//! For each tile, the fewest pushes that could bring a block from there into a goal.
//!
//! Both tables come from an easier game, in which the player stands wherever the ground allows, and a break block is
//! there or gone as suits the block. So they never overestimate, and one push lowers them by at most one. A block in
//! company may be stopped anywhere by another; the last block stops only where the ground stops it:
//!
//! ```text
//! . . . . .      in company: right, held under the goal by another block, then up
//! . . . $ .      alone: never, since every push sends it to an edge that it cannot leave
//! . o . . .
//! . . . . .
//! ```

use crate::grid::Direction;
use crate::ice::Board;
use crate::ice::field::{BARS_BLOCK, BARS_PLAYER, BREAKS, Field, FieldCell, GOAL, refill};

/// The bound of a dead tile: one from which no block ever reaches a goal.
pub(super) const DEAD: u32 = u32::MAX;

#[derive(Default)]
pub(super) struct Bounds {
    in_company: Vec<u32>,
    alone: Vec<u32>,
    /// For each cell, the directions in which a push from it has been looked at.
    swept: Vec<u8>,
    queue: Vec<FieldCell>,
}

impl Bounds {
    pub fn load(&mut self, board: &Board, field: &Field) {
        self.load_for(board, field, board.blocks.len());
    }

    /// Loads the bounds for up to so many blocks.
    pub fn load_for(&mut self, board: &Board, field: &Field, blocks: usize) {
        self.queue.clear();
        for (y, row) in (0..).zip(board.ground.rows()) {
            let first = field.cell(crate::grid::Tile::new(0, y));
            self.queue.extend((first..).zip(row).filter(|(_, ground)| ground.is_goal()).map(|(cell, _)| cell));
        }
        let goals = self.queue.len();
        sweep::<true>(field, &mut self.alone, &mut self.swept, &mut self.queue);
        self.queue.truncate(goals);
        if blocks > 1 {
            sweep::<false>(field, &mut self.in_company, &mut self.swept, &mut self.queue);
        }
    }

    /// The bound for a block on this cell, while so many blocks are on the board.
    #[inline]
    pub fn of(&self, cell: FieldCell, blocks: usize) -> u32 {
        (if blocks > 1 { &self.in_company } else { &self.alone })[cell as usize]
    }
}

/// A breadth-first search backwards from the goals, which `queue` holds. It passes each cell once in each direction.
fn sweep<const ALONE: bool>(field: &Field, pushes: &mut Vec<u32>, swept: &mut Vec<u8>, queue: &mut Vec<FieldCell>) {
    refill(pushes, field.cells(), DEAD);
    refill(swept, field.cells(), 0);
    queue.iter().for_each(|&goal| pushes[goal as usize] = 0);
    let mut next = 0;
    while let Some(&end) = queue.get(next) {
        next += 1;
        let further = pushes[end as usize] + 1;
        for direction in Direction::ALL {
            if ALONE && further > 1 && field.flags(field.step(end, direction)) & BARS_BLOCK == 0 {
                continue;
            }
            let (back, bit) = (direction.opposite(), 1 << direction as u8);
            let mut from = field.step(end, back);
            while swept[from as usize] & bit == 0 && may_lack(field.flags(from), BARS_BLOCK | GOAL) {
                swept[from as usize] |= bit;
                let stance = field.step(from, back);
                if pushes[from as usize] == DEAD && may_lack(field.flags(stance), BARS_PLAYER) {
                    pushes[from as usize] = further;
                    queue.push(from);
                }
                from = stance;
            }
        }
    }
}

/// Whether a cell is without these flags, or will be once it breaks.
#[inline]
fn may_lack(flags: u8, unwanted: u8) -> bool {
    flags & unwanted == 0 || flags & BREAKS != 0
}
