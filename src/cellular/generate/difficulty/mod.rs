//! Measured difficulty: how often chance wins a level, and how long a blind search takes to.

mod chance;

use rayon::prelude::*;

use self::chance::Sample;
use crate::cellular::{Fixture, solve};
use crate::grid::Tile;
use crate::search::Figures;
use crate::seed::{self, Stream};

/// The measures that a fitness may name.
pub(super) const FIGURES: [&str; 2] = ["random_win_share", "solving_effort"];

/// Sampling ends at this many wins, which fixes a share to within about 5%, or else at this much work.
const ENOUGH_WINS: u64 = 400;
const SAMPLING_WORK: u64 = 4_000_000;

/// Blind searches in a median. Their efforts scatter over a factor of ten, and the median of these within about 1.5.
const SEARCHES: u64 = 15;

/// The work after which a blind search counts as having given up.
const EFFORT_BUDGET: u64 = 10_000_000;

/// Measures how hard a level is.
pub(crate) fn measure(start: &Fixture, solution: Option<&[Tile]>, seed: u64) -> Figures {
    let mut figures = chance(start, seed);
    figures.merge(effort(start, seed));
    if let Some(drags) = solution.and_then(|layout| start.drag_count(layout)) {
        figures.set("drags", f64::from(drags));
    }
    if start.cells.iter().any(|cell| cell.is_myco()) {
        let won = solve::effort(&start.without_mycos(), seed, EFFORT_BUDGET).is_some();
        figures.set("wins_without_mycos", f64::from(won));
    }
    figures
}

/// `random_win_share` and `random_samples`, for a level that is small enough.
pub(super) fn chance(level: &Fixture, seed: u64) -> Figures {
    let Some(mut sample) = Sample::new(level, Stream::new(seed, "random wins", 0)) else { return Figures::default() };
    sample.extend(ENOUGH_WINS / 10, SAMPLING_WORK / 4);
    Figures::from([("random_win_share", sample.share()), ("random_samples", sample.tried as f64)])
}

/// `solving_effort`, which is `solving_budget` if most searches gave up.
pub(super) fn effort(level: &Fixture, seed: u64) -> Figures {
    let search = |index| solve::effort(level, seed::derive(seed, "effort", index), EFFORT_BUDGET);
    let mut efforts: Vec<u64> = (0..SEARCHES).into_par_iter().map(|i| search(i).unwrap_or(EFFORT_BUDGET)).collect();
    efforts.sort_unstable();
    Figures::from([("solving_effort", efforts[efforts.len() / 2] as f64), ("solving_budget", EFFORT_BUDGET as f64)])
}
