//! The levels in any file of this kind, with their game: a game's own, those of an XSB file, or one start.

use super::files::StartFile;
use super::language::{Board, looks_like_game};
use super::rulebook::Rulebook;
use super::{KIND, bundled, xsb};
use crate::level::{Evidence, Unidentified};
use crate::text::{Source, counted};
use crate::{Error, Result, json};

pub(super) struct LevelSet {
    pub rules: Rulebook,
    pub boards: Vec<Board>,
    name: String,
}

pub(super) fn claim(file: &Unidentified) -> Option<Evidence> {
    let source = file.source();
    if json::is_json(source) {
        return file.declares(KIND).then_some(Evidence::Declared);
    }
    let is_declared = xsb::is_named(source) || looks_like_game(source.text());
    is_declared.then_some(Evidence::Declared).or_else(|| xsb::is_meant(source).then_some(Evidence::Look))
}

impl LevelSet {
    pub fn open(source: &Source) -> Result<LevelSet> {
        let (rules, boards) = if json::is_json(source) {
            let (rules, board) = StartFile::read(source)?.compile(source.name())?;
            (rules, vec![board])
        } else if xsb::is_meant(source) {
            let rules = Rulebook::compile(&bundled::sokoban())?;
            let boards =
                xsb::read(source)?.iter().map(|rows| rules.board(source.name(), rows)).collect::<Result<_>>()?;
            (rules, boards)
        } else {
            let rules = Rulebook::compile(source)?;
            let boards = rules.game.levels.iter().map(|level| level.board.clone()).collect();
            (rules, boards)
        };
        Ok(LevelSet { rules, boards, name: source.name().to_string() })
    }

    /// The level with this number, from 1; without one, the only level.
    pub fn pick(&self, number: Option<usize>) -> Result<&Board> {
        let has = format!("it has {}", counted(self.boards.len(), "level"));
        let cause = match (number, &self.boards[..]) {
            (None, [only]) => return Ok(only),
            (None, []) => "it has no level".to_string(),
            (None, _) => format!("{has}; name one, as in {}#1", self.name),
            (Some(number), boards) => match boards.get(number.wrapping_sub(1)) {
                Some(board) => return Ok(board),
                None => format!("there is no level {number}; {has}, counted from 1 and without messages"),
            },
        };
        Err(Error::options(cause).in_file(&self.name))
    }

    /// The level with this number, or else all of them, each with its number.
    pub fn chosen(&self, number: Option<usize>) -> Result<Vec<(usize, &Board)>> {
        if number.is_some() || self.boards.len() < 2 {
            return Ok(vec![(number.unwrap_or(1), self.pick(number)?)]);
        }
        Ok((1..).zip(&self.boards).collect())
    }
}
