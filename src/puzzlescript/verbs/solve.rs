//! `solve`: one level of a game, or all of them in parallel.

use std::path::Path;

use rayon::prelude::*;
use serde::Serialize;

use crate::level::collection::recorded_solutions;
use crate::level::{Finding, Input, Options, Report};
use crate::puzzlescript::files::{Solution, letters};
use crate::puzzlescript::kind::hand_made;
use crate::puzzlescript::language::Board;
use crate::puzzlescript::measure;
use crate::puzzlescript::prover::{self, Prover, never_ends};
use crate::puzzlescript::recorded::RecordedSolutions;
use crate::puzzlescript::solve::{Budget, SearchAnswer};
use crate::search::Figures;
use crate::text::counted;
use crate::{Error, Result, json};

/// The states that each search may hold where figures are asked for, so that they come within seconds.
const STATES_WHEN_MEASURING: usize = 1_500_000;

#[derive(clap::Args)]
pub(super) struct GameSolveFlags {
    /// The level, from 1; messages are not levels [default: all]
    #[arg(long, value_name = "N")]
    level: Option<usize>,
    /// Past this many states, settle for a solution that may not be the shortest; past as many again, give up
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
    max_states: Option<u64>,
    /// Also give the level's figures
    #[arg(long)]
    measure: bool,
    /// Write the solutions beside the game as NAME.solutions.json, for `verify`
    #[arg(long)]
    record: bool,
}

impl GameSolveFlags {
    /// The kind's options that these flags stand for, when a start is solved into a level.
    pub fn options(&self) -> Result<Options> {
        if self.record {
            return Err(Error::options("--record is for one game at a time; name its file"));
        }
        Ok(self.recorded_options())
    }

    fn recorded_options(&self) -> Options {
        Options(self.max_states.map(|states| ("max-states".to_string(), states.into())).into_iter().collect())
    }

    fn budget(&self) -> Budget {
        let usual = if self.measure && !self.record { STATES_WHEN_MEASURING } else { Budget::DEFAULT_STATES };
        let states = self.max_states.map_or(usual, |states| usize::try_from(states).unwrap_or(usize::MAX));
        Budget { states, longest: None, guided: true }
    }
}

#[derive(Serialize)]
struct SolvedLevel {
    level: usize,
    status: &'static str,
    length: Option<usize>,
    inputs: Option<String>,
    shortest: bool,
    states: usize,
    /// Where the search gave up, the fewest inputs that a win may take.
    #[serde(rename = "atLeast", skip_serializing_if = "Option::is_none")]
    at_least: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    measures: Option<Figures>,
    /// Whether the measures are those of a part of the level's positions.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    estimated: bool,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    findings: Vec<Finding>,
    #[serde(skip)]
    solution: Option<Solution>,
}

#[derive(Serialize)]
struct SolvedLevels<'a> {
    levels: &'a [SolvedLevel],
}

impl SolvedLevel {
    fn new(prover: &mut Prover, file: &str, level: usize, board: &Board, flags: &GameSolveFlags) -> SolvedLevel {
        let searched = prover.solve(board, flags.budget());
        let solution = prover::solution(&searched.answer);
        let measured = solution.as_ref().filter(|_| flags.measure);
        let measured = measured.map(|solution| measure::named(prover, board, solution, &|_| true));
        SolvedLevel {
            level,
            status: prover::status(&searched.answer),
            length: solution.as_ref().map(|solution| solution.inputs.len()),
            inputs: solution.as_ref().map(|solution| letters(&solution.inputs)),
            shortest: solution.as_ref().is_some_and(|solution| solution.shortest),
            states: searched.states,
            at_least: if let SearchAnswer::GaveUp { at_least } = searched.answer { Some(at_least) } else { None },
            estimated: measured.as_ref().is_some_and(|measured| measured.is_estimate),
            measures: measured.map(|measured| measured.figures),
            findings: Vec::from_iter(searched.runaway.map(|runaway| never_ends(file, runaway))),
            solution,
        }
    }

    fn describe(&self) -> String {
        let states = counted(self.states, "state");
        let mut text = match (&self.inputs, self.at_least) {
            (Some(inputs), _) => {
                let proof = if self.shortest { "the fewest" } else { "maybe not the fewest" };
                format!("solved in {}, {proof} ({states}): {inputs}\n", counted(inputs.len(), "input"))
            }
            (None, None) => format!("unsolvable ({states}); `explain` says why\n"),
            (None, Some(least)) => {
                format!("gave up after {states}; no win is shorter than {least}; raise --max-states\n")
            }
        };
        let figures = self.measures.iter().flat_map(Figures::iter);
        text.extend(figures.map(|(name, value)| format!("  {name}: {value}\n")));
        text + if self.estimated { "  (estimated from a part of its positions)\n" } else { "" }
    }
}

pub(super) fn run(input: &Input, flags: GameSolveFlags) -> Result<Report> {
    let (set, file) = (super::open(input)?, input.source.name());
    let saved = input.saving.then(|| set.pick(flags.level)).transpose()?;
    let earlier = flags.record.then(|| earlier_solutions(input)).transpose()?;
    let solve = |(level, board)| SolvedLevel::new(&mut Prover::new(&set.rules), file, level, board, &flags);
    let levels: Vec<SolvedLevel> = match &set.chosen(flags.level)?[..] {
        &[only] => vec![solve(only)],
        all => all.par_iter().copied().with_max_len(1).map(solve).collect(),
    };
    for level in &levels {
        level.findings.iter().for_each(|found| input.warn(format_args!("{file}: {}", found.message)));
    }
    let solved = levels.iter().filter(|level| level.solution.is_some()).count();
    let mut report = match &levels[..] {
        [only] => Report::new(solved == 1, only, only.describe())?,
        all => {
            let lines: String = all.iter().map(|one| format!("level {}: {}", one.level, one.describe())).collect();
            let text = format!("{lines}{solved} of {} solved\n", all.len());
            Report::new(solved == all.len(), &SolvedLevels { levels: all }, text)?
        }
    };
    if let Some(earlier) = earlier {
        let fresh = |number| levels.iter().find(|level| level.level == number)?.solution.as_ref();
        let raised = flags.max_states.filter(|&states| states > Budget::DEFAULT_STATES as u64);
        report.recorded = Some(earlier.updated(&set, fresh, raised)?);
    }
    let level = |(board, solution)| hand_made(&set.rules, board, solution, &input.request(&flags.recorded_options()));
    Ok(report.with_level(saved.zip(levels[0].solution.as_ref()).map(level).transpose()?))
}

fn earlier_solutions(input: &Input) -> Result<RecordedSolutions> {
    let path = Path::new(input.source.name());
    if json::is_json(input.source) || !path.is_file() {
        let cause = "--record writes beside the whole file of a game or of XSB levels, and this is none; give a bundled \
                     game as a copy of its file, and one level as --level N";
        return Err(input.source.fault(cause).into());
    }
    RecordedSolutions::read(recorded_solutions(path)?.as_ref())
}
