//! The search for the fewest inputs, with the positions left out that [`DeadTiles`] proves lost.

use super::dead_tiles::DeadTiles;
use super::engine::{Engine, Runaway, Turn};
use super::files::Solution;
use super::language::Board;
use super::measure::Distance;
use super::rulebook::Rulebook;
use super::solve::{Budget, InputSolver, SearchAnswer, Searched};
use crate::level::{Code, Finding};

/// A level that so many states settle is searched in full, so that its `states` is what any plain search counts.
const PLAIN_STATES: usize = 200_000;

/// An engine and a solver for one game, which keep their tables from one board to the next.
pub(super) struct Prover<'a> {
    pub rules: &'a Rulebook,
    pub engine: Engine,
    pub solver: InputSolver,
}

impl<'a> Prover<'a> {
    pub fn new(rules: &'a Rulebook) -> Prover<'a> {
        Prover { rules, engine: Engine::new(&rules.game), solver: InputSolver::default() }
    }

    /// The search that `solve` reports.
    pub fn solve(&mut self, board: &Board, budget: Budget) -> Searched {
        if DeadTiles::of(self.rules, board).is_none() {
            return self.solver.solve(&mut self.engine, board, budget);
        }
        let plain = Budget { states: budget.states.min(PLAIN_STATES), guided: false, ..budget };
        let searched = self.solver.solve(&mut self.engine, board, plain);
        if is_cut_short(&searched.answer, budget) { self.search(board, budget) } else { searched }
    }

    /// The same answer from as few states as may be.
    pub fn search(&mut self, board: &Board, budget: Budget) -> Searched {
        self.search_watching(board, budget, |_, _| ())
    }

    /// As [`Prover::search`], showing each state that is not lost to `watch`.
    pub fn search_watching(&mut self, board: &Board, budget: Budget, watch: impl FnMut(&Engine, &[u64])) -> Searched {
        if !matches!(self.engine.load(board), Turn::Changed | Turn::Unchanged) {
            return self.solver.solve(&mut self.engine, board, budget);
        }
        let start = self.engine.start().to_vec();
        self.search_from(board, &start, budget, watch)
    }

    /// Searches on from a state of the board that is loaded.
    pub fn search_from(
        &mut self,
        board: &Board,
        state: &[u64],
        budget: Budget,
        mut watch: impl FnMut(&Engine, &[u64]),
    ) -> Searched {
        let dead = DeadTiles::of(self.rules, board);
        let mut keep = |engine: &Engine, state: &[u64]| {
            let is_kept = dead.as_ref().is_none_or(|dead| !dead.is_lost(engine, state));
            if is_kept {
                watch(engine, state);
            }
            is_kept
        };
        self.solver.solve_where(&mut self.engine, state, budget, &mut keep)
    }

    /// Whether the board that was last searched meets every win condition as it stands, so that it is no puzzle.
    pub fn is_trivial(&self, board: &Board, solution: &Solution) -> bool {
        let holds = || Distance::new(self.rules, board).of(&self.engine, self.engine.start()) == 0;
        solution.inputs.is_empty()
            || solution.inputs.len() == 1 && !self.rules.game.win_conditions.is_empty() && holds()
    }

    /// Whether a win of fewer than `length` inputs exists.
    pub fn shortcut(&mut self, board: &Board, length: usize, states: usize) -> (Shortcut, Searched) {
        let budget = Budget { states, longest: Some(length.saturating_sub(1)), guided: false };
        let searched = self.search(board, budget);
        let shortcut = match solution(&searched.answer) {
            Some(found) if found.inputs.len() < length => Shortcut::Found(found),
            None if is_cut_short(&searched.answer, budget) => Shortcut::Unknown,
            _ => Shortcut::None,
        };
        (shortcut, searched)
    }

    /// Searches for a win in which the rule on this line never fires.
    pub fn without_rule(&mut self, board: &Board, line: usize, states: usize) -> Searched {
        self.engine.forbid(Some(line));
        let searched = self.search(board, Budget::shortest(states));
        self.engine.forbid(None);
        searched
    }
}

pub(super) enum Shortcut {
    None,
    Found(Solution),
    /// The search gave up.
    Unknown,
}

/// Whether a search ran out of states, rather than out of the depth that it was given.
fn is_cut_short(answer: &SearchAnswer, budget: Budget) -> bool {
    matches!(answer, SearchAnswer::GaveUp { at_least } if budget.longest.is_none_or(|longest| *at_least <= longest))
}

pub(super) fn solution(answer: &SearchAnswer) -> Option<Solution> {
    let SearchAnswer::Solved { inputs, shortest } = answer else { return None };
    Some(Solution { inputs: inputs.clone(), shortest: *shortest })
}

pub(super) fn status(answer: &SearchAnswer) -> &'static str {
    match answer {
        SearchAnswer::Solved { .. } => "solved",
        SearchAnswer::Unsolvable => "unsolvable",
        SearchAnswer::GaveUp { .. } => "gave-up",
    }
}

/// A rule that never ends is a warning, since the level may be sound without it.
pub(super) fn never_ends(file: &str, runaway: Runaway) -> Finding {
    let line = Some(runaway.line).filter(|&line| line > 0);
    let place = line.map(|line| format!("line {line} of the game: ")).unwrap_or_default();
    Finding { line, ..Finding::warning(Code::NeverEnds, file, format!("{place}{runaway}")) }
}
