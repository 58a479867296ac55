//! A myco's pick: the best set of up to four resources.
//!
//! Ties are broken by 32-bit FNV-1a over words, with the top bit cleared. The *version* V is the number of rocks and
//! cells, plus the drags so far that led to another tile. The web engine leaves out the 0 that follows it.
//!
//! ```text
//! tag(text, resource, a, b, v) = hash(myco id, text, resource id, a, b, v, 0)
//! seal(set, worth)             = hash(myco id, worth, V, 0, first id, 0, second id, 1, ...)
//! ```
//!
//! Without [partners](super::view) the pick is empty. Otherwise resources with a weight, and those of the hint, are
//! ranked by greater weight / 25, then smaller tag, then id, and the first 12 are kept. The sets tried are the hint,
//! then every four of the kept in lexicographic order; the web engine tries only the hint, if there is one.
//!
//! A set that has no local offer gains the heaviest. If it is full, that replaces its lightest member without an empty
//! signal 1 step away. *Near* and *far* count its empty signals at 1 and at 2 steps, and its *worth* adds up:
//!
//! | for | worth |
//! |---|---|
//! | each member | its weight |
//! | each of near, and of far | 50,000; 24,000 |
//! | each signal for a member, empty or not, at 1 step, and at 2 | 1200; 450 |
//! | each member that a partner can give, and each that it needs | 260; 320 |
//! | each partner that can give some member; each other that has a slot for one | 1400; 250 |
//! | the square of the number of partners that can give | 180 |
//!
//! A hint that all has weight is *trusted*, and wins. Otherwise the best set has greater near, then near + far, then
//! worth, then a smaller seal, and then was tried earlier. It displaces a myco's present set if it is better in near,
//! else in near + far, else by having a local offer where that has none, or by 800 in worth.
//!
//! That makes 495 choices of four among twelve to assess. But a set's merit is a sum over its members plus a
//! bonus that only grows with them, so a bound on what the rest could add dismisses nearly all choices unseen.

use std::cmp::Reverse;

use arrayvec::ArrayVec;

use super::Set;
use super::view::{NEAR, NEAR_OR_FAR, Prospect, View};

/// How many resources are kept to choose from.
const KEPT: usize = 12;

/// How much more a pick must be worth to displace a set that serves as many empty signals.
const MARGIN: u64 = 800;

/// FNV-1a states that have taken in a myco's id, and then each of the texts that its hashes begin with.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Hashes {
    seal: u32,
    candidate: u32,
    hint: u32,
    local_offer: u32,
}

impl Hashes {
    /// Those of the C# engine, which reads text in UTF-16 units, and of the web one, which reads code points.
    pub fn both(id: &str) -> [Hashes; 2] {
        const BASIS: u32 = 2_166_136_261;
        [feed(BASIS, id.encode_utf16().map(u32::from)), feed(BASIS, id.chars().map(u32::from))].map(Hashes::after_id)
    }

    fn after_id(seal: u32) -> Hashes {
        let text = |state: u32, text: &str| feed(state, text.bytes().map(u32::from));
        Hashes {
            seal,
            candidate: text(seal, "candidate"),
            hint: text(seal, "hint"),
            local_offer: text(seal, "local-offer"),
        }
    }
}

fn feed(state: u32, words: impl IntoIterator<Item = u32>) -> u32 {
    words.into_iter().fold(state, |state, word| (state ^ word).wrapping_mul(16_777_619))
}

/// The sum of some prospects.
#[derive(Clone, Copy, Default)]
struct ProspectSum {
    sum: u64,
    partners: u8,
}

impl ProspectSum {
    fn of(prospect: Prospect) -> ProspectSum {
        ProspectSum { sum: prospect.weight + prospect.extra, partners: prospect.partners }
    }

    fn and(self, other: ProspectSum) -> ProspectSum {
        ProspectSum { sum: self.sum + other.sum, partners: self.partners | other.partners }
    }

    fn merit(self) -> u64 {
        self.sum + u64::from(BONUS[usize::from(self.partners)])
    }
}

/// What partners add to a set's worth, by the bits of [`Prospect::partners`].
const BONUS: [u16; 256] = {
    let mut bonus = [0; 256];
    let mut bits = 0usize;
    while bits < 256 {
        let (mutual, holding) = ((bits % 16).count_ones(), (bits >> 4 & !bits).count_ones());
        bonus[bits] = (1400 * mutual + 250 * holding + 180 * mutual * mutual) as u16;
        bits += 1;
    }
    bonus
};

