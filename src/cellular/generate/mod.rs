//! Generates Cellular levels.
//!
//! A level is made from its solution. A compact blob is grown (`shape`), needs are drawn from nearby cells and annealed
//! against a cheap estimate (`needs`, `reach`), and the design is set on a board with a shuffled start
//! (`candidate`). The simulator then examines it (`exam`), and it is mended where that finds fault (`graph`). `search` ranks
//! such candidates, and the best is proved once more from the bytes of its files. `band` says whether a
//! level is easy, medium or hard.

mod band;
mod candidate;
mod exam;
mod graph;
mod needs;
mod options;
mod plan;
mod reach;
mod search;
mod shape;

pub use options::{Difficulty, Options, Progression};

use self::band::Band;
use self::exam::Flaw;
use self::graph::Examined;
use self::plan::Plan;
use self::search::Hunt;
use super::files::{Design, Proof};
use super::solve::measure::{RECORDED_SEED, measure};
use crate::Result;
use crate::level::{self, Build, Level, Outcome, Request};
use crate::search::{Kept, Tally};

/// Refuses impossible options, and returns them as they are stored.
pub(crate) fn prepare(options: &level::Options) -> Result<level::Options> {
    let options: Options = options.typed()?;
    let plan = Plan::new(&options, None)?;
    // Without either of these, the size is known only once the level has its number.
    if options.level.is_some() || options.producers.is_some() {
        plan.contents.check_room()?;
    }
    level::Options::from_typed(&options)
}

/// Searches for the level, and proves it from its files.
pub(crate) fn build(request: &Request) -> Result<Build> {
    let plan = &Plan::new(&request.options.typed()?, request.number)?;
    plan.contents.check_room()?;
    let band = match plan.difficulty.map(|name| Band::of(name, plan)).transpose() {
        Ok(band) => band,
        Err(why) => return Ok(Build::new(Outcome::Failed(why), Tally::default())),
    };
    let Hunt { best, nearest, tally, .. } = Hunt::run(plan, request, band);
    let outcome = match (best, nearest) {
        (Some(best), _) => {
            let (level, proof) = write(&best, plan, request, &tally)?;
            let flaw = exam::played_flaw(&proof.played, best.value.0.start.deadline(), plan);
            if flaw.is_none() {
                Outcome::Accepted(level)
            } else {
                Outcome::Failed("the best candidate did not win again from its written files".to_string())
            }
        }
        (None, Some(nearest)) => {
            let (candidate, exam) = &nearest.value;
            let lack = format!("the nearest candidate {}", exam.lack(&candidate.start, plan));
            match band.and_then(|band| Some((band, nearest.figures.get(band.measure())?))) {
                Some((band, value)) => Outcome::Failed(format!("{lack}, but at {value} is not surely {band}")),
                // A design that loses has no difficulty, and one that starts won is no near-win.
                None if plan.allow_near_win && band.is_none() && exam.flaw != Some(Flaw::StartWins) => {
                    Outcome::NearWin(write(&nearest, plan, request, &tally)?.0, lack)
                }
                None => Outcome::Failed(lack),
            }
        }
        (None, None) => Outcome::Failed(
            "no design was found: each myco needs a place among the producers, and the rocks room on the board".into(),
        ),
    };
    Ok(Build::new(outcome, tally))
}

/// A candidate's files, and what they do when they are read back.
fn write(kept: &Kept<Examined>, plan: &Plan, request: &Request, tally: &Tally) -> Result<(Level, Proof)> {
    let (candidate, exam) = &kept.value;
    let mut figures = kept.figures.clone();
    figures.set("candidate_count", tally.tried as f64);
    if plan.measure || plan.difficulty.is_some() {
        figures.merge(measure(&candidate.start, None, RECORDED_SEED, None));
    }
    let design = Design {
        start: &candidate.start,
        start_source: None,
        layout: &candidate.solution,
        ticks: plan.ticks,
        title: plan.title(),
        figures,
        near_win: exam.flaw.map(|_| exam.closeness),
    };
    design.level(request)
}
