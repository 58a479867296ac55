//! Tries every arrangement of a small level: each shape that fits the board, with the cells on it in every order.
//!
//! A run does not depend on where a shape lies, so each is laid down once.

use std::collections::BTreeSet;

use super::SearchTask;
use super::board::Arrangement;
use super::referee::Referee;
use super::search::BestSoFar;
use crate::cellular::Fixture;
use crate::cellular::sim::Entry;
use crate::grid::{self, Tile};

/// About a second of estimates: every arrangement of 7 cells on an open board, or of 9 on a tight one.
const MOST_ARRANGEMENTS: usize = 4_000_000;

/// Partial shapes to hold at once. There are 9,910 shapes of 9 tiles.
const MOST_SHAPES: usize = 40_000;

/// Fitting a shape may scan the board, so a larger one is not searched.
const MOST_TILES: i32 = 32 * 32;

/// The shapes of a level, if it is small enough to search whole.
fn shapes(puzzle: &SearchTask) -> Option<Vec<Vec<Tile>>> {
    let level = puzzle.level;
    let orders =
        (1..=level.cells.len()).try_fold(1, usize::checked_mul).filter(|&orders| orders <= MOST_ARRANGEMENTS)?;
    if level.width * level.height > MOST_TILES {
        return None;
    }
    // Required cells must end up in one group. Any other may stand anywhere.
    let steps: Vec<Tile> = if puzzle.reach.traders.iter().all(|trader| trader.is_required) {
        Tile::default().neighbours().to_vec()
    } else {
        let reach = grid::tiles(2 * level.width - 1, 2 * level.height - 1);
        reach.map(|tile| Tile::new(tile.x - level.width + 1, tile.y - level.height + 1)).collect()
    };
    let mut shapes = BTreeSet::from([vec![Tile::default()]]);
    for _ in 1..level.cells.len() {
        shapes = grown(level, &shapes, &steps)?;
    }
    (shapes.len() <= MOST_ARRANGEMENTS / orders).then(|| shapes.iter().filter_map(|shape| level.fit(shape)).collect())
}

/// Every shape of one more tile that fits the board, in the top left corner.
fn grown(level: &Fixture, shapes: &BTreeSet<Vec<Tile>>, steps: &[Tile]) -> Option<BTreeSet<Vec<Tile>>> {
    let mut larger = BTreeSet::new();
    for shape in shapes {
        let added = shape.iter().flat_map(|tile| steps.iter().map(|step| Tile::new(tile.x + step.x, tile.y + step.y)));
        for tile in added.filter(|tile| !shape.contains(tile)) {
            let shift = |old: &Tile| Tile::new(old.x - tile.x.min(0), old.y - tile.y.min(0));
            let mut next: Vec<Tile> = shape.iter().chain([&tile]).map(shift).collect();
            next.sort_unstable();
            if next.iter().all(|&tile| level.contains(tile)) {
                larger.insert(next);
            }
        }
        if larger.len() > MOST_SHAPES {
            return None;
        }
    }
    larger.retain(|shape| level.fit(shape).is_some());
    Some(larger)
}

/// Offers every winner to `progress`. If there provably is none, says so as a clause.
pub(super) fn search(puzzle: &SearchTask, progress: &mut BestSoFar, budget: u64) -> Option<String> {
    let shapes = shapes(puzzle)?;
    let (mut board, mut reach) = (Arrangement::new(puzzle.level), puzzle.reach.clone());
    let mut referee = Referee::new(puzzle.level, puzzle.ticks, puzzle.engines);
    let (mut tried, mut is_proof) = (0_u64, true);
    for mut layout in shapes {
        layout.sort_unstable();
        loop {
            board.arrange(&layout);
            tried += 1;
            progress.work += reach.work();
            if reach.shortfall(&board) == 0 {
                let wins = referee.wins(&layout, Entry::Dragged(1));
                // With a myco, a loss holds only for that number of drags.
                is_proof &= !wins && puzzle.mycos.is_empty();
                if wins {
                    progress.offer(layout.clone(), referee.grade(&layout));
                }
                progress.work += std::mem::take(&mut referee.work);
            }
            if progress.work >= budget || progress.grade.is_perfect() {
                return None;
            }
            if !next_order(&mut layout) {
                break;
            }
        }
    }
    is_proof.then(|| format!("all {tried} arrangements were tried, and none wins within {} ticks", puzzle.ticks))
}

/// Steps to the next permutation in lexicographic order; false after the last.
fn next_order(tiles: &mut [Tile]) -> bool {
    let Some(pivot) = tiles.windows(2).rposition(|pair| pair[0] < pair[1]) else { return false };
    let successor = tiles.iter().rposition(|tile| *tile > tiles[pivot]).unwrap_or(pivot);
    tiles.swap(pivot, successor);
    tiles[pivot + 1..].reverse();
    true
}
