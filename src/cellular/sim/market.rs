//! The swap rounds of a tick.
//!
//! The rules rank every offer, but an edge carries one swap, so only each edge's best is sorted here. When that no
//! longer fits, the best that still does takes its turn later. Nothing is missed, because within a round an offer that
//! has stopped fitting never fits again.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

#[cfg(target_arch = "x86_64")]
use super::avx2;
use super::board::{NONE, RunState};
use super::offer::{Deal, EDGE_SHIFT, Key, TradeLink};
use super::stock::{RELAY_CAPACITY, Stock};
use crate::cellular::Fixture;

#[derive(Clone, Debug, Default)]
pub(super) struct Market {
    pub floor: TradeEdges,
    method: Ranking,
    narrow: OfferQueue<u64>,
    wide: OfferQueue<u128>,
}

/// The fastest way to rank offers that has room for a fixture's numbers. All three give the same order.
#[derive(Clone, Copy, Debug, Default)]
enum Ranking {
    #[cfg(target_arch = "x86_64")]
    Avx2,
    Narrow,
    #[default]
    Wide,
}

/// Where trade can happen, and what has.
#[derive(Clone, Debug, Default)]
pub(super) struct TradeEdges {
    /// This tick's swaps, in settling order.
    pub deals: Vec<Deal>,
    /// One for each edge.
    pub links: Vec<TradeLink>,
    /// The edges whose cells share two resources or more.
    tradable: Vec<u32>,
    /// Those of them that have not swapped this tick.
    open: Vec<u32>,
}

/// A round's offers: each edge's best, and those that stand in for one that was turned down.
#[derive(Clone, Debug, Default)]
struct OfferQueue<K: Ord> {
    first: Vec<K>,
    later: BinaryHeap<Reverse<K>>,
}

impl Market {
    pub fn bind(&mut self, fixture: &Fixture) {
        let slots = fixture.cells.iter().filter(|cell| !cell.is_myco()).flat_map(|cell| &cell.slots);
        let capacity = slots.map(|slot| slot.capacity).fold(RELAY_CAPACITY, i32::max);
        self.method = if capacity as u32 <= u64::LARGEST { Ranking::Narrow } else { Ranking::Wide };
        #[cfg(target_arch = "x86_64")]
        if capacity <= avx2::LARGEST_CAPACITY
            && fixture.engine.max_swap <= avx2::LARGEST_SWAP
            && is_x86_feature_detected!("avx2")
        {
            self.method = Ranking::Avx2;
        }
    }

    /// Begins a tick, with every edge unused.
    pub fn open(&mut self) {
        self.floor.deals.clear();
        self.floor.open.clone_from(&self.floor.tradable);
    }

    /// Runs one round, and says whether it had a swap.
    pub fn round(&mut self, board: &mut RunState) -> bool {
        let (floor, settled) = (&mut self.floor, board.swaps);
        match self.method {
            #[cfg(target_arch = "x86_64")]
            #[expect(unsafe_code, reason = "the vector code halves the time of a tick")]
            // SAFETY: `bind` chooses this method only on a processor that has AVX2.
            Ranking::Avx2 => unsafe { self.narrow.round_avx2(floor, board) },
            Ranking::Narrow => self.narrow.round_portable(floor, board),
            Ranking::Wide => self.wide.round_portable(floor, board),
        }
        board.swaps > settled
    }
}

impl TradeEdges {
    pub fn start(&mut self, board: &RunState) {
        self.deals.clear();
        self.links.clear();
        self.links.extend(board.edges.iter().map(|edge| TradeLink::new(board, edge.cells)));
        self.list_tradable();
    }

    /// Follows a change in these cells' slots.
    pub fn relink(&mut self, board: &RunState, cells: &[usize]) {
        if cells.is_empty() {
            return;
        }
        for edge in cells.iter().flat_map(|&cell| board.edges_of[cell]).filter(|&edge| edge != NONE) {
            self.links[edge as usize] = TradeLink::new(board, board.edges[edge as usize].cells);
        }
        self.list_tradable();
    }

    fn list_tradable(&mut self) {
        self.tradable.clear();
        self.tradable.extend(0..self.links.len() as u32);
        retain(&mut self.tradable, |edge| self.links[edge as usize].shared >= 2);
    }

