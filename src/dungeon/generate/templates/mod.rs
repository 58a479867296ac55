//! Rooms drawn by hand: reading them from text files, and putting them in place of generated rooms.

mod stamp;

use std::path::Path;

pub(super) use stamp::stamp_all;

use crate::dungeon::Area;
use crate::dungeon::content::{Content, Contents};
use crate::dungeon::survey::Survey;
use crate::grid::{Direction, Grid, Tile};
use crate::text::Source;
use crate::{Error, Result, limits};

const DOORWAY: u8 = b'+';

/// Every level records all the templates that it was made from.
const MOST_TEMPLATES: u64 = 256;

/// A room with its walls.
pub(super) struct RoomTemplate {
    /// Its place among those that were given, from 0.
    number: u32,
    /// What messages call it.
    pub name: String,
    symbols: Grid<u8>,
    /// The tiles of its outer wall that may be opened, each with the way out.
    doorways: Vec<(Tile, Direction)>,
    pub contents: Contents,
}

/// The rooms in the files that a pattern names, relative to `folder`, as one text: each under its file's name and a
/// colon, with a blank line after it. A text of several lines is taken for that already.
pub(in crate::dungeon) fn gathered(pattern: &str, folder: &Path) -> Result<String> {
    if pattern.contains('\n') {
        return Ok(pattern.to_string());
    }
    let (named, escaped) = (folder.join(pattern), |path: &Path| glob::Pattern::escape(&path.to_string_lossy()));
    let whole = match (named.is_dir(), named.is_file()) {
        (true, _) => Path::new(&escaped(&named)).join("*.txt"),
        (_, true) => escaped(&named).into(),
        _ => Path::new(&escaped(folder)).join(pattern),
    };
    let fail = |cause: String| Error::options(format!("`room-templates` is `{pattern}`: {cause}"));
    let found = glob::glob(&whole.to_string_lossy()).map_err(|why| fail(why.msg.to_string()))?;
    let mut paths = found.collect::<std::result::Result<Vec<_>, _>>().map_err(|why| fail(why.to_string()))?;
    paths.retain(|path| !path.is_dir());
    limits::check("the number of room templates", paths.len() as u64, MOST_TEMPLATES)?;
    let mut text = String::new();
    for (number, path) in (0..).zip(&paths) {
        let template = RoomTemplate::read(&Source::read(path)?, number)?;
        text += &format!("{}:\n", path.file_name().unwrap_or_default().to_string_lossy().escape_debug());
        template.symbols.rows().for_each(|row| text += &(String::from_utf8_lossy(row) + "\n"));
        text.push('\n');
    }
    if text.is_empty() { Err(fail("no file has such a name".to_string())) } else { Ok(text) }
}

/// Reads what [`gathered`] gives, for a map with this inside.
pub(super) fn parse(text: &str, inside: Area) -> Result<Vec<RoomTemplate>> {
    let drawings: Vec<&str> = text.split("\n\n").filter(|drawing| !drawing.trim().is_empty()).collect();
    if !text.contains('\n') || drawings.is_empty() {
        return Err(Error::options("`room-templates` must hold drawn rooms, with a blank line after each"));
    }
    limits::check("the number of room templates", drawings.len() as u64, MOST_TEMPLATES)?;
    let read = |(number, drawing): (u32, &str)| {
        let title = drawing.lines().next().and_then(|line| line.strip_suffix(':'));
        let name = format!("room template {}", title.map_or(number.to_string(), |title| format!("`{title}`")));
        let template = RoomTemplate::read(&Source::new(&name, drawing), number)?;
        let (own, map) = (Area::of(&template.symbols), inside.grown(1));
        let too_large = format!(
            "{name} is {} x {}, and cannot fit in a map of {} x {}",
            own.width, own.height, map.width, map.height
        );
        if map.holds(own) { Ok(template) } else { Err(Error::options(too_large)) }
    };
    (0..).zip(drawings).map(read).collect()
}

