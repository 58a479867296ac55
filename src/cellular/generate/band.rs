//! What easy, medium and hard mean for a level of some size, and whether a level is inside such a band.
//!
//! Of many need graphs, some will look hard by luck in any one measurement. So a level must lie inside its band in
//! the measurement that picks it, and again in the independent one that it records.

use std::fmt;

use rayon::prelude::*;

use super::appraisal::Appraiser;
use super::plan::{CellCounts, Plan};
use super::{Difficulty, climb, graph};
use crate::cellular::solve::measure::{
    EFFORT, EFFORT_BUDGET, MOST_CELLS, RECORDED_SEED, SAMPLING_WORK, SEARCHES, SHARE, Sample, chance, median_effort,
};
use crate::cellular::{Fixture, solve};
use crate::search::Requirements;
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

/// Mycos and shared resources move the shares far more than a table could follow. There the bands are these multiples
/// of an ordinary level's share: with five resources, where all need graphs are much alike, and with more.
const RELATIVE_SHARES: [[(f64, f64); 3]; 2] =
    [[(1.19, f64::INFINITY), (0.87, 1.15), (0.05, 0.85)], [(1.45, f64::INFINITY), (0.72, 1.35), (0.02, 0.55)]];

/// The wins, and the most work, that go to the share of each ordinary level.
const YARDSTICK_SAMPLE: (u64, u64) = (200, 40_000);

/// If a blind search solves under a third of the first this many ordinary levels, it is not tried on more.
const FIRST_YARDSTICK_LEVELS: u64 = 6;

/// Ordinary levels that set the scale for a size.
const YARDSTICK_LEVELS: u64 = 30;

/// Each step of a climb costs several blind searches. A band that starts above this effort gets fewer climbs in
/// proportion, so that a failure takes minutes and not hours.
const DEAR_EFFORT: f64 = 200_000.0;

/// A range of one measure.
#[derive(Clone, Copy, Debug)]
pub(super) struct Band {
    name: Difficulty,
    measure: &'static str,
    low: f64,
    high: f64,
    /// The blind searches of the first look at a level.
    screening: u64,
}

impl Band {
    /// The band of that name for the plan's levels, or why they have none.
    pub fn of(name: Difficulty, plan: &Plan) -> Result<Band, String> {
        let CellCounts { producers, resources, .. } = plan.contents;
        let band = |measure, (low, high)| Band { name, measure, low, high, screening: 3 };
        let shares = SHARES.get(producers.saturating_sub(5)).filter(|_| plan.contents.cells() <= MOST_CELLS);
        match shares {
            Some(shares) if plan.contents.has_one_need_graph() => Ok(band(SHARE, (shares[name as usize].0, 1.0))),
            Some(shares) if producers == resources && plan.contents.mycos() == 0 => {
                Ok(band(SHARE, shares[name as usize]))
            }
            Some(_) => {
                let (usual, (low, high)) =
                    (usual_share(plan), RELATIVE_SHARES[usize::from(resources > 5)][name as usize]);
                let rounded = |share: f64| (share.min(1.0) * 1e6).round() / 1e6;
                if usual == 0.0 || usual * low >= 1.0 {
                    return Err(format!("no level like this can be shown to be {name}: chance wins {usual} of them"));
                }
                Ok(band(SHARE, (rounded(usual * low), rounded(usual * high))))
            }
            None => Ok(band(EFFORT, efforts(name, plan)?)),
        }
    }

    /// A climb goes by how near each level comes, and so takes a longer first look.
    pub fn for_climbing(self) -> Band {
        Band { screening: 7, ..self }
    }

    /// How many of some attempts are worth making as climbs.
    pub fn climbs(&self, attempts: u64) -> u64 {
        (attempts as f64 * (DEAR_EFFORT / self.low).min(1.0)).ceil() as u64
    }

