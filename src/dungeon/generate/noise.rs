//! `noise`: each tile is a wall by chance, and the start and the exit fall on two random tiles.

use super::{Canvas, Carver, Carving, span};
use crate::Result;
use crate::dungeon::{Area, DungeonOptions};
use crate::grid::Tile;
use crate::seed::Stream;

/// Just where floor stops joining up across a large map, so that what does join up winds the most.
const WALL_CHANCE: f64 = 0.41;

pub(super) struct Noise {
    /// Sixteen random bits below this make a wall, so that one random word settles four tiles.
    threshold: u64,
}

impl Noise {
    pub fn new(options: &DungeonOptions) -> Result<Noise> {
        Ok(Noise {
            threshold: (span::share("wall-chance", options.wall_chance, WALL_CHANCE)? * 65536.0).round() as u64,
        })
    }
}

impl Carver for Noise {
    fn carve(&self, canvas: &mut Canvas, stream: &mut Stream) -> Carving {
        let (width, tiles) = (canvas.floor.width(), canvas.floor.values().len());
        for four in canvas.floor.values_mut().chunks_mut(4) {
            let word = stream.word();
            for (place, is_floor) in four.iter_mut().enumerate() {
                *is_floor = (word >> (16 * place)) & 0xffff >= self.threshold;
            }
        }
        (0..canvas.floor.height()).for_each(|y| canvas.note("noise", Area::new(0, y, width, 1)));

        let first = stream.below(tiles);
        let second = (first + 1 + stream.below(tiles - 1)) % tiles;
        let [start, exit] = [first, second].map(|place| Tile::new(place as i32 % width, place as i32 / width));
        canvas.open("start", Area::at(start));
        canvas.open("exit", Area::at(exit));
        Carving { ends: Some((start, exit)), ..Carving::default() }
    }
}
