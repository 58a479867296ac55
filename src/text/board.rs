//! Drawn boards: the rows of a text, whatever parts their tiles and with or without a title above.

use super::Source;
use crate::grid::{Grid, Tile};
use crate::{Error, ErrorKind, Fault, Result, limits};

/// A board with one mistake repeated on every tile needs no more examples than this.
const MOST_FAULTS: usize = 20;

/// A line of text that holds tiles.
#[derive(Clone, Copy)]
pub(crate) struct Row<'a> {
    /// From 1.
    pub line: usize,
    pub text: &'a str,
}

/// Spaces of any sort, and what a spreadsheet puts between and around its cells.
fn is_separator(character: char) -> bool {
    character.is_whitespace() || matches!(character, ',' | ';' | '"' | '\u{200b}' | '\u{feff}')
}

impl<'a> Row<'a> {
    /// The characters that are not separators, each with its column from 1.
    pub fn symbols(&self) -> impl Iterator<Item = (usize, char)> + use<'a> {
        (1..).zip(self.text.chars()).filter(|&(_, character)| !is_separator(character))
    }

    /// The line without separators at either end.
    pub fn trimmed(&self) -> &'a str {
        self.text.trim_matches(is_separator)
    }
}

impl Source {
    /// The lines that hold anything, less a title: a first line that ends in a colon.
    pub(crate) fn rows(&self) -> impl Iterator<Item = Row<'_>> {
        let lines = (1..).zip(self.text.lines()).map(|(line, text)| Row { line, text });
        let mut rows = lines.filter(|row| !row.trimmed().is_empty()).peekable();
        rows.next_if(|row| row.trimmed().ends_with(':'));
        rows
    }

    /// Reads the text as a board of one symbol a tile. `meaning` gives a symbol's value, or says what is wrong
    /// with it; it is called in reading order, so it can also refuse a second start.
    pub fn grid<T: Clone>(
        &self,
        mut meaning: impl FnMut(Tile, char) -> std::result::Result<T, String>,
    ) -> Result<Grid<T>> {
        self.grid_of_tokens(self.rows(), 1, |tile, token| meaning(tile, token.chars().next().unwrap_or_default()))
    }

    /// Reads rows as a board whose tiles are each `token_width` symbols wide.
    pub(crate) fn grid_of_tokens<'a, T: Clone>(
        &self,
        rows: impl Iterator<Item = Row<'a>>,
        token_width: usize,
        mut meaning: impl FnMut(Tile, &str) -> std::result::Result<T, String>,
    ) -> Result<Grid<T>> {
        let rows: Vec<Row> = rows.take(limits::BOARD_SIDE as usize + 1).collect();
        let first = rows.first().ok_or_else(|| self.fault("there are no rows of tiles"))?;
        let width = first.symbols().count().div_ceil(token_width);
        limits::check_board(width as u64, rows.len() as u64).map_err(|error| error.in_file(&self.name))?;

        let mut values = Vec::with_capacity(width * rows.len());
        let mut faults = Vec::new();
        let mut token = String::new();
        for (y, row) in rows.iter().enumerate() {
            faults.extend(self.ragged(row, y, width, token_width));
            let mut symbols = row.symbols();
            for x in 0..width {
                let Some((column, symbol)) = symbols.next() else { break };
                token.clear();
                token.push(symbol);
                token.extend(symbols.by_ref().take(token_width - 1).map(|(_, symbol)| symbol));
                match meaning(Tile::new(x as i32, y as i32), &token) {
                    Ok(value) => values.push(value),
                    Err(why) => faults.push(self.fault_at(row.line, column, format!("row {y}, column {x}: {why}"))),
                }
            }
            if faults.len() >= MOST_FAULTS {
                faults.truncate(MOST_FAULTS);
                break;
            }
        }
        Error::check(ErrorKind::Input, faults)?;
        let value = |tile: Tile| values[tile.y as usize * width + tile.x as usize].clone();
        Ok(Grid::from_fn(width as i32, rows.len() as i32, value))
    }

    fn ragged(&self, row: &Row, y: usize, width: usize, token_width: usize) -> Option<Fault> {
        let symbols = row.symbols().count();
        if symbols == width * token_width {
            return None;
        }
        let surplus = row.symbols().nth(width * token_width).map(|(column, _)| column);
        let column = surplus.unwrap_or_else(|| row.text.trim_end().chars().count() + 1);
        let cause = if symbols.is_multiple_of(token_width) {
            let found = symbols / token_width;
            format!("row {y}, column {}: the row has {found} tiles, but the first row has {width}", found.min(width))
        } else {
            format!("row {y} does not divide into tiles of {token_width} characters each")
        };
        Some(self.fault_at(row.line, column, cause))
    }
}
