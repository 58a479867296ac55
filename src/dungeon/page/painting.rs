//! Changing a map by hand. Each change is made to its rows, which are then read as any drawn map is.

use serde::Deserialize;

use super::MOST_TILES;
use crate::dungeon::Map;
use crate::grid::{Grid, Tile};
use crate::level::page::check_work;
use crate::text::Source;
use crate::{Error, Result};

pub(super) const BLANK: &str = "\
################
#S.............#
#..............#
#..............#
#..............#
#..............#
#..............#
#..............#
#..............#
#..............#
#.............E#
################
";

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) enum MapEdit {
    /// `S` and `E` move the start and the exit.
    Paint { tile: Tile, symbol: char },
    /// The map is cut, or widened with wall, at its right and its bottom.
    Resize { width: u16, height: u16 },
}

pub(super) fn edited(map: &Map, edit: MapEdit) -> Result<Map> {
    let mut symbols = map.symbols().map(|&symbol| char::from(symbol));
    match edit {
        MapEdit::Paint { tile, symbol } => {
            let ends = [('S', map.start, "start"), ('E', map.exit, "exit")];
            if let Some((.., name)) = ends.iter().find(|&&(end, at, _)| at == tile && end != symbol) {
                return Err(Error::input(format!("the {name} is on {tile}; move it first")));
            }
            ends.iter().filter(|(end, ..)| *end == symbol).for_each(|&(_, at, _)| symbols[at] = '.');
            *symbols.get_mut(tile).ok_or_else(|| Error::input(format!("{tile} is off the map")))? = symbol;
        }
        MapEdit::Resize { width, height } => {
            check_work("the number of tiles", u64::from(width) * u64::from(height), MOST_TILES)?;
            if [map.start, map.exit].iter().any(|end| end.x >= width.into() || end.y >= height.into()) {
                return Err(Error::input("that would cut off the start or the exit; move it first"));
            }
            symbols = Grid::from_fn(width.into(), height.into(), |tile| symbols.get(tile).copied().unwrap_or('#'));
        }
    }
    let rows: String = symbols.rows().flat_map(|row| row.iter().chain(&['\n'])).collect();
    let bare = Map { colours: map.colours, ..Map::read(&Source::new("the design", rows))?.value };
    // The record of rooms stays, unless it no longer fits the map.
    let with_rooms = Map { rooms: map.rooms.clone(), corridors: map.corridors.clone(), ..bare.clone() };
    Ok(Map::read(&Source::new("the design", with_rooms.to_json()?)).map_or(bare, |parsed| parsed.value))
}
