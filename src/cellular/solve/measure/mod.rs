//! What is measured of a level: how it is built, how simulated players fare, how often chance wins it, and how long a
//! blind search takes to.

mod challenge;
mod chance;
mod named;
mod obvious;
mod playing;
pub(crate) mod structure;

use rayon::prelude::*;

pub(crate) use self::chance::{MOST_CELLS, Sample};
pub(crate) use self::named::{PLAYED, STRUCTURE, named, reproduced, rough_obvious_wins};
pub(crate) use self::playing::MOST_PLAYED_CELLS;
use crate::cellular::{Fixture, solve};
use crate::grid::Tile;
use crate::search::Figures;
use crate::seed::{self, Stream};

pub(crate) const SHARE: &str = "random_win_share";
pub(crate) const EFFORT: &str = "solving_effort";

/// The seed of the measures that a generated level records. It is fixed, so that they describe the level alone.
pub(crate) const RECORDED_SEED: u64 = 0;

/// Sampling ends at this many wins, which fixes a share to within about 5%, or else at this much work.
const ENOUGH_WINS: u64 = 400;
pub(crate) const SAMPLING_WORK: u64 = 2_000_000;

/// Blind searches in a median. One level's efforts scatter over a factor of ten; the median of these is far steadier.
pub(crate) const SEARCHES: u64 = 15;

/// The work after which a blind search counts as having given up: about a second's.
pub(crate) const EFFORT_BUDGET: u64 = 4_000_000;

/// Every measure that applies to a start, and the fewest drags to a solution on its board if one is given.
/// No search that it makes does more than `max_work`.
pub(crate) fn measure(start: &Fixture, solution: Option<&[Tile]>, seed: u64, max_work: Option<u64>) -> Figures {
    let [sampling, budget] = [SAMPLING_WORK, EFFORT_BUDGET].map(|usual| usual.min(max_work.unwrap_or(usual)));
    let (mut figures, effort) = rayon::join(|| chance(start, seed, sampling), || effort(start, seed, budget));
    figures.merge(effort);
    figures.merge(named(start, solution, |name| STRUCTURE.contains(&name) || PLAYED.contains(&name)));
    if let Some(drags) = solution.and_then(|layout| start.drag_count(layout)) {
        figures.set("drags", f64::from(drags));
    }
    if start.cells.iter().any(|cell| cell.is_myco()) {
        let won = solve::effort(&start.without_mycos(), seed, budget).is_some();
        figures.set("wins_without_mycos", f64::from(won));
    }
    figures
}

/// The random-win share and the size of its sample, for a level that is small enough.
pub(crate) fn chance(level: &Fixture, seed: u64, budget: u64) -> Figures {
    let Some(mut sample) = Sample::new(level, Stream::new(seed, "random wins", 0)) else { return Figures::default() };
    sample.extend(ENOUGH_WINS, budget);
    Figures::from([(SHARE, sample.share()), ("random_samples", sample.tried as f64)])
}

/// The solving effort, which equals its budget if most searches gave up.
fn effort(level: &Fixture, seed: u64, budget: u64) -> Figures {
    let median = median_effort(level, seed, SEARCHES, budget);
    Figures::from([(EFFORT, median as f64), ("solving_budget", budget as f64)])
}

/// The median work of an odd number of blind searches, where one that gives up counts as `budget`.
pub(crate) fn median_effort(level: &Fixture, seed: u64, searches: u64, budget: u64) -> u64 {
    let search = |index| solve::effort(level, seed::derive(seed, "effort", index), budget).unwrap_or(budget);
    let majority = searches / 2 + 1;
    let mut efforts: Vec<u64> = (0..majority).into_par_iter().map(search).collect();
    if efforts.iter().any(|&effort| effort < budget) {
        efforts.par_extend((majority..searches).into_par_iter().map(search));
    }
    efforts.sort_unstable();
    efforts[majority as usize - 1]
}
