//! The Cellular view: one side of a design with its verdict, its faults and its replay; and suggestions to mend it.

mod design;
mod faults;
pub(crate) mod replay;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use self::design::{DraftLevel, Edit, EditedLevel, Side};
use self::faults::ShownFault;
use self::replay::{BoardTable, TickFrame};
use crate::cellular::judge;
use crate::cellular::sim::Sim;
use crate::cellular::solve::{self, RepairOptions, RepairStatus};
use crate::grid::Tile;
use crate::level::Level;
use crate::level::page::{self, Asset, Origin, Page, assets};
use crate::{Error, Result, json};

/// A replay shows this many ticks whatever its budget: most circuits have formed by then.
const FEWEST_FRAMES: u32 = 12;

/// No scrubber has room for more.
const MOST_FRAMES: u32 = 1000;

pub(crate) struct CellularPage;

impl Page for CellularPage {
    fn assets(&self) -> &'static [Asset] {
        assets!["cellular.js", "cellular-draw.js", "cellular-panels.js", "cellular.css"]
    }

    fn open(&self, origin: &Origin) -> Result<String> {
        let detail = origin.report_levels.map_or(Detail::LIVE, Detail::of_report);
        json::compact(&SideView::new(&EditedLevel::open(origin)?, Side::Solution, detail)?)
    }

    fn call(&self, name: &str, body: &[u8]) -> Option<Result<String>> {
        match name {
            "cellular" => Some(page::answer(body, edit)),
            "cellular-suggest" => Some(page::answer(body, suggest)),
            _ => None,
        }
    }

    fn level(&self, draft: &Value, origin: &Origin) -> Result<Level> {
        page::typed::<DraftLevel>(draft)?.level(origin)
    }

    fn text(&self, draft: &Value, _origin: &Origin) -> Result<String> {
        page::typed::<DraftLevel>(draft)?.text()
    }
}

/// How much of a run goes to the page. Verdicts always come from the whole run.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Detail {
    /// Cells times ticks in a replay, at about 40 bytes each.
    cell_ticks: usize,
    is_live: bool,
}

impl Detail {
    /// The usual 200 ticks, for up to 250 cells.
    const LIVE: Detail = Detail { cell_ticks: 50_000, is_live: true };

    /// The levels of a report share a budget, so that it can still be sent by mail.
    fn of_report(levels: usize) -> Detail {
        Detail { cell_ticks: Detail::LIVE.cell_ticks.min(150_000 / levels.max(1)), is_live: false }
    }
}

#[derive(Serialize)]
struct SideView {
    /// A report has none, as nothing in it can be edited.
    draft: Option<DraftLevel>,
    side: Side,
    table: BoardTable,
    verdict: SideVerdict,
    faults: Vec<ShownFault>,
    frames: Vec<TickFrame>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct SideVerdict {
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

impl SideView {
    fn new(design: &EditedLevel, side: Side, detail: Detail) -> Result<SideView> {
        let (fixture, entry) = design.side(side)?;
        let (layout, ticks) = (fixture.layout(), design.ticks);
        let wins = |fixture| Sim::new(fixture).run_until_won(ticks).is_some();
        let mut sim = Sim::new(&fixture);
        let run = judge::verdict(&mut sim, &fixture, &layout, entry, ticks);
        let verdict = SideVerdict {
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
        Ok(SideView {
            draft: detail.is_live.then(|| design.draft()),
            side,
            table: BoardTable::of(&fixture),
            verdict,
            // A start is meant to starve.
            faults: if side == Side::Start { Vec::new() } else { faults::of(&fixture, entry, ticks)? },
            frames: replay::record(&mut sim, &fixture, shown.min(ticks)),
        })
    }
}

#[derive(Deserialize)]
struct Editing {
    draft: DraftLevel,
    #[serde(default)]
    side: Side,
    edit: Option<Edit>,
}

fn edit(Editing { draft, side, edit }: Editing) -> Result<SideView> {
    let design = draft.design()?;
    let edited = edit.map(|edit| design.edited(side, &edit)).transpose()?;
    SideView::new(edited.as_ref().unwrap_or(&design), side, Detail::LIVE)
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Asking {
    draft: DraftLevel,
    #[serde(default)]
    allow_need_changes: bool,
}

/// A design that wins, and how it differs.
#[derive(Serialize)]
struct Suggestion {
    draft: DraftLevel,
    moves: Vec<[Tile; 2]>,
    changes: Vec<String>,
}

fn suggest(Asking { draft, allow_need_changes }: Asking) -> Result<Suggestion> {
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
