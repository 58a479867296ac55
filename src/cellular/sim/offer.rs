//! The offers on one edge, each packed into an integer that sorts as the rules rank it.
//!
//! From its top, a key holds: the buyer's quantity of what it buys; the seller's slot for the payment (not its
//! product, then its quantity, an empty need first); the role of the buyer's slot for the payment; the size, inverted;
//! the edge; the buyer's side; the payment; the purchase. The last two count the edge's shared resources in id order.

use std::ops::{Add, Shl, Shr};

use super::board::{Board, Stock};
use crate::cellular::fixture::MOST_SLOTS;
use crate::cellular::{CellKind, Role};

const PAID_SHIFT: u32 = 2;
const SIDE_SHIFT: u32 = 4;
const EDGE_SHIFT: u32 = 5;
const SIZE_SHIFT: u32 = 26;

/// An integer wide enough to hold an offer, with the top bit left to mean that there is none.
pub(super) trait Key:
    Copy + Ord + From<u32> + Add<Output = Self> + Shl<u32, Output = Self> + Shr<u32, Output = Self>
{
    /// Bits in a quantity.
    const BITS: u32;
    const NONE: Self;
    const LARGEST: u32 = (1 << Self::BITS) - 1;
    const ROLE_SHIFT: u32 = SIZE_SHIFT + Self::BITS;
    const TILL_SHIFT: u32 = Self::ROLE_SHIFT + 2;
    const FOREIGN_SHIFT: u32 = Self::TILL_SHIFT + Self::BITS + 1;
    const HELD_SHIFT: u32 = Self::FOREIGN_SHIFT + 1;

    fn low(self) -> u32;
}

impl Key for u64 {
    const BITS: u32 = 11;
    const NONE: u64 = 1 << 63;

    fn low(self) -> u32 {
        self as u32
    }
}

impl Key for u128 {
    const BITS: u32 = 31;
    const NONE: u128 = 1 << 127;

    fn low(self) -> u32 {
        self as u32
    }
}

/// What the two cells of an edge could trade.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Link {
    /// For each side, its stocks of the resources that both have, in id order, as places among all stocks.
    pub stocks: [[u32; MOST_SLOTS]; 2],
    pub shared: u8,
    pub fees: [u8; 2],
}

impl Link {
    pub fn new(board: &Board, cells: [u32; 2]) -> Link {
        let [first, second] = cells.map(|cell| cell as usize);
        let fees = [first, second].map(|cell| u8::from(board.bodies[cell].kind == CellKind::RedMyco));
        let mut pairs = [u32::MAX; MOST_SLOTS];
        let mut shared = 0;
        for (slot, stock) in (0..).zip(board.slots(first)) {
            if let Some(other) = board.stocks[second].iter().position(|other| other.resource == stock.resource) {
                pairs[shared] = stock.resource << 4 | slot << 2 | other as u32;
                shared += 1;
            }
        }
        pairs.sort_unstable();
        let place = |side: usize, slot: u32| cells[side] * MOST_SLOTS as u32 + slot % 4;
        let stocks = [pairs.map(|pair| place(0, pair >> 2)), pairs.map(|pair| place(1, pair))];
        Link { stocks, shared: shared as u8, fees }
    }

    /// The best offer on the edge, as of the start of the round. If `FITS`, only those count that still fit whole.
    #[inline]
    pub fn best<K: Key, const FITS: bool>(&self, edge: u32, stocks: &[Stock], max_swap: i32) -> K {
        let best = match self.shared {
            2 => self.best_of::<K, 2, FITS>(stocks, max_swap),
            3 => self.best_of::<K, 3, FITS>(stocks, max_swap),
            4 => self.best_of::<K, 4, FITS>(stocks, max_swap),
            _ => K::NONE,
        };
        best + K::from(edge << EDGE_SHIFT)
    }

