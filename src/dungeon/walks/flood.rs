//! Breadth-first search over tiles that honours one-way tiles, and counts turns on the way.

use crate::dungeon::Map;
use crate::dungeon::content::Content;
use crate::grid::{Direction, Tile};

/// Steps to a tile that was not reached, or turns for a way of arriving that no shortest walk has. One more fits.
pub(super) const NEVER: u32 = u32::MAX / 2;

/// The directions of plain floor.
const ANY_WAY: u8 = 0b1111;

/// The fewest turns to a tile, by the axis on which the player came to the origin and then that of the last step.
/// Axis 0 runs across and 1 down.
pub(super) type Turns = [[u32; 2]; 2];

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Sense {
    /// The tiles that can be reached from the origin.
    From,
    /// The tiles from which the origin can be reached.
    Towards,
}

/// A map as flat arrays with a rim of wall, and the result of the last search on it. A *place* is an index in them.
pub(super) struct Flood {
    stride: usize,
    /// For each place, a bit for each direction in which it can be entered and left.
    ways: Vec<u8>,
    /// The places at which a search arrives but does not go on.
    pub is_barrier: Vec<bool>,
    pub steps: Vec<u32>,
    pub turns: Vec<Turns>,
    /// The places reached, nearest first.
    pub order: Vec<usize>,
}

impl Flood {
    /// Only the exit is a barrier at first.
    pub fn new(map: &Map) -> Flood {
        let stride = map.floor.width() as usize + 2;
        let places = stride * (map.floor.height() as usize + 2);
        let mut ways = vec![0; places];
        for (row, rimmed) in map.floor.rows().zip(ways[stride + 1..].chunks_mut(stride)) {
            row.iter().zip(rimmed).for_each(|(&is_floor, ways)| *ways = u8::from(is_floor) * ANY_WAY);
        }
        let (is_barrier, steps, turns) = (vec![false; places], vec![NEVER; places], vec![[[0; 2]; 2]; places]);
        let mut flood = Flood { stride, ways, is_barrier, steps, turns, order: Vec::new() };
        for (&tile, content) in &map.contents {
            if let Content::OneWay(way) = content {
                let place = flood.place(tile);
                flood.ways[place] = 1 << *way as u8;
            }
        }
        let exit = flood.place(map.exit);
        flood.is_barrier[exit] = true;
        flood
    }

    pub fn place(&self, tile: Tile) -> usize {
        (tile.y as usize + 1) * self.stride + tile.x as usize + 1
    }

    pub fn tile(&self, place: usize) -> Tile {
        Tile::new((place % self.stride) as i32 - 1, (place / self.stride) as i32 - 1)
    }

    pub fn is_one_way(&self, place: usize) -> bool {
        self.ways[place] != ANY_WAY
    }

    /// The steps to a tile, if the last search reached it.
    pub fn distance(&self, tile: Tile) -> Option<u32> {
        Some(self.steps[self.place(tile)]).filter(|&steps| steps != NEVER)
    }

    /// The places one step on from a place, or one step before it, each with the axis of that step.
    #[inline]
    fn beside(&self, place: usize, sense: Sense) -> [Option<(usize, usize)>; 4] {
        let sides = [(place - self.stride, 1), (place - 1, 0), (place + 1, 0), (place + self.stride, 1)];
        Direction::ALL.map(|side| {
            let way = if sense == Sense::From { side } else { side.opposite() };
            let (next, axis) = sides[side as usize];
            ((self.ways[place] & self.ways[next]) >> way as u8 & 1 == 1).then_some((next, axis))
        })
    }

    /// Searches from a tile, in time that goes by the tiles reached.
    pub fn run(&mut self, origin: Tile, sense: Sense) {
        self.order.drain(..).for_each(|place| self.steps[place] = NEVER);
        let origin = self.place(origin);
        (self.steps[origin], self.turns[origin]) = (0, [[0, NEVER], [NEVER, 0]]);
        self.order.push(origin);
        let mut head = 0;
        while let Some(&here) = self.order.get(head) {
            head += 1;
            if self.is_barrier[here] && here != origin {
                continue;
            }
            let (further, turns) = (self.steps[here] + 1, self.turns[here]);
            for (next, axis) in self.beside(here, sense).into_iter().flatten() {
                if self.steps[next] == NEVER {
                    (self.steps[next], self.turns[next]) = (further, [[NEVER; 2]; 2]);
                    self.order.push(next);
                }
                if self.steps[next] == further {
                    for (known, from) in self.turns[next].iter_mut().zip(turns) {
                        known[axis] = known[axis].min(from[axis]).min(from[1 - axis] + 1);
                    }
                }
            }
        }
    }

    /// A shortest walk with the fewest turns from the origin of the last search, without the origin itself. The player
    /// came there along `first`, and arrives along `last` if that is given.
    pub fn walk_to(&self, goal: Tile, first: usize, last: Option<usize>) -> Vec<Tile> {
        let mut here = self.place(goal);
        let turns = |place: usize, axis: usize| self.turns[place][first][axis];
        let mut axis = last.unwrap_or(usize::from(turns(here, 1) < turns(here, 0)));
        let mut walk = Vec::new();
        while self.steps[here] > 0 {
            walk.push(self.tile(here));
            let leads_here = |&(before, along): &(usize, usize)| {
                let is_open = !self.is_barrier[before] || self.steps[before] == 0;
                along == axis && is_open && self.steps[before] + 1 == self.steps[here]
            };
            let earlier = self.beside(here, Sense::Towards).into_iter().flatten().filter(leads_here);
            let arrivals = earlier.flat_map(|(before, _)| [(before, axis), (before, 1 - axis)]);
            let best = arrivals.min_by_key(|&(before, along)| turns(before, along) + u32::from(along != axis));
            let Some(best) = best else { break };
            (here, axis) = best;
        }
        walk.reverse();
        walk
    }
}
