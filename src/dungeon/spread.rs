//! The scores of any number of candidates, in bounded memory.

use std::collections::BTreeMap;
use std::fmt;

use serde::Serialize;

/// Scores are ranked exactly until this many differ. Past that, close ones share a bin, which keeps the memory under
/// a megabyte and moves a percentile by a fraction of one per cent of its score.
const MOST_BINS: usize = 1 << 14;

/// How the scores of the accepted candidates lie.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Spread {
    /// The lowest score.
    pub lowest: f64,
    /// The score at percentile 25.
    pub lower_quartile: f64,
    /// The score at percentile 50.
    pub median: f64,
    /// The score at percentile 75.
    pub upper_quartile: f64,
    /// The highest score.
    pub highest: f64,
}

impl fmt::Display for Spread {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let names = ["min", "lower quartile", "median", "upper quartile", "max"];
        let scores = [self.lowest, self.lower_quartile, self.median, self.upper_quartile, self.highest];
        names.iter().zip(scores).try_for_each(|(name, score)| writeln!(f, "score {name}: {score}"))
    }
}

/// A score without the dust that adding fractions leaves.
pub(super) fn rounded(score: f64) -> f64 {
    if score.fract() == 0.0 { score + 0.0 } else { format!("{score:.11e}").parse().unwrap_or(score) }
}

/// A candidate's number and its score.
pub(super) type Scored = (u64, f64);

#[derive(Default)]
pub(super) struct Scores {
    /// For each bin, how many candidates fell in it, and the first of them.
    bins: BTreeMap<u64, (u64, Scored)>,
    /// The low bits that a score loses on the way to its bin.
    blur: u32,
    count: u64,
    /// The lowest and the highest, which are always exact.
    ends: Option<(Scored, Scored)>,
}

impl Scores {
    /// Candidates must come in the order of their numbers, so that ties go to the lowest.
    pub fn add(&mut self, index: u64, score: f64) {
        let scored = (index, score + 0.0);
        let (lowest, highest) = self.ends.unwrap_or((scored, scored));
        self.ends =
            Some((if score < lowest.1 { scored } else { lowest }, if score > highest.1 { scored } else { highest }));
        self.count += 1;
        self.bins.entry(in_order(scored.1) >> self.blur).or_insert((0, scored)).0 += 1;
        while self.bins.len() > MOST_BINS {
            self.blur += 1;
            for (key, (count, first)) in std::mem::take(&mut self.bins) {
                let bin = self.bins.entry(key >> 1).or_insert((0, first));
                *bin = (bin.0 + count, if first.0 < bin.1.0 { first } else { bin.1 });
            }
        }
    }

    /// The candidate whose rank is nearest to a percentile, from 0 for the worst to 100 for the best.
    pub fn at(&self, percentile: f64) -> Option<Scored> {
        let (lowest, highest) = self.ends?;
        let rank = (percentile / 100.0 * (self.count - 1) as f64).round() as u64;
        if rank == 0 || rank + 1 == self.count {
            return Some(if rank == 0 { lowest } else { highest });
        }
        let mut passed = 0;
        self.bins.values().find_map(|&(count, first)| {
            passed += count;
            (passed > rank).then_some(first)
        })
    }

    pub fn spread(&self) -> Option<Spread> {
        let at = |percentile: f64| Some(self.at(percentile)?.1);
        Some(Spread {
            lowest: at(0.0)?,
            lower_quartile: at(25.0)?,
            median: at(50.0)?,
            upper_quartile: at(75.0)?,
            highest: at(100.0)?,
        })
    }
}

/// A number's bits, changed so that they sort as the numbers do.
fn in_order(score: f64) -> u64 {
    if score < 0.0 { !score.to_bits() } else { score.to_bits() | 1 << 63 }
}
