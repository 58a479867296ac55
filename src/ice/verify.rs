//! Checking a shipped level: its solution is replayed on its start and proven shortest, and the rest must agree.

use super::files::{self, IceDefinition, KIND};
use super::solve::{Guided, Query};
use super::{Board, DEFAULT_MAX_STATES, Push, Puzzle, Verdict};
use crate::json::{self, Parsed};
use crate::level::{Checks, Code, FORMAT_VERSION, Finding, GENERATOR, LevelFiles, Part, Record};
use crate::text::counted;
use crate::text::{self, Source};
use crate::{Result, limits};

pub(super) fn verify(files: &LevelFiles, checks: &Checks) -> Vec<Finding> {
    let mut verifier = IceVerifier { files, findings: Vec::new(), search: Guided::default() };
    let start = verifier.read(Part::Start, Puzzle::parse);
    let solution = verifier.read(Part::Solution, files::read_with_pushes);
    let definition = verifier.read(Part::Definition, files::read_definition);
    let start_map = files.parse(Part::StartMap, &mut verifier.findings, Board::parse);
    let report = files.parse(Part::SolutionMap, &mut verifier.findings, |source| Ok(source.clone()));
    let Some(mut start) = start else { return verifier.findings };

    if let Some(map) = start_map {
        verifier.compare(
            Code::MapStale,
            Part::StartMap,
            "the map is not the start",
            &map.to_string(),
            &start.board.to_string(),
        );
    }
    if start.board.blocks.is_empty() {
        verifier.fail(Code::StartAlreadyWins, Part::Start, "the board has no blocks, so it is won with no push".into());
    }
    let Some(moves) = solution.and_then(|(solution, pushes)| verifier.play(&start, solution, pushes)) else {
        return verifier.findings;
    };
    let shortest = verifier.prove(&start, &moves, budget(checks, definition.as_ref().map(|found| &found.levelsmith)));
    if let Some(report) = report {
        verifier.check_report(&start, &moves, &report);
    }
    if let Some(definition) = definition {
        start.garbage.clone_from(&definition.garbage);
        verifier.check_definition(&start, &moves, definition, shortest);
    }
    verifier.findings
}

pub(super) fn refresh(files: &LevelFiles, checks: &Checks) -> Result<Option<LevelFiles>> {
    let mut puzzle = Puzzle::parse(&files.source(Part::Start)?)?.value;
    puzzle.claimed = files::read_puzzle(&files.source(Part::Solution)?)?.value.claimed;
    let mut record = Record { kind: KIND.into(), generator: GENERATOR.into(), ..Record::default() };
    if files.has(Part::Definition) {
        let definition = files::read_definition(&files.source(Part::Definition)?)?.value;
        puzzle.garbage = definition.garbage;
        record = Some(definition.levelsmith).filter(|found| found.format_version > 0).unwrap_or(record);
    }
    let mut verifier = IceVerifier { files, findings: Vec::new(), search: Guided::default() };
    let max_states = budget(checks, Some(&record));
    let Some(moves) = puzzle.winning_moves().filter(|moves| verifier.prove(&puzzle, moves, max_states)) else {
        return Ok(None);
    };
    record.format_version = FORMAT_VERSION;
    record.figures = puzzle.figures_again(&mut verifier.search, &moves, &record)?;
    puzzle.level_with(&moves, record, false)?.files.written_over(&super::Ice, files).map(Some)
}

/// A level that needed more than the default budget to be proven records how much.
fn budget(checks: &Checks, record: Option<&Record>) -> u64 {
    let recorded = record.and_then(|record| record.options.0.get("max-states")?.as_u64());
    checks.max_states.unwrap_or(recorded.unwrap_or(0).clamp(DEFAULT_MAX_STATES, limits::SOLVER_BYTES))
}

struct IceVerifier<'a> {
    files: &'a LevelFiles,
    findings: Vec<Finding>,
    search: Guided,
}

