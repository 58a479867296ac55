//! Writing a map: a token for each cell, all of one width.

use std::collections::{BTreeMap, BTreeSet};

use super::legend;
use crate::cellular::{Cell, Fixture};
use crate::grid::Grid;

/// The game's own tokens number a cell with one of these, and so reach 35 cells of a sort.
const DIGITS: &str = "123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ";

/// A longer product name would make every tile of the map that wide.
const LONGEST_STEM: usize = 5;

/// What a cell's token begins with: its product, or `*` for a myco.
pub(super) fn stem<'a>(fixture: &'a Fixture, cell: &Cell) -> &'a str {
    let name = cell.product().map_or("", |product| &fixture.resources[product]);
    let plain = name.bytes().take_while(u8::is_ascii_alphanumeric).count();
    match plain {
        _ if cell.is_myco() => "*",
        0 => "?",
        1..=LONGEST_STEM => &name[..plain],
        _ => &name[..1],
    }
}

impl Fixture {
    /// Each cell's token on the map, in cell order. Cells of one product are numbered in the order of their ids.
    pub(crate) fn tokens(&self) -> Vec<String> {
        let mut by_id: Vec<usize> = (0..self.cells.len()).collect();
        by_id.sort_unstable_by_key(|&cell| &self.cells[cell].id);
        let narrowest = self.cells.iter().map(|cell| stem(self, cell).len() + 1).max().unwrap_or(2);
        (narrowest..).find_map(|width| self.tokens_of_width(&by_id, width)).unwrap_or_default()
    }

    fn tokens_of_width(&self, order: &[usize], width: usize) -> Option<Vec<String>> {
        let mut tokens = vec![String::new(); order.len()];
        let mut counts: BTreeMap<&str, usize> = BTreeMap::new();
        let mut taken = BTreeSet::new();
        for &cell in order {
            let stem = stem(self, &self.cells[cell]);
            let count = counts.entry(stem).or_default();
            // Products such as `R` and `R26` can meet on one token, so a number may have to be passed over.
            tokens[cell] = loop {
                *count += 1;
                let token = match width - stem.len() {
                    1 => format!("{stem}{}", DIGITS.get(*count - 1..*count)?),
                    digits => Some(format!("{stem}{count:0digits$}")).filter(|token| token.len() == width)?,
                };
                if taken.insert(token.clone()) {
                    break token;
                }
            };
        }
        Some(tokens)
    }

    /// The board alone, a line a row.
    pub(crate) fn map_rows(&self, tokens: &[String]) -> String {
        let width = tokens.first().map_or(2, String::len);
        let (empty, rock) = (".".repeat(width), "#".repeat(width));
        let mut board = Grid::new(self.width, self.height, empty.as_str());
        self.rocks.iter().for_each(|&tile| board[tile] = &rock);
        self.cells.iter().zip(tokens).for_each(|(cell, token)| board[cell.tile] = token);
        board.rows().map(|row| row.join(" ") + "\n").collect()
    }

    /// The ASCII map, with its legend.
    pub fn to_map(&self) -> String {
        let tokens = self.tokens();
        let mut lines: Vec<String> = self
            .cells
            .iter()
            .zip(&tokens)
            .map(|(cell, token)| legend::line(token, &self.outline(cell)) + "\n")
            .collect();
        lines.sort_unstable();
        format!("{}\nLegend:\n{}", self.map_rows(&tokens), lines.concat())
    }
}
