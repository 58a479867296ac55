//! Whether a file is a dungeon, and whether two dungeons are the same one.

use std::collections::BTreeMap;

use super::Map;
use super::content::Content;
use super::files::KIND;
use crate::grid::{Direction, Grid, Tile};
use crate::json;
use crate::level::{Evidence, Fingerprint, Unidentified};

/// Ice boards share `#` and `.` with ours, so a drawing goes by its `S` and `E`: one of each among our symbols alone,
/// both among mostly wall and floor, or either with no more than one slip.
pub(super) fn claim(file: &Unidentified) -> Option<Evidence> {
    let start = file.source();
    if file.declares(KIND) {
        return Some(Evidence::Declared);
    } else if json::is_json(start) {
        return (file.has_key("exit") && file.has_key("rows")).then_some(Evidence::Look);
    }
    let (mut ground, mut others) = (0, BTreeMap::new());
    for symbol in start.symbols() {
        match symbol {
            '#' | '.' | '*' => ground += 1,
            's' | 'e' => *others.entry(symbol.to_ascii_uppercase()).or_insert(0) += 1,
            _ => *others.entry(symbol).or_insert(0) += 1,
        }
    }
    let ends = ['S', 'E'].iter().filter(|end| others.contains_key(end)).count();
    let slips = others.keys().filter(|&&symbol| Content::of_symbol(symbol).is_none()).count() - ends;
    if slips == 0 && ['S', 'E'].iter().all(|end| others.get(end) == Some(&1)) {
        return Some(Evidence::Signs);
    }
    let has_blocks_and_goals = others.contains_key(&'o') && others.contains_key(&'$');
    let is_mostly_ground = ground > others.values().sum::<usize>();
    let has_few_slips = others.len() <= ends + 1 || (is_mostly_ground && slips == 0);
    let is_ours = !has_blocks_and_goals && ((ends == 2 && is_mostly_ground) || (ends > 0 && has_few_slips));
    (is_ours && file.is_drawn_in("#.*SEse<>^ABCDK")).then_some(Evidence::Signs)
}

impl Map {
    pub(super) fn fingerprint(&self) -> Fingerprint {
        let symbols = self.symbols();
        let least = match self.contents.is_empty() {
            true => Some(symbols.canonical()),
            false => (0..8).map(|form| transformed(&symbols, form)).min(),
        };
        let least = least.unwrap_or(symbols);
        Fingerprint::of([KIND.as_bytes(), &least.width().to_le_bytes(), least.values()])
    }
}

/// One of the eight turned and mirrored forms, with its arrows turned too and its letters in order of appearance.
fn transformed(symbols: &Grid<u8>, form: u8) -> Grid<u8> {
    let (width, height, is_swapped) = (symbols.width(), symbols.height(), form & 4 != 0);
    let source = |tile: Tile| {
        let (x, y) = if is_swapped { (tile.y, tile.x) } else { (tile.x, tile.y) };
        Tile::new(if form & 1 != 0 { width - 1 - x } else { x }, if form & 2 != 0 { height - 1 - y } else { y })
    };
    let mut seen = Vec::new();
    let mut renamed = |letter: u8| {
        if !seen.contains(&letter) {
            seen.push(letter);
        }
        seen.iter().take_while(|&&earlier| earlier != letter).count() as u8
    };
    let (columns, rows) = if is_swapped { (height, width) } else { (width, height) };
    Grid::from_fn(columns, rows, |tile| {
        let symbol = symbols[source(tile)];
        let content = if matches!(symbol, b'#' | b'.') { None } else { Content::of_symbol(symbol.into()) };
        match content {
            Some(Content::Key(letter)) => Content::Key(renamed(letter)).symbol(),
            Some(Content::Door(letter)) => Content::Door(renamed(letter)).symbol(),
            Some(Content::OneWay(old)) => {
                let new = Direction::ALL.into_iter().find(|&new| source(tile.step(new)) == source(tile).step(old));
                Content::OneWay(new.unwrap_or(old)).symbol()
            }
            _ => symbol,
        }
    })
}