impl IceVerifier<'_> {
    fn read<T>(&mut self, part: Part, parse: impl FnOnce(&Source) -> Result<Parsed<T>>) -> Option<T> {
        let parsed = self.files.parse(part, &mut self.findings, parse)?;
        if !parsed.warnings.is_empty() {
            self.findings.push(Finding::from_faults(Code::MisspeltKey, self.files.naming.file(part), &parsed.warnings));
        }
        Some(parsed.value)
    }

    fn fail(&mut self, code: Code, part: Part, message: String) {
        self.findings.push(self.files.finding(code, part, message));
    }

    fn compare(&mut self, code: Code, part: Part, message: &str, stored: &str, actual: &str) {
        if stored != actual {
            self.findings.push(self.files.finding(code, part, message).with_diff(stored, actual));
        }
    }

    /// The solution's moves, if they win from the start.
    fn play(&mut self, start: &Puzzle, solution: Puzzle, stated: Option<usize>) -> Option<Vec<Push>> {
        let failure =
            |puzzle: &Puzzle| puzzle.claim(&Verdict::GaveUp).map_or("there are no moves".into(), |c| c.message);
        if solution.winning_moves().is_none() {
            self.fail(Code::LosesAsLoaded, Part::Solution, failure(&solution));
        }
        if let Some(stated) = stated.filter(|&stated| stated != solution.claimed.len()) {
            let message = format!("`pushes` is {stated}, but the moves number {}", solution.claimed.len());
            self.fail(Code::OutcomeChanged, Part::Solution, message);
        }
        if let (Ok(stored), Ok(actual)) = (solution.start_json(), start.start_json()) {
            let message = "the solution's board or player model is not the start's";
            self.compare(Code::SolutionCellsDiffer, Part::Solution, message, &stored, &actual);
        }
        let played = Puzzle { claimed: solution.claimed, ..start.clone() };
        let moves = played.winning_moves();
        if moves.is_none() {
            self.fail(Code::LosesAsPlayed, Part::Solution, format!("played on the start, {}", failure(&played)));
        }
        moves
    }

    /// Whether nothing shorter than these moves wins.
    fn prove(&mut self, start: &Puzzle, moves: &[Push], max_states: u64) -> bool {
        let Some(fewer) = moves.len().checked_sub(1) else { return true };
        let recorded = counted(moves.len(), "push");
        match self.search.solve(&start.board, Query::new(start.player, max_states).within(fewer)) {
            Verdict::Unsolvable => return true,
            Verdict::Solved(shorter) => {
                let listed = shorter.iter().map(Push::to_string).collect::<Vec<_>>().join("; ");
                let message = format!("the solution takes {recorded}, but {} will do: {listed}", shorter.len());
                self.fail(Code::NotOptimal, Part::Solution, message);
            }
            Verdict::GaveUp => {
                let message = format!(
                    "the solution wins in {recorded}, but the proof that it is shortest gave up at {max_states} \
                     states; raise --max-states"
                );
                self.fail(Code::GaveUp, Part::Solution, message);
            }
        }
        false
    }

    /// The report may have any number of frames to a band, and any spacing.
    fn check_report(&mut self, start: &Puzzle, moves: &[Push], stored: &Source) {
        let titles = stored.text().lines().find(|line| line.contains("Start"));
        let Ok(actual) = start.report(moves, titles.map(|titles| titles.matches(':').count())) else { return };
        let symbols = |report: &str| -> Vec<String> {
            report.lines().map(|line| line.replace(text::is_separator, "")).filter(|row| !row.is_empty()).collect()
        };
        let (found, wanted) = (symbols(stored.text()), symbols(&actual));
        let titled = found.split_first().is_some_and(|(title, rest)| title.ends_with(':') && rest == wanted);
        if found != wanted && !titled {
            let message = "the move report does not show the solution";
            self.compare(Code::MapStale, Part::SolutionMap, message, stored.text(), &actual);
        }
    }

    fn check_definition(&mut self, start: &Puzzle, moves: &[Push], mut stored: IceDefinition, shortest: bool) {
        let record = std::mem::take(&mut stored.levelsmith);
        let actual = IceDefinition::new(start, moves.len(), Record::default());
        if let (Ok(stored), Ok(actual)) = (json::write(&stored), json::write(&actual)) {
            let message = "the definition does not describe the start and the solution";
            self.compare(Code::DefinitionStale, Part::Definition, message, &stored, &actual);
        }
        if shortest && let Ok(measured) = start.figures_again(&mut self.search, moves, &record) {
            let file = self.files.naming.file(Part::Definition);
            self.findings.extend(Finding::changed_figures(file, &record.figures, &measured));
        }
    }
}
