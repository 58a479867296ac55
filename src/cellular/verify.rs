//! Checking a shipped level, ours or the game's, and bringing the files of one that still wins up to date.

use super::definition::{Definition, Summary};
use super::files::{self, Proof};
use super::judge::{self, DEFAULT_TICKS};
use super::play::Mismatch;
use super::sim::Sim;
use super::{Fixture, map};
use crate::json::{self, Parsed};
use crate::level::{self, Checks, Code, Finding, LevelFiles, Options, Part, Record, Request};
use crate::search::Figures;
use crate::text::Source;
use crate::{Result, limits};

const UPDATE: &str = "`levelsmith verify --update` rewrites it if the level still wins";

/// A message names this many cells, and counts the rest.
const NAMED_CELLS: usize = 4;

pub(super) fn verify(files: &LevelFiles, checks: &Checks) -> Vec<Finding> {
    let mut audit = Audit { files, findings: Vec::new() };
    let start = audit.read(Part::Start, Fixture::read);
    let solution = audit.read(Part::Solution, Fixture::read);
    let definition = audit.read(Part::Definition, read_definition);
    let ticks = ticks(checks, definition.as_ref());

    if let Some(start) = &start
        && let Some(tick) = Sim::new(start).run_until_won(ticks)
    {
        audit.add(
            Code::StartAlreadyWins,
            Part::Start,
            format!("it wins at tick {tick} with no move; move a cell away, or let `levelsmith repair` shuffle it"),
        );
    }
    if let Some(solution) = &solution {
        let mut sim = Sim::new(solution);
        if sim.run_until_won(ticks).is_none() {
            let message = format!("loaded as it is, it does not win in {ticks} ticks: {}", lack(&sim, solution));
            audit.add(Code::LosesAsLoaded, Part::Solution, message);
        }
    }
    if let (Some(start), Some(solution)) = (&start, &solution) {
        audit.play(start, solution, definition.as_ref(), ticks);
    }
    if let Some(definition) = &definition {
        let of_start = start.as_ref().and_then(|start| definition.start_difference(start));
        if let Some(difference) = of_start.or_else(|| definition.solution_difference(solution.as_ref()?)) {
            let message = format!("it does not describe the fixtures: {difference}; {UPDATE}");
            audit.add(Code::DefinitionStale, Part::Definition, message);
        }
    }
    audit.map(Part::StartMap, start.as_ref());
    audit.map(Part::SolutionMap, solution.as_ref());
    audit.findings
}

fn read_definition(source: &Source) -> Result<Parsed<Definition>> {
    let parsed = json::read::<Definition>(source)?;
    if let Some(record) = &parsed.value.levelsmith {
        level::check_format(record.format_version)?;
        limits::check("the recorded `ticks`", record.figures.get("ticks").unwrap_or(0.0) as u64, limits::TICKS)?;
    }
    Ok(parsed)
}

fn recorded_ticks(definition: Option<&Definition>) -> Option<u32> {
    Some(definition?.levelsmith.as_ref()?.figures.get("ticks")? as u32)
}

fn ticks(checks: &Checks, definition: Option<&Definition>) -> u32 {
    checks.solution_ticks.or(recorded_ticks(definition)).unwrap_or(DEFAULT_TICKS)
}

/// What a run that has not won is short of.
fn lack(sim: &Sim, fixture: &Fixture) -> String {
    let dark = fixture.required_cells.iter().filter(|&&cell| !sim.is_glowing(cell));
    let dark: Vec<String> = dark.map(|&cell| format!("`{}`", fixture.cells[cell].id)).collect();
    let lack = match dark.len() {
        _ if fixture.required_cells.is_empty() => "no cell is required".to_string(),
        0 => "all cells glow, but not in one lasting circuit".to_string(),
        1..=NAMED_CELLS => format!("no glow in {}", dark.join(", ")),
        count => format!("no glow in {} and {} more", dark[..NAMED_CELLS].join(", "), count - NAMED_CELLS),
    };
    format!("{lack}; `levelsmith explain` says why, and `levelsmith solve` finds another solution")
}

struct Audit<'a> {
    files: &'a LevelFiles,
    findings: Vec<Finding>,
}

