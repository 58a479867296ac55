//! The swap rounds of a tick.
//!
//! The rules rank every offer, but an edge carries one swap, so only each edge's best is sorted here. When that no
//! longer fits, the best that still does takes its turn later: within a round, what has stopped fitting never fits again.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::board::{Board, NONE, RELAY_CAPACITY};
use super::offer::{Deal, Key, Link};
use crate::cellular::fixture::MOST_SLOTS;
use crate::cellular::{CellKind, Fixture};

#[derive(Clone, Debug, Default)]
pub(super) struct Market {
    /// This tick's swaps, in settling order.
    pub deals: Vec<Deal>,
    /// One for each edge.
    links: Vec<Link>,
    /// The edges whose cells share two resources or more.
    tradable: Vec<u32>,
    /// Those of them that have not swapped this tick.
    open: Vec<u32>,
    /// Whether a quantity can be too large for a 64-bit key.
    is_wide: bool,
    narrow: Queue<u64>,
    wide: Queue<u128>,
}

/// A round's offers: each edge's best, and those that stand in for one that was turned down.
#[derive(Clone, Debug, Default)]
struct Queue<K: Ord> {
    first: Vec<K>,
    later: BinaryHeap<Reverse<K>>,
}

impl Market {
    pub fn bind(&mut self, fixture: &Fixture) {
        let capacities = fixture.cells.iter().flat_map(|cell| &cell.slots).map(|slot| slot.capacity);
        self.is_wide = capacities.fold(RELAY_CAPACITY, i32::max) as u32 > u64::LARGEST;
    }

    pub fn start(&mut self, board: &Board) {
        self.deals.clear();
        self.links.clear();
        self.links.extend(board.edges.iter().map(|edge| Link::new(board, edge.cells)));
        self.list_tradable();
    }

    /// Follows a change in these cells' slots.
    pub fn relink(&mut self, board: &Board, cells: &[usize]) {
        if cells.is_empty() {
            return;
        }
        for edge in cells.iter().flat_map(|&cell| board.edges_of[cell]).filter(|&edge| edge != NONE) {
            self.links[edge as usize] = Link::new(board, board.edges[edge as usize].cells);
        }
        self.list_tradable();
    }

    fn list_tradable(&mut self) {
        self.tradable.clear();
        for shared in 2..=4 {
            self.tradable
                .extend((0..).zip(&self.links).filter(|(_, link)| link.shared == shared).map(|(edge, _)| edge));
        }
    }

    pub fn trade(&mut self, board: &mut Board) {
        self.deals.clear();
        self.open.clone_from(&self.tradable);
        for _ in 0..board.engine.rounds {
            let settled = self.deals.len();
            if self.is_wide {
                self.wide.accept(board, &self.links, &self.open, &mut self.deals);
            } else {
                self.narrow.accept(board, &self.links, &self.open, &mut self.deals);
            }
            if self.deals.len() == settled {
                break;
            }
            settle(board, &self.deals[settled..]);
            self.open.retain(|&edge| board.edges[edge as usize].last_swap != board.clock);
        }
        board.swaps += self.deals.len() as u64;
    }
}

impl<K: Key> Queue<K> {
    fn accept(&mut self, board: &mut Board, links: &[Link], open: &[u32], deals: &mut Vec<Deal>) {
        let (stocks, max_swap) = (board.stocks.as_flattened_mut(), board.engine.max_swap);
        self.first.clear();
        for &edge in open {
            let best = links[edge as usize].best::<K, false>(edge, stocks, max_swap);
            if best < K::NONE {
                self.first.push(best);
            }
        }
        self.first.sort_unstable();
        self.first.push(K::NONE);
        let mut next = 0;
        loop {
            let mut key = self.first[next];
            if let Some(&Reverse(later)) = self.later.peek().filter(|later| later.0 < key) {
                key = later;
                self.later.pop();
            } else if key == K::NONE {
                return;
            } else {
                next += 1;
            }
            let deal = Deal::unpack(key, links);
            if deal.fits(stocks) {
                for part in deal.parts {
                    stocks[part.gives as usize].outgoing += deal.gross;
                    stocks[part.gets as usize].incoming += i64::from(part.net);
                }
                deals.push(deal);
            } else {
                let best = links[deal.edge as usize].best::<K, true>(deal.edge, stocks, max_swap);
                if best < K::NONE {
                    self.later.push(Reverse(best));
                }
            }
        }
    }
}

fn settle(board: &mut Board, deals: &[Deal]) {
    let stocks = board.stocks.as_flattened_mut();
    for deal in deals {
        board.edges[deal.edge as usize].last_swap = board.clock;
        for part in deal.parts {
            let given = &mut stocks[part.gives as usize];
            (given.quantity, given.outgoing) = (given.quantity - deal.gross, 0);
            board.traded_at[given.resource as usize] = board.clock;
            let got = &mut stocks[part.gets as usize];
            got.add(part.net);
            got.incoming = 0;
            let body = &mut board.bodies[part.gives as usize / MOST_SLOTS];
            body.lit_at = if body.kind == CellKind::RedMyco { board.clock } else { body.lit_at };
        }
    }
}
