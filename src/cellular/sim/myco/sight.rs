//! The cells that a myco can see in one layout, and the shortage among the nearest of them.

use arrayvec::ArrayVec;

use crate::cellular::fixture::MOST_SLOTS;
use crate::cellular::sim::board::{NONE, RunState};

/// How many steps a myco sees along edges.
const REACH: u32 = 8;

/// The tiles within two steps of one.
const RING: usize = 12;

/// A myco's empty signals, each packed from its cell's place in the ring, its resource and whether it is carried.
/// They are sorted, so that two shortages compare as sets.
pub(super) type Shortage = ArrayVec<u32, { RING * MOST_SLOTS }>;

/// A cell near enough to signal.
#[derive(Clone, Copy, Debug)]
pub(super) struct Near {
    pub cell: u32,
    /// Whether it is one step away, not two.
    pub touches: bool,
    /// At two steps, the cells that touch both it and the myco. A lone one is given twice.
    between: [u32; 2],
}

impl Near {
    #[inline]
    pub fn is_carried(&self, board: &RunState, resource: u32) -> bool {
        let holding = |cell: u32| board.stocks[cell as usize].holding(resource);
        holding(self.between[0]) | holding(self.between[1]) != 0
    }
}

#[derive(Clone, Debug, Default)]
pub(super) struct Sight {
    /// The myco, then each cell within reach, nearest first, with its distance.
    pub reach: Vec<(u32, u32)>,
    /// What the standard cells within reach add to each resource's weight, which no tick changes.
    pub distant_weights: Vec<(u32, u64)>,
    /// The other mycos within reach, each with what its slots add.
    pub distant_mycos: Vec<(u32, u64)>,
    /// The cells within two steps: first the neighbours, in neighbour order.
    pub ring: ArrayVec<Near, RING>,
}

impl Sight {
    /// Walks out from `myco`, leaving its mark in `visitors` on each cell that it reaches.
    pub fn survey(&mut self, board: &RunState, myco: usize, visitors: &mut [u32]) {
        let mark = myco as u32;
        self.reach.clear();
        self.reach.push((mark, 0));
        visitors[myco] = mark;
        let mut next = 0;
        while let Some(&(cell, distance)) = self.reach.get(next).filter(|&&(_, distance)| distance < REACH) {
            for other in board.neighbours[cell as usize] {
                if other != NONE && std::mem::replace(&mut visitors[other as usize], mark) != mark {
                    self.reach.push((other, distance + 1));
                }
            }
            next += 1;
        }
        self.ring.clear();
        for &(cell, distance) in self.reach[1..].iter().take_while(|&&(_, distance)| distance <= 2) {
            let mut between = board.around(myco).filter(|&other| board.neighbours[other].contains(&cell));
            // A neighbour stands in for itself, which makes all of its signals carried.
            let first = between.next().map_or(cell, |other| other as u32);
            let second = between.next().map_or(first, |other| other as u32);
            self.ring.push(Near { cell, touches: distance == 1, between: [first, second] });
        }
    }

    /// A bit for each slot in the ring, set if it is an empty need.
    #[inline]
    pub fn empty_signals(&self, board: &RunState) -> u64 {
        let masks = self.ring.iter().rev().map(|near| u64::from(board.bodies[near.cell as usize].empty));
        masks.fold(0, |all, mask| all << MOST_SLOTS | mask)
    }

    pub fn shortage(&self, board: &RunState) -> Shortage {
        let mut shortage = Shortage::new();
        let mut empty = self.empty_signals(board);
        while empty != 0 {
            let signal = empty.trailing_zeros() as usize;
            let (place, slot) = (signal / MOST_SLOTS, signal % MOST_SLOTS);
            let near = &self.ring[place];
            let resource = board.stocks[near.cell as usize].resource[slot];
            shortage.push((place as u32) << 28 | resource << 1 | u32::from(near.is_carried(board, resource)));
            empty &= empty - 1;
        }
        shortage.sort_unstable();
        shortage
    }
}
