//! The Cellular view: one side of a design with its verdict, its faults and its replay; and suggestions to mend it.

mod design;
mod faults;
pub(super) mod replay;

pub(super) use design::Draft;
use serde::{Deserialize, Serialize};

use self::design::{Design, Edit, Side};
use self::faults::Fault;
use self::replay::{Frame, Table};
use super::levels::Origin;
use crate::cellular::judge;
use crate::cellular::sim::Sim;
use crate::cellular::solve::{self, RepairOptions, RepairStatus};
use crate::grid::Tile;
use crate::{Error, Result};

/// A replay shows this many ticks whatever its budget: most circuits have formed by then.
const FEWEST_FRAMES: u32 = 12;

/// No scrubber has room for more.
const MOST_FRAMES: u32 = 1000;

/// How much of a run goes to the page. Verdicts always come from the whole run.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Detail {
    /// Cells times ticks in a replay, at about 40 bytes each.
    cell_ticks: usize,
    is_live: bool,
}

impl Detail {
    /// The usual 200 ticks, for up to 250 cells.
    pub const LIVE: Detail = Detail { cell_ticks: 50_000, is_live: true };

    /// The levels of a report share a budget, so that it can still be sent by mail.
    pub fn of_report(levels: usize) -> Detail {
        Detail { cell_ticks: Detail::LIVE.cell_ticks.min(150_000 / levels.max(1)), is_live: false }
    }

    pub fn is_live(self) -> bool {
        self.is_live
    }
}

#[derive(Serialize)]
pub(super) struct View {
    /// A report has none, as nothing in it can be edited.
    draft: Option<Draft>,
    side: Side,
    table: Table,
    verdict: Verdict,
    faults: Vec<Fault>,
    frames: Vec<Frame>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Verdict {
    ticks: u32,
    won_at: Option<u32>,
    /// The tick by which a generated solution must win.
    deadline: u32,
    closeness: f64,
    live: bool,
    /// Whether it also wins when it is loaded from a file, as a solution must.
    wins_loaded: bool,
    start_wins: bool,
    /// From the start to the solution.
    drags: u32,
}

impl View {
    fn new(design: &Design, side: Side, detail: Detail) -> Result<View> {
        let (fixture, entry) = design.side(side)?;
        let (layout, ticks) = (fixture.layout(), design.ticks);
        let wins = |fixture| Sim::new(fixture).run_until_won(ticks).is_some();
        let mut sim = Sim::new(&fixture);
        let run = judge::verdict(&mut sim, &fixture, &layout, entry, ticks);
        let verdict = Verdict {
            ticks,
            won_at: run.won_at,
            deadline: fixture.deadline(),
            closeness: run.closeness,
            live: run.live,
            wins_loaded: wins(&fixture),
            start_wins: wins(&design.start),
            drags: design.drags()?,
        };
        let shown = ((detail.cell_ticks / layout.len().max(1)) as u32).clamp(FEWEST_FRAMES, MOST_FRAMES);
        sim.start(&layout, entry);
        Ok(View {
            draft: detail.is_live.then(|| design.draft()),
            side,
            table: Table::of(&fixture),
            verdict,
            // A start is meant to starve.
            faults: if side == Side::Start { Vec::new() } else { faults::of(&fixture, entry, ticks)? },
            frames: replay::record(&mut sim, &fixture, shown.min(ticks)),
        })
    }
}

pub(super) fn open(origin: &Origin, detail: Detail) -> Result<View> {
    View::new(&Design::open(origin)?, Side::Solution, detail)
}

#[derive(Deserialize)]
pub(super) struct Editing {
    draft: Draft,
    #[serde(default)]
    side: Side,
    edit: Option<Edit>,
}

pub(super) fn edit(Editing { draft, side, edit }: Editing) -> Result<View> {
    let design = draft.design()?;
    let edited = edit.map(|edit| design.edited(side, &edit)).transpose()?;
    View::new(edited.as_ref().unwrap_or(&design), side, Detail::LIVE)
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Asking {
    draft: Draft,
    #[serde(default)]
    allow_need_changes: bool,
}

/// A design that wins, and how it differs.
#[derive(Serialize)]
pub(super) struct Suggestion {
    draft: Draft,
    moves: Vec<[Tile; 2]>,
    changes: Vec<String>,
}

pub(super) fn suggest(Asking { draft, allow_need_changes }: Asking) -> Result<Suggestion> {
    let design = draft.design()?;
    let options = RepairOptions { allow_need_changes, solution_ticks: Some(design.ticks), ..RepairOptions::default() };
    let repair = solve::repair(&design.start.arranged(&design.layout), Some(&design.start), &options)?;
    if repair.status != RepairStatus::Repaired {
        return Err(Error::input(repair.reason.unwrap_or_else(|| "it wins as it is".to_string())));
    }
    let layout = repair.repaired.layout();
    let moves =
        design.layout.iter().zip(&layout).filter(|(from, to)| from != to).map(|(&from, &to)| [from, to]).collect();
    let draft = design.with(&repair.repaired.arranged(&design.start.layout()), layout)?.draft();
    Ok(Suggestion { draft, moves, changes: repair.changes.iter().map(ToString::to_string).collect() })
}
