//! Runs numbered jobs in parallel and hands their results over strictly in order, holding few at a time.

use std::collections::BTreeMap;
use std::ops::ControlFlow;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Mutex, PoisonError};

use rayon::prelude::*;

use crate::Result;

/// Jobs in a batch, for each thread. Results wait in memory for their turn, so this bounds the memory; threads idle
/// only at the end of a batch, so a smaller one would cost speed.
const BATCH_PER_THREAD: u64 = 32;

struct Finished<T, F> {
    waiting: BTreeMap<u64, T>,
    turn: u64,
    /// Absent while a worker is using it.
    take: Option<F>,
}

/// Calls `work` on each number below `end`, on rayon's current pool, and `take` on each result in turn. Either may
/// lower `end`. Each worker has a `scratch` of its own.
///
/// No lock is held during `take`, and no worker waits for another, so both closures may use rayon themselves.
pub(super) fn numbers_in_order<S: Send, T: Send>(
    end: &AtomicU64,
    scratch: impl Fn() -> S + Sync,
    work: impl Fn(&mut S, u64) -> T + Sync,
    take: impl FnMut(u64, T) + Send,
) {
    let finished = Mutex::new(Finished { waiting: BTreeMap::new(), turn: 0, take: Some(take) });
    let lock = || finished.lock().unwrap_or_else(PoisonError::into_inner);
    let deliver = |number: u64, result: T| {
        let mut held = lock();
        held.waiting.insert(number, result);
        let Some(mut take) = held.take.take() else { return };
        loop {
            let turn = held.turn;
            let Some(result) = held.waiting.remove(&turn).filter(|_| turn < end.load(Relaxed)) else { break };
            held.turn += 1;
            drop(held);
            take(turn, result);
            held = lock();
        }
        held.take = Some(take);
    };
    let threads = (rayon::current_num_threads() as u64).min(end.load(Relaxed));
    let mut workers: Vec<Option<S>> = (0..threads).map(|_| None).collect();
    let mut batch_end = 0;
    while batch_end < end.load(Relaxed) {
        let next = AtomicU64::new(batch_end);
        batch_end = batch_end.saturating_add(BATCH_PER_THREAD * threads);
        let claim = || Some(next.fetch_add(1, Relaxed)).filter(|&number| number < batch_end.min(end.load(Relaxed)));
        workers.par_iter_mut().for_each(|buffers| {
            while let Some(number) = claim() {
                deliver(number, work(buffers.get_or_insert_with(&scratch), number));
            }
        });
    }
}

/// Calls `work` on each job in parallel, and `take` on each result in turn until it breaks or fails.
pub(crate) fn in_order<J: Sync, T: Send>(
    jobs: &[J],
    work: impl Fn(&J) -> T + Sync,
    mut take: impl FnMut(&J, T) -> Result<ControlFlow<()>> + Send,
) -> Result<()> {
    let (end, mut last) = (AtomicU64::new(jobs.len() as u64), Ok(ControlFlow::Continue(())));
    let take = |number: u64, result: T| {
        last = take(&jobs[number as usize], result);
        if last != Ok(ControlFlow::Continue(())) {
            end.store(0, Relaxed);
        }
    };
    numbers_in_order(&end, || (), |(), number| work(&jobs[number as usize]), take);
    last.map(drop)
}
