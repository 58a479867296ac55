//! What a myco makes of each resource at one moment: its weight, and what it would add to a set.
//!
//! Distances are steps along edges. Its *partners* are its neighbours, in order, apart from mycos without slots. Every
//! need within 2 steps, a myco's included, is a *signal*, which is *empty* if it holds 0. A signal is *carried* if it is
//! 1 step away, or if a cell between has a slot for the resource. A resource's *weight* is this sum:
//!
//! | for each | myco's slot | product slot | standard need | source |
//! |---|---|---|---|---|
//! | of another cell, d = 1 to 8 steps away | 72 - 6d | 88 - 6d | 58 - 6d | 88 - 6d |
//! | of a partner, in addition | 170 | 170 | 210 | 170 |
//!
//! | for each signal | 1 step | 2 steps | 2 steps, carried |
//! |---|---|---|---|
//! | empty | 6000 | 3600 | 4500 |
//! | not empty | 900 | 450 | 750 |
//!
//! The *local offers* are the different resources that the partners show, each partner's slots before its sources. A
//! myco's slot, a product slot, a need that holds 2 or more, and a source all show theirs.

use arrayvec::ArrayVec;

use super::pick::Hashes;
use super::sight::Sight;
use super::{Myco, Picking, Set};
use crate::cellular::fixture::MOST_SLOTS;
use crate::cellular::sim::board::RunState;
use crate::cellular::{Fixture, Role};

/// A set's merit packs, from the top, *near*, *near + far* and *worth*, so that merits add and compare as integers.
/// Neither count passes 48, and no file has the sources to bring a worth near 2^48.
pub(super) const NEAR: u64 = 1 << 56;
pub(super) const NEAR_OR_FAR: u64 = 1 << 48;

/// The distinct resources that a myco's partners offer it.
type LocalOffers = ArrayVec<u32, { 4 * MOST_SLOTS }>;

/// The C# engine heeds only the first so many local offers.
const CSHARP_OFFERS: usize = 4;

/// The rows of the weight table that one slot and its sources fall under.
#[derive(Clone, Copy, Debug, Default)]
struct Rows {
    /// The sum of their weights at distance 0, and how many they are: each loses 6 a step.
    distant: u64,
    count: u64,
    /// The sum of their weights in a partner.
    partner: u64,
    /// Whether a partner can give the resource whatever it holds.
    always_gives: bool,
}

impl Rows {
    fn weight_at(&self, distance: u32) -> u64 {
        self.distant - 6 * u64::from(distance) * self.count
    }
}

const RELAY_ROWS: Rows = Rows { distant: 72, count: 1, partner: 170, always_gives: true };

/// A resource, as the myco sees it.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Prospect {
    pub weight: u64,
    /// What it adds to a set's merit, besides its weight and the partners' bonus.
    pub extra: u64,
    /// A bit for each partner that can give it, and four places up for each that has a slot for it.
    pub partners: u8,
}

/// What weighing needs to know of a fixture, and room to weigh in.
#[derive(Clone, Debug, Default)]
pub(super) struct WeightTable {
    rows: Vec<[Rows; MOST_SLOTS]>,
    /// For each cell, the resources of its sources, each once, in order.
    sourced: Vec<Set>,
    prospects: Vec<Prospect>,
    /// The resources of the slots within reach: the only prospects that are not blank.
    met: Vec<u32>,
    is_met: Vec<bool>,
}

impl WeightTable {
    pub fn bind(&mut self, fixture: &Fixture) {
        self.rows.clear();
        self.sourced.clear();
        self.rows.reserve(fixture.cells.len());
        self.sourced.reserve(fixture.cells.len());
        for cell in &fixture.cells {
            let (mut rows, mut sourced) = ([RELAY_ROWS; MOST_SLOTS], Set::new());
            for (rows, slot) in rows.iter_mut().zip(&cell.slots).filter(|_| !cell.is_myco()) {
                let sources = cell.sources.iter().filter(|source| source.resource == slot.resource).count() as u64;
                let (outputs, needs) =
                    (sources + u64::from(slot.role == Role::SourceOutput), u64::from(slot.role == Role::Need));
                *rows = Rows {
                    distant: 88 * outputs + 58 * needs,
                    count: outputs + needs,
                    partner: 170 * outputs + 210 * needs,
                    always_gives: outputs > 0,
                };
            }
            cell.sources.iter().for_each(|source| add_distinct(&mut sourced, source.resource as u32));
            self.rows.push(rows);
            self.sourced.push(sourced);
        }
        self.met.clear();
        self.is_met.clear();
        self.is_met.resize(fixture.resources.len(), false);
        self.prospects.clear();
        self.prospects.resize(fixture.resources.len(), Prospect::default());
    }

