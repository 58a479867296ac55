//! Leaping over the part of a long run that only repeats itself.
//!
//! What happens in a tick depends on the stocks, on what the mycos remember, and on which sources are due. Once those
//! are as they were some ticks ago, the ticks between come round for ever, and whole rounds of them can be added to the
//! counts without being run. The earlier moment is a snapshot, taken anew at doubling distances (Brent's method).

use super::Sim;
use super::board::{NEVER, RunState};

/// The distance to the second snapshot. Hardly a run repeats sooner.
const FIRST_SPAN: u32 = 32;

/// A shorter run than this does not repay the snapshots.
const SHORTEST_RUN: u32 = 256;

impl Sim {
    /// Ticks until the clock reads `end`, or the run `is_done`, which nothing but the win may decide.
    pub(super) fn run_while(&mut self, end: u32, is_done: impl Fn(&Sim) -> bool) {
        let (mut span, mut snapshot, mut next_snapshot) = (FIRST_SPAN, None, self.clock().saturating_add(FIRST_SPAN));
        let is_long = end.saturating_sub(self.clock()) >= SHORTEST_RUN;
        while self.clock() < end && !is_done(self) {
            if let Some(then) = snapshot.take_if(|then| self.repeats(then, end)) {
                self.leap(&then, end);
                next_snapshot = end;
                continue;
            }
            if is_long && self.clock() == next_snapshot {
                (snapshot, next_snapshot) = (Some(self.clone()), self.clock().saturating_add(span));
                span = span.saturating_mul(2);
            }
            self.tick();
        }
    }

    /// Whether the ticks since `then` will come round again and again until `end`, verdicts and all.
    fn repeats(&self, then: &Sim, end: u32) -> bool {
        let (now, before) = (&self.board, &then.board);
        let period = now.clock - before.clock;
        let lifetimes = [now.engine.glow_ttl as u32, now.engine.window as u32 + 1];
        // Something that did not happen again must not lapse on the way, as that could change a verdict.
        let keeps_step = |(tick, old): (u32, u32)| {
            let never_lapses = |&lifetime: &u32| !(before.clock + 1..=end).contains(&old.saturating_add(lifetime));
            if tick == old {
                old == NEVER || lifetimes.iter().all(never_lapses)
            } else {
                old != NEVER && tick - old == period
            }
        };
        let (streak, old_streak) = (self.circuit.streak, then.circuit.streak);
        now.stocks == before.stocks
            && now.sources_repeat_after(period)
            && self.mycos.remember_alike(now.clock, &then.mycos, before.clock)
            && (streak == old_streak || (streak == old_streak + period && self.won_at().is_some()))
            && now.event_ticks().zip(before.event_ticks()).all(keeps_step)
    }

    /// Adds as many whole periods as fit before `end`.
    fn leap(&mut self, then: &Sim, end: u32) {
        let (board, before) = (&mut self.board, &then.board);
        let periods = (end - board.clock) / (board.clock - before.clock);
        let ticks = periods * (board.clock - before.clock);
        let grow = |count: &mut u64, old: u64| *count += u64::from(periods) * (*count - old);
        let postpone = |tick: &mut u32| *tick += if *tick > before.clock { ticks } else { 0 };
        grow(&mut board.swaps, before.swaps);
        grow(&mut board.reactions, before.reactions);
        for (body, old) in board.bodies.iter_mut().zip(&before.bodies) {
            grow(&mut body.strain, old.strain);
            postpone(&mut body.lit_at);
        }
        board.edges.iter_mut().for_each(|edge| postpone(&mut edge.last_swap));
        board.traded_at.iter_mut().for_each(postpone);
        board.clock += ticks;
        self.mycos.postpone(ticks);
        self.circuit.streak += periods * (self.circuit.streak - then.circuit.streak);
    }
}

impl RunState {
    /// When each cell was last lit, each edge last swapped and each resource last changed hands.
    fn event_ticks(&self) -> impl Iterator<Item = u32> {
        let (lit, swapped) = (self.bodies.iter().map(|body| body.lit_at), self.edges.iter().map(|edge| edge.last_swap));
        lit.chain(swapped).chain(self.traded_at.iter().copied())
    }
}
