//! The offers on one edge, each packed into an integer that sorts as the rules rank it.
//!
//! From its top, a key holds: the buyer's quantity of what it buys; the seller's slot for the payment (its product
//! first, then by quantity, an empty need first); the role of the buyer's slot for the payment; the size, inverted;
//! the edge; the buyer's side; the payment; the purchase. The last two count the edge's shared resources in id order.

use std::hint::select_unpredictable;
use std::ops::{BitOr, Shl, Shr};

use super::board::RunState;
use super::stock::Stock;
use crate::cellular::fixture::MOST_SLOTS;
use crate::cellular::{CellKind, Role};

pub(super) const PAID_SHIFT: u32 = 2;
pub(super) const SIDE_SHIFT: u32 = 4;
pub(super) const EDGE_SHIFT: u32 = 5;
pub(super) const SIZE_SHIFT: u32 = 26;

/// An integer wide enough to hold an offer, with the top bit left to mean that there is none.
pub(super) trait OfferKey:
    Copy + Ord + From<u32> + BitOr<Output = Self> + Shl<u32, Output = Self> + Shr<u32, Output = Self>
{
    /// Bits in a quantity.
    const BITS: u32;
    const NONE: Self;
    const LARGEST: u32 = (1 << Self::BITS) - 1;
    const ROLE_SHIFT: u32 = SIZE_SHIFT + Self::BITS;
    const SELLER_HOLDS_SHIFT: u32 = Self::ROLE_SHIFT + 2;
    const NOT_PRODUCT_SHIFT: u32 = Self::SELLER_HOLDS_SHIFT + Self::BITS + 1;
    const BUYER_HOLDS_SHIFT: u32 = Self::NOT_PRODUCT_SHIFT + 1;

    fn low(self) -> u32;
}

impl OfferKey for u64 {
    const BITS: u32 = 11;
    const NONE: u64 = 1 << 63;

    fn low(self) -> u32 {
        self as u32
    }
}

impl OfferKey for u128 {
    const BITS: u32 = 31;
    const NONE: u128 = 1 << 127;

    fn low(self) -> u32 {
        self as u32
    }
}

/// What the two cells of an edge could trade. A side is 0 for the first cell in reading order, and 1 for the other.
#[derive(Clone, Copy, Debug)]
pub(super) struct TradeLink {
    pub cells: [u32; 2],
    /// For each side, its slots for the resources that both have, in id order.
    pub slots: [[u8; MOST_SLOTS]; 2],
    pub shared: u8,
    pub fees: [u8; 2],
}

impl TradeLink {
    pub fn new(board: &RunState, cells: [u32; 2]) -> TradeLink {
        let fees = cells.map(|cell| u8::from(board.bodies[cell as usize].kind == CellKind::RedMyco));
        let second = &board.stocks[cells[1] as usize];
        let mut pairs = [u32::MAX; MOST_SLOTS];
        for (slot, (pair, &resource)) in (0..).zip(pairs.iter_mut().zip(board.resources(cells[0] as usize))) {
            let twin = second.holding(resource);
            *pair = select_unpredictable(twin == 0, u32::MAX, resource << 4 | slot << 2 | twin.trailing_zeros());
        }
        for (a, b) in [(0, 1), (2, 3), (0, 2), (1, 3), (1, 2)] {
            (pairs[a], pairs[b]) = (pairs[a].min(pairs[b]), pairs[a].max(pairs[b]));
        }
        let slots = [pairs.map(|pair| (pair >> 2) as u8 % 4), pairs.map(|pair| pair as u8 % 4)];
        TradeLink { cells, slots, shared: pairs.iter().filter(|&&pair| pair != u32::MAX).count() as u8, fees }
    }

    #[inline]
    pub fn slot(&self, side: usize, shared: usize) -> usize {
        usize::from(self.slots[side][shared]) % MOST_SLOTS
    }

    /// The smallest swap: one that leaves something after a fee.
    #[inline]
    pub fn least(&self) -> u8 {
        1 + (self.fees[0] | self.fees[1])
    }

    /// The best offer as of the start of the round, without its edge. If `FITS`, only those count that still fit.
    pub fn best<K: OfferKey, const FITS: bool>(&self, stocks: &[Stock], max_swap: i32) -> K {
        let best = |side| match self.shared {
            2 => self.best_purchase::<K, 2, FITS>(side, stocks, max_swap.into()),
            3 => self.best_purchase::<K, 3, FITS>(side, stocks, max_swap.into()),
            4 => self.best_purchase::<K, 4, FITS>(side, stocks, max_swap.into()),
            _ => K::NONE,
        };
        best(0).min(best(1))
    }

