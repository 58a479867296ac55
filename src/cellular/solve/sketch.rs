//! Where an attempt begins: a place on the board, and a drawing of the need graph in the plane.
//!
//! From a shuffle, annealing sorts out every neighbourhood but leaves the whole folded over itself, and no move of a
//! few cells unfolds it. A drawing in which distances follow those of the graph has no folds, and costs about as much
//! as a few thousand moves. The cells are tied to it at first, and let go as the layout cools.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use rustc_hash::FxHashSet;

use super::board::Arrangement;
use super::estimate::TradingCell;
use crate::cellular::Fixture;
use crate::grid::{self, Tile};
use crate::seed::Stream;

/// The table of distances takes cubic time, which at this size is still a small part of a search.
const MOST_CELLS: usize = 512;

/// How far apart two cells tend to stand in a solution, by the number of resources that they have in common.
const APART: [f32; 5] = [f32::INFINITY, 2.2, 1.4, 1.1, 1.1];

/// Passes over the pairs of cells. More do not improve the drawing.
const PASSES: u32 = 20;

/// A point of the drawing.
pub(super) type SketchPoint = [f32; 2];

/// The distances between the producers in the need graph.
pub(super) struct Sketch {
    cells: usize,
    producers: Vec<usize>,
    distances: Vec<f32>,
}

impl Sketch {
    /// `None` if a drawing would not help: the level is too large, or its resources are made so many times over
    /// that to have one in common says nothing about where two cells stand.
    pub fn new(traders: &[TradingCell], resources: usize) -> Option<Sketch> {
        let producers: Vec<usize> = (0..traders.len()).filter(|&cell| !traders[cell].is_myco).collect();
        let count = producers.len();
        if count < 2 || count > MOST_CELLS.min(resources + resources / 2) {
            return None;
        }
        let widest = 2.0 * (count as f32).sqrt();
        let apart =
            |a: &TradingCell, b: &TradingCell| APART[a.resources.iter().filter(|id| b.resources.contains(id)).count()];
        let pairs = producers.iter().flat_map(|&a| producers.iter().map(move |&b| (a, b)));
        let mut distances: Vec<f32> = pairs.map(|(a, b)| apart(&traders[a], &traders[b]).min(widest)).collect();
        for middle in 0..count {
            let onward = distances[middle * count..][..count].to_vec();
            for row in distances.chunks_exact_mut(count) {
                let there = row[middle];
                row.iter_mut().zip(&onward).for_each(|(direct, &rest)| *direct = direct.min(there + rest));
            }
        }
        Some(Sketch { cells: traders.len(), producers, distances })
    }

    /// The work of one drawing, in annealing moves of the same cost.
    pub fn work(&self) -> u64 {
        u64::from(PASSES) * self.distances.len() as u64 / 32
    }

    /// A point for each producer, about the middle of the site and as widely spread as the cells would be there.
    /// Random pairs are pulled towards their distance, ever more gently; how the drawing is turned is chance.
    pub fn draw(&self, site: &[Tile], stream: &mut Stream) -> Vec<Option<SketchPoint>> {
        let count = self.producers.len();
        let mut points: Vec<SketchPoint> = (0..count).map(|_| [stream.unit() as f32, stream.unit() as f32]).collect();
        for pass in 0..PASSES {
            let vigour = count as f32 * libm::powf(0.1 / count as f32, pass as f32 / (PASSES - 1) as f32);
            for _ in 0..count * count / 2 {
                let (a, b) = (stream.below(count), stream.below(count));
                let (wanted, offset) = (self.distances[a * count + b], [0, 1].map(|i| points[a][i] - points[b][i]));
                let length = (offset[0] * offset[0] + offset[1] * offset[1]).sqrt().max(1e-3);
                let pull = (vigour / (wanted * wanted)).min(1.0) * (length - wanted) / (2.0 * length);
                for axis in 0..2 {
                    points[a][axis] -= pull * offset[axis];
                    points[b][axis] += pull * offset[axis];
                }
            }
        }
        let tiles: Vec<SketchPoint> = site.iter().map(|tile| [tile.x as f32, tile.y as f32]).collect();
        let ((from, drawn), (to, room)) = (middle_and_spread(&points), middle_and_spread(&tiles));
        // Solutions are a little looser than the tightest heap.
        let scale = 1.1 * room / drawn.max(1e-3);
        let mut anchors = vec![None; self.cells];
        for (&cell, point) in self.producers.iter().zip(points) {
            anchors[cell] = Some([0, 1].map(|axis| to[axis] + (point[axis] - from[axis]) * scale));
        }
        anchors
    }
}

fn middle_and_spread(points: &[SketchPoint]) -> (SketchPoint, f32) {
    let mean = |of: &dyn Fn(&SketchPoint) -> f32| points.iter().map(of).sum::<f32>() / points.len() as f32;
    let middle = [mean(&|point| point[0]), mean(&|point| point[1])];
    (middle, mean(&|point| squared_distance(*point, middle)).sqrt())
}

pub(super) fn squared_distance(a: SketchPoint, b: SketchPoint) -> f32 {
    (a[0] - b[0]) * (a[0] - b[0]) + (a[1] - b[1]) * (a[1] - b[1])
}

/// A tile for each cell, in one heap if the rocks allow: at the middle of the board or, if `roaming`, at the roomiest
/// of a few random places.
pub(super) fn site(level: &Fixture, board: &Arrangement, roaming: bool, stream: &mut Stream) -> Vec<Tile> {
    const PLACES: usize = 4;
    if !roaming {
        return heap(level, board, Tile::new(level.width / 2, level.height / 2));
    }
    let centres = [(); PLACES].map(|()| random_tile(level, stream));
    let contacts = |heap: &Vec<Tile>| {
        let taken: FxHashSet<Tile> = heap.iter().copied().collect();
        heap.iter().flat_map(|tile| tile.neighbours()).filter(|next| taken.contains(next)).count()
    };
    centres.into_iter().map(|centre| heap(level, board, centre)).max_by_key(contacts).unwrap_or_default()
}

pub(super) fn random_tile(level: &Fixture, stream: &mut Stream) -> Tile {
    Tile::new(stream.between(0..=level.width - 1), stream.between(0..=level.height - 1))
}

/// The open tiles nearest to a centre, crossing rocks only when it is walled in.
fn heap(level: &Fixture, board: &Arrangement, centre: Tile) -> Vec<Tile> {
    let wanted = level.cells.len();
    let entry =
        |tile: Tile| Reverse((!board.is_open(tile), (tile.x - centre.x).pow(2) + (tile.y - centre.y).pow(2), tile));
    let (mut rim, mut seen) = (BinaryHeap::from([entry(centre)]), FxHashSet::from_iter([centre]));
    let mut tiles = Vec::with_capacity(wanted);
    while tiles.len() < wanted
        && let Some(Reverse((is_rock, _, tile))) = rim.pop()
    {
        tiles.extend((!is_rock).then_some(tile));
        rim.extend(tile.neighbours().into_iter().filter(|&next| level.contains(next) && seen.insert(next)).map(entry));
        // Digging through a board that is nearly all rock would cost more than the search.
        if seen.len() > 64 * wanted + 1024 {
            let open = grid::tiles(level.width, level.height).filter(|&tile| board.is_open(tile));
            return open.take(wanted).collect();
        }
    }
    tiles
}
