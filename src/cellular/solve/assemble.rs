//! Puts a large level together one cell at a time, like a jigsaw.
//!
//! Annealing takes time that grows steeply with the cells, since a region that has set mirrored can only be melted
//! whole. But what two cells have in common says much about how far apart they stand: trade can only begin between two
//! that need each other's products, and in a solution nineteen such pairs in twenty touch. So a beam search adds the
//! cell with the most bonds to those already placed, on each tile near them, and keeps the likeliest partial layouts.
//! Where the result has a gap, that part is taken away and grown again from the rest, in another order.
//!
//! The layout floats free of the board meanwhile. It is laid there last, turned and shifted as it fits best.

use super::board::Arrangement;
use super::estimate::{SharedSlots, TradingCell};
use super::wiring::Nets;
use crate::grid::Tile;
use crate::seed::Stream;

/// Annealing is as quick below the first, and past the second a growth seldom comes near a solution.
const CELLS: std::ops::RangeInclusive<usize> = 24..=512;

/// Partial layouts kept after each cell. Growing again does more good than a wider beam.
const WIDTH: usize = 64;

/// So many times the width are checked for gaps, which costs more than weighing bonds.
const SHORTLIST: usize = 3;

/// Costs are tenths of the logarithm of how much rarer something is in solutions. These are for a gap that no later
/// cell could close, and for touching a cell with nothing in common.
const GAP: i32 = 80;
const STRANGER: i32 = 5;

/// Growths in a row that may close no gap, and how many cells each takes away.
const PATIENCE: u32 = 15;
const REGROWN: std::ops::RangeInclusive<i32> = 10..=90;

/// Where a cell stands until it is placed.
const NOWHERE: Tile = Tile { x: 1 << 20, y: 1 << 20 };

/// What two cells have in common.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Bond {
    /// A resource, but too little to swap.
    Distant,
    /// Enough to swap, once others have supplied them.
    Partners,
    /// Each buys what the other makes.
    Mutual,
}

impl Bond {
    fn between(one: &TradingCell, other: &TradingCell) -> Bond {
        let buys_from = |buyer: &TradingCell, maker: &TradingCell| {
            buyer.resources_of(buyer.buys).any(|need| maker.resources_of(maker.makes).any(|made| made == need))
        };
        match SharedSlots::between(one, other) {
            None => Bond::Distant,
            Some(_) if buys_from(one, other) && buys_from(other, one) => Bond::Mutual,
            Some(_) => Bond::Partners,
        }
    }

    /// The cost of standing so many steps apart, as counted in generated levels. It refunds [`STRANGER`].
    fn cost(self, steps: i32) -> i32 {
        const COSTS: [[i32; 6]; 3] =
            [[0, 19 - STRANGER, 0, 11, 31, 50], [0, -STRANGER, 9, 38, 60, 80], [0, -STRANGER, 37, 70, 95, 120]];
        COSTS[self as usize][steps.min(5) as usize] + 20 * (steps - 5).max(0)
    }

    /// How much it says about where a cell belongs.
    fn pull(self) -> usize {
        [1, 4, 8][self as usize]
    }
}

/// For each cell, those that have a resource in common with it.
pub(super) struct Bonds(Vec<Vec<(usize, Bond)>>);

impl Bonds {
    /// `None` if they say too little: a myco may stand between any two, and a resource with many makers is anywhere.
    pub fn new(traders: &[TradingCell], nets: &Nets, resources: usize) -> Option<Bonds> {
        let bonds_of = |cell: usize| {
            let members = nets.of_cell(cell).iter().flat_map(|&net| nets.members(net));
            let mut others: Vec<usize> = members.map(|&other| other as usize).filter(|&other| other != cell).collect();
            others.sort_unstable();
            others.dedup();
            others.into_iter().map(|other| (other, Bond::between(&traders[cell], &traders[other]))).collect()
        };
        let cells = traders.len();
        let tell = CELLS.contains(&cells) && cells <= resources + resources / 2 && !traders.iter().any(|t| t.is_myco);
        tell.then(|| Bonds((0..cells).map(bonds_of).collect()))
    }
}

