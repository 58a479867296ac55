//! A map's legend: a line a cell, such as `A1: cell-a-001; produces A; needs B,C,D`.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Write;

use super::Mark;
use crate::cellular::CellKind;
use crate::cellular::outline::Outline;
use crate::text::{self, Row, Source};
use crate::{Error, ErrorKind, Result, limits};

const KEYWORDS: [&str; 4] = ["produces", "needs", "red-myco", "white-myco"];

pub(super) struct LegendEntry<'a> {
    pub line: usize,
    pub token: &'a str,
    pub cell: Outline,
}

pub(super) struct Legend<'a> {
    entries: Vec<LegendEntry<'a>>,
    by_token: BTreeMap<&'a str, usize>,
}

/// Whether the board has ended and the legend begun.
pub(super) fn begins(row: &Row) -> bool {
    row.text.contains(':') || is_heading(row)
}

fn is_heading(row: &Row) -> bool {
    row.trimmed().trim_end_matches(':').trim_end().eq_ignore_ascii_case("legend")
}

pub(super) fn has_keyword(row: &Row) -> bool {
    is_heading(row) || row.words().any(|(_, word)| keyword(word).is_some())
}

/// `needs:` and a fixture's `RedMyco` count too, or they would pass for the cell's id.
fn keyword(word: &str) -> Option<&'static str> {
    let word = word.strip_suffix(':').unwrap_or(word);
    let mut spellings =
        KEYWORDS.into_iter().zip(KEYWORDS).chain([("RedMyco", "red-myco"), ("WhiteMyco", "white-myco")]);
    spellings.find(|(spelling, _)| spelling.eq_ignore_ascii_case(word)).map(|(_, keyword)| keyword)
}

impl<'a> Legend<'a> {
    /// The legend below a board; empty if there is none.
    pub fn read(source: &'a Source) -> Result<Legend<'a>> {
        if let Some(first) = source.rows().next().filter(begins) {
            let cause = "the board must come first, above its legend; a title must end in a colon";
            return Err(source.fault_at(first.line, 1, cause).into());
        }
        let rows = source.rows().skip_while(|row| !begins(row)).filter(|row| !is_heading(row));
        let rows: Vec<Row> = rows.take(limits::CELLS as usize + 1).collect();
        limits::check("the number of cells", rows.len() as u64, limits::CELLS).map_err(|e| e.in_file(source.name()))?;

        let mut legend = Legend { entries: Vec::new(), by_token: BTreeMap::new() };
        let mut ids = BTreeSet::new();
        let mut faults = Vec::new();
        for row in rows {
            match entry(row) {
                Ok(entry) if legend.find(entry.token).is_some() => {
                    faults.push(source.fault_at(row.line, 1, format!("`{}` is in the legend twice", entry.token)));
                }
                Ok(entry) if !ids.insert(entry.cell.id.clone()) => {
                    faults.push(source.fault_at(row.line, 1, format!("the cell `{}` is listed twice", entry.cell.id)));
                }
                Ok(entry) => {
                    legend.by_token.insert(entry.token, legend.entries.len());
                    legend.entries.push(entry);
                }
                Err((column, cause)) => faults.push(source.fault_at(row.line, column, cause)),
            }
        }
        Error::check(ErrorKind::Input, faults)?;
        Ok(legend)
    }

    pub fn entries(&self) -> &[LegendEntry<'a>] {
        &self.entries
    }

    pub fn find(&self, token: &str) -> Option<&LegendEntry<'a>> {
        self.by_token.get(token).map(|&place| &self.entries[place])
    }

    /// The width of the widest token, by which tiles that nothing parts are cut.
    pub fn token_width(&self) -> usize {
        self.entries.iter().map(|entry| entry.token.chars().count()).max().unwrap_or(1)
    }
}

/// Parses one line, or gives the column and cause of its fault. With no id, the cell is named after its token.
fn entry(row: Row<'_>) -> std::result::Result<LegendEntry<'_>, (usize, String)> {
    let malformed = || (1, "expected a line like `A1: cell-a; produces A; needs B,C,D`".to_string());
    let (head, text) = row.text.split_once(':').ok_or_else(malformed)?;
    let token = head.trim_matches(text::is_separator);
    if Mark::of(token) != Mark::Cell(token) || token.contains(text::is_separator) {
        return Err(malformed());
    }
    let mut cell = Outline::default();
    let mut clause = None;
    for (column, word) in (Row { text, ..row }).words() {
        let column = column + head.chars().count() + 1;
        match (keyword(word), clause) {
            (Some("red-myco"), _) => cell.kind = CellKind::RedMyco,
            (Some("white-myco"), _) => cell.kind = CellKind::WhiteMyco,
            (Some(_), _) => {}
            (None, None) if cell.id.is_empty() => cell.id = unescape(word),
            (None, Some("produces")) if cell.product.is_empty() => cell.product = unescape(word),
            (None, Some("needs")) => cell.needs.push(unescape(word)),
            (None, _) => {
                return Err((column, format!("`{word}` is unexpected; {}", text::suggestion(word, &KEYWORDS))));
            }
        }
        clause = keyword(word).or(clause);
    }
    if cell.id.is_empty() {
        cell.id = format!("cell-{token}");
    }
    Ok(LegendEntry { line: row.line, token, cell })
}

pub(super) fn line(token: &str, cell: &Outline) -> String {
    let mut line = format!("{token}: {}", escape(&cell.id));
    line += match cell.kind {
        CellKind::Standard => "",
        CellKind::RedMyco => "; red-myco",
        CellKind::WhiteMyco => "; white-myco",
    };
    if !cell.product.is_empty() {
        line += &format!("; produces {}", escape(&cell.product));
    }
    if !cell.needs.is_empty() {
        line += &format!("; needs {}", cell.needs.iter().map(|need| escape(need)).collect::<Vec<String>>().join(","));
    }
    line
}

/// Percent-encodes whatever would part a name or make it a keyword.
pub(in crate::cellular) fn escape(name: &str) -> String {
    let mut escaped = String::with_capacity(name.len());
    for (at, character) in name.char_indices() {
        if character == '%'
            || character.is_control()
            || text::is_separator(character)
            || at == 0 && keyword(name).is_some()
        {
            for byte in character.encode_utf8(&mut [0; 4]).bytes() {
                let _ = write!(escaped, "%{byte:02X}");
            }
        } else {
            escaped.push(character);
        }
    }
    escaped
}

pub(in crate::cellular) fn unescape(word: &str) -> String {
    let mut bytes = Vec::with_capacity(word.len());
    let mut rest = word.as_bytes();
    while let Some((&first, after)) = rest.split_first() {
        let digit = |place: usize| after.get(place).and_then(|&byte| char::from(byte).to_digit(16));
        if let (b'%', Some(high), Some(low)) = (first, digit(0), digit(1)) {
            bytes.push((high * 16 + low) as u8);
            rest = &after[2..];
        } else {
            bytes.push(first);
            rest = after;
        }
    }
    String::from_utf8(bytes).unwrap_or_else(|_| word.to_string())
}
