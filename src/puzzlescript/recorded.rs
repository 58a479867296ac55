//! `NAME.solutions.json`: the solutions of a game's own levels, which guard it against a change of rules.
//!
//! A level is known by what is in it, so that it may move. Each solution has a digest of the board after each input,
//! which tells at which input a changed game first goes another way.

use rayon::prelude::*;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::files::{self, Solution, letters, positions};
use super::frame::tiles;
use super::language::Board;
use super::level_set::LevelSet;
use super::prover::{Prover, never_ends};
use super::rulebook::Rulebook;
use super::solve::{Budget, SearchAnswer};
use super::verify::{budget, replay_objection, shortcut_objection};
use crate::level::{Checks, Code, FORMAT_VERSION, Finding, check_format_of};
use crate::text::Source;
use crate::{Result, json, seed};

/// The solutions of a PuzzleScript game's levels.
#[derive(Default, Serialize, Deserialize, JsonSchema)]
#[serde(default, rename_all = "camelCase")]
#[schemars(title = "PuzzleScript solutions")]
pub(super) struct RecordedSolutions {
    /// The version of this format.
    format_version: u32,
    /// One for each level that was solved.
    levels: Vec<RecordedLevel>,
}

/// A level, and what won it.
#[derive(Clone, Default, Serialize, Deserialize, JsonSchema)]
#[serde(default, rename_all = "camelCase")]
struct RecordedLevel {
    /// Its number at the time.
    level: usize,
    /// The level in the legend of the time.
    rows: Vec<String>,
    /// A digest of its objects' names, which a change of legend leaves as it is.
    content: String,
    /// The number of inputs.
    length: usize,
    /// A letter for each input.
    inputs: String,
    /// Whether they were proven to be the fewest.
    shortest: bool,
    /// The budget of that proof, if it was above the usual one.
    #[serde(skip_serializing_if = "Option::is_none")]
    max_states: Option<u64>,
    /// A digest of the board at the start and after each input.
    trail: String,
}

fn digest(rules: &Rulebook, board: &Board) -> u64 {
    let names: Vec<String> = tiles(board).map(|(x, y)| rules.game.names_at(board, x, y).join(" ")).collect();
    seed::fnv1a(format!("{}:{}", board.width(), names.join(",")).as_bytes())
}

fn content(rules: &Rulebook, board: &Board) -> String {
    format!("{:016x}", digest(rules, board))
}

fn trail(rules: &Rulebook, boards: &[Board]) -> Vec<String> {
    boards.iter().map(|board| format!("{:06x}", digest(rules, board) >> 40)).collect()
}

/// Whether a level whose solution has broken can be won another way, as a further line.
fn prospect(rules: &Rulebook, board: &Board, states: usize) -> String {
    match Prover::new(rules).search(board, Budget::shortest(states)).answer {
        SearchAnswer::Solved { inputs, .. } => {
            format!("\nit can still be won, in {}: {}", inputs.len(), letters(&inputs))
        }
        SearchAnswer::Unsolvable => "\nit can no longer be won".into(),
        SearchAnswer::GaveUp { .. } => String::new(),
    }
}

impl RecordedSolutions {
    pub fn read(source: Option<&Source>) -> Result<RecordedSolutions> {
        let Some(source) = source else { return Ok(RecordedSolutions::default()) };
        check_format_of(source)?;
        let recorded: RecordedSolutions = json::read(source)?.value;
        let inputs = |level: &RecordedLevel| files::inputs(&level.inputs).map(drop);
        recorded.levels.iter().try_for_each(inputs).map_err(|error| error.in_file(source.name()))?;
        Ok(recorded)
    }

    /// By its objects; or, since objects may be renamed, by its rows.
    fn find(&self, rules: &Rulebook, board: &Board) -> Option<&RecordedLevel> {
        let content = content(rules, board);
        let has_rows = |level: &&RecordedLevel| rules.board("", &level.rows).is_ok_and(|own| own == *board);
        self.levels.iter().find(|level| level.content == content).or_else(|| self.levels.iter().find(has_rows))
    }

