//! What a repair came to: for scripts, for people, and as a level's files.

use std::fmt;

use serde::Serialize;

use super::super::referee::Referee;
use super::super::solution::{flaws, title, win_clause};
use super::ChangedDesign;
use crate::cellular::files::Design;
use crate::cellular::scatter::scatter;
use crate::cellular::sim::{Engines, Entry, Sim};
use crate::cellular::{Drag, Fixture};
use crate::grid::Tile;
use crate::level::{Level, Request};
use crate::search::Figures;
use crate::seed::Stream;
use crate::text::Source;
use crate::text::counted;
use crate::{Error, Result};

/// Shuffled starts to try for a repaired level. Only mycos can make one fail.
const SHUFFLES: u64 = 32;

/// How a repair ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum RepairStatus {
    /// The design needs no change.
    AlreadyWins,
    /// The changes make it win.
    Repaired,
    /// It is proven that no moves make it win, and no other change was allowed.
    Unsolvable,
    /// No repair was found, and nothing is proven.
    GaveUp,
}

/// One change to a design. It displays as a sentence.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[serde(tag = "kind", rename_all = "kebab-case", rename_all_fields = "camelCase")]
#[non_exhaustive]
pub enum Change {
    /// A cell stands elsewhere.
    Move {
        /// The cell.
        cell_id: String,
        /// Where it stood.
        from: Tile,
        /// Where it stands.
        to: Tile,
    },
    /// A cell needs another resource.
    Need {
        /// The cell.
        cell_id: String,
        /// What it needed.
        from: String,
        /// What it needs instead.
        to: String,
    },
}

impl fmt::Display for Change {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Change::Move { cell_id, from, to } => write!(f, "move {cell_id} from {from} to {to}"),
            Change::Need { cell_id, from, to } => write!(f, "let {cell_id} need {to} instead of {from}"),
        }
    }
}

/// The result of [`repair`](super::repair). It displays as a report.
#[derive(Clone, Debug, Serialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Repair {
    /// How it ended.
    pub status: RepairStatus,
    /// Why there is no repair, if there is none.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reason: Option<String>,
    /// The moved cells, then the changed needs. A swap is two moved cells.
    pub changes: Vec<Change>,
    /// Whether every smaller repair was shown to fail. Changes of needs count only if this one has some.
    pub proven_fewest: bool,
    /// The fewest drags from the design to the repaired layout.
    pub moves: Vec<Drag>,
    /// Resources that are no longer required, because no cell makes them and now none needs them.
    pub no_longer_required: Vec<String>,
    /// The tick on which the repaired design wins as played.
    pub won_at_tick: Option<u32>,
    /// As in [`Solution::live`](super::super::Solution::live).
    pub live: bool,
    /// As in [`Solution::robust`](super::super::Solution::robust).
    pub robust: bool,
    /// A unified diff of the two maps.
    pub diff: String,
    /// The design with the changes made.
    #[serde(skip)]
    pub repaired: Fixture,
    /// Where the play began.
    #[serde(skip)]
    start: Vec<Tile>,
    #[serde(skip)]
    ticks: u32,
    #[serde(skip)]
    engines: Engines,
}

impl Repair {
    /// The report on a draft of the design that `layout` makes of `level`. No repair has under `at_least` changes.
    pub(super) fn new(
        level: &Fixture,
        layout: &[Tile],
        draft: &ChangedDesign,
        ticks: u32,
        engines: Engines,
        at_least: usize,
    ) -> Repair {
        let (design, changed) = (level.arranged(layout), draft.level(level));
        let repaired = changed.arranged(&draft.layout);
        let changes = changes(&design, &repaired);
        let grade = Referee::new(&changed, ticks, engines).grade(&draft.layout);
        let dropped = level.required_resources.iter().filter(|id| !changed.required_resources.contains(id));
        let maps = [&design, &repaired].map(Fixture::to_map);
        Repair {
            status: if changes.is_empty() { RepairStatus::AlreadyWins } else { RepairStatus::Repaired },
            reason: None,
            proven_fewest: changes.len() <= at_least,
            changes,
            moves: design.drags_to(&draft.layout).unwrap_or_default(),
            no_longer_required: dropped.map(|&id| level.resources[id].clone()).collect(),
            won_at_tick: grade.won_at,
            live: grade.live,
            robust: grade.robust,
            diff: similar::TextDiff::from_lines(&maps[0], &maps[1])
                .unified_diff()
                .header("before", "after")
                .to_string(),
            repaired,
            start: level.layout(),
            ticks,
            engines,
        }
    }

