//! `brush`: a round brush drifts with momentum and bounces off the edges, carving as it goes.

use super::span::{Span, share, within};
use super::{Canvas, Carver, Carving, LONGEST, scaled};
use crate::dungeon::{Area, DungeonOptions};
use crate::grid::Tile;
use crate::seed::Stream;
use crate::{Result, limits};

/// The greatest push along each axis in one step. At the usual damping the brush then crosses the usual map about once.
const PUSH: f64 = 0.7;

/// The share of its range by which the radius may change in one step.
const SWELL: f64 = 0.15;

/// Tiles that the brush may pass over for one map, counting repeats: about a second's work.
const MOST_STROKES: u64 = 1 << 30;

/// Steps for one map, which also take about a second.
const MOST_STEPS: i32 = 20_000_000;

/// Extra steps for a brush that has ended where it began, since start and exit must differ.
const SPARE_STEPS: i32 = 1000;

pub(super) struct Brush {
    steps: i32,
    radius: Span<f64>,
    damping: Span<f64>,
    bounce: f64,
}

/// The brush's place and speed along one axis.
struct BrushMotion {
    place: f64,
    speed: f64,
    low: f64,
    high: f64,
}

impl Brush {
    pub fn new(options: &DungeonOptions, inside: Area) -> Result<Brush> {
        // On a small map the usual brush would leave no wall standing.
        let widest = (f64::from(inside.width.min(inside.height)) / 20.0).clamp(0.5, 2.0);
        let radius = [options.min_radius, options.max_radius];
        let brush = Brush {
            steps: within("steps", options.steps.unwrap_or(scaled(2500, inside).max(8)), 1..=MOST_STEPS)?,
            radius: Span::new("radius", radius, [widest / 2.0, widest], 0.0..=f64::from(LONGEST))?,
            damping: Span::new("damping", [options.min_damping, options.max_damping], [0.8, 0.87], 0.0..=1.0)?,
            bounce: share("bounce", options.bounce, 0.54)?,
        };
        let strokes = brush.steps as u64 * (2 * brush.radius.max as u64 + 1).pow(2);
        limits::check("`steps` times the tiles under the brush", strokes, MOST_STROKES)?;
        Ok(brush)
    }
}

impl Carver for Brush {
    fn carve(&self, canvas: &mut Canvas, stream: &mut Stream) -> Carving {
        let inside = canvas.inside();
        let (damping, mut radius) = (self.damping.draw(stream), self.radius.draw(stream));
        let mut across = BrushMotion::new(inside.x, inside.width, self.radius.min, stream);
        let mut down = BrushMotion::new(inside.y, inside.height, self.radius.min, stream);
        let start = Tile::new(across.place as i32, down.place as i32);
        let mut tile = start;
        canvas.open("start", Area::at(start));
        for step in 0..self.steps + SPARE_STEPS {
            if step >= self.steps && tile != start {
                break;
            }
            across.advance(damping, self.bounce, stream);
            down.advance(damping, self.bounce, stream);
            let swell = (2.0 * stream.unit() - 1.0) * SWELL * (self.radius.max - self.radius.min);
            radius = (radius + swell).clamp(self.radius.min, self.radius.max);

            // However thin the brush, the tiles under its centre join up, by way of the corner where it cuts one.
            let before = std::mem::replace(&mut tile, Tile::new(across.place as i32, down.place as i32));
            canvas.floor[Tile::new(tile.x, before.y)] = true;
            canvas.floor[tile] = true;
            dab(canvas, across.place, down.place, radius);
            canvas.note("brush", Area::at(tile).grown(radius as i32 + 2));
        }
        Carving { ends: Some((start, tile)), ..Carving::default() }
    }
}

impl BrushMotion {
    /// At rest somewhere among `tiles` tiles from `first`, where a brush of this radius clears the edges if it can.
    fn new(first: i32, tiles: i32, radius: f64, stream: &mut Stream) -> BrushMotion {
        let clearance = radius.min(f64::from(tiles) / 2.0 - 1.0).max(0.01);
        let (low, high) = (f64::from(first) + clearance, f64::from(first + tiles) - clearance);
        BrushMotion { place: Span { min: low, max: high }.draw(stream), speed: 0.0, low, high }
    }

    /// Moves by less than one tile.
    fn advance(&mut self, damping: f64, bounce: f64, stream: &mut Stream) {
        self.speed = (self.speed * damping + (2.0 * stream.unit() - 1.0) * PUSH).clamp(-0.99, 0.99);
        self.place += self.speed;
        if self.place < self.low || self.place > self.high {
            self.place = self.place.clamp(self.low, self.high);
            self.speed *= -bounce;
        }
    }
}

/// Opens the tiles whose centres lie in a disc, short of the outer wall.
fn dab(canvas: &mut Canvas, x: f64, y: f64, radius: f64) {
    let inside = canvas.inside();
    let covered = |centre: f64, reach: f64| ((centre - reach + 0.5) as i32, (centre + reach + 0.5) as i32);
    let ((left, right), (top, bottom)) = (covered(x, radius), covered(y, radius));
    let square = Area::new(left, top, right - left, bottom - top).within(inside);
    let stride = canvas.floor.width();
    for (row, places) in (square.y..).zip(square.rows(stride)) {
        let rise = f64::from(row) + 0.5 - y;
        let reach = radius * radius - rise * rise;
        for (column, is_floor) in (square.x..).zip(&mut canvas.floor.values_mut()[places]) {
            let run = f64::from(column) + 0.5 - x;
            *is_floor |= run * run <= reach;
        }
    }
}
