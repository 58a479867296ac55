//! Choosing tiles for garbage so that a proof can still afford the board.
//!
//! Garbage in a block's way is a false stop, from which the block can be sent against further garbage. On a large board
//! that doubles the tiles on which each block can rest, and the states grow as that to the power of the blocks. A few
//! false stops mislead a player as well as many, so most pieces go where few slides pass.

use crate::grid::{Direction, Grid, Tile};
use crate::ice::Board;
use crate::ice::solve::Guided;

/// A board whose proof takes fewer states can afford garbage anywhere.
const SMALL_PROOF: u64 = 150;
/// One piece in so many still goes anywhere, and the others on the quietest of so many times as many tiles.
const ANYWHERE_ONE_IN: usize = 6;
const CHOICES: usize = 4;

/// Brings to the front of the shuffled `open` tiles those for so many pieces, the quietest last. `search` has just
/// proven the board.
pub(super) fn prefer_quiet_tiles(board: &Board, search: &Guided, open: &mut [Tile], pieces: usize) {
    if search.states() < SMALL_PROOF {
        return;
    }
    let (traffic, anywhere) = (traffic(board, search), pieces.div_ceil(ANYWHERE_ONE_IN));
    let offered = open.len().min(pieces * CHOICES);
    open[anywhere..offered].sort_by_key(|&tile| traffic[tile]);
    open[..pieces].sort_by_key(|&tile| std::cmp::Reverse(traffic[tile]));
}

/// For each tile, how many of the searched states have a block in a clear line with it.
fn traffic(board: &Board, search: &Guided) -> Grid<u64> {
    let mut rests = board.ground.map(|_| 0);
    search.block_tiles().for_each(|tile| rests[tile] += 1);
    let mut traffic = rests.clone();
    for rest in rests.tiles().filter(|&tile| rests[tile] > 0) {
        for direction in Direction::ALL {
            let mut tile = rest.step(direction);
            while board.ground.get(tile).is_some_and(|ground| ground.holds_block()) {
                traffic[tile] += rests[rest];
                tile = tile.step(direction);
            }
        }
    }
    traffic
}