/// A tile for the next cell, in one of the beam's layouts.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Extension {
    cost: i32,
    parent: usize,
    tile: Tile,
}

/// Partial layouts of the same cells, the likeliest first.
struct PartialLayouts {
    placed: Vec<usize>,
    costs: Vec<i32>,
    /// One whole layout after another.
    tiles: Vec<Tile>,
}

pub(super) struct Assembler<'a> {
    pub bonds: &'a Bonds,
    pub nets: &'a Nets,
    /// In annealing moves of the same cost.
    pub work: u64,
}

impl Assembler<'_> {
    /// A floating layout with no gap, unless it stalls or comes to the `limit` of work.
    pub fn assemble(&mut self, limit: u64, is_moot: &dyn Fn() -> bool, stream: &mut Stream) -> Option<Vec<Tile>> {
        let mut seed = vec![NOWHERE; self.bonds.0.len()];
        seed[stream.below(self.bonds.0.len())] = Tile::default();
        let mut layout = self.grow(seed, limit, stream)?;
        let (mut gaps, mut idle) = (self.gaps(&layout), 0);
        while let Some(&net) = stream.pick(&gaps) {
            if idle == PATIENCE || self.work >= limit || is_moot() {
                return None;
            }
            idle += 1;
            let near = layout[*stream.pick(self.nets.members(net))? as usize];
            let centre = Tile::new(near.x + stream.between(-2..=2), near.y + stream.between(-2..=2));
            let kept = self.without_patch(&layout, centre, stream.between(REGROWN) as usize);
            let Some(regrown) = self.grow(kept, limit, stream) else { continue };
            let left = self.gaps(&regrown);
            idle = if left.len() < gaps.len() { 0 } else { idle };
            if left.len() <= gaps.len() {
                (layout, gaps) = (regrown, left);
            }
        }
        Some(layout)
    }

    /// Each net, once for each of its gaps.
    fn gaps(&self, layout: &[Tile]) -> Vec<u32> {
        let gaps = |net: u32| self.nets.lasting_gaps(net, self.placed_members(net, layout), layout) as usize;
        (0..self.nets.count()).flat_map(|net| std::iter::repeat_n(net, gaps(net))).collect()
    }

    fn placed_members(&self, net: u32, layout: &[Tile]) -> u64 {
        let members = self.nets.members(net).iter().rev();
        members.fold(0, |placed, &cell| placed << 1 | u64::from(layout[cell as usize] != NOWHERE))
    }

    /// Takes away the cells nearest to a tile, and then all but the largest group of partners that still touch.
    fn without_patch(&self, layout: &[Tile], centre: Tile, size: usize) -> Vec<Tile> {
        let mut cells: Vec<usize> = (0..layout.len()).collect();
        cells.sort_by_key(|&cell| squared_distance(layout[cell], centre));
        let mut is_left = vec![true; layout.len()];
        cells[..size.min(layout.len() - 1)].iter().for_each(|&cell| is_left[cell] = false);
        let mut largest = Vec::new();
        for first in cells {
            let mut group = Vec::from_iter(std::mem::take(&mut is_left[first]).then_some(first));
            let mut next = 0;
            while let Some(&cell) = group.get(next) {
                let partners = self.nets.partners(cell).iter().map(|&other| other as usize);
                let touching = partners.filter(|&other| steps(layout[cell], layout[other]) == 1);
                group.extend(touching.filter(|&other| std::mem::take(&mut is_left[other])));
                next += 1;
            }
            largest = std::cmp::max_by_key(largest, group, Vec::len);
        }
        let mut kept = vec![NOWHERE; layout.len()];
        largest.into_iter().for_each(|cell| kept[cell] = layout[cell]);
        kept
    }

    /// The likeliest way to place the other cells; `None` if one is walled out, or the work has come to the `limit`.
    fn grow(&mut self, start: Vec<Tile>, limit: u64, stream: &mut Stream) -> Option<Vec<Tile>> {
        let cells = start.len();
        let (placed, mut waiting): (Vec<usize>, Vec<usize>) = (0..cells).partition(|&cell| start[cell] != NOWHERE);
        // A little noise makes each growth take another order.
        let mut pulls: Vec<usize> = (0..cells).map(|_| stream.below(4)).collect();
        let (mut beam, mut pulling) = (PartialLayouts { placed, costs: vec![0], tiles: start }, 0);
        while !waiting.is_empty() && self.work < limit {
            for &(other, bond) in beam.placed[pulling..].iter().flat_map(|&cell| &self.bonds.0[cell]) {
                pulls[other] += bond.pull();
            }
            pulling = beam.placed.len();
            let next = (0..waiting.len()).max_by_key(|&at| pulls[waiting[at]])?;
            self.work += beam.costs.len() as u64 * (4 + cells as u64 / 40) * self.nets.work();
            beam = self.place(waiting.swap_remove(next), beam)?;
        }
        beam.tiles.truncate(cells);
        waiting.is_empty().then_some(beam.tiles)
    }

    fn place(&self, cell: usize, mut beam: PartialLayouts) -> Option<PartialLayouts> {
        let cells = self.bonds.0.len();
        let gaps = |placed: &[(u32, u64)], layout: &[Tile]| {
            GAP * placed.iter().map(|&(net, members)| self.nets.lasting_gaps(net, members, layout)).sum::<i32>()
        };
        let placed_in = |layout: &[Tile]| -> Vec<(u32, u64)> {
            self.nets.of_cell(cell).iter().map(|&net| (net, self.placed_members(net, layout))).collect()
        };
        // The gaps of this cell's nets are counted afresh once it stands.
        let before = placed_in(&beam.tiles);
        beam.costs.iter_mut().zip(beam.tiles.chunks(cells)).for_each(|(cost, layout)| *cost -= gaps(&before, layout));
        let mut extensions = self.extensions(cell, &beam);
        if extensions.len() > SHORTLIST * WIDTH {
            extensions.select_nth_unstable(SHORTLIST * WIDTH);
            extensions.truncate(SHORTLIST * WIDTH);
        }
        beam.tiles[cell] = extensions.first()?.tile;
        let after = placed_in(&beam.tiles);
        for extension in &mut extensions {
            let layout = &mut beam.tiles[extension.parent * cells..][..cells];
            layout[cell] = extension.tile;
            extension.cost += gaps(&after, layout);
        }
        extensions.sort_unstable();
        extensions.truncate(WIDTH);
        let mut tiles = Vec::with_capacity(WIDTH * cells);
        for extension in &extensions {
            beam.tiles[extension.parent * cells + cell] = extension.tile;
            tiles.extend_from_slice(&beam.tiles[extension.parent * cells..][..cells]);
        }
        beam.placed.push(cell);
        Some(PartialLayouts { placed: beam.placed, costs: extensions.iter().map(|kept| kept.cost).collect(), tiles })
    }

    /// In each layout, each free tile near the cell's closest bond, with what its bonds cost there.
    fn extensions(&self, cell: usize, beam: &PartialLayouts) -> Vec<Extension> {
        let bonds: Vec<_> = self.bonds.0[cell].iter().filter(|&&(other, _)| beam.tiles[other] != NOWHERE).collect();
        let (anchor, radius) = match bonds.iter().max_by_key(|(_, bond)| bond) {
            Some(&&(other, bond)) => (other, if bond == Bond::Distant { 3 } else { 2 }),
            None => (beam.placed[beam.placed.len() - 1], 3),
        };
        let mut extensions = Vec::new();
        for (parent, (layout, &cost)) in beam.tiles.chunks(self.bonds.0.len()).zip(&beam.costs).enumerate() {
            let centre = layout[anchor];
            let taken = Surroundings::of(centre, beam.placed.iter().map(|&other| layout[other]));
            // Turned and mirrored copies would only fill the beam: while all lie in one row, only one side is tried.
            let is_row = beam.placed.iter().all(|&other| layout[other].y == centre.y);
            for y in if is_row { 0 } else { -radius }..=radius {
                let reach = radius - i32::abs(y);
                for x in (if beam.placed.len() == 1 { y } else { -reach }..=reach).filter(|&x| !taken.has(x, y)) {
                    let tile = Tile::new(centre.x + x, centre.y + y);
                    let bonded: i32 = bonds.iter().map(|&&(other, bond)| bond.cost(steps(tile, layout[other]))).sum();
                    extensions.push(Extension { cost: cost + bonded + STRANGER * taken.beside(x, y), parent, tile });
                }
            }
        }
        extensions
    }
}

