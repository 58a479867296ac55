//! A Cellular design on the page: a start and a solution's layout, the edits to them, and the level that they make.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use crate::cellular::definition::Definition;
use crate::cellular::files;
use crate::cellular::fixture::{DEFAULT_CAPACITY, MOST_SLOTS};
use crate::cellular::judge::{self, DEFAULT_TICKS};
use crate::cellular::scatter::scatter;
use crate::cellular::sim::{Entry, Sim};
use crate::cellular::{Fixture, Role, Slot};
use crate::grid::{self, Tile};
use crate::level::page::{Origin, check_work};
use crate::level::{Level, Part};
use crate::search::Figures;
use crate::seed::Stream;
use crate::text::{self, Source};
use crate::{Error, Result, json};

/// Cells on the page: past this, none could be told from the next.
const MOST_CELLS: u64 = 2_500;

/// Tiles on the page, which draws the whole board on one canvas.
const MOST_TILES: u64 = 256 * 256;

/// Cells times ticks in one run: about a second's work.
const MOST_CELL_TICKS: u64 = 2_000_000;

/// A design as the page holds it and sends it back.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct DraftLevel {
    /// The text of the start's file, so that what is not edited is saved as it was.
    start: String,
    /// The solution, in the start's cell order.
    layout: Vec<Tile>,
    ticks: u32,
}

/// Which of a design's two arrangements is meant.
#[derive(Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) enum Side {
    #[default]
    Solution,
    Start,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) enum Edit {
    /// A cell goes to a tile, and one that stood there takes its place.
    Drag { cell: usize, to: Tile },
    /// A rock is put down, or taken away.
    Rock(Tile),
    /// One need becomes another; with no `from` it is added, and with no `to` dropped.
    Need { cell: usize, from: Option<usize>, to: Option<usize> },
}

/// A draft that is known to be legal, and small enough to play.
#[derive(Clone)]
pub(super) struct EditedLevel {
    source: Source,
    pub start: Fixture,
    pub layout: Vec<Tile>,
    pub ticks: u32,
}

impl EditedLevel {
    fn new(source: Source, start: Fixture, layout: Vec<Tile>, ticks: u32) -> Result<EditedLevel> {
        let (cells, (width, height)) = (start.cells().len() as u64, start.size());
        check_work("the number of cells", cells, MOST_CELLS)?;
        check_work("the number of tiles", width as u64 * height as u64, MOST_TILES)?;
        check_work("cells times ticks", cells.max(1) * u64::from(ticks), MOST_CELL_TICKS)?;
        let open: BTreeSet<Tile> = layout.iter().copied().filter(|&tile| start.is_open(tile)).collect();
        if layout.len() as u64 != cells || open.len() != layout.len() {
            return Err(Error::input("the layout must give each cell an open tile of its own"));
        }
        Ok(EditedLevel { source, start, layout, ticks })
    }

    /// The stored design. With no solution that can be played, the cells stand where they start.
    pub fn open(origin: &Origin) -> Result<EditedLevel> {
        let start = Fixture::read(&origin.start)?.value;
        let solution = origin.files.source(Part::Solution).and_then(|source| Fixture::read(&source));
        let layout = solution.ok().and_then(|solution| start.layout_of(&solution.value).ok());
        let layout = layout.filter(|layout| start.drag_count(layout).is_some()).unwrap_or_else(|| start.layout());
        let usual = if origin.loose { DEFAULT_TICKS.max(start.deadline()) } else { DEFAULT_TICKS };
        let ticks = origin.record.figures.get("ticks").map_or(usual, |ticks| ticks as u32);
        EditedLevel::new(origin.start.clone(), start, layout, ticks)
    }

    pub fn draft(&self) -> DraftLevel {
        DraftLevel { start: self.source.verbatim().to_string(), layout: self.layout.clone(), ticks: self.ticks }
    }

    /// The fewest drags from the start to the solution.
    pub fn drags(&self) -> Result<u32> {
        let full = || Error::input("the board has no empty tile to drag a cell through");
        self.start.drag_count(&self.layout).ok_or_else(full)
    }

    /// One side's arrangement, and how a player comes to it.
    pub fn side(&self, side: Side) -> Result<(Fixture, Entry)> {
        Ok(match side {
            Side::Start => (self.start.clone(), Entry::Loaded),
            Side::Solution => (self.start.arranged(&self.layout), judge::entry_after(self.drags()?)),
        })
    }

