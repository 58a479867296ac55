//! [`TradeLink::best`] for small quantities on any processor: all 24 offers of an edge as eight lanes side by side.
//!
//! Eight lanes of 16 bits fill one vector of SSE2 or NEON. A lane is one of the resources that both cells have, as
//! one of them holds it:
//!
//! ```text
//! lane     0   1   2   3     4   5   6   7
//! side     first cell        second cell         `across` exchanges the halves
//! place    0   1   2   3     0   1   2   3       the shared resources, in id order
//! ```
//!
//! Each lane works out the most that it could buy and the most that it could pay. An offer is one lane's purchase and
//! another's payment from the same half, so turning each half by one, two and three places meets them all. Its key is
//! that of [`offer`](super::offer), without the edge and narrowed to 32 bits:
//!
//! ```text
//!  31         23      22     21           13 12    11 10        5   4    3     2 1      0
//! +-------------+-----------+---------------+--------+-----------+------+-------+--------+
//! | buyer holds |    not    | seller holds  |  role  | 63 - size | side | place | place  |
//! | of purchase |  product  |  of payment   |        |           |      | paid  | bought |
//! +-------------+-----------+---------------+--------+-----------+------+-------+--------+
//!  the purchase  `---------- the payment -----------'  the smaller
//! ```
//!
//! *Not product* is set unless the seller makes the payment. *Seller holds* is one more than the quantity, but 0 for
//! an empty need or product. *Role* is that of the buyer's slot for the payment. The smallest key is the best offer.

use std::array::from_fn;

use wide::i16x8;

use super::offer::{EDGE_SHIFT, PAID_SHIFT, SIDE_SHIFT, SIZE_SHIFT, TradeLink};
use super::stock::{Stock, UNLIMITED};
use crate::cellular::Role;
use crate::cellular::fixture::MOST_SLOTS;

/// The largest swap and the largest capacity that the keys have room for. The game's are 8 and 500.
pub(super) const LARGEST_SWAP: i32 = 63;
pub(super) const LARGEST_CAPACITY: i32 = 510;

/// Where each field of a key begins.
pub(super) const SIZE: i32 = EDGE_SHIFT as i32;
pub(super) const ROLE: i32 = SIZE + 6;
pub(super) const SELLER_HOLDS: i32 = ROLE + 2;
pub(super) const NOT_PRODUCT: i32 = SELLER_HOLDS + 9;
pub(super) const BUYER_HOLDS: i32 = NOT_PRODUCT + 1;

/// A bound that no quantity comes within a swap of, yet small enough that no size made from it overflows a key.
const OUT_OF_REACH: i32 = 700;

/// All that does not change on an edge from tick to tick, lane by lane.
#[derive(Clone, Copy, Debug)]
pub(super) struct LaneBounds {
    keep: i16x8,
    /// As in [`Stock`], each with the other side's fee on top.
    target: i16x8,
    ceiling: i16x8,
    /// The *not product* and *role* of a payment into this lane, as they lie in a key from *role* up.
    taking: i16x8,
    /// 1 if the lane ranks behind an empty need even when it is empty itself.
    is_passive: i16x8,
}

impl LaneBounds {
    pub fn new(link: &TradeLink, stocks: &[Stock]) -> LaneBounds {
        let field = |field: fn(&Stock) -> &[i32; MOST_SLOTS]| {
            let halves = link.cells.map(|cell| field(&stocks[cell as usize]));
            from_fn::<i32, 8, _>(|lane| halves[lane / 4][link.slot(lane / 4, lane % 4)])
        };
        let (keep, target, ceiling, role) =
            (field(|s| &s.keep), field(|s| &s.target), field(|s| &s.ceiling), field(|s| &s.role));
        let fee = |lane: usize| i32::from(link.fees[1 - lane / 4]);
        let not_product = |lane: usize| i32::from(role[lane] != Role::SourceOutput as i32);
        LaneBounds {
            keep: by_lane(
                |lane| if lane % 4 < link.shared.into() { keep[lane].min(OUT_OF_REACH) } else { OUT_OF_REACH } as i16,
            ),
            target: by_lane(|lane| (target[lane] + fee(lane)) as i16),
            ceiling: by_lane(
                |lane| if ceiling[lane] == UNLIMITED { OUT_OF_REACH } else { ceiling[lane] + fee(lane) } as i16,
            ),
            taking: by_lane(|lane| (not_product(lane) << (NOT_PRODUCT - ROLE) | role[lane ^ 4]) as i16),
            is_passive: by_lane(|lane| i16::from(role[lane] > Role::Need as i32)),
        }
    }

    /// The most that each lane could buy, and the most that it could pay.
    #[inline(always)]
    fn sizes(&self, left: i16x8, filled: i16x8, max_swap: i32) -> (i16x8, i16x8) {
        let spare = (left - self.keep).min(i16x8::splat(max_swap as i16));
        (across(spare).min(self.target - filled), spare.min(across(self.ceiling - filled)))
    }
}

