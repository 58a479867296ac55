//! Which tiles an object lies on, whatever its shape, size, alignment and rotation.

use tiled::ObjectShape;

use super::tilesets::anchor;
use crate::grid::Tile;

/// Corners of the polygon that stands for an ellipse.
const ELLIPSE_CORNERS: u32 = 64;

/// An object's outline, measured in tiles from the corner of the board.
pub(super) struct ObjectBounds(Vec<(f64, f64)>);

impl ObjectBounds {
    /// `offset` is that of the object's layer from the corner of the board, in pixels.
    pub fn of(object: &tiled::Object, offset: (f64, f64)) -> ObjectBounds {
        let (mut width, mut height) = match object.shape {
            ObjectShape::Rect { width, height }
            | ObjectShape::Ellipse { width, height }
            | ObjectShape::Text { width, height, .. } => (f64::from(width), f64::from(height)),
            _ => (0.0, 0.0),
        };
        let (mut left, mut top) = (0.0, 0.0);
        if let Some(set) = object.get_tile().map(|tile| tile.get_tileset()) {
            // Tiled gives a tile object that states no size that of its tile.
            width = if width == 0.0 { set.tile_width.into() } else { width };
            height = if height == 0.0 { set.tile_height.into() } else { height };
            (left, top) = (-anchor(set).0 * width, -anchor(set).1 * height);
        }
        let corners: Vec<(f64, f64)> = match &object.shape {
            ObjectShape::Polygon { points } => points.iter().map(|&(x, y)| (x.into(), y.into())).collect(),
            ObjectShape::Ellipse { .. } => {
                let turn =
                    |step: u32| libm::sincos(std::f64::consts::TAU * f64::from(step) / f64::from(ELLIPSE_CORNERS));
                let on_rim = |(sin, cos): (f64, f64)| ((1.0 + cos) * width / 2.0, (1.0 + sin) * height / 2.0);
                (0..ELLIPSE_CORNERS).map(turn).map(on_rim).collect()
            }
            _ => vec![(left, top), (left + width, top), (left + width, top + height), (left, top + height)],
        };
        let (sin, cos) = libm::sincos(f64::from(object.rotation).to_radians());
        let (map, x, y) = (object.map(), offset.0 + f64::from(object.x), offset.1 + f64::from(object.y));
        let placed = |(across, down): (f64, f64)| {
            let (x, y) = (x + across * cos - down * sin, y + across * sin + down * cos);
            (x / f64::from(map.tile_width), y / f64::from(map.tile_height))
        };
        ObjectBounds(corners.into_iter().map(placed).collect())
    }

    /// Left, top, right and bottom.
    fn edges(&self) -> [f64; 4] {
        let widen = |[left, top, right, bottom]: [f64; 4], &(x, y): &(f64, f64)| {
            [left.min(x), top.min(y), right.max(x), bottom.max(y)]
        };
        self.0.iter().fold([f64::INFINITY, f64::INFINITY, f64::NEG_INFINITY, f64::NEG_INFINITY], widen)
    }

    /// The tile under its middle, so that an object need not snap to the grid.
    pub fn middle(&self) -> Tile {
        let [left, top, right, bottom] = self.edges();
        let tile = |at: f64| if at.is_nan() { i32::MIN } else { at.floor() as i32 };
        Tile::new(tile((left + right) / 2.0), tile((top + bottom) / 2.0))
    }

    /// The first tile, the width and the height of the nearest rectangle of tiles around it.
    pub fn bounds(&self) -> (Tile, i32, i32) {
        let [left, top, right, bottom] = self.edges().map(|at| at.round() as i32);
        (Tile::new(left, top), right.saturating_sub(left), bottom.saturating_sub(top))
    }

    /// The tiles of a board whose centres it covers, and about how many steps it takes to list them.
    pub fn covered(&self, width: i32, height: i32) -> (impl Iterator<Item = Tile>, u64) {
        let between =
            |from: f64, to: f64, size: i32| ((from - 0.5).ceil() as i32).max(0)..((to - 0.5).ceil() as i32).min(size);
        let [left, top, right, bottom] = self.edges();
        let rows = between(top, bottom, height);
        let steps = rows.len() as u64 * (between(left, right, width).len() + self.0.len()) as u64;
        let row = move |y: i32| {
            let crossings = self.crossings(f64::from(y) + 0.5);
            let spans: Vec<_> = crossings.as_chunks().0.iter().map(|&[from, to]| between(from, to, width)).collect();
            spans.into_iter().flatten().map(move |x| Tile::new(x, y))
        };
        (rows.flat_map(row), steps)
    }

    /// Where a level line goes in and out of the outline, from the left.
    fn crossings(&self, y: f64) -> Vec<f64> {
        let sides = self.0.iter().zip(self.0.iter().cycle().skip(1)).filter(|(a, b)| (a.1 <= y) != (b.1 <= y));
        let mut crossings: Vec<f64> = sides.map(|(a, b)| a.0 + (b.0 - a.0) * (y - a.1) / (b.1 - a.1)).collect();
        crossings.sort_by(f64::total_cmp);
        crossings
    }
}
