//! Runs numbered jobs in parallel and hands their results over strictly in order, holding few at a time.

use std::collections::BTreeMap;
use std::ops::ControlFlow;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Mutex, PoisonError};

use rayon::prelude::*;

use crate::Result;

/// Jobs in a batch, for each thread. Results wait in memory for their turn, so this bounds the memory; threads idle
/// only at the end of a batch, so a smaller one would cost speed.
const BATCH_PER_THREAD: usize = 32;

struct Queue<T, F> {
    waiting: BTreeMap<usize, T>,
    turn: usize,
    /// Absent while a worker is using it, and for good once it has stopped the run.
    take: Option<F>,
    end: Result<()>,
}

/// Calls `work` on each job, on rayon's current pool, and `take` on each result in turn until it breaks or fails.
///
/// No lock is held during `take`, and no worker waits for another, so both closures may use rayon themselves.
pub(super) fn in_order<J: Sync, T: Send>(
    jobs: &[J],
    work: impl Fn(&J) -> T + Sync,
    take: impl FnMut(&J, T) -> Result<ControlFlow<()>> + Send,
) -> Result<()> {
    let threads = rayon::current_num_threads().min(jobs.len());
    let queue = Mutex::new(Queue { waiting: BTreeMap::new(), turn: 0, take: Some(take), end: Ok(()) });
    let lock = || queue.lock().unwrap_or_else(PoisonError::into_inner);
    let limit = AtomicUsize::new(jobs.len());
    let deliver = |index: usize, result: T| {
        let mut held = lock();
        held.waiting.insert(index, result);
        let Some(mut take) = held.take.take() else { return };
        loop {
            let turn = held.turn;
            let Some(result) = held.waiting.remove(&turn) else { break };
            held.turn += 1;
            drop(held);
            let verdict = take(&jobs[turn], result);
            held = lock();
            if !matches!(verdict, Ok(ControlFlow::Continue(()))) {
                limit.store(0, Relaxed);
                held.end = verdict.map(drop);
                return;
            }
        }
        held.take = Some(take);
    };
    let mut first = 0;
    while first < limit.load(Relaxed) {
        let next = AtomicUsize::new(first);
        first += BATCH_PER_THREAD * threads;
        (0..threads).into_par_iter().for_each(|_| {
            let claim = || Some(next.fetch_add(1, Relaxed)).filter(|&index| index < first.min(limit.load(Relaxed)));
            while let Some(index) = claim() {
                deliver(index, work(&jobs[index]));
            }
        });
    }
    queue.into_inner().unwrap_or_else(PoisonError::into_inner).end
}
