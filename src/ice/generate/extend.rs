//! Putting one more push in front of a solution, with no repeat and no reversal.
//!
//! The rest of the solution still wins, so the board needs one more push unless a shortcut has opened. Where there is
//! room that is mostly so, and a route grows far quicker this way than by blind changes.
//!
//! Going back in time, a block that is drawn to the side of another lets that one be drawn away with no stop block.
//! Played forwards, the two need one another:
//!
//! ```text
//! . . . . .                    . . . . .                    . . . . .
//! . . A . .   B is drawn up:   . . A B .   A is drawn left: A . . B .
//! . . . B .                    . . . . .                    . . . . .
//! . . . . .                    . . . # .                    . . . # .
//! ```

use super::Draft;
use crate::grid::{Direction, Tile};
use crate::ice::{Board, Ground, Slide};
use crate::seed::Stream;

/// How much likelier a push is drawn if a block stops it, and if it starts where it can stop the next one drawn.
const BLOCK_STOP_WEIGHT: f64 = 300.0;
const BESIDE_BLOCK_WEIGHT: f64 = 300.0;

/// A push that would bring a block to where it now starts.
#[derive(Clone, Copy)]
struct EarlierPush {
    block: usize,
    from: Tile,
    /// The piece to put down, unless something stops the block already.
    stopper: Option<(Tile, Ground)>,
}

/// Draws a block back by one push. `None` if there is no room for any.
pub(super) fn extend(draft: &mut Draft, solution: &[Slide], piece: Option<Ground>, stream: &mut Stream) -> Option<()> {
    let (board, used) = (&draft.board, draft.used_tiles(solution));
    let mut pushes: Vec<(EarlierPush, f64)> = Vec::new();
    for (block, &rest) in board.blocks.iter().enumerate() {
        // A block with few pushes is favoured, so that none is left as a gift.
        let own_pushes = solution.iter().filter(|slide| slide.block == block).count().max(1) as f64;
        for direction in turns(solution, block) {
            let beyond = rest.step(direction);
            let (stopper, weight) = match board.ground.get(beyond) {
                _ if board.blocks.contains(&beyond) => (None, BLOCK_STOP_WEIGHT),
                None | Some(Ground::Stop | Ground::BlockVoid | Ground::Void) => (None, 1.0),
                Some(_) => match piece.filter(|&piece| piece == Ground::Break || !used[beyond]) {
                    Some(piece) if board.is_plain(beyond) && !piece.holds_block() => (Some((beyond, piece)), 1.0),
                    _ => continue,
                },
            };
            for from in starts_behind(board, rest, direction) {
                let can_stop = |(other, &tile): (usize, &Tile)| {
                    other != block && turns(solution, other).any(|way| tile.step(way) == from)
                };
                let beside = if board.blocks.iter().enumerate().any(can_stop) { BESIDE_BLOCK_WEIGHT } else { 1.0 };
                pushes.push((EarlierPush { block, from, stopper }, weight * beside / own_pushes));
            }
        }
    }
    let mut left = stream.unit() * pushes.iter().map(|(_, weight)| weight).sum::<f64>();
    let &(EarlierPush { block, from, stopper }, _) = pushes.iter().find(|(_, weight)| {
        left -= weight;
        left < 0.0
    })?;
    draft.board.blocks[block] = from;
    if let Some((tile, piece)) = stopper {
        draft.board.ground[tile] = piece;
        draft.placed.push(tile);
    }
    Some(())
}

/// The directions at right angles to a block's first push.
fn turns(solution: &[Slide], block: usize) -> impl Iterator<Item = Direction> {
    let first = solution.iter().find(|slide| slide.block == block).map(|slide| slide.push.direction);
    Direction::ALL.into_iter().filter(move |&way| first != Some(way) && first != Some(way.opposite()))
}

/// The plain tiles from which a push in this direction would slide a block to `end`.
fn starts_behind(board: &Board, end: Tile, direction: Direction) -> impl Iterator<Item = Tile> {
    let back = direction.opposite();
    let is_free = move |tile: Tile, holds: fn(Ground) -> bool| {
        board.ground.get(tile).is_some_and(|&ground| holds(ground)) && !board.blocks.contains(&tile)
    };
    std::iter::successors(Some(end.step(back)), move |tile| Some(tile.step(back)))
        .take_while(move |&tile| is_free(tile, Ground::holds_block))
        .filter(move |&tile| board.is_plain(tile) && is_free(tile.step(back), Ground::holds_player))
}