    #[inline]
    fn best_of<K: Key, const N: usize, const FITS: bool>(&self, stocks: &[Stock], max_swap: i32) -> K {
        let least = 1 + i64::from(self.fees[0] | self.fees[1]);
        let size = |limit: i64| {
            let short = K::from(K::LARGEST.wrapping_sub(limit as u32)) << SIZE_SHIFT;
            std::hint::select_unpredictable(limit >= least, short, K::NONE)
        };
        let mut best = K::NONE;
        for side in 0..2 {
            let (buyer_fee, seller_fee) = (i64::from(self.fees[side]), i64::from(self.fees[1 - side]));
            let buyer: [&Stock; N] = std::array::from_fn(|at| &stocks[self.stocks[side][at] as usize]);
            let seller: [&Stock; N] = std::array::from_fn(|at| &stocks[self.stocks[1 - side][at] as usize]);
            let half = |from: &Stock, to: &Stock, bound: i64, rank: K| {
                let (spare, lack) = (i64::from(from.quantity - from.keep), bound - i64::from(to.quantity));
                let fit = size((spare - i64::from(from.outgoing)).min(lack - to.incoming).min(max_swap.into()));
                Half { rank, size: size(spare.min(lack).min(max_swap.into())), fit }
            };
            let payments: [Half<K>; N] = std::array::from_fn(|at| {
                let (from, till) = (buyer[at], seller[at]);
                let quantity = (2 * till.quantity as u32).max(u32::from(till.role > Role::Need));
                let rank = (K::from(u32::from(till.role != Role::SourceOutput)) << K::FOREIGN_SHIFT)
                    + (K::from(quantity) << K::TILL_SHIFT)
                    + (K::from(from.role as u32) << K::ROLE_SHIFT)
                    + K::from((at as u32) << PAID_SHIFT);
                half(from, till, till.ceiling + buyer_fee, rank)
            });
            for at in 0..N {
                let rank = (K::from(buyer[at].quantity as u32) << K::HELD_SHIFT)
                    + K::from((side as u32) << SIDE_SHIFT | at as u32);
                let bought = half(seller[at], buyer[at], i64::from(buyer[at].target) + seller_fee, rank);
                for (_, paid) in payments.iter().enumerate().filter(|&(other, _)| other != at) {
                    let mut size = bought.size.max(paid.size);
                    if FITS {
                        size = std::hint::select_unpredictable(bought.fit.max(paid.fit) <= size, size, K::NONE);
                    }
                    best = best.min(bought.rank + paid.rank + size);
                }
            }
        }
        best
    }
}

/// One resource crossing an edge, in a key's terms.
#[derive(Clone, Copy)]
struct Half<K> {
    rank: K,
    /// The most that could cross at the start of the round, and the most that still can. Both are inverted.
    size: K,
    fit: K,
}

/// An offer, unpacked.
#[derive(Clone, Copy, Debug)]
pub(super) struct Deal {
    pub edge: u32,
    pub gross: i32,
    /// The buyer's part, then the seller's.
    pub parts: [Part; 2],
}

/// One cell's part in a deal, by places among all stocks.
#[derive(Clone, Copy, Debug)]
pub(super) struct Part {
    pub gives: u32,
    pub gets: u32,
    /// What it gets, after the other side's fee.
    pub net: i32,
}

impl Deal {
    #[inline]
    pub fn unpack<K: Key>(key: K, links: &[Link]) -> Deal {
        let low = key.low() as usize;
        let (bought, paid, buyer) = (low % 4, (low >> PAID_SHIFT) % 4, (low >> SIDE_SHIFT) % 2);
        let edge = (low % (1 << SIZE_SHIFT)) >> EDGE_SHIFT;
        let gross = (!(key >> SIZE_SHIFT).low() & K::LARGEST) as i32;
        let link = &links[edge];
        let part = |side: usize, gives: usize, gets: usize| Part {
            gives: link.stocks[side][gives],
            gets: link.stocks[side][gets],
            net: gross - i32::from(link.fees[1 - side]),
        };
        Deal { edge: edge as u32, gross, parts: [part(buyer, paid, bought), part(1 - buyer, bought, paid)] }
    }

    /// Whether it still fits whole, beside what the round has promised.
    #[inline]
    pub fn fits(&self, stocks: &[Stock]) -> bool {
        let [buyer, seller] = self.parts;
        let spares = |part: Part| {
            let stock = &stocks[part.gives as usize];
            stock.quantity - stock.outgoing - stock.keep >= self.gross
        };
        let (bought, till) = (&stocks[buyer.gets as usize], &stocks[seller.gets as usize]);
        let filled = |stock: &Stock, part: Part| i64::from(stock.quantity) + stock.incoming + i64::from(part.net);
        spares(buyer)
            & spares(seller)
            & (filled(bought, buyer) <= bought.target.into())
            & (filled(till, seller) <= till.ceiling)
    }
}