    /// The report on an unchanged design, for when nothing mends it. `obstacle` proves that no moves do.
    pub(super) fn failed(self, obstacle: Option<String>, changed_needs: bool) -> Repair {
        let (status, reason) = match (obstacle, changed_needs) {
            (Some(proof), false) => (RepairStatus::Unsolvable, format!("no moves can mend it, since {proof}")),
            (Some(proof), true) => (RepairStatus::GaveUp, format!("{proof}, and no change of needs was found to help")),
            (None, _) => (RepairStatus::GaveUp, "no repair was found; a larger `max-work` may find one".to_string()),
        };
        Repair { status, reason: Some(reason), proven_fewest: false, ..self }
    }

    /// Whether the design now wins.
    pub fn wins(&self) -> bool {
        self.reason.is_none()
    }

    /// The files of a level whose solution is the repaired design. Its start is the one that the repair was played
    /// from, which `source` holds, or a shuffled one if that wins as it stands.
    pub fn level(&self, source: &Source, request: &Request) -> Result<Level> {
        if let Some(reason) = &self.reason {
            return Err(Error::input(format!("there is no repaired level to save: {reason}")));
        }
        let (layout, given) = (self.repaired.layout(), self.repaired.arranged(&self.start));
        let shuffle = |index| scatter(&given, &mut Stream::new(request.seed, "repaired start", index));
        let starts = [given.clone()].into_iter().chain((0..SHUFFLES).map(|index| given.arranged(&shuffle(index))));
        let start = starts
            .into_iter()
            .find(|start| is_puzzle(start, &layout, self.ticks, self.engines))
            .unwrap_or(given.clone());
        let grade = Referee::new(&start, self.ticks, self.engines).grade(&layout);
        let design = Design {
            start: &start,
            start_source: Some(source),
            layout: &layout,
            ticks: self.ticks,
            title: title(&start),
            figures: Figures::from([("robust", f64::from(grade.robust))]),
            near_win: None,
        };
        let (mut level, proof) = design.level(request)?;
        level.warnings.extend(flaws(proof.start_wins, grade));
        Ok(level)
    }
}

/// Whether a start loses as it stands, and wins when it is played to the layout.
fn is_puzzle(start: &Fixture, layout: &[Tile], ticks: u32, engines: Engines) -> bool {
    let mut sim = Sim::bound(start);
    sim.first_to_win(engines, &start.layout(), Entry::Loaded, ticks).is_none()
        && start.as_played(layout).is_some_and(|entry| sim.first_to_lose(engines, layout, entry, ticks).is_none())
}

fn changes(design: &Fixture, repaired: &Fixture) -> Vec<Change> {
    let cells = || design.cells.iter().zip(&repaired.cells);
    let moved = cells().filter(|(old, new)| old.tile != new.tile);
    let mut changes: Vec<Change> =
        moved.map(|(old, new)| Change::Move { cell_id: old.id.clone(), from: old.tile, to: new.tile }).collect();
    for (old, new) in cells() {
        let gone = old.needs().filter(|&resource| !new.has_slot(resource));
        for (from, to) in gone.zip(new.needs().filter(|&resource| !old.has_slot(resource))) {
            let [from, to] = [from, to].map(|resource| design.resources[resource].clone());
            changes.push(Change::Need { cell_id: old.id.clone(), from, to });
        }
    }
    changes
}

impl fmt::Display for Repair {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(reason) = &self.reason {
            return writeln!(f, "Not repaired: {reason}.");
        }
        let verdict = win_clause(self.won_at_tick.unwrap_or(0), self.live, self.robust);
        if self.changes.is_empty() {
            return writeln!(f, "Nothing to repair: it {verdict}.");
        }
        let proof = if self.proven_fewest { "the fewest" } else { "not proven the fewest" };
        writeln!(f, "Repaired with {} ({proof}); it then {verdict}:", counted(self.changes.len(), "change"))?;
        self.changes.iter().try_for_each(|change| writeln!(f, "  {change}"))?;
        for name in &self.no_longer_required {
            writeln!(f, "{name} is no longer required: no cell makes or needs it.")?;
        }
        write!(f, "\n{}", self.diff)
    }
}
