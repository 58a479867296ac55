//! Rectangles of tiles.

use std::ops::Range;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::grid::{self, Grid, Tile};

/// A rectangle of tiles.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Area {
    /// Its first column.
    pub x: i32,
    /// Its first row.
    pub y: i32,
    /// Columns.
    pub width: i32,
    /// Rows.
    pub height: i32,
}

impl Area {
    pub(super) const fn new(x: i32, y: i32, width: i32, height: i32) -> Area {
        Area { x, y, width, height }
    }

    pub(super) fn at(tile: Tile) -> Area {
        Area::new(tile.x, tile.y, 1, 1)
    }

    pub(super) fn of<T>(grid: &Grid<T>) -> Area {
        Area::new(0, 0, grid.width(), grid.height())
    }

    /// The column after its last.
    pub(super) fn right(self) -> i32 {
        self.x.saturating_add(self.width)
    }

    /// The row after its last.
    pub(super) fn bottom(self) -> i32 {
        self.y.saturating_add(self.height)
    }

    pub(super) fn centre(self) -> Tile {
        Tile::new(self.x + self.width / 2, self.y + self.height / 2)
    }

    pub(super) fn size(self) -> i32 {
        self.width * self.height
    }

    /// With `by` more tiles on every side.
    pub(super) fn grown(self, by: i32) -> Area {
        Area::new(self.x - by, self.y - by, self.width + 2 * by, self.height + 2 * by)
    }

    /// The same tiles, counted from another origin.
    pub(super) fn seen_from(self, origin: Tile) -> Area {
        Area { x: self.x - origin.x, y: self.y - origin.y, ..self }
    }

    /// The tiles that both have, which may be none.
    pub(super) fn within(self, other: Area) -> Area {
        let (x, y) = (self.x.max(other.x), self.y.max(other.y));
        let (right, bottom) = (self.right().min(other.right()), self.bottom().min(other.bottom()));
        if right > x && bottom > y { Area::new(x, y, right - x, bottom - y) } else { Area::default() }
    }

    /// The smallest area that holds both.
    pub(super) fn joined(self, other: Area) -> Area {
        let (x, y) = (self.x.min(other.x), self.y.min(other.y));
        Area::new(x, y, self.right().max(other.right()) - x, self.bottom().max(other.bottom()) - y)
    }

    /// Whether `other` has tiles, and all of them lie in this area.
    pub(super) fn holds(self, other: Area) -> bool {
        let starts_inside = other.x >= self.x && other.y >= self.y;
        starts_inside
            && other.width.min(other.height) > 0
            && other.right() <= self.right()
            && other.bottom() <= self.bottom()
    }

    /// Orthogonal steps from its nearest tile to another.
    pub(super) fn steps_to(self, tile: Tile) -> u32 {
        tile.distance(Tile::new(tile.x.min(self.right() - 1).max(self.x), tile.y.min(self.bottom() - 1).max(self.y)))
    }

    pub(super) fn tiles(self) -> impl Iterator<Item = Tile> {
        grid::tiles(self.width, self.height).map(move |tile| Tile::new(self.x + tile.x, self.y + tile.y))
    }

    /// Where each of its rows lies among the values of a grid that holds it and is `stride` wide.
    pub(super) fn rows(self, stride: i32) -> impl Iterator<Item = Range<usize>> {
        (self.y..self.bottom()).map(move |y| (y * stride + self.x) as usize..(y * stride + self.right()) as usize)
    }
}
