//! XSB and `.sok`, the formats in which Sokoban levels are shared. The bundled game's legend has their symbols.
//!
//! A run of lines drawn in those symbols is a level, and any other line is a title or a comment. Rows may be
//! run-length encoded, as in `4#|#@$.#|4#`.

use std::path::Path;

use super::language::{self, Board};
use super::rulebook::Rulebook;
use crate::text::{Source, counted, has_extension};
use crate::{Error, Result};

pub(super) const EXTENSIONS: &[&str] = &["xsb", "sok"];

const FLOOR: char = '-';

/// Symbols in one line once it is decoded, which is more than the largest board has.
const LONGEST_LINE: usize = 1 << 17;

/// Bytes up to which a file of another name is tried as XSB. Every kind's files are, and a huge one must not wait for it.
const LARGEST_UNNAMED: usize = 2 << 20;

pub(super) fn is_named(source: &Source) -> bool {
    EXTENSIONS.iter().any(|extension| has_extension(Path::new(source.name()), extension))
}

/// Whether a file is XSB by its name, or else reads as that and is no game.
pub(super) fn is_meant(source: &Source) -> bool {
    let has_crate = |rows: &Vec<String>| rows.iter().any(|row| row.contains(['$', '*']));
    let may_be = || source.text().len() <= LARGEST_UNNAMED && !language::looks_like_game(source.text());
    is_named(source) || may_be() && read(source).is_ok_and(|all| all.iter().all(has_crate))
}

/// The symbol of the legend, or the `|` between rows, that a character stands for.
fn symbol(character: char) -> Option<char> {
    match character {
        '#' | '@' | '+' | '$' | '*' | '.' | '|' => Some(character),
        ' ' | '-' | '_' | '\u{a0}' => Some(FLOOR),
        'p' => Some('@'),
        'P' => Some('+'),
        'b' => Some('$'),
        'B' => Some('*'),
        _ => None,
    }
}

/// A line with its runs written out, or the column of the first thing that is not part of a board.
fn decode(line: &str) -> std::result::Result<String, usize> {
    let (mut text, mut groups, mut count) = (String::new(), Vec::new(), None);
    for (column, character) in (1..).zip(line.chars()) {
        let (from, times) = match (character, character.to_digit(10)) {
            (_, Some(digit)) => {
                count = Some((count.unwrap_or(0) * 10 + digit as usize).min(LONGEST_LINE + 1));
                continue;
            }
            ('(', _) => {
                groups.push((text.len(), count.take()));
                continue;
            }
            (')', _) => groups.pop().ok_or(column)?,
            _ => {
                text.push(symbol(character).ok_or(column)?);
                (text.len() - 1, count.take())
            }
        };
        let run = text.split_off(from);
        if from + run.len() * times.unwrap_or(1) > LONGEST_LINE {
            return Err(column);
        }
        text += &run.repeat(times.unwrap_or(1));
    }
    if count.is_some() || !groups.is_empty() { Err(line.chars().count()) } else { Ok(text) }
}

fn begins_as_a_row(text: &str) -> bool {
    text.trim_start_matches([FLOOR, ' ', '_', '\t']).starts_with(['#', '*'])
}

/// Whether a line that is no row was surely meant as one.
fn is_damaged_row(line: &str) -> bool {
    let marks = line.chars().filter(|&character| !character.is_whitespace());
    let (known, foreign): (Vec<char>, Vec<char>) = marks.partition(|&character| symbol(character).is_some());
    begins_as_a_row(line) && line.ends_with(['#', '*']) && known.len() > foreign.len()
}