impl Audit<'_> {
    fn add(&mut self, code: Code, part: Part, message: impl Into<String>) {
        self.findings.push(self.files.finding(code, part, message));
    }

    fn read<T>(&mut self, part: Part, read: impl FnOnce(&Source) -> Result<Parsed<T>>) -> Option<T> {
        let parsed = self.files.parse(part, &mut self.findings, read)?;
        let file = self.files.naming.file(part);
        // The game never reads the solution file.
        if let Some(mut leniency) = parsed.leniency.filter(|_| part != Part::Solution) {
            leniency.cause = format!("the game's screens cannot load this: {}; {UPDATE}", leniency.cause);
            self.findings.push(Finding::from_faults(Code::NotGameLoadable, &file, &[leniency]));
        }
        if !parsed.warnings.is_empty() {
            self.findings.push(Finding::from_faults(Code::MisspeltKey, &file, &parsed.warnings));
        }
        Some(parsed.value)
    }

    fn play(&mut self, start: &Fixture, solution: &Fixture, definition: Option<&Definition>, ticks: u32) {
        let layout = match start.layout_of(solution) {
            Ok(layout) => layout,
            Err(Mismatch::Cells(difference)) => {
                let message =
                    format!("its cells are not the start's: {difference}; `levelsmith solve` finds a new one");
                return self.add(Code::SolutionCellsDiffer, Part::Solution, message);
            }
            Err(Mismatch::DoesNotFit) => {
                let message = "no shift of its layout lies on the start's board, clear of rocks";
                return self.add(Code::SolutionDoesNotFit, Part::Solution, message);
            }
        };
        let Some(drags) = start.drag_count(&layout) else {
            return self.add(Code::LosesAsPlayed, Part::Solution, "the board has no empty tile to drag a cell through");
        };
        let entry = judge::entry_after(drags);
        let mut sim = Sim::new(start);
        sim.start(&layout, entry);
        if sim.run_until_won(ticks).is_none() {
            let lack = lack(&sim, start);
            let message = format!("after the {drags} drags that lead to it, it does not win in {ticks} ticks: {lack}");
            return self.add(Code::LosesAsPlayed, Part::Solution, message);
        }
        // Another tool's figures are not ours to reproduce.
        if let Some(definition @ Definition { levelsmith: Some(record), .. }) = definition {
            let recorded = recorded_ticks(Some(definition)).unwrap_or(ticks);
            // The run so far serves, unless the win came after a tick at which the verdict looks.
            if sim.clock() > recorded.min(DEFAULT_TICKS) {
                sim.start(&layout, entry);
            }
            let played = judge::conclude(&mut sim, start, recorded);
            let (measured, summary) = (files::figures(start, &played, drags), Summary::new(start, &played, record));
            let changed = |recorded: &Figures, measured: &Figures| {
                Finding::changed_figures(self.files.naming.file(Part::Definition), recorded, measured)
            };
            let in_summary = || changed(&definition.solver_summary.figures(), &summary.figures());
            self.findings.extend(changed(&record.figures, &measured).or_else(in_summary));
        }
    }

    fn map(&mut self, part: Part, fixture: Option<&Fixture>) {
        if let Some(source) = self.files.parse(part, &mut self.findings, |source| Ok(source.clone()))
            && let Some(fixture) = fixture
            && let Some(difference) = map::difference(&source, fixture)
        {
            let message = format!("it does not describe its fixture: {difference}; {UPDATE}");
            self.findings
                .push(self.files.finding(Code::MapStale, part, message).with_diff(source.text(), &fixture.to_map()));
        }
    }
}

pub(super) fn refresh(stored: &LevelFiles, checks: &Checks) -> Result<Option<LevelFiles>> {
    let (start, solution) =
        (Fixture::read(&stored.source(Part::Start)?)?, Fixture::read(&stored.source(Part::Solution)?)?);
    let (is_loadable, start, solution) = (start.leniency.is_none(), start.value, solution.value);
    // A definition that does not parse may hold something worth keeping, so only an absent one is made anew.
    let definition_source = stored.has(Part::Definition).then(|| stored.source(Part::Definition)).transpose()?;
    let old = definition_source.as_ref().map(read_definition).transpose()?.map(|parsed| parsed.value);

    let proof = Proof::new(&start, &solution, ticks(checks, old.as_ref()));
    let Some(proof) = proof.filter(|proof| proof.played.won_at.is_some() && proof.loaded_won_at.is_some()) else {
        return Ok(None);
    };
    let mut definition = old.unwrap_or_default();
    if definition.level_number == 0 {
        definition.level_number = stored.naming.number().unwrap_or(1);
    }
    let mut record = definition.levelsmith.take().unwrap_or_else(|| {
        let seed = definition.generation_seed.as_u64().unwrap_or(0);
        Record::new(files::KIND, &Request::new(&Options::default(), seed), definition.solver_summary.search_figures())
    });
    record.near_win = None;

    let mut files = stored.clone();
    if !is_loadable {
        files.set(Part::Start, files::normalised(&stored.source(Part::Start)?, &start)?);
    }
    if let Some(source) =
        definition_source.filter(|source| read_definition(source).is_ok_and(|old| old.leniency.is_some()))
    {
        files.set(Part::Definition, json::rewrite(&source, &read_definition(&source)?.value, &[])?);
    }
    let loadable = files.clone();
    files::derive_files(&mut files, &mut definition, &mut record, [&start, &solution], &proof);
    files.set(Part::Definition, json::write(&definition)?);
    files.written_over(&super::Cellular, &loadable).map(Some)
}