    /// Settles the deals from the `first` on, and closes their edges.
    #[inline]
    fn settle(&mut self, board: &mut RunState, first: usize) {
        let (clock, deals) = (board.clock, &self.deals[first..]);
        let (stocks, edges, traded_at) = (&mut board.stocks[..], &mut board.edges[..], &mut board.traded_at[..]);
        for deal in deals {
            edges[deal.edge as usize].last_swap = clock;
            for part in deal.parts {
                let stock = &mut stocks[part.cell as usize];
                stock.quantity[part.gives()] -= deal.gross;
                stock.add(part.gets(), part.net(deal.gross));
                (stock.outgoing, stock.incoming) = Default::default();
                traded_at[stock.resource[part.gives()] as usize] = clock;
            }
        }
        board.swaps += deals.len() as u64;
        retain(&mut self.open, |edge| edges[edge as usize].last_swap != clock);
    }
}

/// [`Vec::retain`] without the branch, which would often be mispredicted.
#[inline]
fn retain<T: Copy>(items: &mut Vec<T>, keep: impl Fn(T) -> bool) {
    let mut kept = 0;
    let all = &mut items[..];
    for at in 0..all.len() {
        all[kept] = all[at];
        kept += usize::from(keep(all[at]));
    }
    items.truncate(kept);
}

#[cfg(target_arch = "x86_64")]
impl OfferQueue<u64> {
    #[target_feature(enable = "avx2")]
    fn round_avx2(&mut self, floor: &mut TradeEdges, board: &mut RunState) {
        let max_swap = board.engine.max_swap;
        let best = |link: &TradeLink, stocks: &[Stock]| avx2::best::<false>(link, stocks, max_swap);
        let best_left = |link: &TradeLink, stocks: &[Stock]| avx2::best::<true>(link, stocks, max_swap);
        self.round(floor, board, avx2::LARGEST_SWAP as u32, best, best_left);
    }
}

impl<K: Key> OfferQueue<K> {
    fn round_portable(&mut self, floor: &mut TradeEdges, board: &mut RunState) {
        let max_swap = board.engine.max_swap;
        let best = |link: &TradeLink, stocks: &[Stock]| link.best::<K, false>(stocks, max_swap);
        let best_left = |link: &TradeLink, stocks: &[Stock]| link.best::<K, true>(stocks, max_swap);
        self.round(floor, board, K::LARGEST, best, best_left);
    }

    /// Always inlined, so that it is compiled with the processor features of its caller.
    #[inline(always)]
    fn round(
        &mut self,
        floor: &mut TradeEdges,
        board: &mut RunState,
        largest: u32,
        best: impl Fn(&TradeLink, &[Stock]) -> K,
        best_left: impl Fn(&TradeLink, &[Stock]) -> K,
    ) {
        let (links, stocks, settled) = (&floor.links[..], &mut board.stocks[..], floor.deals.len());
        self.first.resize(floor.open.len() + 1, K::NONE);
        let (first, mut offers) = (&mut self.first[..], 0);
        for &edge in &floor.open {
            let key = best(&links[edge as usize], stocks) | K::from(edge << EDGE_SHIFT);
            first[offers] = key;
            offers += usize::from(key < K::NONE);
        }
        if offers == 0 {
            return;
        }
        first[..offers].sort_unstable();
        first[offers] = K::NONE;
        let mut next = 0;
        loop {
            let mut key = first[next];
            if let Some(&Reverse(later)) = self.later.peek().filter(|later| later.0 < key) {
                key = later;
                self.later.pop();
            } else if key == K::NONE {
                break;
            } else {
                next += 1;
            }
            let deal = Deal::unpack(key, largest, links);
            if deal.fits(stocks) {
                for part in deal.parts {
                    let stock = &mut stocks[part.cell as usize];
                    stock.outgoing[part.gives()] += deal.gross;
                    stock.expect(part.gets(), part.net(deal.gross));
                }
                floor.deals.push(deal);
            } else {
                let key = best_left(&links[deal.edge as usize], stocks);
                if key < K::NONE {
                    self.later.push(Reverse(key | K::from(deal.edge << EDGE_SHIFT)));
                }
            }
        }
        floor.settle(board, settled);
    }
}