/// The rows of each level, all of one length and in the bundled game's legend.
pub(super) fn read(source: &Source) -> Result<Vec<Vec<String>>> {
    let lines = without_comment_blocks(source.text());
    let is_row = |at: usize| lines.get(at).is_some_and(|line| decode(line).is_ok_and(|text| begins_as_a_row(&text)));
    let (mut levels, mut rows, mut first) = (Vec::new(), Vec::<String>::new(), 0);
    for (at, line) in lines.iter().chain(&[""]).enumerate() {
        let is_inside = !rows.is_empty() && !line.is_empty() && is_row(at + 1);
        match decode(line) {
            Ok(text) if begins_as_a_row(&text) || is_inside => {
                first = if rows.is_empty() { at + 1 } else { first };
                rows.extend(text.split_terminator('|').map(String::from));
            }
            Err(column) if is_damaged_row(line) && (!rows.is_empty() || is_row(at + 1)) => {
                let found = line.chars().nth(column - 1).unwrap_or_default();
                let cause =
                    format!("{found:?} is not part of a Sokoban board, which is drawn in # @ + $ * . and spaces");
                return Err(source.fault_at(at + 1, column, cause).into());
            }
            // A line of walls by itself is a rule between comments.
            _ if rows.len() < 2 && !rows.concat().contains(['@', '+']) => rows.clear(),
            _ => {
                for rows in parted(&std::mem::take(&mut rows)) {
                    levels.push(squared(rows).map_err(|cause| source.fault_at(first, 1, cause))?);
                }
            }
        }
    }
    if levels.is_empty() {
        return Err(source.fault("there is no Sokoban board in it, drawn in # @ + $ * . and spaces").into());
    }
    Ok(levels)
}

/// The lines, with those from `Comment:` to `Comment-End:` left blank, since they may hold a sketch.
fn without_comment_blocks(text: &str) -> Vec<&str> {
    let (mut lines, mut opened): (Vec<&str>, _) = (text.lines().map(str::trim_end).collect(), None);
    for at in 0..lines.len() {
        match lines[at].trim_start().to_ascii_lowercase().trim_end_matches(':') {
            "comment" => opened = Some(at),
            "comment-end" | "comment_end" => lines[opened.take().unwrap_or(at)..at].fill(""),
            _ => {}
        }
    }
    lines
}

fn players(rows: &[String]) -> usize {
    rows.iter().map(|row| row.matches(['@', '+']).count()).sum()
}

/// A row of bare floor is part of a level, unless it lies between two that each have their player.
fn parted(rows: &[String]) -> Vec<&[String]> {
    let parts = rows.split(|row| row.chars().all(|symbol| symbol == FLOOR));
    if players(rows) > 1 { parts.collect() } else { vec![rows] }
}

fn squared(rows: &[String]) -> std::result::Result<Vec<String>, String> {
    let players = players(rows);
    if players != 1 {
        return Err(format!("this level has {}, and must have one: @, or + on a target", counted(players, "player")));
    }
    let width = rows.iter().map(String::len).max().unwrap_or(0);
    language::check_size(width, rows.len()).map_err(|error| error.to_string())?;
    Ok(rows.iter().map(|row| format!("{row:-<width$}")).collect())
}

/// Levels as XSB. Their game must call its objects as the bundled one does.
pub(super) fn write(rules: &Rulebook, boards: &[Board]) -> Result<String> {
    let mut text = String::new();
    for (number, board) in (1..).zip(boards) {
        text += &format!("; {number}\n\n");
        for y in 0..board.height() {
            let row: String = (0..board.width()).map(|x| tile(rules, board, x, y)).collect::<Result<_>>()?;
            text += if row.trim().is_empty() { "-" } else { row.trim_end() };
            text.push('\n');
        }
        text.push('\n');
    }
    Ok(text)
}

fn tile(rules: &Rulebook, board: &Board, x: usize, y: usize) -> Result<char> {
    let mut names = rules.game.names_at(board, x, y);
    names.retain(|&name| name != "background");
    Ok(match names[..] {
        [] => ' ',
        ["wall"] => '#',
        ["player"] => '@',
        ["crate"] => '$',
        ["target"] => '.',
        ["player", "target"] => '+',
        ["crate", "target"] => '*',
        _ => {
            let found = names.join(" with ");
            return Err(Error::input(format!("XSB holds a wall, a player, a crate and a target, but not {found}")));
        }
    })
}
