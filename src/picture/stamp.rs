//! The outline of each [`Shape`] at one scale, worked out once and then pressed on any number of tiles.

use super::{Picture, mix};
use crate::grid::{Grid, Tile};
use crate::scene::{Colour, Shape};

/// Below this many pixels a tile no outline can be made out, so every shape fills its tile.
const SMALLEST_SHAPED: i32 = 5;

/// From this many pixels a tile there is room for a darker rim.
const SMALLEST_RIMMED: i32 = 12;

/// For each pixel of a tile, how much of it the shape covers, and how much the part inside the rim does.
pub(super) struct Stamp(Grid<[u8; 2]>);

impl Stamp {
    pub fn new(shape: Shape, scale: i32) -> Stamp {
        let size = f64::from(scale);
        let rimmed = scale >= SMALLEST_RIMMED && !matches!(shape, Shape::Hatch | Shape::Cross);
        let rim = if rimmed { f64::from((scale / 20).max(1)) } else { 0.0 };
        // Edges are smoothed in quarters only, so that a scene keeps few enough colours for a GIF.
        let cover = |outside: f64| (((0.5 - outside).clamp(0.0, 1.0) * 4.0).round() * 63.75) as u8;
        Stamp(Grid::from_fn(scale, scale, |pixel| {
            if scale < SMALLEST_SHAPED {
                return [255; 2];
            }
            let from_centre = |at: i32| (f64::from(at) + 0.5) / size - 0.5;
            let outside = distance_outside(shape, from_centre(pixel.x), from_centre(pixel.y), size) * size;
            [cover(outside), cover(outside + rim)]
        }))
    }

    /// Draws the shape on the tile whose top-left pixel is given.
    pub fn press(&self, picture: &mut Picture, (left, top): (i32, i32), colour: Colour) {
        let rim = mix(colour, [0; 3], 80);
        for (pixel, &[whole, inner]) in self.0.tiles().zip(self.0.values()) {
            if let Some(under) = picture.0.get_mut(Tile::new(left + pixel.x, top + pixel.y)) {
                *under = mix(if whole == inner { *under } else { mix(*under, rim, whole) }, colour, inner);
            }
        }
    }
}

/// How far a point lies outside a shape, in tiles and negative inside, with the tile's centre as the origin.
fn distance_outside(shape: Shape, x: f64, y: f64, scale: f64) -> f64 {
    const SLANT: f64 = std::f64::consts::FRAC_1_SQRT_2;
    let length = |x: f64, y: f64| (x * x + y * y).sqrt();
    // The gap is a whole number of pixels, which keeps the straight sides sharp.
    let straight = 0.5 - (0.06 * scale).ceil() / scale - 0.12;
    let (dx, dy) = (x.abs() - straight, y.abs() - straight);
    let square = length(dx.max(0.0), dy.max(0.0)) + dx.max(dy).min(0.0) - 0.12;
    match shape {
        Shape::Fill => -1.0,
        Shape::Square => square,
        Shape::Cracked => {
            let zigzag = 0.5 * (((y + 0.5) * 2.0).fract() - 0.5).abs() - 0.125 - 0.3 * y;
            square.max(0.03 - (x - zigzag).abs() * SLANT)
        }
        Shape::Disc => length(x, y) - 0.43,
        Shape::Ring => (length(x, y) - 0.32).abs() - 0.09,
        Shape::Diamond => (x.abs() + y.abs() - 0.47) * SLANT,
        Shape::Hatch => (((x + y + 1.0) * 3.0).fract() - 0.5).abs() / 3.0 * SLANT - 0.045,
        Shape::Cross => ((x.abs() - y.abs()).abs() * SLANT - 0.07).max((x.abs() + y.abs()) * SLANT - 0.42),
    }
}
