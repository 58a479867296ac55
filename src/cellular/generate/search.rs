//! The order of the search: need graphs on compact blobs, then other layouts for the best of them, and a chain only
//! when nothing else is accepted.

use super::band::Band;
use super::candidate::{Candidate, Draft};
use super::exam::{Exam, Flaw};
use super::graph::{self, Examined};
use super::plan::Plan;
use super::shape;
use crate::cellular::solve::measure;
use crate::level::Request;
use crate::search::{Figures, Kept, Search, Tally, Ticket, Trial, Tried};
use crate::seed::Stream;

/// A search, and what it has found so far.
pub(super) struct Hunt<'a> {
    plan: &'a Plan,
    request: &'a Request<'a>,
    band: Option<Band>,
    pub best: Option<Kept<Examined>>,
    pub nearest: Option<Kept<Examined>>,
    pub tally: Tally,
}

impl<'a> Hunt<'a> {
    pub fn run(plan: &'a Plan, request: &'a Request<'a>, band: Option<Band>) -> Hunt<'a> {
        let mut hunt = Hunt { plan, request, band, best: None, nearest: None, tally: Tally::default() };
        // A chain needs no myco, and is too regular for a difficulty to mean anything.
        let may_chain = plan.need_attempts > 1 && plan.contents.mycos() == 0 && band.is_none();
        let blobs = plan.need_attempts - u64::from(may_chain);
        hunt.stage(Search::new(blobs).wanted(plan.winners), |hunt, ticket| hunt.need_graph(ticket));
        // A band is about the need graph, so other layouts would only have to be measured again.
        let leader = hunt.best.as_ref().or(hunt.nearest.as_ref()).filter(|_| band.is_none());
        if let Some((attempt, draft)) = leader.map(|kept| (kept.index, kept.value.0.draft.clone())) {
            let others = Search::new(plan.layout_candidates - 1);
            hunt.stage(others, |hunt, ticket| hunt.variation(&draft, [attempt, ticket.index() + 1]));
        }
        if hunt.best.is_none() && may_chain {
            let widths = fold_widths(plan.contents.producers, plan.layout_candidates);
            let folds = Search::new(widths.len() as u64).wanted(1);
            hunt.stage(folds, |hunt, ticket| hunt.chain(widths[ticket.index() as usize], [blobs, ticket.index()]));
        }
        hunt
    }

    /// Runs one search, numbering its candidates on from those before.
    fn stage(&mut self, search: Search, judge: impl Fn(&Hunt, Ticket) -> Trial<Examined> + Sync) {
        let (watcher, before) = (self.request.watcher, self.tally.tried);
        let renumbered =
            |tried: &Tried| watcher.iter().for_each(|watch| watch(&Tried { index: before + tried.index, ..*tried }));
        let found = search.watched(Some(&renumbered)).run(|ticket| judge(self, ticket));
        self.tally.add(&found.tally);
        for (kept, rival) in [(&mut self.best, found.best), (&mut self.nearest, found.nearest)] {
            if let Some(rival) = rival.filter(|rival| kept.as_ref().is_none_or(|kept| rival.score > kept.score)) {
                *kept = Some(rival);
            }
        }
    }

    fn need_graph(&self, ticket: Ticket) -> Trial<Examined> {
        let random = &mut Stream::new(self.request.seed, "need graph", ticket.index());
        match graph::attempt(self.plan, random, || ticket.is_moot()) {
            Ok(examined) => self.trial(examined, [ticket.index(), 0]),
            Err(reason) => Trial::rejected(reason),
        }
    }

    fn variation(&self, draft: &Draft, place: [u64; 2]) -> Trial<Examined> {
        let random = &mut Stream::new(self.request.seed, "layout", place[1]);
        let layout = shape::vary(&draft.layout, draft.slots.len(), random);
        if shape::is_line(&layout) {
            return Trial::rejected("single-row");
        }
        self.examine(Draft { slots: draft.slots.clone(), layout }, place, random)
    }

    fn chain(&self, width: usize, place: [u64; 2]) -> Trial<Examined> {
        let random = &mut Stream::new(self.request.seed, "chain", 0);
        self.examine(graph::chain(&self.plan.contents, width, random), place, random)
    }

    fn examine(&self, draft: Draft, place: [u64; 2], random: &mut Stream) -> Trial<Examined> {
        let Some(mut candidate) = Candidate::stage(draft, self.plan, random) else { return Trial::rejected("no-room") };
        let exam = Exam::take(&mut candidate, self.plan);
        self.trial((candidate, exam), place)
    }

    /// `place` is the number of the need graph, and of the layout for it.
    fn trial(&self, (candidate, mut exam): Examined, place: [u64; 2]) -> Trial<Examined> {
        let mut figures = Figures::from([("need_attempt", place[0] as f64), ("candidate_index", place[1] as f64)]);
        figures.merge(candidate.figures());
        figures.merge(exam.figures.clone());
        if let Some(band) = self.band.filter(|_| exam.flaw.is_none()) {
            let measured = band.admit(&candidate.start, &mut Stream::new(self.request.seed, "band", place[0]));
            let (Ok(value) | Err(value)) = measured;
            figures.set(band.measure(), value);
            if measured.is_err() {
                // It has no other flaw, so it ranks above every candidate that has.
                (exam.flaw, exam.closeness) = (Some(Flaw::OutsideBand), 0.999 + 0.001 * band.nearness(value));
            }
        }
        let Some(flaw) = exam.flaw else {
            figures.merge(measure::measure_for(&self.plan.fitness, &candidate.start));
            return Trial::accepted((candidate, exam), self.plan.fitness.score(&figures), figures);
        };
        let closeness = if flaw == Flaw::StartWins { 0.0 } else { exam.closeness };
        Trial::near_miss(flaw.reason(), (candidate, exam), closeness, figures)
    }
}

/// The widths to fold a chain to: the squarest first, and the straight line last.
fn fold_widths(cells: usize, budget: u64) -> Vec<usize> {
    let mut widths: Vec<usize> = (2..cells).collect();
    widths.sort_by_key(|width| width.abs_diff(shape::near_square(cells).0 as usize));
    widths.truncate((budget as usize - 1).max(1));
    widths.extend((budget > 1).then_some(cells));
    widths
}
