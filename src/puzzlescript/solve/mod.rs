//! The fewest inputs that win a level, by breadth-first search; where that is out of reach, some inputs that do.

mod states;

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::ops::Range;

use rustc_hash::FxHashMap;

pub use states::StateSet;

use super::engine::{Engine, Runaway, RunawayKind, Turn};
use super::language::{Board, Input};

/// Bytes that one search may hold, whatever its budget says. Several levels are solved side by side.
const MOST_BYTES: usize = 1 << 30;

/// Beside the state itself: its slots in the table, the way to it, and its place in the queue.
const BYTES_FOR_A_STATE: usize = 56;

/// The engine's work for each state of the budget. Ordinary games take a hundredth of it; rules that never end take more.
const WORK_FOR_A_STATE: u64 = 50_000;

/// Work that any search may do, however few its states.
const LEAST_WORK: u64 = 1_000_000_000;

/// How many inputs the guided search will spend to come one unit nearer, by the engine's guess.
const GREED: u64 = 3;

/// States that are expanded before their successors are looked up together. The table is too large for the cache.
const BATCH: usize = 16;

/// When to give up.
#[derive(Clone, Copy, Debug)]
pub struct Budget {
    pub states: usize,
    /// The most inputs to look for.
    pub longest: Option<usize>,
    /// Whether to follow a search that gives up with a guided one, of as many states.
    pub guided: bool,
}

impl Budget {
    /// A few seconds and a few hundred megabytes for most games.
    pub const DEFAULT_STATES: usize = 3_000_000;