/// The best offer as a 64-bit key, with the top bit set if there is none. If `FITS`, only those count that still fit.
#[inline(always)]
pub(super) fn best<const FITS: bool>(link: &TradeLink, bounds: &LaneBounds, stocks: &[Stock], max_swap: i32) -> u64 {
    let (first, second) = (&stocks[link.cells[0] as usize], &stocks[link.cells[1] as usize]);
    let quantity = gather(link, [&first.quantity, &second.quantity]);
    let (buy, pay) = bounds.sizes(quantity, quantity, max_swap);
    let (buy_now, pay_now) = if FITS {
        let left = quantity - gather(link, [&first.outgoing, &second.outgoing]);
        bounds.sizes(left, quantity + gather(link, [&first.incoming, &second.incoming]), max_swap)
    } else {
        (buy, pay)
    };
    let holds = quantity + (quantity | bounds.is_passive).min(i16x8::splat(1));
    let pay_rank = across(holds << (SELLER_HOLDS - ROLE) | bounds.taking);

    // A key is worked out in two parts: the payment's rank, which is all ones for no offer, and all that lies below it.
    let (last, least) = (i16x8::splat(i16::MAX), i16x8::splat(link.least().into()));
    let offer = |[rank, pay, pay_now, place]: [i16x8; 4]| {
        let size = buy.min(pay);
        let is_void = if FITS { size.simd_lt(least) | buy_now.min(pay_now).simd_lt(size) } else { size.simd_lt(least) };
        (rank | is_void & last, (i16x8::splat(LARGEST_SWAP as i16) - size) << SIZE | place)
    };
    let better = |(rank, rest): (i16x8, i16x8), (other_rank, other_rest): (i16x8, i16x8)| {
        let unless_beaten = |rest: i16x8, is_beaten: i16x8| rest | is_beaten & last;
        let rest = unless_beaten(rest, other_rank.simd_lt(rank));
        (rank.min(other_rank), rest.min(unless_beaten(other_rest, rank.simd_lt(other_rank))))
    };
    let payments = [pay_rank, pay, pay_now, by_lane(|lane| (lane as i16 % 4) << PAID_SHIFT)];
    let (rank, rest) =
        better(better(offer(turned::<1>(payments)), offer(turned::<2>(payments))), offer(turned::<3>(payments)));

    // The keys' upper and lower 16 bits. Lanes compare with a sign, so each top bit is flipped meanwhile.
    let (flip, places) = (i16x8::splat(i16::MIN), by_lane(|lane| (lane as i16 / 4) << SIDE_SHIFT | (lane as i16 % 4)));
    let upper =
        (quantity << (BUYER_HOLDS - 16) | rank >> (16 - ROLE) | i16x8::splat(i16::MAX - 1).simd_lt(rank)) ^ flip;
    let least_upper = upper.reduce_min();
    let lower = (rank << ROLE | rest | places | i16x8::splat(least_upper).simd_lt(upper)) ^ flip;
    let [upper, lower] = [least_upper, lower.reduce_min()].map(|half| u32::from((half ^ i16::MIN) as u16));
    widened(if least_upper == i16::MAX { u32::MAX } else { upper << 16 | lower })
}

/// A key with room for its edge. All ones, for no offer, sets the top bit.
#[inline(always)]
pub(super) fn widened(key: u32) -> u64 {
    u64::from(key == u32::MAX) << 63 | u64::from(key >> SIZE) << SIZE_SHIFT | u64::from(key % (1 << SIZE))
}

#[inline(always)]
fn by_lane(value: impl Fn(usize) -> i16) -> i16x8 {
    i16x8::new([value(0), value(1), value(2), value(3), value(4), value(5), value(6), value(7)])
}

/// Two cells' slots in the order of the lanes.
#[inline(always)]
fn gather(link: &TradeLink, [first, second]: [&[i32; MOST_SLOTS]; 2]) -> i16x8 {
    let (ours, theirs) = (|at| first[link.slot(0, at)] as i16, |at| second[link.slot(1, at)] as i16);
    i16x8::new([ours(0), ours(1), ours(2), ours(3), theirs(0), theirs(1), theirs(2), theirs(3)])
}

#[inline(always)]
fn across(lanes: i16x8) -> i16x8 {
    let lanes = lanes.to_array();
    by_lane(|lane| lanes[lane ^ 4])
}

#[inline(always)]
fn turned<const PLACES: usize>([a, b, c, d]: [i16x8; 4]) -> [i16x8; 4] {
    let turn = |lanes: i16x8| by_lane(|lane| lanes.to_array()[lane / 4 * 4 + (lane + PLACES) % 4]);
    [turn(a), turn(b), turn(c), turn(d)]
}
