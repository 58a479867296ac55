//! Noisy room borders. Perlin noise says how far each border would move in or out, and tiles follow it one at a time.
//!
//! A tile changes only if the eight round it are one unbroken arc of floor and one of wall:
//!
//! ```text
//! # # #                # . #                        . . .
//! . ? #   may change   # ? #   would cut or join    . ? .   would make an island
//! . . .                # . #                        . . .
//! ```
//!
//! Such a change neither breaks a connection nor makes one, whatever the noise does.

use super::Canvas;
use super::canvas::paint;
use crate::dungeon::{Area, Corridor, Room};
use crate::grid::{Grid, Tile};
use crate::seed::Stream;

/// Tiles from one swell of the noise to the next.
const WAVELENGTH: f64 = 5.0;

/// The farthest that a border moves. Rooms stand a few tiles apart, so more would only run into neighbours.
pub(super) const REACH: i32 = 3;

/// The eight tiles round one, in order round the ring; those at even places touch it by a side.
const RING: [(i32, i32); 8] = [(0, -1), (1, -1), (1, 0), (1, 1), (0, 1), (-1, 1), (-1, 0), (-1, -1)];

/// Moves the borders of these rooms, at a strength from 0 to 1. Centres and the mouths of corridors stay as they are.
pub(super) fn roughen(canvas: &mut Canvas, rooms: &[Room], corridors: &[Corridor], strength: f64, stream: &mut Stream) {
    if strength == 0.0 {
        return;
    }
    let noise = Perlin(stream.word());
    let mut is_fixed = Grid::new(canvas.floor.width(), canvas.floor.height(), false);
    corridors.iter().flat_map(|corridor| &corridor.parts).for_each(|part| paint(&mut is_fixed, part.grown(1), true));
    rooms.iter().for_each(|room| paint(&mut is_fixed, Area::at(room.centre).grown(1), true));
    // For each tile outside a room's rectangle, the room that has spread to it.
    let mut spread = Grid::new(canvas.floor.width(), canvas.floor.height(), None);
    let inside = canvas.inside();

    for (number, room) in (0u32..).zip(rooms) {
        // Small rooms move less. The square root makes a low strength show, as a border moves by whole tiles.
        let size = f64::from(room.area.width.min(room.area.height));
        let height = strength.sqrt() * (size / 2.0).clamp(2.0, 4.0);
        let shift = |tile: Tile| height * noise.at(f64::from(tile.x) / WAVELENGTH, f64::from(tile.y) / WAVELENGTH);
        for depth in 0..REACH {
            for tile in rim(room.area.grown(-depth)) {
                if !is_fixed[tile] && shift(tile) < -f64::from(depth) - 0.5 && may_change(&canvas.floor, tile) {
                    canvas.floor[tile] = false;
                }
            }
        }
        for depth in 1..=REACH {
            for tile in rim(room.area.grown(depth)).filter(|&tile| inside.holds(Area::at(tile))) {
                let is_ours = |next: Tile| {
                    spread[next] == Some(number) || (room.area.holds(Area::at(next)) && canvas.floor[next])
                };
                let may_open = !is_fixed[tile] && !canvas.floor[tile] && tile.neighbours().into_iter().any(is_ours);
                // Counting steps rather than rings keeps the corners from growing spikes.
                if may_open
                    && shift(tile) > f64::from(room.area.steps_to(tile)) - 0.5
                    && may_change(&canvas.floor, tile)
                {
                    (canvas.floor[tile], spread[tile]) = (true, Some(number));
                }
            }
        }
        canvas.note("border", room.area.grown(REACH));
    }
}

/// The outermost tiles of an area, and then the same backwards, as a tile may be free to change only once its
/// neighbour has.
fn rim(area: Area) -> impl Iterator<Item = Tile> {
    let Area { x, y, width, height } = if area.width.min(area.height) > 0 { area } else { Area::default() };
    let rows = (x..x + width).flat_map(move |x| [Tile::new(x, y), Tile::new(x, y + height - 1)]);
    let columns = (y + 1..y + height - 1).flat_map(move |y| [Tile::new(x, y), Tile::new(x + width - 1, y)]);
    let round = rows.chain(columns);
    round.clone().chain(round.rev())
}

fn may_change(floor: &Grid<bool>, tile: Tile) -> bool {
    let ring = RING.map(|(dx, dy)| floor[Tile::new(tile.x + dx, tile.y + dy)]);
    let changes = (0..8).filter(|&place| ring[place] != ring[(place + 1) % 8]).count();
    let open_sides = ring.iter().step_by(2).filter(|&&is_floor| is_floor).count();
    changes == 2 && (1..4).contains(&open_sides)
}

/// Gradient noise in the plane, from about -1 to 1, with the key that picks its gradients.
struct Perlin(u64);

impl Perlin {
    /// Both coordinates must be positive.
    fn at(&self, x: f64, y: f64) -> f64 {
        // The noise is 0 at whole coordinates, so the lattice is set off from the tiles.
        let (x, y) = (x + 0.1, y + 0.1);
        let (column, row) = (x as u32, y as u32);
        let (x, y) = (x - f64::from(column), y - f64::from(row));
        let slope = |right: u32, down: u32| {
            let (dx, dy) = self.gradient(column + right, row + down);
            dx * (x - f64::from(right)) + dy * (y - f64::from(down))
        };
        let blend = |from: f64, to: f64, t: f64| from + (to - from) * t * t * t * (t * (t * 6.0 - 15.0) + 10.0);
        blend(blend(slope(0, 0), slope(1, 0), x), blend(slope(0, 1), slope(1, 1), x), y) * 1.4
    }

    fn gradient(&self, column: u32, row: u32) -> (f64, f64) {
        const ODD: u64 = 0x9e37_79b9_7f4a_7c15;
        let mixed = (self.0 ^ (u64::from(column) << 32 | u64::from(row))).wrapping_mul(ODD);
        let (dx, dy) = RING[((mixed ^ (mixed >> 32)).wrapping_mul(ODD) >> 61) as usize];
        (f64::from(dx), f64::from(dy))
    }
}