    pub fn shortest(states: usize) -> Budget {
        Budget { states, longest: None, guided: false }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum SearchAnswer {
    Solved {
        inputs: Vec<Input>,
        shortest: bool,
    },
    Unsolvable,
    /// Any solution has at least so many inputs.
    GaveUp {
        at_least: usize,
    },
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Searched {
    pub answer: SearchAnswer,
    /// Those held at the end, by both searches if there were two.
    pub states: usize,
    /// The first rule or turn met that never ends. Such a turn leads nowhere.
    pub runaway: Option<Runaway>,
}

/// Solves board after board in the same memory.
#[derive(Clone, Debug, Default)]
pub struct InputSolver {
    seen: StateSet,
    /// For each state, the one before it and the input between them.
    steps: Vec<(u32, Input)>,
    /// States that turns have led to and that are not yet looked up: end to end, the ways to them, and their hashes.
    reached: Vec<u64>,
    reached_by: Vec<(u32, Input)>,
    hashes: Vec<u64>,
    most_states: usize,
    most_work: u64,
}

/// Whether a new state is worth holding.
type Keep<'a> = dyn FnMut(&Engine, &[u64]) -> bool + 'a;

/// Why a search ends before it runs out of states.
enum Halt {
    Won(Vec<Input>),
    Spent,
}

impl InputSolver {
    pub fn solve(&mut self, engine: &mut Engine, board: &Board, budget: Budget) -> Searched {
        let answer = match engine.load(board) {
            Turn::Won => SearchAnswer::Solved { inputs: Vec::new(), shortest: true },
            Turn::Endless(Runaway { kind: RunawayKind::Work, .. }) => SearchAnswer::GaveUp { at_least: 0 },
            Turn::Endless(_) | Turn::Forbidden => SearchAnswer::Unsolvable,
            Turn::Changed | Turn::Unchanged => {
                let start = engine.start().to_vec();
                return self.solve_from(engine, &start, budget);
            }
        };
        Searched { answer, states: 1, runaway: engine.runaway() }
    }

    /// Solves from a state of the board that the engine has loaded.
    pub fn solve_from(&mut self, engine: &mut Engine, state: &[u64], budget: Budget) -> Searched {
        self.solve_where(engine, state, budget, |_, _| true)
    }

    /// As [`InputSolver::solve_from`], but passes over the states that `keep` refuses, from which there must be no win.
    pub fn solve_where(
        &mut self,
        engine: &mut Engine,
        state: &[u64],
        budget: Budget,
        mut keep: impl FnMut(&Engine, &[u64]) -> bool,
    ) -> Searched {
        let longest = budget.longest.unwrap_or(usize::MAX);
        self.begin(engine, state, budget);
        let mut answer = self.breadth_first(engine, longest, &mut keep);
        let mut states = self.seen.len();
        if let SearchAnswer::GaveUp { at_least } = answer
            && budget.guided
            && at_least <= longest
        {
            self.begin(engine, state, budget);
            if let Some(inputs) = self.guided(engine, longest, &mut keep) {
                answer = SearchAnswer::Solved { shortest: inputs.len() == at_least, inputs };
            }
            states += self.seen.len();
        }
        Searched { answer, states, runaway: engine.runaway() }
    }

    fn begin(&mut self, engine: &Engine, state: &[u64], budget: Budget) {
        self.most_states = budget.states.min(MOST_BYTES / (size_of_val(state) + BYTES_FOR_A_STATE));
        self.most_work = engine.work() + (self.most_states as u64 * WORK_FOR_A_STATE).max(LEAST_WORK);
        self.seen.reset(state.len());
        self.seen.insert(state);
        self.steps.clear();
        self.steps.push((0, Input::Tick));
    }

    /// States are numbered in the order met, so the set is its own queue.
    fn breadth_first(&mut self, engine: &mut Engine, longest: usize, keep: &mut Keep) -> SearchAnswer {
        let (mut depth, mut layer) = (0, 0..1);
        while !layer.is_empty() {
            depth += 1;
            if depth > longest {
                return SearchAnswer::GaveUp { at_least: depth };
            }
            let mut batches = layer.clone().step_by(BATCH).map(|first| first..layer.end.min(first + BATCH));
            match batches.try_for_each(|batch| self.expand(engine, batch, keep)) {
                Err(Halt::Won(inputs)) => return SearchAnswer::Solved { inputs, shortest: true },
                Err(Halt::Spent) => return SearchAnswer::GaveUp { at_least: depth },
                Ok(()) => layer = layer.end..self.seen.len(),
            }
        }
        SearchAnswer::Unsolvable
    }

    /// Best first, by the inputs so far and the guess at those to come. Ties go to the state met first.
    ///
    /// The guess knows nothing of keys or switches. So a state goes ahead of all the rest if it has something on a tile
    /// where no state with the same guess had it, which keeps the search from wandering at a dead end.
    fn guided(&mut self, engine: &mut Engine, longest: usize, keep: &mut Keep) -> Option<Vec<Input>> {
        let mut bits_met: FxHashMap<u32, Vec<u64>> = FxHashMap::default();
        let mut queue = BinaryHeap::from([Reverse((false, 0u64, 0u32, 0u32))]);
        while let Some(Reverse((_, _, number, depth))) = queue.pop() {
            if depth as usize >= longest {
                continue;
            }
            let (number, known) = (number as usize, self.seen.len());
            match self.expand(engine, number..number + 1, keep) {
                Err(Halt::Won(inputs)) => return Some(inputs),
                Err(Halt::Spent) => break,
                Ok(()) => {}
            }
            for next in known..self.seen.len() {
                let state = self.seen.get(next);
                let guess = engine.distance_to_win(state);
                let met = bits_met.entry(guess).or_insert_with(|| vec![0; state.len()]);
                let is_familiar = met.iter().zip(state).all(|(met, bits)| bits & !met == 0);
                met.iter_mut().zip(state).for_each(|(met, bits)| *met |= bits);
                let cost = u64::from(depth) + GREED * u64::from(guess);
                queue.push(Reverse((is_familiar, cost, next as u32, depth + 1)));
            }
        }
        None
    }

    /// Tries every input on these states, and adds the new ones that they lead to.
    fn expand(&mut self, engine: &mut Engine, mut numbers: Range<usize>, keep: &mut Keep) -> Result<(), Halt> {
        if self.seen.len() > self.most_states {
            return Err(Halt::Spent);
        }
        self.reached.clear();
        self.reached_by.clear();
        let outcome = numbers.try_for_each(|number| self.try_inputs(engine, number));
        self.seen.prepare(&self.reached, &mut self.hashes);
        let states = self.reached.chunks_exact(self.seen.get(0).len());
        for ((state, &hash), &step) in states.zip(&self.hashes).zip(&self.reached_by) {
            if self.seen.insert_if(state, hash, || keep(engine, state)).1 {
                self.steps.push(step);
            }
        }
        outcome
    }

    fn try_inputs(&mut self, engine: &mut Engine, number: usize) -> Result<(), Halt> {
        if engine.work() > self.most_work {
            return Err(Halt::Spent);
        }
        engine.enter(self.seen.get(number));
        for &input in engine.inputs() {
            match engine.try_input(input) {
                Turn::Won => return Err(Halt::Won(self.inputs_to(number, input))),
                Turn::Endless(Runaway { kind: RunawayKind::Work, .. }) => return Err(Halt::Spent),
                Turn::Unchanged | Turn::Forbidden | Turn::Endless(_) => {}
                Turn::Changed => {
                    engine.pack_onto(&mut self.reached);
                    self.reached_by.push((number as u32, input));
                }
            }
        }
        Ok(())
    }

    fn inputs_to(&self, mut number: usize, last: Input) -> Vec<Input> {
        let mut inputs = vec![last];
        while number != 0 {
            let (before, input) = self.steps[number];
            inputs.push(input);
            number = before as usize;
        }
        inputs.reverse();
        inputs
    }
}

#[cfg(test)]
mod tests;
