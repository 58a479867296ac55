//! The way that a resource takes, or would have to take, from a producer to a cell.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, VecDeque};

use rustc_hash::FxHashMap;

use super::ledger::{Account, Ledger};
use super::run::Run;
use crate::cellular::sim::HopStanding;

/// The cells that one resource could reach through slots for it, each with the cell before it on its likeliest way.
pub(super) struct Routes(FxHashMap<usize, Option<usize>>);

impl Routes {
    pub fn of(run: &Run, ledger: &Ledger, resource: usize) -> Routes {
        let mut before = FxHashMap::default();
        let mut queue: BinaryHeap<_> = run.producers[resource].iter().map(|&cell| Reverse((0, cell, None))).collect();
        while let Some(Reverse((so_far, cell, from))) = queue.pop() {
            if before.contains_key(&cell) {
                continue;
            }
            before.insert(cell, from);
            for next in run.end.neighbours(cell) {
                let account = ledger.account(cell, next, resource);
                queue.extend(account.map(|account| Reverse((so_far + difficulty(account), next, Some(cell)))));
            }
        }
        Routes(before)
    }

    pub fn includes(&self, cell: usize) -> bool {
        self.0.contains_key(&cell)
    }

    /// From a producer to a cell within reach.
    pub fn route_to(&self, cell: usize) -> Vec<usize> {
        let mut route: Vec<usize> = std::iter::successors(Some(cell), |cell| *self.0.get(cell)?).collect();
        route.reverse();
        route
    }

    /// The shortest chain of touching cells from one within reach to `cell`, if there is any.
    pub fn bridge_to(&self, run: &Run, cell: usize) -> Option<Vec<usize>> {
        let mut after = FxHashMap::from_iter([(cell, None)]);
        let mut queue = VecDeque::from([cell]);
        while let Some(at) = queue.pop_front() {
            if self.includes(at) {
                return Some(std::iter::successors(Some(at), |cell| *after.get(cell)?).collect());
            }
            for next in run.end.neighbours(at) {
                after.entry(next).or_insert_with(|| {
                    queue.push_back(next);
                    Some(at)
                });
            }
        }
        None
    }
}

/// A way that is in use beats one that nearly is, which beats one where the resource is not even to be had.
fn difficulty(account: &Account) -> u64 {
    let ticks = |standing| account.failed(standing) > 0;
    if account.crossed > 0 {
        1
    } else if ticks(HopStanding::Offered) || ticks(HopStanding::BelowFee) {
        10
    } else if ticks(HopStanding::NoPayment) {
        30
    } else {
        50
    }
}