    /// The file for a game as it now is. A level with no `fresh` solution keeps the one that it had.
    pub fn updated<'a>(
        &self,
        set: &LevelSet,
        fresh: impl Fn(usize) -> Option<&'a Solution>,
        max_states: Option<u64>,
    ) -> Result<String> {
        let rules = &set.rules;
        let entry = |(level, board): (usize, &Board)| {
            let old = self.find(rules, board);
            let still_wins = |old: &&RecordedLevel| {
                files::inputs(&old.inputs).is_ok_and(|inputs| positions(rules, board, &inputs).1.won())
            };
            let improves = |new: &&Solution| {
                new.shortest || old.filter(still_wins).is_none_or(|old| new.inputs.len() < old.inputs.len())
            };
            let Some(Solution { inputs, shortest }) = fresh(level).filter(improves) else {
                return old.map(|old| RecordedLevel { level, ..old.clone() });
            };
            Some(RecordedLevel {
                level,
                rows: rules.sketch(board).lines().map(String::from).collect(),
                content: content(rules, board),
                length: inputs.len(),
                inputs: letters(inputs),
                shortest: *shortest,
                max_states,
                trail: trail(rules, &positions(rules, board, inputs).0).join(" "),
            })
        };
        let levels = (1..).zip(&set.boards).filter_map(entry).collect();
        json::write(&RecordedSolutions { format_version: FORMAT_VERSION, levels })
    }

    /// What is wrong with each level of a game. `lines` are where the levels begin in its file.
    pub fn verify(&self, set: &LevelSet, checks: &Checks, lines: &[usize]) -> Vec<Vec<Finding>> {
        let check = |(at, board): (usize, &Board)| {
            let mut findings = match self.find(&set.rules, board) {
                Some(recorded) => recorded.verify(&set.rules, board, checks),
                None => {
                    let message = "no solution is recorded; run `levelsmith solve` on the file with --record";
                    vec![Finding::error(Code::NoSolutionRecorded, "", message)]
                }
            };
            for finding in &mut findings {
                finding.message.insert_str(0, &format!("level {}: ", at + 1));
                finding.line = finding.line.or(lines.get(at).copied());
            }
            findings
        };
        set.boards.par_iter().enumerate().with_max_len(1).map(check).collect()
    }
}

impl RecordedLevel {
    fn verify(&self, rules: &Rulebook, board: &Board, checks: &Checks) -> Vec<Finding> {
        let inputs = files::inputs(&self.inputs).unwrap_or_default();
        let (boards, play) = positions(rules, board, &inputs);
        if let Some((code, mut message)) = replay_objection(&play, boards.len() - 1, &inputs) {
            if code == Code::LosesAsPlayed && play.endless().is_none() {
                message += &self.divergence(rules, &boards, &letters(&inputs));
                message += &prospect(rules, board, budget(checks, self.max_states));
            }
            return vec![Finding::error(code, "", message)];
        }
        let (mut objection, mut runaway) = (None, play.engine().runaway());
        if self.shortest {
            let states = budget(checks, self.max_states);
            let (shortcut, searched) = Prover::new(rules).shortcut(board, inputs.len(), states);
            (objection, runaway) = (shortcut_objection(&shortcut, inputs.len(), states), runaway.or(searched.runaway));
        }
        let objection = objection.map(|(code, message)| Finding::error(code, "", message));
        objection.into_iter().chain(runaway.map(|runaway| never_ends("", runaway))).collect()
    }

    /// Where the play first differs from the recorded one, as the end of a sentence.
    fn divergence(&self, rules: &Rulebook, boards: &[Board], letters: &str) -> String {
        let (now, then) = (trail(rules, boards), self.trail.split_whitespace().collect::<Vec<&str>>());
        match now.iter().zip(&then).position(|(now, then)| now != then) {
            _ if now.len() != then.len() => String::new(),
            None => format!("; each board is as recorded, and the one after input {} is no win", letters.len()),
            Some(0) => "; the board is not as recorded even before the first input".into(),
            Some(at) => {
                let (letter, board) = (&letters[at - 1..at], rules.sketch(&boards[at]));
                format!("; it first goes another way at input {at} (`{letter}`), which now gives\n{}", board.trim_end())
            }
        }
    }
}