    /// The same file with another fixture in it. A map stays a map, and JSON keeps the keys that its author added.
    fn rewritten(&self, fixture: &Fixture) -> Result<String> {
        if json::is_json(&self.source) {
            files::edited(&self.source, fixture)
        } else {
            Ok(redrawn(&self.source, fixture))
        }
    }

    /// The design with another start and layout, checked as if it had been read.
    pub fn with(&self, start: &Fixture, layout: Vec<Tile>) -> Result<EditedLevel> {
        let text = if *start == self.start { self.source.verbatim().to_string() } else { self.rewritten(start)? };
        let source = Source::new("the design", text);
        let reread = Fixture::read(&source)?.value;
        EditedLevel::new(source, reread, layout, self.ticks)
    }

    pub fn edited(&self, side: Side, edit: &Edit) -> Result<EditedLevel> {
        let (mut start, mut layout) = (self.start.clone(), self.layout.clone());
        match (edit, side) {
            (&Edit::Drag { cell, to }, Side::Solution) => drag(&start, &mut layout, cell, to)?,
            (&Edit::Drag { cell, to }, Side::Start) => {
                let mut tiles = start.layout();
                drag(&start, &mut tiles, cell, to)?;
                start = start.arranged(&tiles);
            }
            (&Edit::Rock(tile), _) => toggle_rock(&mut start, &layout, side, tile)?,
            (&Edit::Need { cell, from, to }, _) => change_need(&mut start, cell, from, to)?,
        }
        self.with(&start, layout)
    }
}

/// A map with the old one's title and order of cells, which decides ties in a run; and with its tokens too, if they
/// are of one width.
fn redrawn(old: &Source, fixture: &Fixture) -> String {
    let (usual_map, usual) = (fixture.to_map(), fixture.tokens());
    let lines: BTreeMap<&str, &str> = usual_map.lines().filter_map(|line| line.split_once(':')).collect();
    let heads = old.rows().filter_map(|row| Some(row.text.split_once(':')?.0.trim_matches(text::is_separator)));
    let own: Vec<String> = heads.filter(|head| !head.eq_ignore_ascii_case("legend")).map(String::from).collect();
    let is_even = own.len() == usual.len() && own.iter().all(|token| token.is_ascii() && token.len() == own[0].len());
    let tokens = if is_even { &own } else { &usual };
    let line = |(token, usual): (&String, &String)| Some(format!("{token}:{}\n", lines.get(usual.as_str())?));
    let legend: String = tokens.iter().zip(&usual).filter_map(line).collect();
    format!("{}{}\nLegend:\n{legend}", old.split_title().0, fixture.map_rows(tokens))
}

fn no_such_cell() -> Error {
    Error::input("there is no such cell")
}

fn drag(board: &Fixture, layout: &mut [Tile], cell: usize, to: Tile) -> Result<()> {
    let from = *layout.get(cell).ok_or_else(no_such_cell)?;
    if !board.is_open(to) {
        return Err(Error::input(format!("{to} is {}", if board.contains(to) { "a rock" } else { "off the board" })));
    }
    layout.iter_mut().filter(|tile| **tile == to).for_each(|tile| *tile = from);
    layout[cell] = to;
    Ok(())
}

/// A cell that only starts on the new rock's tile, out of sight, steps aside.
fn toggle_rock(start: &mut Fixture, layout: &[Tile], side: Side, tile: Tile) -> Result<()> {
    let place = match start.rocks.binary_search(&tile) {
        Ok(place) => {
            start.rocks.remove(place);
            return Ok(());
        }
        Err(_) if !start.contains(tile) => return Err(Error::input(format!("{tile} is off the board"))),
        Err(place) => place,
    };
    let starting = start.layout();
    let standing = |tiles: &[Tile]| tiles.iter().position(|&taken| taken == tile);
    if let Some(cell) = standing(layout) {
        return Err(Error::input(format!("`{}` stands on {tile} in the solution", start.cells[cell].id)));
    }
    if let Some(cell) = standing(&starting) {
        let taken: BTreeSet<Tile> = starting.into_iter().collect();
        let free = grid::tiles(start.width, start.height).filter(|free| start.is_open(*free) && !taken.contains(free));
        let aside = free.min_by_key(|free| free.distance(tile)).filter(|_| side == Side::Solution);
        let id = &start.cells[cell].id;
        start.cells[cell].tile = aside.ok_or_else(|| Error::input(format!("`{id}` starts on {tile}")))?;
    }
    start.rocks.insert(place, tile);
    Ok(())
}

