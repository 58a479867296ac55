//! Checking a saved or shipped level: its solution is replayed and proven shortest, and the rest must agree.

use super::engine::Play;
use super::files::{self, Definition, Solution, SolutionFile, StartFile, letters, positions};
use super::language::{Board, Input};
use super::prover::{Prover, Shortcut, never_ends};
use super::rulebook::Rulebook;
use super::solve::{Budget, SearchAnswer};
use super::{KIND, PuzzleScript, measure};
use crate::level::{Checks, Code, FORMAT_VERSION, Finding, GENERATOR, LevelFiles, Part, Record};
use crate::text::{Source, counted};
use crate::{Result, json};

/// What is wrong with inputs that are recorded as a level's solution.
pub(super) type Objection = (Code, String);

/// Why a play of all a solution's inputs is not a win at the last of them, if it is not.
pub(super) fn replay_objection(play: &Play, played: usize, inputs: &[Input]) -> Option<Objection> {
    let recorded = counted(inputs.len(), "input");
    if let Some(runaway) = play.endless() {
        Some((Code::LosesAsPlayed, format!("input {played} never ends: line {}: {runaway}", runaway.line)))
    } else if !play.won() {
        Some((Code::LosesAsPlayed, format!("its solution of {recorded} does not win")))
    } else if played == inputs.len() {
        None
    } else if played == 0 {
        Some((Code::StartAlreadyWins, "it is won with no input".into()))
    } else {
        Some((Code::NotOptimal, format!("its solution of {recorded} wins after {played}")))
    }
}

/// Why a winning solution is not proven to be the shortest, if it is not.
pub(super) fn shortcut_objection(shortcut: &Shortcut, length: usize, states: usize) -> Option<Objection> {
    match shortcut {
        Shortcut::None => None,
        Shortcut::Found(Solution { inputs, .. }) => {
            let (fewer, inputs) = (counted(inputs.len(), "input"), letters(inputs));
            Some((Code::NotOptimal, format!("it can be won in {fewer}, and {length} are recorded: {inputs}")))
        }
        Shortcut::Unknown => {
            Some((Code::GaveUp, format!("gave up proving it shortest at {states} states; raise --max-states")))
        }
    }
}

/// A level that needed more than the usual budget records how much.
pub(super) fn budget(checks: &Checks, recorded: Option<u64>) -> usize {
    let usual = recorded.unwrap_or(0).max(Budget::DEFAULT_STATES as u64);
    usize::try_from(checks.max_states.unwrap_or(usual)).unwrap_or(usize::MAX)
}

fn option(record: &Record, name: &str) -> Option<u64> {
    record.options.0.get(name)?.as_u64()
}

fn read_start(source: &Source) -> Result<(Rulebook, Board)> {
    StartFile::read(source)?.compile(source.name())
}

pub(super) fn verify(files: &LevelFiles, checks: &Checks) -> Vec<Finding> {
    let mut findings = Vec::new();
    let start = files.parse(Part::Start, &mut findings, read_start);
    let inputs = files.parse(Part::Solution, &mut findings, SolutionFile::read);
    let definition = files.parse(Part::Definition, &mut findings, |source| Ok(json::read::<Definition>(source)?.value));
    let solution_map = files.parse(Part::SolutionMap, &mut findings, |source| Ok(source.text().to_string()));
    let Some((rules, board)) = start else { return findings };
    let map = files.parse(Part::StartMap, &mut findings, |source| rules.game.read_board(source));
    if let Some(map) = map.filter(|map| *map != board) {
        let stale = files.finding(Code::MapStale, Part::StartMap, "the map is not the start");
        findings.push(stale.with_diff(&rules.sketch(&map), &rules.sketch(&board)));
    }
    let Some(inputs) = inputs else { return findings };
    let (boards, play) = positions(&rules, &board, &inputs);
    let no_input = || inputs.is_empty().then(|| (Code::StartAlreadyWins, "it is won with no input".to_string()));
    if let Some((code, message)) = replay_objection(&play, boards.len() - 1, &inputs).or_else(no_input) {
        findings.push(files.finding(code, Part::Solution, message));
        return findings;
    }
    let actual = files::solution_map(&rules, &board, &inputs);
    if let Some(stored) = solution_map.filter(|stored| !stored.split_whitespace().eq(actual.split_whitespace())) {
        let stale = files.finding(Code::MapStale, Part::SolutionMap, "the map is not the solution");
        findings.push(stale.with_diff(&stored, &actual));
    }
    if let Some(definition) = definition {
        let solution = Solution { inputs, shortest: definition.shortest };
        findings.extend(check_claims(files, &mut Prover::new(&rules), &board, &solution, definition, checks));
    }
    findings
}

