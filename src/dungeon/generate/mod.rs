//! The five generators, and what they share. `plan` runs one of them, and `furnish` gives its rooms their contents.

mod borders;
mod brush;
mod canvas;
mod corridors;
mod furnish;
mod halls;
mod noise;
mod plan;
mod refusal;
mod rooms;
mod span;
mod steer;
pub(super) mod templates;
mod voronoi;

use canvas::Canvas;
pub use canvas::{Step, Steps};
pub(super) use plan::{MadeMap, MapPlan};
pub(super) use refusal::Refusal;
use span::within;

use super::content::Contents;
use super::{Area, Corridor, DungeonOptions, Room};
use crate::grid::Tile;
use crate::seed::Stream;
use crate::{Result, limits};

/// The side of a map for which no size is given, and for which the typical values are stated.
const USUAL_SIDE: i32 = 100;

/// No length in tiles need be greater, and sums of a few such cannot overflow.
const LONGEST: i32 = limits::BOARD_SIDE as i32;

/// One generator, with all its parameters settled.
trait Carver: Send + Sync {
    /// Carves a map out of a canvas that is all wall.
    fn carve(&self, canvas: &mut Canvas, stream: &mut Stream) -> Carving;

    /// A map with fewer rooms than this is not what was asked.
    fn fewest_rooms(&self) -> usize {
        0
    }
}

/// What a generator knows of its map besides the tiles.
#[derive(Default)]
struct Carving {
    rooms: Vec<Room>,
    corridors: Vec<Corridor>,
    /// The start and the exit, unless they are to go in two rooms that lie far apart.
    ends: Option<(Tile, Tile)>,
    /// Those of a saved level that is grown.
    contents: Contents,
}

/// The width and height asked for, within the limits.
fn size(options: &DungeonOptions, usual: (i32, i32)) -> Result<(i32, i32)> {
    let (width, height) = (options.width.unwrap_or(usual.0), options.height.unwrap_or(usual.1));
    limits::check_board(width.max(0) as u64, height.max(0) as u64)?;
    Ok((within("width", width, 1..=LONGEST)?, within("height", height, 1..=LONGEST)?))
}

/// A count that is typical of the usual map, scaled to the inside of this one.
fn scaled(typical: i32, inside: Area) -> i32 {
    let usual = i64::from(USUAL_SIDE - 2).pow(2);
    ((i64::from(typical) * i64::from(inside.size()) + usual / 2) / usual) as i32
}
