//! What easy, medium and hard mean for a level of some size, and whether a level is inside such a band.
//!
//! Of many need graphs, some will look hard by luck in any one measurement. So a level must lie inside its band in
//! the measurement that picks it, and again in the independent one that it records.

use std::fmt;

use rayon::prelude::*;

use super::plan::Plan;
use super::{Difficulty, graph};
use crate::cellular::solve::measure::{
    EFFORT, EFFORT_BUDGET, MOST_CELLS, RECORDED_SEED, SAMPLING_WORK, SEARCHES, SHARE, Sample, chance, median_effort,
};
use crate::cellular::{Fixture, solve};
use crate::seed::Stream;

/// The random-win shares of easy, medium and hard levels with up to 5 producers, and with 6, 7 and 8. Easy and hard
/// each cover one end of what classic need graphs measure, and the gaps keep the bands apart when measured anew.
const SHARES: [[(f64, f64); 3]; 4] = [
    [(0.15, 1.0), (0.06, 0.13), (0.01, 0.055)],
    [(0.02, 0.3), (0.005, 0.015), (0.0004, 0.0036)],
    [(0.004, 0.2), (0.0006, 0.003), (0.00002, 0.0004)],
    [(0.0006, 0.05), (0.00012, 0.0005), (0.000003, 0.00006)],
];

/// Sampling pauses at these counts of wins to see whether the share is settled.
const PAUSES: [u64; 4] = [16, 64, 400, 1600];

/// Ordinary levels that set the scale of effort for a size.
const YARDSTICK_LEVELS: u64 = 30;

/// A range of one measure.
#[derive(Clone, Copy, Debug)]
pub(super) struct Band {
    name: Difficulty,
    measure: &'static str,
    low: f64,
    high: f64,
}

impl Band {
    /// The band of that name for the plan's levels, or why they have none.
    pub fn of(name: Difficulty, plan: &Plan) -> Result<Band, String> {
        let producers = plan.contents.producers;
        let shares = SHARES.get(producers.saturating_sub(5)).filter(|_| plan.contents.cells() <= MOST_CELLS);
        if let Some(shares) = shares {
            let (low, high) = shares[name as usize];
            return Ok(Band { name, measure: SHARE, low, high });
        }
        // Effort depends on size, mycos and settings far more than any table could follow, so it goes by a yardstick.
        let easy = yardstick(plan);
        let hard = easy * spread(producers);
        let (low, high) = [(easy / 16, easy), (easy * 5 / 4, hard * 4 / 5), (hard, hard * 32)][name as usize];
        if easy.max(low) * 2 > EFFORT_BUDGET {
            return Err(format!(
                "no level like this can be shown to be {name}: blind solving takes too many of the {EFFORT_BUDGET} \
                 moves that it is measured up to"
            ));
        }
        Ok(Band { name, measure: EFFORT, low: low as f64, high: high.min(EFFORT_BUDGET - 1) as f64 })
    }

    /// The figure that the band is a range of.
    pub fn measure(&self) -> &'static str {
        self.measure
    }

    /// A level's measure: `Ok` if the level is surely inside the band.
    pub fn admit(&self, level: &Fixture, random: &mut Stream) -> Result<f64, f64> {
        let inside = |value: f64| if (self.low..=self.high).contains(&value) { Ok(value) } else { Err(value) };
        if self.measure == EFFORT {
            for searches in [3, SEARCHES, SEARCHES] {
                inside(median_effort(level, random.word(), searches, self.high as u64 + 1) as f64)?;
            }
            return inside(median_effort(level, RECORDED_SEED, SEARCHES, EFFORT_BUDGET) as f64);
        }
        let mut sample = Sample::new(level, Stream::new(random.word(), "random wins", 0)).ok_or(0.0)?;
        for wins in PAUSES {
            sample.extend(wins, SAMPLING_WORK);
            inside(sample.share())?;
            // The root of a Poisson count has a deviation of one half, so these lie three deviations out.
            let root = (sample.won as f64).sqrt();
            let bounds = [(root - 1.5).max(0.0), root + 1.5].map(|root| (root * root / sample.tried as f64).min(1.0));
            if bounds.into_iter().all(|bound| inside(bound).is_ok()) {
                return inside(chance(level, RECORDED_SEED, SAMPLING_WORK).get(SHARE).unwrap_or(0.0));
            }
        }
        Err(sample.share())
    }

    /// How near a measure is to the band, from 0 to 1.
    pub fn nearness(&self, value: f64) -> f64 {
        (value / self.low).min(self.high / value).min(1.0)
    }
}

impl fmt::Display for Band {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}, which at this size is a {} of {} to {}", self.name, self.measure, self.low, self.high)
    }
}

/// How many times the effort of an easy level a hard one takes. Need graphs differ most at about 13 producers: fewer
/// are soon solved whatever they need, and with more, the easy and the hard parts of a level even out.
fn spread(producers: usize) -> u64 {
    16_usize.saturating_sub(3 * producers.abs_diff(13)).max(4) as u64
}

/// The effort within which a third of the plan's ordinary levels are solved. It is the same for every seed.
fn yardstick(plan: &Plan) -> u64 {
    let effort = |index: u64| {
        let (candidate, _) = graph::attempt(plan, &mut Stream::new(0, "yardstick", index), || false).ok()?;
        solve::effort(&candidate.start, index, EFFORT_BUDGET / 2)
    };
    let efforts = (0..YARDSTICK_LEVELS).into_par_iter().map(|index| effort(index).unwrap_or(EFFORT_BUDGET));
    let mut efforts: Vec<u64> = efforts.collect();
    efforts.sort_unstable();
    efforts[efforts.len() / 3].max(16)
}