/// Checks all that a definition says of a level that its solution wins.
fn check_claims(
    files: &LevelFiles,
    prover: &mut Prover,
    board: &Board,
    solution: &Solution,
    definition: Definition,
    checks: &Checks,
) -> Vec<Finding> {
    let (record, length, mut findings) = (&definition.levelsmith, solution.inputs.len(), Vec::new());
    let states = budget(checks, option(record, "max-states"));
    let actual = Definition::new(prover.rules, board, solution, record.clone());
    if actual != definition {
        let [stored, actual] = [&definition, &actual].map(|definition| json::write(definition).unwrap_or_default());
        let message = "it does not describe the start and the solution; run `levelsmith verify --update`";
        findings.push(files.finding(Code::DefinitionStale, Part::Definition, message).with_diff(&stored, &actual));
    }
    if solution.shortest {
        let (shortcut, searched) = prover.shortcut(board, length, states);
        let runaway = searched.runaway.map(|runaway| never_ends(&files.naming.file(Part::Start), runaway));
        findings.extend(runaway.map(|finding| Finding { line: None, ..finding }));
        if let Some((code, message)) = shortcut_objection(&shortcut, length, states) {
            findings.push(files.finding(code, Part::Solution, message));
            return findings;
        }
    }
    if let Some(line) = option(record, "needs-rule") {
        findings.extend(match prover.without_rule(board, line as usize, states).answer {
            SearchAnswer::Unsolvable => None,
            SearchAnswer::Solved { inputs, .. } => {
                let message = format!("`needs-rule`: {} wins without the rule on line {line}", letters(&inputs));
                Some(files.finding(Code::RequirementUnmet, Part::Definition, message))
            }
            SearchAnswer::GaveUp { .. } => {
                let message = format!("gave up proving that it needs line {line}; raise --max-states");
                Some(files.finding(Code::GaveUp, Part::Definition, message))
            }
        });
    }
    let measured = measure::named(prover, board, solution, &|name| record.figures.get(name).is_some());
    findings.extend(Finding::changed_figures(files.naming.file(Part::Definition), &record.figures, &measured.figures));
    findings
}

pub(super) fn refresh(files: &LevelFiles, checks: &Checks) -> Result<Option<LevelFiles>> {
    let (rules, board) = read_start(&files.source(Part::Start)?)?;
    let inputs = SolutionFile::read(&files.source(Part::Solution)?)?;
    let (boards, play) = positions(&rules, &board, &inputs);
    if inputs.is_empty() || replay_objection(&play, boards.len() - 1, &inputs).is_some() {
        return Ok(None);
    }
    let unrecorded = Record { kind: KIND.into(), generator: GENERATOR.into(), ..Record::default() };
    let (mut record, mut prover) = (Record::of(files)?.unwrap_or(unrecorded), Prover::new(&rules));
    let shortest = match prover.shortcut(&board, inputs.len(), budget(checks, option(&record, "max-states"))).0 {
        Shortcut::Found(_) => return Ok(None),
        shortcut => matches!(shortcut, Shortcut::None),
    };
    let solution = Solution { inputs, shortest };
    record.figures = measure::for_record(&mut prover, &board, &solution, &|name| record.figures.get(name).is_some());
    record.format_version = FORMAT_VERSION;
    let mut fresh = files::level(&rules, &board, &solution, record, false)?.files;
    fresh.set(Part::Start, files.bytes(Part::Start).unwrap_or_default());
    fresh.written_over(&PuzzleScript, files).map(Some)
}