/// Which of the 9 by 9 tiles about a centre are taken, a bit for each, by their offsets from it.
struct Surroundings(u128);

impl Surroundings {
    fn of(centre: Tile, taken: impl Iterator<Item = Tile>) -> Surroundings {
        let near = taken.map(|tile| (tile.x - centre.x, tile.y - centre.y)).filter(|(x, y)| x.abs().max(y.abs()) <= 4);
        Surroundings(near.fold(0, |bits, (x, y)| bits | 1 << (40 + 9 * y + x)))
    }

    fn has(&self, x: i32, y: i32) -> bool {
        self.0 >> (40 + 9 * y + x) & 1 != 0
    }

    fn beside(&self, x: i32, y: i32) -> i32 {
        Tile::new(x, y).neighbours().iter().filter(|next| self.has(next.x, next.y)).count() as i32
    }
}

fn steps(a: Tile, b: Tile) -> i32 {
    (a.x - b.x).abs() + (a.y - b.y).abs()
}

fn squared_distance(a: Tile, b: Tile) -> i64 {
    i64::from(a.x - b.x).pow(2) + i64::from(a.y - b.y).pow(2)
}

/// Shifts that are tried each way, from the one that puts a layout's middle on that of its site.
const SHIFTS: i32 = 3;

/// The work of [`lay`] for each cell, in annealing moves of the same cost.
pub(super) const LAYING_WORK: u64 = 8;

