//! The OBJECTS section: for each, a line of names, a line of colours and perhaps a sprite.

use super::limits::{self, OBJECTS};
use super::lines::{CodeLine, folded, split_name};
use super::palette::{NamedColours, Rgb};
use crate::{Fault, Result};

const SIDE: usize = 5;

/// A digit of a sprite picks one.
const COLORS: usize = 10;

/// Rows of pixels; `None` is transparent.
pub type Sprite = [[Option<Rgb>; SIDE]; SIDE];

/// An object as it is written, before it has a layer.
pub struct WrittenObject<'l> {
    pub line: &'l CodeLine<'l>,
    /// Its name, and then its other names, each with its line.
    pub names: Vec<(&'l CodeLine<'l>, &'l str)>,
    colors: Vec<Option<Rgb>>,
    rows: Vec<Vec<Option<Rgb>>>,
}

impl<'l> WrittenObject<'l> {
    pub fn name(&self) -> &'l str {
        self.names[0].1
    }

    /// With no sprite it is a square of its first colour.
    pub fn sprite(&self) -> Sprite {
        let pixel = |x: usize, y: usize| match self.rows.is_empty() {
            true => self.colors.first().copied().flatten(),
            false => self.rows.get(y).and_then(|row| *row.get(x)?),
        };
        std::array::from_fn(|y| std::array::from_fn(|x| pixel(x, y)))
    }

    fn add_names(&mut self, line: &'l CodeLine<'l>, text: &'l str) {
        self.names.extend(text.split_whitespace().map(|name| (line, name)));
    }

    fn add_colors(&mut self, line: &CodeLine, palette: NamedColours) -> std::result::Result<(), Fault> {
        let mut rest = line.text.trim();
        while let Some(word) = rest.split_whitespace().next() {
            let Some((color, length)) = palette.leading_color(rest) else {
                let cause = format!("`{word}` is no colour for `{}`, such as `pink` or `#1a2b3c`", self.name());
                return Err(line.fault(word, cause));
            };
            if self.colors.len() == COLORS {
                return Err(line.fault(word, format!("`{}` has more than {COLORS} colours", self.name())));
            }
            self.colors.push(color);
            rest = rest[length..].trim_start();
        }
        Ok(())
    }

    /// Adds a row of the sprite, and says what the next line holds.
    fn add_row(&mut self, line: &'l CodeLine<'l>) -> std::result::Result<Expected, Fault> {
        let mut row = Vec::new();
        let mut next = Expected::Sprite;
        for (offset, symbol) in line.text.char_indices().filter(|(_, symbol)| !symbol.is_whitespace()).take(SIDE) {
            let fault = |cause: String| line.fault(&line.text[offset..], cause);
            row.push(match symbol.to_digit(10) {
                Some(digit) => *self.colors.get(digit as usize).ok_or_else(|| {
                    fault(format!("`{}` has no colour {digit}; its last is {}", self.name(), self.colors.len() - 1))
                })?,
                None if symbol == '.' => None,
                None => return Err(fault(format!("a sprite holds only digits and dots, not `{symbol}`"))),
            });
            if row.len() == SIDE && self.rows.len() + 1 == SIDE {
                // PuzzleScript takes whatever follows the last pixel for more names.
                self.add_names(line, &line.text[offset + 1..]);
                next = Expected::Name;
            }
        }
        self.rows.push(row);
        Ok(next)
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Expected {
    Name,
    Colors,
    Sprite,
}

pub fn read<'l>(lines: &'l [CodeLine<'l>], palette: NamedColours) -> Result<Vec<WrittenObject<'l>>> {
    let mut objects: Vec<WrittenObject> = Vec::new();
    let mut expected = Expected::Name;
    for line in lines {
        let code = line.text.trim();
        let is_row = code.starts_with(|c: char| c == '.' || c.is_ascii_digit());
        expected = match (expected, objects.last_mut()) {
            _ if code.is_empty() => Expected::Name,
            (Expected::Colors, Some(object)) => object.add_colors(line, palette).map(|()| Expected::Sprite)?,
            (Expected::Sprite, Some(object)) if is_row || !object.rows.is_empty() => object.add_row(line)?,
            _ => match split_name(code) {
                // PuzzleScript passes over such a line, which is mostly a sixth row of a sprite.
                ("", _) => expected,
                (name, others) => {
                    if objects.len() == OBJECTS {
                        return limits::exceeded(line.at_fault(format!("a game may have {OBJECTS} objects at most")));
                    }
                    let mut object = WrittenObject { line, names: vec![(line, name)], colors: vec![], rows: vec![] };
                    object.add_names(line, others);
                    objects.push(object);
                    Expected::Colors
                }
            },
        };
    }
    match objects.iter().find(|object| object.colors.is_empty()) {
        Some(object) => {
            let cause = format!("`{}` has no colour; it goes on the line after the name", folded(object.name()));
            Err(object.line.at_fault(cause).into())
        }
        None => Ok(objects),
    }
}