/// The best set so far.
#[derive(Default)]
struct BestSet {
    set: Set,
    merit: u64,
    /// Its seal, then its turn among the sets that the rules try.
    tie: Option<(u32, u32)>,
}

impl View<'_> {
    /// A fresh pick.
    pub fn pick(&self, hint: &[u32]) -> Set {
        self.best(hint).set
    }

    /// A fresh pick, if it displaces the present one.
    pub fn improve_on(&self, present: &Set) -> Option<Set> {
        let pick = self.best(&[]);
        let held = if present.is_empty() { Set::new() } else { self.amended(present.clone(), self.best_offer()) };
        let merit = self.tally(&held).merit();
        let displaces = if pick.merit / NEAR_OR_FAR == merit / NEAR_OR_FAR {
            (held.is_empty() && !self.offers.is_empty()) || pick.merit >= merit + MARGIN
        } else {
            pick.merit > merit
        };
        (displaces && !pick.set.is_empty() && pick.set != held).then_some(pick.set)
    }

    /// Every set that is tried pays, or none does, so only trust and merit tell them apart.
    fn best(&self, hint: &[u32]) -> BestSet {
        let mut best = BestSet::default();
        if !self.has_partners {
            return best;
        }
        let offer = self.best_offer();
        if !hint.is_empty() {
            self.consider(&mut best, self.amended(hint.iter().copied().collect(), offer), 0);
            if self.is_web || hint.iter().all(|&resource| self.prospect(resource).weight > 0) {
                return best;
            }
        }
        let kept = self.ranked(hint);
        if kept.len() > 4 {
            Choices::new(self, &kept, offer).search(&mut best);
        } else if !kept.is_empty() {
            self.consider(&mut best, self.amended(kept.into_iter().collect(), offer), 1);
        }
        best
    }

    fn tag(&self, state: u32, resource: u32, a: u64, b: usize, version: u32) -> u32 {
        self.feed_version(feed(state, [resource, a as u32, b as u32]), version) & 0x7fff_ffff
    }

    /// The C# engine's version has 64 bits, so a zero word follows it there.
    fn feed_version(&self, state: u32, version: u32) -> u32 {
        if self.is_web { feed(state, [version]) } else { feed(state, [version, 0]) }
    }

    fn prospect(&self, resource: u32) -> Prospect {
        self.prospects[resource as usize]
    }

    fn tally(&self, set: &[u32]) -> ProspectSum {
        set.iter().fold(ProspectSum::default(), |tally, &resource| tally.and(ProspectSum::of(self.prospect(resource))))
    }

    fn ranked(&self, hint: &[u32]) -> ArrayVec<u32, KEPT> {
        let mut ranks = ArrayVec::<(Reverse<u64>, u32, u32), KEPT>::new();
        let mut keep = |rank| {
            if ranks.is_full() && ranks.last().is_some_and(|&last| rank < last) {
                ranks.pop();
            }
            if !ranks.is_full() {
                ranks.insert(ranks.partition_point(|&other| other < rank), rank);
            }
        };
        for &resource in self.met {
            let weight = self.prospect(resource).weight;
            if weight > 0 {
                keep((
                    Reverse(weight / 25),
                    self.tag(self.hashes.candidate, resource, weight, 0, self.version),
                    resource,
                ));
            }
        }
        for (position, &resource) in hint.iter().enumerate() {
            if self.prospect(resource).weight == 0 {
                keep((Reverse(0), self.tag(self.hashes.hint, resource, 0, position, 0), resource));
            }
        }
        ranks.iter().map(|rank| rank.2).collect()
    }

    /// The local offer that a set with none gains.
    fn best_offer(&self) -> Option<u32> {
        let rank = |resource: u32, position: usize| {
            let weight = self.prospect(resource).weight;
            (weight, Reverse(self.tag(self.hashes.local_offer, resource, weight, position, self.version)))
        };
        let offers = self.offers.iter().copied().enumerate();
        let best = offers.reduce(|best, next| if rank(next.1, next.0) > rank(best.1, 0) { next } else { best });
        best.map(|(_, resource)| resource)
    }

    fn amended(&self, mut set: Set, offer: Option<u32>) -> Set {
        if let Some(offer) = offer.filter(|_| !set.iter().any(|resource| self.offers.contains(resource))) {
            if set.is_full() {
                let spare = (0..4).rev().filter(|&at| self.prospect(set[at]).extra < NEAR);
                let lightest = spare.min_by_key(|&at| self.prospect(set[at]).weight).unwrap_or(3);
                set[lightest] = offer;
            } else {
                set.push(offer);
            }
        }
        set
    }

    fn consider(&self, best: &mut BestSet, set: Set, turn: u32) {
        let merit = self.tally(&set).merit();
        if merit >= best.merit {
            let members = (0..).zip(&set).flat_map(|(position, &resource)| [resource, position]);
            let seal =
                feed(self.feed_version(feed(self.hashes.seal, [merit as u32]), self.version), members) & 0x7fff_ffff;
            if merit > best.merit || best.tie.is_none_or(|tie| (seal, turn) < tie) {
                *best = BestSet { set, merit, tie: Some((seal, turn)) };
            }
        }
    }
}

