//! The loop itself: workers take numbers in turn, and finished candidates are counted strictly in order.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Mutex, PoisonError};

use rayon::prelude::*;

use super::{Figures, Tally, Trial, Tried, Watcher};

/// Candidates in a batch. Those that finish early wait in memory for their turn, so this bounds the memory.
const BATCH: u64 = 64;

/// A budget of candidates, and when to stop short of it.
#[derive(Clone, Copy)]
pub struct Search<'a> {
    budget: u64,
    wanted: u64,
    watcher: Option<Watcher<'a>>,
}

/// One candidate's number, and word of whether it still matters.
#[derive(Clone, Copy, Debug)]
pub struct Ticket<'a> {
    index: u64,
    end: &'a AtomicU64,
}

impl Ticket<'_> {
    /// The candidate's number, from 0. Derive its random stream from this.
    pub fn index(&self) -> u64 {
        self.index
    }

    /// True once earlier candidates have ended the search. Whatever this one returns is then dropped, so a long
    /// candidate should look now and then, and return early.
    pub fn is_moot(&self) -> bool {
        self.index >= self.end.load(Relaxed)
    }
}

/// A candidate that the search held on to.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Kept<T> {
    /// Its number.
    pub index: u64,
    /// The candidate.
    pub value: T,
    /// Its score if accepted, else its closeness.
    pub score: f64,
    /// What was measured.
    pub figures: Figures,
}

/// The end of a search.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Found<T> {
    /// The accepted candidate with the highest score.
    pub best: Option<Kept<T>>,
    /// The near miss with the highest closeness.
    pub nearest: Option<Kept<T>>,
    /// The counts.
    pub tally: Tally,
}

impl<'a> Search<'a> {
    /// A search that ranks all of `budget` candidates.
    pub fn new(budget: u64) -> Search<'a> {
        Search { budget, wanted: u64::MAX, watcher: None }
    }

    /// Stops once this many are accepted; 1 takes the first.
    #[must_use]
    pub fn wanted(self, wanted: u64) -> Search<'a> {
        Search { wanted: wanted.max(1), ..self }
    }

    /// Reports each candidate to a watcher.
    #[must_use]
    pub fn watched(self, watcher: Option<Watcher<'a>>) -> Search<'a> {
        Search { watcher, ..self }
    }

    /// Judges candidates on rayon's current pool.
    pub fn run<T: Send>(&self, judge: impl Fn(Ticket) -> Trial<T> + Sync) -> Found<T> {
        self.run_with(|| (), |(), ticket| judge(ticket))
    }

    /// As [`Search::run`], with buffers that a worker reuses between candidates. What they hold must not reach the
    /// result, since which worker gets which candidate is chance.
    pub fn run_with<S: Send, T: Send>(
        &self,
        scratch: impl Fn() -> S + Sync,
        judge: impl Fn(&mut S, Ticket) -> Trial<T> + Sync,
    ) -> Found<T> {
        let found = Found { best: None, nearest: None, tally: Tally::default() };
        let ledger = Mutex::new(Ledger { found, waiting: BTreeMap::new() });
        let end = AtomicU64::new(self.budget);
        let threads = (rayon::current_num_threads() as u64).min(BATCH).min(self.budget);
        let mut workers: Vec<Option<S>> = (0..threads).map(|_| None).collect();
        let mut first = 0;
        while first < end.load(Relaxed) {
            let next = AtomicU64::new(first);
            first = first.saturating_add(BATCH);
            workers.par_iter_mut().for_each(|buffers| {
                loop {
                    let ticket = Ticket { index: next.fetch_add(1, Relaxed), end: &end };
                    if ticket.index >= first || ticket.is_moot() {
                        break;
                    }
                    let trial = judge(buffers.get_or_insert_with(&scratch), ticket);
                    ledger.lock().unwrap_or_else(PoisonError::into_inner).enter(self, ticket, trial);
                }
            });
        }
        ledger.into_inner().unwrap_or_else(PoisonError::into_inner).found
    }
}

struct Ledger<T> {
    found: Found<T>,
    /// Finished candidates that an unfinished one precedes.
    waiting: BTreeMap<u64, Trial<T>>,
}

impl<T> Ledger<T> {
    fn enter(&mut self, search: &Search, ticket: Ticket, trial: Trial<T>) {
        if ticket.is_moot() {
            return;
        }
        self.waiting.insert(ticket.index, trial);
        let mut accepted = self.waiting.iter().filter(|(_, trial)| trial.rejection.is_none());
        let missing = (search.wanted - self.found.tally.accepted).min(BATCH + 1);
        if let Some((&last, _)) = accepted.nth(missing as usize - 1) {
            ticket.end.fetch_min(last + 1, Relaxed);
            self.waiting.split_off(&(last + 1));
        }
        while let Some(trial) = self.waiting.remove(&self.found.tally.tried) {
            self.count(search, trial);
        }
    }

    fn count(&mut self, search: &Search, trial: Trial<T>) {
        let Trial { value, rejection, score, figures } = trial;
        let score = if score.is_nan() { f64::NEG_INFINITY } else { score };
        let index = self.found.tally.tried;
        self.found.tally.count(rejection);
        if let Some(watcher) = search.watcher {
            watcher(&Tried { index, rejection, score, figures: &figures });
        }
        let kept = if rejection.is_none() { &mut self.found.best } else { &mut self.found.nearest };
        if let Some(value) = value
            && kept.as_ref().is_none_or(|kept| score > kept.score)
        {
            *kept = Some(Kept { index, value, score, figures });
        }
    }
}