fn change_need(start: &mut Fixture, cell: usize, from: Option<usize>, to: Option<usize>) -> Result<()> {
    let name = |resource: usize| start.resources.get(resource).ok_or_else(|| Error::input("there is no such resource"));
    let to = to.map(|resource| name(resource).map(|name| (resource, name))).transpose()?;
    let cell = start.cells.get_mut(cell).ok_or_else(no_such_cell)?;
    let place = cell.slots.iter().position(|slot| slot.role == Role::Need && Some(slot.resource) == from);
    let cause = match (place, to) {
        _ if cell.is_myco() => "is a myco, which picks for itself".to_string(),
        _ if place.is_none() && from.is_some() => "has no such need".to_string(),
        (_, Some((resource, name))) if cell.has_slot(resource) => format!("has a slot for {name} already"),
        (None, _) if cell.slots.len() == MOST_SLOTS => format!("has all the {MOST_SLOTS} slots that a cell can"),
        (Some(_), None) if cell.slots.len() == 1 => "must keep one slot".to_string(),
        _ => {
            let slot =
                to.map(|(resource, _)| Slot { resource, role: Role::Need, quantity: 0, capacity: DEFAULT_CAPACITY });
            let end = cell.slots.len();
            cell.slots.splice(place.map_or(end..end, |place| place..place + 1), slot);
            cell.sources.retain(|source| Some(source.resource) != from);
            return Ok(());
        }
    };
    Err(Error::input(format!("`{}` {cause}", cell.id)))
}

impl DraftLevel {
    pub(super) fn design(&self) -> Result<EditedLevel> {
        let source = Source::new("the design", self.start.as_str());
        let start = Fixture::read(&source)?.value;
        EditedLevel::new(source, start, self.layout.clone(), self.ticks)
    }

    /// The solution's arrangement, as one file in the form of the start's.
    pub fn text(&self) -> Result<String> {
        let design = self.design()?;
        design.rewritten(&design.start.arranged(&design.layout))
    }

    /// The whole level; a pending near-win unless it wins both as played and as loaded.
    pub fn level(&self, origin: &Origin) -> Result<Level> {
        let mut design = self.design()?;
        let (ticks, seed) = (design.ticks, origin.record.seed);
        let start_wins = |design: &EditedLevel| Sim::new(&design.start).run_until_won(ticks).is_some();
        // A file by itself that wins is a solution, and has yet to be given a start.
        if origin.loose && start_wins(&design) {
            let tiles = scatter(&design.start, &mut Stream::new(seed, "review start", 0));
            design = design.with(&design.start.arranged(&tiles), design.layout.clone())?;
        }
        let (solution, entry) = design.side(Side::Solution)?;
        let played = judge::verdict(&mut Sim::new(&solution), &solution, &design.layout, entry, ticks);
        let loaded = judge::verdict(&mut Sim::new(&solution), &solution, &design.layout, Entry::Loaded, ticks);
        let stored = origin.files.source(Part::Definition).and_then(|source| json::read::<Definition>(&source));
        let stored = stored.ok().map(|parsed| parsed.value);
        let mut request = origin.request(&origin.record.options, seed);
        request.number = request.number.or(stored.as_ref().map(|stored| stored.level_number).filter(|&n| n > 0));
        let title = stored.as_ref().map(|stored| stored.difficulty.clone()).filter(|title| !title.is_empty());
        let written = files::Design {
            start: &design.start,
            start_source: Some(&design.source),
            layout: &design.layout,
            ticks,
            title: title.unwrap_or_else(|| "Hand-made level".to_string()),
            // The seed and the options no longer make this level, and the figures of their search are gone.
            figures: Figures::from([("edited", 1.0)]),
            near_win: played.won_at.and(loaded.won_at).is_none().then(|| played.closeness.min(loaded.closeness)),
        };
        let (mut level, proof) = written.level(&request)?;
        if let Some(Definition { mode, generation_seed, .. }) = stored.filter(|stored| !stored.mode.is_empty()) {
            let mut definition: Definition = json::read_written(&level.files.source(Part::Definition)?)?;
            (definition.mode, definition.generation_seed) = (mode, generation_seed);
            level.files.set(Part::Definition, json::write(&definition)?);
        }
        level.warnings.extend(proof.start_wins.then(|| "the start wins with no move".to_string()));
        Ok(level)
    }
}