    fn best_purchase<K: OfferKey, const N: usize, const FITS: bool>(
        &self,
        side: usize,
        stocks: &[Stock],
        max: i64,
    ) -> K {
        let (buyer, seller) = (&stocks[self.cells[side] as usize], &stocks[self.cells[1 - side] as usize]);
        let (buyer_fee, seller_fee) = (i64::from(self.fees[side]), i64::from(self.fees[1 - side]));
        let size = |spare: i64, lack: i64| {
            let limit = spare.min(lack).min(max);
            let inverted = K::from(K::LARGEST.wrapping_sub(limit as u32)) << SIZE_SHIFT;
            select_unpredictable(limit >= self.least().into(), inverted, K::NONE)
        };
        let mut payments = [Crossing { rank: K::NONE, size: K::NONE, fit: K::NONE }; N];
        for (at, payment) in payments.iter_mut().enumerate() {
            let (paid_from, paid_into) = (self.slot(side, at), self.slot(1 - side, at));
            let fullness =
                (2 * seller.quantity[paid_into] as u32).max(u32::from(seller.role[paid_into] > Role::Need as i32));
            *payment = Crossing {
                rank: K::from(u32::from(seller.role[paid_into] != Role::SourceOutput as i32)) << K::NOT_PRODUCT_SHIFT
                    | K::from(fullness) << K::SELLER_HOLDS_SHIFT
                    | K::from(buyer.role[paid_from] as u32) << K::ROLE_SHIFT
                    | K::from((at as u32) << PAID_SHIFT),
                size: size(buyer.spare::<false>(paid_from), seller.room::<false>(paid_into) + buyer_fee),
                fit: size(buyer.spare::<true>(paid_from), seller.room::<true>(paid_into) + buyer_fee),
            };
        }
        let mut best = K::NONE;
        for at in 0..N {
            let (need, sold_from) = (self.slot(side, at), self.slot(1 - side, at));
            let bought = Crossing {
                rank: K::from(buyer.quantity[need] as u32) << K::BUYER_HOLDS_SHIFT
                    | K::from((side << SIDE_SHIFT | at) as u32),
                size: size(seller.spare::<false>(sold_from), buyer.want::<false>(need) + seller_fee),
                fit: size(seller.spare::<true>(sold_from), buyer.want::<true>(need) + seller_fee),
            };
            for other in 1..N {
                let paid = payments[(at + other) % N];
                let size = bought.size.max(paid.size);
                let size = select_unpredictable(!FITS || bought.fit.max(paid.fit) <= size, size, K::NONE);
                best = best.min(bought.rank | paid.rank | size);
            }
        }
        best
    }
}

/// One resource crossing an edge, in a key's terms.
#[derive(Clone, Copy)]
struct Crossing<K> {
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
    pub parts: [DealSide; 2],
}

/// One cell's part in a deal.
#[derive(Clone, Copy, Debug)]
pub(super) struct DealSide {
    pub cell: u32,
    gives: u8,
    gets: u8,
    /// What the other side takes off the amount that this one gets.
    fee: u8,
}

impl DealSide {
    /// The slot that it pays from.
    #[inline]
    pub fn gives(self) -> usize {
        usize::from(self.gives) % MOST_SLOTS
    }

    /// The slot that it receives into.
    #[inline]
    pub fn gets(self) -> usize {
        usize::from(self.gets) % MOST_SLOTS
    }

    #[inline]
    pub fn net(self, gross: i32) -> i32 {
        gross - i32::from(self.fee)
    }
}

impl Deal {
    /// `largest` is what the key's size was subtracted from, and all ones.
    #[inline]
    pub fn unpack<K: OfferKey>(key: K, largest: u32, links: &[TradeLink]) -> Deal {
        let low = key.low() as usize;
        let (bought, paid, buyer) = (low % 4, (low >> PAID_SHIFT) % 4, (low >> SIDE_SHIFT) % 2);
        let edge = (low % (1 << SIZE_SHIFT)) >> EDGE_SHIFT;
        let link = &links[edge];
        let part = |side: usize, gives: usize, gets: usize| DealSide {
            cell: link.cells[side],
            gives: link.slots[side][gives],
            gets: link.slots[side][gets],
            fee: link.fees[1 - side],
        };
        let gross = (!(key >> SIZE_SHIFT).low() & largest) as i32;
        Deal { edge: edge as u32, gross, parts: [part(buyer, paid, bought), part(1 - buyer, bought, paid)] }
    }

    /// Whether it still fits whole, beside what the round has promised.
    #[inline]
    pub fn fits(&self, stocks: &[Stock]) -> bool {
        let [buyer, seller] = self.parts;
        let (buying, selling) = (&stocks[buyer.cell as usize], &stocks[seller.cell as usize]);
        let spare = buying.spare::<true>(buyer.gives()).min(selling.spare::<true>(seller.gives()));
        let want = buying.want::<true>(buyer.gets()) + i64::from(buyer.fee);
        let room = selling.room::<true>(seller.gets()) + i64::from(seller.fee);
        spare.min(want).min(room) >= self.gross.into()
    }
}
