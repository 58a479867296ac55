//! The obvious player, who brings together cells that share letters and never looks at what starves.
//!
//! A search against one habit finds levels that only that habit loses. So the tries are divided among three likings,
//! each played hastily, with some care, and with enough to come near the best-liked layout there is.

use super::playing::{Liking, Playing};
use crate::cellular::Fixture;
use crate::seed::Stream;

/// Moves for each pair of cells, and the steps of liking that an early move may lose.
const HABITS: [(usize, usize); 3] = [(2, 0), (6, 0), (16, 3)];

/// In a larger level a cell is tried against no more than this many others, so that the time grows with the cells.
const MOST_PARTNERS: usize = 16;

/// The share of tries that win, with `rounds` tries for each liking and habit.
pub(super) fn obvious_wins(level: &Fixture, rounds: usize, random: &mut Stream) -> Option<f64> {
    let mut playing = Playing::new(level)?;
    let pairs = level.cells.len() * level.cells.len().min(MOST_PARTNERS);
    let mut won = 0_u32;
    for liking in Liking::ALL {
        playing.go_by(liking);
        for (moves, boldness) in HABITS.into_iter().cycle().take(rounds * HABITS.len()) {
            playing.lay_out(random);
            playing.improve(moves * pairs, boldness * Liking::STEP as usize, random);
            won += u32::from(playing.faults() == 0 && playing.wins());
        }
    }
    Some(f64::from(won) / (rounds * HABITS.len() * Liking::ALL.len()) as f64)
}
