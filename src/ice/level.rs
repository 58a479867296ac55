//! The files of a level, from a puzzle and a solution that is proven shortest.

use super::difficulty::measure;
use super::files::{Definition, KIND};
use super::solve::Guided;
use super::{Push, Puzzle};
use crate::level::{Level, LevelFiles, Options, Part, Record, Request};
use crate::search::Figures;
use crate::text::counted;
use crate::{Error, Result, json};

impl Puzzle {
    /// Measures the puzzle, and gives it all the files of a level. `moves` must be a shortest solution: they are
    /// played here, but only verifying proves that.
    pub fn level(&self, moves: &[Push], request: &Request) -> Result<Level> {
        if self.board.blocks.is_empty() {
            return Err(Error::input("the board has no blocks, so it cannot be saved as a level"));
        }
        // Options for generating say nothing about a board that was made by hand.
        let mut options = request.options.0.clone();
        options.retain(|name, _| name == "max-states" || name == "report-columns");
        options.insert("player".into(), self.player.to_string().into());
        let figures = self.figures(&mut Guided::default(), moves)?;
        let record = Record { options: Options(options), ..Record::new(KIND, request, figures) };
        self.level_with(moves, record, request.attachments)
    }

    pub(super) fn figures(&self, search: &mut Guided, moves: &[Push]) -> Result<Figures> {
        let slides = self.board.replay(self.player, moves)?;
        let garbage = Definition::new(self, moves.len(), Record::default()).garbage.len();
        Ok(measure(search, &self.board, self.player, &slides, garbage))
    }

    pub(super) fn level_with(&self, moves: &[Push], record: Record, attachments: bool) -> Result<Level> {
        let columns = record.options.0.get("report-columns").and_then(|columns| columns.as_u64());
        let report = self.report(moves, columns.map(|columns| columns as usize))?;
        let files = LevelFiles::from_texts([
            (Part::Start, self.start_json()?),
            (Part::StartMap, self.board.to_string()),
            (Part::Solution, self.solution_json(moves)?),
            (Part::SolutionMap, report),
            (Part::Definition, json::write(&Definition::new(self, moves.len(), record.clone()))?),
        ]);
        let (pushes, player) = (counted(moves.len(), "push"), self.player);
        let results = format!("The fewest is {pushes}, proven under `{player}`.\n\n{}", record.figures);
        let mut level = Level::new(files, record, results);
        if level.record.figures.get("solutions").is_none() {
            level.warnings.push("the shortest solutions are too many to count, so `solutions` is left out".into());
        }
        if attachments {
            match self.animation(moves) {
                Ok(gif) => level.attachments.push(("solution.gif".into(), gif)),
                Err(why) => level.warnings.push(format!("there is no solution.gif: {why}")),
            }
        }
        Ok(level)
    }
}
