//! Telling levels apart: two are the same if their need graphs and rocks are, whatever the names and the starts.
//!
//! Cells and resources are the vertices of a graph, and slots its edges. Each vertex is coloured by its neighbours'
//! colours until that tells no more apart. Where some are still alike, each of them in turn is singled out and the
//! colouring goes on. Nothing here looks at a vertex's number, so renamed levels always agree; and once every vertex
//! has a colour of its own, the colours spell out the whole graph.

use super::Fixture;
use crate::grid::Grid;
use crate::level::Fingerprint;

/// Vertices visited while singling out. Only graphs that look alike from every vertex, and have hundreds, spend it.
const WORK: usize = 200_000;

/// Colours that have spread this many steps have seen all of any real level, and a long chain would take quadratic time.
const MOST_ROUNDS: usize = 64;

/// For each vertex, its neighbours and the role of the slot that joins them.
struct SlotGraph(Vec<Vec<(usize, u64)>>);

pub(super) fn of(fixture: &Fixture) -> Fingerprint {
    let cells = fixture.cells.len();
    let mut graph = SlotGraph(vec![Vec::new(); cells + fixture.resources.len()]);
    // A myco's slots are only a hint.
    for (index, cell) in fixture.cells.iter().enumerate().filter(|(_, cell)| !cell.is_myco()) {
        for slot in &cell.slots {
            graph.0[index].push((cells + slot.resource, slot.role as u64));
            graph.0[cells + slot.resource].push((index, slot.role as u64));
        }
    }
    let colour = |vertex: usize| fixture.cells.get(vertex).map_or(0, |cell| 1 + cell.kind as u64);
    let needs = graph.digest((0..graph.0.len()).map(colour).collect(), WORK);

    // With no rocks, the board's size is only room to move in.
    let (width, height) = if fixture.rocks.is_empty() { (0, 0) } else { fixture.size() };
    let mut rocks = Grid::new(width, height, 0u8);
    fixture.rocks.iter().for_each(|&rock| rocks[rock] = 1);
    let rocks = rocks.canonical();
    Fingerprint::of([b"cellular".as_slice(), &needs.to_le_bytes(), &rocks.width().to_le_bytes(), rocks.values()])
}

/// The SplitMix64 finaliser over two words.
fn mix(first: u64, second: u64) -> u64 {
    let mut word = first.wrapping_mul(0x9e37_79b9_7f4a_7c15).wrapping_add(second).wrapping_add(1);
    word = (word ^ (word >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    word = (word ^ (word >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
    word ^ (word >> 31)
}

/// A digest that the order of the words does not reach.
fn unordered(words: impl Iterator<Item = u64>) -> u64 {
    words.fold(0, |sum, word| sum.wrapping_add(mix(word, 0)))
}

/// Each colour and how many vertices have it.
fn classes(colours: impl Iterator<Item = u64>) -> Vec<(usize, u64)> {
    let mut sorted: Vec<u64> = colours.collect();
    sorted.sort_unstable();
    sorted.chunk_by(|a, b| a == b).map(|class| (class.len(), class[0])).collect()
}

impl SlotGraph {
    fn digest(&self, colours: Vec<u64>, work: usize) -> u64 {
        let colours = self.refined(colours);
        let linked = || (0..colours.len()).filter(|&vertex| !self.0[vertex].is_empty());
        let alike = classes(linked().map(|vertex| colours[vertex])).into_iter().filter(|&(size, _)| size > 1).min();
        match alike {
            Some((size, colour)) if size * colours.len() <= work => {
                unordered(linked().filter(|&vertex| colours[vertex] == colour).map(|vertex| {
                    let mut singled = colours.clone();
                    singled[vertex] = mix(colour, u64::MAX);
                    self.digest(singled, work / size - colours.len())
                }))
            }
            _ => unordered(colours.into_iter()),
        }
    }

    fn refined(&self, mut colours: Vec<u64>) -> Vec<u64> {
        let mut count = 0;
        for _ in 0..MOST_ROUNDS {
            let seen = |edges: &[(usize, u64)]| unordered(edges.iter().map(|&(other, role)| mix(colours[other], role)));
            colours = self.0.iter().zip(&colours).map(|(edges, &own)| mix(own, seen(edges))).collect();
            let before = std::mem::replace(&mut count, classes(colours.iter().copied()).len());
            if count == before {
                break;
            }
        }
        colours
    }
}