    fn clear(&mut self) {
        for resource in self.met.drain(..) {
            (self.prospects[resource as usize], self.is_met[resource as usize]) = (Prospect::default(), false);
        }
    }

    #[inline]
    fn add_weight(&mut self, resource: u32, weight: u64) {
        self.prospects[resource as usize].weight += weight;
        if !std::mem::replace(&mut self.is_met[resource as usize], true) {
            self.met.push(resource);
        }
    }

    /// Fills in what a sight's cells weigh by their distance.
    pub fn weigh_distant(&mut self, board: &RunState, sight: &mut Sight) {
        self.clear();
        sight.distant_mycos.clear();
        for &(cell, distance) in &sight.reach[1..] {
            if board.bodies[cell as usize].is_myco() {
                sight.distant_mycos.push((cell, RELAY_ROWS.weight_at(distance)));
                continue;
            }
            for (slot, &resource) in board.resources(cell as usize).iter().enumerate() {
                self.add_weight(resource, self.rows[cell as usize][slot].weight_at(distance));
            }
        }
        sight.distant_weights.clear();
        sight.distant_weights.extend(self.met.iter().map(|&id| (id, self.prospects[id as usize].weight)));
    }

    fn weigh_reach(&mut self, board: &RunState, myco: &Myco) {
        self.clear();
        myco.sight.distant_weights.iter().for_each(|&(resource, weight)| self.add_weight(resource, weight));
        for &(cell, weight) in &myco.sight.distant_mycos {
            board.resources(cell as usize).iter().for_each(|&resource| self.add_weight(resource, weight));
        }
    }

    fn weigh_signals(&mut self, board: &RunState, myco: &Myco) {
        for near in &myco.sight.ring {
            for slot in board.slots(near.cell as usize).filter(|slot| slot.role == Role::Need) {
                let carried = u64::from(near.is_carried(board, slot.resource as u32));
                let (weight, extra) = match (near.touches, slot.quantity == 0) {
                    (true, true) => (6000, NEAR + NEAR_OR_FAR + 50_000 + 1200),
                    (true, false) => (900, 1200),
                    (false, true) => (3600 + 900 * carried, NEAR_OR_FAR + 24_000 + 450),
                    (false, false) => (450 + 300 * carried, 450),
                };
                let prospect = &mut self.prospects[slot.resource];
                prospect.weight += weight;
                prospect.extra += extra;
            }
        }
    }

    /// Weighs the myco's `nth` partner, and adds to the local offers.
    fn weigh_partner(&mut self, board: &RunState, cell: usize, nth: usize, offers: &mut LocalOffers) {
        for (slot, rows) in board.slots(cell).zip(&self.rows[cell]) {
            let (gives, needs) = (rows.always_gives || slot.quantity > 1, slot.role == Role::Need);
            let prospect = &mut self.prospects[slot.resource];
            prospect.weight += rows.partner;
            prospect.extra += 260 * u64::from(gives) + 320 * u64::from(needs);
            prospect.partners |= (0x10 | u8::from(gives)) << nth;
            if board.bodies[cell].is_myco() || slot.role == Role::SourceOutput || (needs && slot.quantity > 1) {
                add_distinct(offers, slot.resource as u32);
            }
        }
        self.sourced[cell].iter().for_each(|&resource| add_distinct(offers, resource));
    }
}

fn add_distinct<const N: usize>(set: &mut ArrayVec<u32, N>, resource: u32) {
    if !set.contains(&resource) {
        set.push(resource);
    }
}

/// All that a pick depends on.
pub(super) struct View<'a> {
    pub hashes: Hashes,
    pub version: u32,
    pub is_web: bool,
    pub has_partners: bool,
    pub offers: LocalOffers,
    /// By resource.
    pub prospects: &'a [Prospect],
    /// Every weighted resource, and perhaps others.
    pub met: &'a [u32],
}

impl<'a> View<'a> {
    pub fn new(board: &RunState, myco: &Myco, scales: &'a mut WeightTable, picking: Picking) -> View<'a> {
        scales.weigh_reach(board, myco);
        scales.weigh_signals(board, myco);
        let (mut offers, mut has_partners) = (LocalOffers::new(), false);
        for (nth, cell) in board.around(myco.cell).filter(|&cell| board.bodies[cell].slots > 0).enumerate() {
            scales.weigh_partner(board, cell, nth, &mut offers);
            has_partners = true;
        }
        let (is_web, version) = (picking.runtime.is_web(), picking.version);
        if !is_web {
            offers.truncate(CSHARP_OFFERS);
        }
        let hashes = myco.hashes[usize::from(is_web)];
        View { hashes, version, is_web, has_partners, offers, prospects: &scales.prospects, met: &scales.met }
    }
}