impl RoomTemplate {
    fn read(source: &Source, number: u32) -> Result<RoomTemplate> {
        let mut contents = Contents::new();
        let mut symbols = source.grid(|tile, symbol| match (symbol, Content::of_symbol(symbol)) {
            ('#' | '.' | '+' | 'S' | 'E', _) => Ok(symbol as u8),
            (_, Some(Content::Key(_) | Content::Door(_))) => {
                Err(format!("`{symbol}` cannot be in a template, as `locks` places the letters; mark a doorway with +"))
            }
            (_, Some(content)) => Ok(contents.entry(tile).or_insert(content).symbol()),
            _ => {
                Err(format!("`{}` is not a tile of a room; use # . + t m M k K < > ^ v S or E", symbol.escape_debug()))
            }
        })?;
        // A gap in the outer wall is a doorway too.
        let inside = Area::of(&symbols).grown(-1);
        for tile in symbols.tiles().filter(|&tile| !inside.holds(Area::at(tile))) {
            symbols[tile] = if symbols[tile] == b'.' { DOORWAY } else { symbols[tile] };
        }
        let doorways = doorways(&symbols).map_err(|cause| source.fault(cause))?;
        let template = RoomTemplate { number, name: source.name().to_string(), symbols, doorways, contents };
        template.flaw().map_or(Ok(()), |cause| Err(source.fault(cause)))?;
        Ok(template)
    }

    fn is_floor(&self, tile: Tile) -> bool {
        !matches!(self.symbols[tile], b'#' | DOORWAY)
    }

    fn find(&self, symbol: u8) -> impl Iterator<Item = Tile> {
        self.symbols.tiles().filter(move |&tile| self.symbols[tile] == symbol)
    }

    fn is_first_room(&self) -> bool {
        self.find(b'S').next().is_some()
    }

    fn is_last_room(&self) -> bool {
        self.find(b'E').chain(self.find(b'M')).next().is_some()
    }

    /// Why it could never be part of a sound floor, if that is plain.
    fn flaw(&self) -> Option<String> {
        let Some(&(doorway, way)) = self.doorways.first() else {
            return Some("the room has no doorway; put + in its outer wall wherever a corridor may enter".into());
        };
        let floor = Grid::from_fn(self.symbols.width(), self.symbols.height(), |tile| self.is_floor(tile));
        let survey = Survey::new(&floor, doorway.step(way.opposite()));
        if let Some(tile) = floor.tiles().find(|&tile| floor[tile] && survey.distance(tile).is_none()) {
            Some(format!("row {}, column {}: walls part this tile from the rest of the room", tile.y, tile.x))
        } else if let Some(symbol) = b"SEM".iter().find(|&&symbol| self.find(symbol).count() > 1) {
            Some(format!("the room has more than one `{}`", char::from(*symbol)))
        } else if self.is_first_room() && self.is_last_room() {
            Some("the start cannot share its room with the exit or the boss".into())
        } else {
            let is_uneven = self.find(b'k').count() != self.find(b'K').count();
            is_uneven.then(|| "a room must have as many small keys as small doors".into())
        }
    }
}

/// The doorways, if the outer wall has nothing else in it and each has floor behind it.
fn doorways(symbols: &Grid<u8>) -> std::result::Result<Vec<(Tile, Direction)>, String> {
    let mut doorways = Vec::new();
    for tile in symbols.tiles().filter(|&tile| symbols[tile] != b'#') {
        let fault = |cause: &str| Err(format!("row {}, column {}: {cause}", tile.y, tile.x));
        let way_out = Direction::ALL.into_iter().find(|&way| !symbols.contains(tile.step(way)));
        let behind = way_out.and_then(|way| symbols.get(tile.step(way.opposite())));
        match (symbols[tile], way_out, behind) {
            (DOORWAY, None, _) => return fault("a doorway must be in the outer wall, and a file holds one room"),
            (DOORWAY, _, None | Some(&(b'#' | DOORWAY))) => return fault("a doorway needs floor behind it"),
            (DOORWAY, Some(way), _) => doorways.push((tile, way)),
            (_, Some(_), _) => return fault("the outer wall can hold only # and +"),
            _ => {}
        }
    }
    Ok(doorways)
}