/// A floating layout on the board, about the middle of a site, which has an open tile for each cell. Cells that fall
/// on a rock or over the edge go to the nearest tile of the site that is left.
pub(super) fn lay(floating: &[Tile], board: &Arrangement, mut site: Vec<Tile>) -> Vec<Tile> {
    let middle = |tiles: &[Tile]| {
        let mean = |axis: fn(&Tile) -> i32| tiles.iter().map(axis).sum::<i32>().div_euclid(tiles.len() as i32);
        Tile::new(mean(|tile| tile.x), mean(|tile| tile.y))
    };
    let (from, to) = (middle(floating), middle(&site));
    let moved = |(turn, shift): (u8, Tile)| {
        floating.iter().map(move |tile| {
            let (x, y) = (tile.x - from.x, tile.y - from.y);
            let (x, y) = (if turn & 1 == 0 { x } else { -x }, if turn & 2 == 0 { y } else { -y });
            let (x, y) = if turn & 4 == 0 { (x, y) } else { (y, x) };
            Tile::new(to.x + shift.x + x, to.y + shift.y + y)
        })
    };
    let shifts = (-SHIFTS..=SHIFTS).flat_map(|y| (-SHIFTS..=SHIFTS).map(move |x| Tile::new(x, y)));
    let ways = shifts.flat_map(|shift| (0..8).map(move |turn| (turn, shift)));
    let best = ways
        .min_by_key(|&way| (moved(way).filter(|&tile| !board.is_open(tile)).count(), steps(way.1, Tile::default())));
    let mut layout: Vec<Tile> = moved(best.unwrap_or_default()).collect();
    site.retain(|tile| !layout.contains(tile));
    for tile in layout.iter_mut().filter(|tile| !board.is_open(**tile)) {
        let nearest = (0..site.len()).min_by_key(|&at| squared_distance(site[at], *tile));
        *tile = site.swap_remove(nearest.unwrap_or_default());
    }
    layout
}
