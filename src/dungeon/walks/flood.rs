//! Breadth-first search over tiles that honours one-way tiles, and the fewest turns on the walks that it finds.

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
    /// Only where [`Flood::count_turns`] has been.
    pub turns: Vec<Turns>,
    /// All false but while turns are counted.
    needs_turns: Vec<bool>,
    /// The first `queued` are the places reached.
    queue: Vec<u32>,
    queued: usize,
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
        let (needs_turns, queue) = (vec![false; places], vec![0; places]);
        let mut flood = Flood { stride, ways, is_barrier, steps, turns, needs_turns, queue, queued: 0 };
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

    /// The places that the last search reached, nearest first.
    pub fn reached(&self) -> impl Iterator<Item = usize> {
        self.queue[..self.queued].iter().map(|&place| place as usize)
    }

    /// Searches from a tile, in time that goes by the tiles reached.
    pub fn run(&mut self, origin: Tile, sense: Sense) {
        let (origin, stride) = (self.place(origin), self.stride);
        let Flood { ways, is_barrier, steps, queue, .. } = self;
        queue[..self.queued].iter().for_each(|&place| steps[place as usize] = NEVER);
        (steps[origin], queue[0]) = (0, origin as u32);
        let bits = Direction::ALL.map(|side| 1u8 << if sense == Sense::From { side } else { side.opposite() } as u8);
        let (mut head, mut tail) = (0, 1);
        while head < tail {
            let here = queue[head] as usize;
            let (further, onward) = (steps[here] + 1, if is_barrier[here] && head > 0 { 0 } else { ways[here] });
            head += 1;
            // No branch here could be predicted, so every neighbour is written and only some kept.
            for (next, bit) in [here - stride, here - 1, here + 1, here + stride].into_iter().zip(bits) {
                let is_new = (onward & ways[next] & bit != 0) & (steps[next] == NEVER);
                steps[next] = std::hint::select_unpredictable(is_new, further, steps[next]);
                queue[tail] = next as u32;
                tail += usize::from(is_new);
            }
        }
        self.queued = tail;
    }

    /// The places one step before a place on the shortest walks from the origin, each with the axis of that step.
    fn before(&self, place: usize) -> impl Iterator<Item = (usize, usize)> {
        let sides = [(place - self.stride, 1), (place - 1, 0), (place + 1, 0), (place + self.stride, 1)];
        let leads_here = move |&((before, _), side): &((usize, usize), Direction)| {
            self.steps[before] + 1 == self.steps[place]
                && (self.ways[before] & self.ways[place]) >> side.opposite() as u8 & 1 == 1
                && (!self.is_barrier[before] || self.steps[before] == 0)
        };
        sides.into_iter().zip(Direction::ALL).filter(leads_here).map(|(before, _)| before)
    }

    /// Counts the turns along the shortest walks from the origin to these places, which cover few of the tiles.
    pub fn count_turns(&mut self, goals: &[usize]) {
        let mut waiting: Vec<usize> = goals.iter().copied().filter(|&goal| self.steps[goal] != NEVER).collect();
        while let Some(place) = waiting.pop() {
            if !std::mem::replace(&mut self.needs_turns[place], true) {
                waiting.extend(self.before(place).map(|(before, _)| before));
            }
        }
        for place in self.queue[..self.queued].iter().map(|&place| place as usize) {
            if std::mem::take(&mut self.needs_turns[place]) {
                let mut turns = if self.steps[place] == 0 { [[0, NEVER], [NEVER, 0]] } else { [[NEVER; 2]; 2] };
                for (before, axis) in self.before(place) {
                    for (known, from) in turns.iter_mut().zip(self.turns[before]) {
                        known[axis] = known[axis].min(from[axis]).min(from[1 - axis] + 1);
                    }
                }
                self.turns[place] = turns;
            }
        }
    }

    /// A shortest walk with the fewest turns from the origin of the last search, without the origin itself. The player
    /// came there along `first`, and arrives along `last` if that is given.
    pub fn walk_to(&mut self, goal: Tile, first: usize, last: Option<usize>) -> Vec<Tile> {
        let mut here = self.place(goal);
        self.count_turns(&[here]);
        let turns = |place: usize, axis: usize| self.turns[place][first][axis];
        let mut axis = last.unwrap_or(usize::from(turns(here, 1) < turns(here, 0)));
        let mut walk = Vec::new();
        while self.steps[here] > 0 {
            walk.push(self.tile(here));
            let arrivals = self.before(here).filter(|&(_, along)| along == axis);
            let arrivals = arrivals.flat_map(|(before, _)| [(before, axis), (before, 1 - axis)]);
            let best = arrivals.min_by_key(|&(before, along)| turns(before, along) + u32::from(along != axis));
            let Some(best) = best else { break };
            (here, axis) = best;
        }
        walk.reverse();
        walk
    }
}