/// The choices of four among the kept resources. A choice is a mask, with a bit for each rank.
struct Choices<'a> {
    view: &'a View<'a>,
    kept: &'a [u32],
    offer: Option<u32>,
    tallies: [ProspectSum; KEPT],
    /// From each rank on: the largest sum, and all of the partners.
    bounds: [ProspectSum; KEPT + 1],
    /// The ranks that are local offers.
    offers: u32,
}

impl<'a> Choices<'a> {
    fn new(view: &'a View<'a>, kept: &'a [u32], offer: Option<u32>) -> Choices<'a> {
        let (mut tallies, mut bounds, mut offers) =
            ([ProspectSum::default(); KEPT], [ProspectSum::default(); KEPT + 1], 0);
        for (rank, resource) in kept.iter().enumerate().rev() {
            let (tally, rest) = (ProspectSum::of(view.prospect(*resource)), bounds[rank + 1]);
            tallies[rank] = tally;
            bounds[rank] = ProspectSum { sum: tally.sum.max(rest.sum), partners: tally.partners | rest.partners };
            offers |= u32::from(view.offers.contains(resource)) << rank;
        }
        Choices { view, kept, offer, tallies, bounds, offers }
    }

    /// A choice with an offer stands as it is. One without ends as three of its members and the best offer.
    fn search(&self, best: &mut BestSet) {
        self.extend(0, 4, 0, ProspectSum::default(), 0, best, &|choice, best| {
            if self.offer.is_none() || choice & self.offers != 0 {
                self.try_choice(choice, best);
            }
        });
        if let Some(offer) = self.offer {
            self.extend(0, 3, 0, ProspectSum::of(self.view.prospect(offer)), self.offers, best, &|three, best| {
                for rank in (0..self.kept.len()).filter(|rank| (three | self.offers) >> rank & 1 == 0) {
                    self.try_choice(three | 1 << rank, best);
                }
            });
        }
    }

    /// Visits each way to add `missing` ranks, from `first` on and not `barred`, that could reach the best merit.
    #[expect(clippy::too_many_arguments, reason = "they are the state of the recursion")]
    fn extend(
        &self,
        choice: u32,
        missing: usize,
        first: usize,
        tally: ProspectSum,
        barred: u32,
        best: &mut BestSet,
        visit: &impl Fn(u32, &mut BestSet),
    ) {
        for rank in first..=self.kept.len() - missing {
            let bound = self.bounds[rank];
            if tally.and(ProspectSum { sum: bound.sum * missing as u64, ..bound }).merit() < best.merit {
                return;
            }
            if barred >> rank & 1 == 0 {
                let (choice, tally) = (choice | 1 << rank, tally.and(self.tallies[rank]));
                if missing > 1 {
                    self.extend(choice, missing - 1, rank + 1, tally, barred, best, visit);
                } else if tally.merit() >= best.merit {
                    visit(choice, best);
                }
            }
        }
    }

    fn try_choice(&self, choice: u32, best: &mut BestSet) {
        let (mut set, mut turn, mut rest) = (Set::new(), 0, choice);
        while rest != 0 {
            set.push(self.kept[rest.trailing_zeros() as usize]);
            turn = turn << 4 | rest.trailing_zeros();
            rest &= rest - 1;
        }
        self.view.consider(best, self.view.amended(set, self.offer), turn);
    }
}