    /// The figure that the band is a range of.
    pub fn measure(&self) -> &'static str {
        self.measure
    }

    /// A level's measure: `Ok` if the level is surely inside the band.
    pub fn admit(&self, level: &Fixture, random: &mut Stream) -> Result<f64, f64> {
        let inside = |value: f64| if (self.low..=self.high).contains(&value) { Ok(value) } else { Err(value) };
        if self.measure == EFFORT {
            for searches in [self.screening, SEARCHES, SEARCHES] {
                inside(median_effort(level, random.word(), searches, self.high as u64 + 1) as f64)?;
            }
            return inside(median_effort(level, RECORDED_SEED, SEARCHES, EFFORT_BUDGET) as f64);
        }
        let mut sample = Sample::new(level, Stream::new(random.word(), "random wins", 0)).ok_or(0.0)?;
        // The bands of myco levels are too narrow to be judged from the first few wins.
        let has_mycos = level.cells.iter().any(|cell| cell.is_myco());
        for wins in PAUSES.into_iter().skip(has_mycos.into()) {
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

/// A band's range of effort, which depends on size, mycos and settings far more than any table could follow.
fn efforts(name: Difficulty, plan: &Plan) -> Result<(f64, f64), String> {
    let spread = spread(plan.contents.producers);
    let easy = usual_effort(plan, EFFORT_BUDGET / 2 / if name == Difficulty::Hard { spread } else { 1 });
    let hard = easy * spread;
    let (low, high) = [(easy / 16, easy), (easy * 5 / 4, hard * 4 / 5), (hard, hard * 32)][name as usize];
    if easy.max(low) * 2 > EFFORT_BUDGET {
        return Err(format!(
            "no level like this can be shown to be {name}: blind solving takes too many of the {EFFORT_BUDGET} moves \
             that it is measured up to; `require` a `challenge` instead"
        ));
    }
    Ok((low as f64, high.min(EFFORT_BUDGET - 1) as f64))
}

/// One of the plan's ordinary levels. They are the same for every seed.
fn ordinary(plan: &Plan, index: u64) -> Option<Fixture> {
    let random = &mut Stream::new(0, "yardstick", index);
    if plan.is_fitted {
        let plain = &Plan { required: Requirements::default(), ..plan.clone() };
        return Some(climb::attempt(&Appraiser { plan: plain, band: None }, random, || false).ok()?.candidate.start);
    }
    Some(graph::attempt(plan, random, || false).ok()?.0.start)
}

/// The effort within which a third of the ordinary levels are solved; the whole budget if that is above `most`.
fn usual_effort(plan: &Plan, most: u64) -> u64 {
    let effort =
        |index| ordinary(plan, index).and_then(|level| solve::effort(&level, index, most)).unwrap_or(EFFORT_BUDGET);
    let mut efforts: Vec<u64> = (0..FIRST_YARDSTICK_LEVELS).into_par_iter().map(effort).collect();
    if 3 * efforts.iter().filter(|&&effort| effort < EFFORT_BUDGET).count() >= efforts.len() {
        efforts.par_extend((FIRST_YARDSTICK_LEVELS..YARDSTICK_LEVELS).into_par_iter().map(effort));
    }
    efforts.sort_unstable();
    efforts[efforts.len() / 3].max(16)
}

/// The median random-win share of the ordinary levels.
fn usual_share(plan: &Plan) -> f64 {
    let share = |index| {
        let level = ordinary(plan, index)?;
        let mut sample = Sample::new(&level, Stream::new(0, "yardstick wins", index))?;
        sample.extend(YARDSTICK_SAMPLE.0, YARDSTICK_SAMPLE.1);
        Some(sample.share())
    };
    let mut shares: Vec<f64> = (0..YARDSTICK_LEVELS).into_par_iter().filter_map(share).collect();
    shares.sort_by(f64::total_cmp);
    shares.get(shares.len() / 2).copied().unwrap_or(0.0)
}
