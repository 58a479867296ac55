//! [`lanes::best`](super::lanes::best) by hand for processors with AVX2, whose one shuffle brings a cell's slots into
//! the order of the lanes. That module draws the lanes and the bits of a key.
//!
//! A lane has 32 bits here, so it holds a whole key, and all ones mean no offer. A size is kept inverted and in its
//! place in the key, so that the smaller of two sizes is the greater number, and an `or` joins it to the ranks.

use std::arch::x86_64::*;

use super::lanes::{BUYER_HOLDS, LARGEST_SWAP, NOT_PRODUCT, ROLE, SELLER_HOLDS, SIZE, widened};
use super::offer::{PAID_SHIFT, SIDE_SHIFT, TradeLink};
use super::stock::Stock;

/// The best offer as a 64-bit key, with the top bit set if there is none.
#[inline]
#[target_feature(enable = "avx2")]
pub(super) fn best<const FITS: bool>(link: &TradeLink, stocks: &[Stock], max_swap: i32) -> u64 {
    let (first, second) = (&stocks[link.cells[0] as usize], &stocks[link.cells[1] as usize]);
    let [[a, b, c, d], [e, f, g, h]] = link.slots;
    let slots = _mm256_cvtepu8_epi32(_mm_cvtsi64_si128(i64::from_le_bytes([a, b, c, d, e, f, g, h])));
    let gather = |first: &[i32; 4], second: &[i32; 4]| {
        _mm256_castps_si256(_mm256_permutevar_ps(_mm256_castsi256_ps(halves(*first, *second)), slots))
    };
    let all = |value: i32| _mm256_set1_epi32(value);
    let across = |lanes: __m256i| _mm256_permute2x128_si256::<1>(lanes, lanes);
    let places = halves([0, 1, 2, 3], [0, 1, 2, 3]);

    let largest = _mm256_and_si256(all(max_swap), _mm256_cmpgt_epi32(all(link.shared.into()), places));
    let others_fee = halves([link.fees[1].into(); 4], [link.fees[0].into(); 4]);
    let (keep, target) = (gather(&first.keep, &second.keep), gather(&first.target, &second.target));
    let ceiling = gather(&first.ceiling, &second.ceiling);
    // The most that each lane could buy, and the most that it could pay, as inverted sizes.
    let sizes = |left: __m256i, filled: __m256i| {
        let spare = _mm256_min_epi32(_mm256_sub_epi32(left, keep), largest);
        let want = _mm256_add_epi32(_mm256_sub_epi32(target, filled), others_fee);
        let room = _mm256_add_epi32(_mm256_min_epu32(_mm256_sub_epi32(ceiling, filled), largest), others_fee);
        let size = |limit: __m256i| {
            let inverted = _mm256_slli_epi32::<SIZE>(_mm256_sub_epi32(all(LARGEST_SWAP), limit));
            _mm256_or_si256(inverted, _mm256_cmpgt_epi32(all(link.least().into()), limit))
        };
        (size(_mm256_min_epi32(across(spare), want)), size(_mm256_min_epi32(spare, across(room))))
    };
    let quantity = gather(&first.quantity, &second.quantity);
    let (buy_size, pay_size) = sizes(quantity, quantity);
    let (buy_fit, pay_fit) = sizes(
        _mm256_sub_epi32(quantity, gather(&first.outgoing, &second.outgoing)),
        _mm256_add_epi32(quantity, gather(&first.incoming, &second.incoming)),
    );

    let role = gather(&first.role, &second.role);
    let behind_empty_needs = _mm256_min_epi32(_mm256_or_si256(quantity, _mm256_srli_epi32::<1>(role)), all(1));
    let as_seller = _mm256_or_si256(
        _mm256_slli_epi32::<NOT_PRODUCT>(_mm256_min_epi32(role, all(1))),
        _mm256_slli_epi32::<SELLER_HOLDS>(_mm256_add_epi32(quantity, behind_empty_needs)),
    );
    let as_buyer = _mm256_or_si256(_mm256_slli_epi32::<ROLE>(role), _mm256_slli_epi32::<{ PAID_SHIFT as i32 }>(places));
    let pay_rank = _mm256_or_si256(across(as_seller), as_buyer);
    let sides = _mm256_or_si256(halves([0; 4], [1 << SIDE_SHIFT; 4]), places);
    let buy_rank = _mm256_or_si256(_mm256_slli_epi32::<BUYER_HOLDS>(quantity), sides);

    // Turning the payments by one, two and three lanes pairs each purchase with every other resource.
    let pair = |[rank, size, fit]: [__m256i; 3]| {
        let size = _mm256_max_epu32(buy_size, size);
        let fits = _mm256_cmpeq_epi32(_mm256_max_epu32(_mm256_max_epu32(buy_fit, fit), size), size);
        _mm256_or_si256(rank, if FITS { _mm256_blendv_epi8(all(-1), size, fits) } else { size })
    };
    let payments = [pay_rank, pay_size, pay_fit];
    let best = _mm256_min_epu32(pair(turned::<0b00_11_10_01>(payments)), pair(turned::<0b01_00_11_10>(payments)));
    let best = _mm256_min_epu32(best, pair(turned::<0b10_01_00_11>(payments)));
    widened(least_lane(_mm256_or_si256(best, buy_rank)))
}

#[inline]
#[target_feature(enable = "avx2")]
fn halves([a, b, c, d]: [i32; 4], [e, f, g, h]: [i32; 4]) -> __m256i {
    _mm256_setr_m128i(_mm_setr_epi32(a, b, c, d), _mm_setr_epi32(e, f, g, h))
}

#[inline]
#[target_feature(enable = "avx2")]
fn turned<const ORDER: i32>([a, b, c]: [__m256i; 3]) -> [__m256i; 3] {
    [_mm256_shuffle_epi32::<ORDER>(a), _mm256_shuffle_epi32::<ORDER>(b), _mm256_shuffle_epi32::<ORDER>(c)]
}

#[inline]
#[target_feature(enable = "avx2")]
fn least_lane(lanes: __m256i) -> u32 {
    let four = _mm_min_epu32(_mm256_castsi256_si128(lanes), _mm256_extracti128_si256::<1>(lanes));
    let two = _mm_min_epu32(four, _mm_shuffle_epi32::<0b01_00_11_10>(four));
    _mm_cvtsi128_si32(_mm_min_epu32(two, _mm_shuffle_epi32::<0b10_11_00_01>(two))) as u32
}
