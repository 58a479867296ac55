//! The figures of a level. Its budgets are fixed here, not by options, so that verifying always measures the same.

use super::solve::{Aim, Guided, Query};
use super::{Board, Ground, Player, Position, Slide, Stopper, Verdict};
use crate::search::Figures;

/// Every figure that `--fitness` may name.
pub(super) const FIGURES: [&str; 13] = [
    "difficulty",
    "pushes",
    "solutions",
    "dead_first_moves",
    "first_moves",
    "first_move_budget",
    "interaction",
    "block_stops",
    "broken",
    "blocks",
    "stop_blocks",
    "break_blocks",
    "garbage",
];

/// States for counting solutions, and for ruling out a block-by-block one. Two such searches fit in 200 MB.
const MEASURING_STATES: u64 = 500_000;

/// The least budget for winning after a first move. It doubles until it covers the count of solutions, so that the
/// first move of a shortest solution is never taken for a dead one.
const FIRST_MOVE_STATES: u64 = 10_000;

/// Measures a level by its board and a shortest solution. A figure whose search gave up is left out.
pub(super) fn measure(
    search: &mut Guided,
    board: &Board,
    player: Player,
    solution: &[Slide],
    garbage: usize,
) -> Figures {
    let stops = |stopper| solution.iter().filter(|slide| slide.stopper == stopper).count() as f64;
    let pushes = solution.len() as f64;
    let mut figures = Figures::from([
        ("pushes", pushes),
        ("blocks", board.blocks.len() as f64),
        ("block_stops", stops(Stopper::Block)),
        ("broken", stops(Stopper::BreakBlock)),
        ("stop_blocks", board.count(|ground| ground == Ground::Stop) as f64),
        ("break_blocks", board.count(|ground| ground == Ground::Break) as f64),
        ("garbage", garbage as f64),
    ]);

    let counting = Query { counts: true, ..Query::new(player, MEASURING_STATES).within(solution.len()) };
    let (mut choice, mut budget) = (1.0, FIRST_MOVE_STATES);
    if search.solve(board, counting).moves().is_some() {
        let solutions = search.solutions().min(f64::MAX);
        figures.set("solutions", solutions);
        choice = libm::log2(solutions) / pushes.max(1.0);
        budget *= search.states().div_ceil(FIRST_MOVE_STATES).next_power_of_two();
    }
    let (first_moves, dead) = dead_first_moves(search, board, Query::new(player, budget), solution);
    let dead_share = dead as f64 / first_moves.max(1) as f64;
    figures.set("first_moves", first_moves as f64);
    figures.set("first_move_budget", budget as f64);
    figures.set("dead_first_moves", dead_share);
    figures.set("difficulty", (pushes * (1.0 + dead_share) / (1.0 + choice) * 100.0).round() / 100.0);
    if let Some(interaction) = needs_interaction(search, board, player, MEASURING_STATES) {
        figures.set("interaction", f64::from(interaction));
    }
    figures
}

/// How many first moves there are, and after how many of them the search finds no win.
fn dead_first_moves(search: &mut Guided, board: &Board, query: Query, solution: &[Slide]) -> (usize, usize) {
    let start = Position::new(board, query.player);
    let first_moves = start.legal_pushes();
    let others = first_moves.iter().filter(|&&push| solution.first().is_none_or(|slide| slide.push != push));
    let dead = others.filter(|&&push| {
        let mut position = start.clone();
        position.push(push).is_err() || search.solve(position.board(), query).moves().is_none()
    });
    (first_moves.len(), dead.count())
}

/// Whether there is no solution, of any length, that finishes with each block before it touches the next. `None` if
/// the search gave up.
pub(super) fn needs_interaction(search: &mut Guided, board: &Board, player: Player, max_states: u64) -> Option<bool> {
    match search.solve(board, Query { aim: Aim::BlockByBlock, ..Query::new(player, max_states) }) {
        Verdict::Solved(_) => Some(false),
        Verdict::Unsolvable => Some(true),
        Verdict::GaveUp => None,
    }
}
