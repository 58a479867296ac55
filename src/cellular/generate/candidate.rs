//! A need graph on a layout, set on a board with its rocks and a shuffled start.

use super::plan::{Contents, Plan};
use super::reach::{NOBODY, Slots};
use super::{Progression, shape};
use crate::cellular::fixture::resource_name;
use crate::cellular::scatter::scatter;
use crate::cellular::{Cell, CellKind, Fixture, Supply};
use crate::grid::{self, Tile};
use crate::search::Figures;
use crate::seed::Stream;

/// The names in [`Candidate::figures`].
pub(super) const FIGURES: [&str; 3] = ["drags", "compactness", "mutual_needs"];

/// A design before it has a board.
#[derive(Clone, Debug)]
pub(super) struct Draft {
    /// For each producer, in the order of their products, which tells nothing of the solution.
    pub slots: Vec<Slots>,
    /// Each cell's tile: the producers', then the mycos'.
    pub layout: Vec<Tile>,
}

/// A whole level.
#[derive(Clone, Debug)]
pub(super) struct Candidate {
    pub draft: Draft,
    pub start: Fixture,
    /// The draft's layout, on the start's board.
    pub solution: Vec<Tile>,
    /// The fewest from the start to the solution.
    pub drags: u32,
}

impl Candidate {
    /// `None` if the board that the plan gives this layout has no empty tile.
    pub fn stage(draft: Draft, plan: &Plan, random: &mut Stream) -> Option<Candidate> {
        let (corner, bounds) = shape::bounds(&draft.layout);
        let size = plan.contents.board_around(bounds)?;
        let mut inset = |room: i32| (room + random.between(0..=1)) / 2;
        let (dx, dy) = (inset(size.0 - bounds.0) - corner.x, inset(size.1 - bounds.1) - corner.y);
        let solution: Vec<Tile> = draft.layout.iter().map(|tile| Tile::new(tile.x + dx, tile.y + dy)).collect();
        let resources = (0..plan.contents.resources).map(resource_name).collect();
        let rocks = rocks(plan.contents.rocks, &solution, size, random);
        let mut start = Fixture::puzzle(resources, size, rocks, cells(&draft, plan));
        start.engine = plan.engine;
        let tiles = scatter(&start, random);
        start.cells.iter_mut().zip(tiles).for_each(|(cell, tile)| cell.tile = tile);
        let drags = start.drag_count(&solution)?;
        Some(Candidate { draft, start, solution, drags })
    }

    /// What can be said without running it.
    pub fn figures(&self) -> Figures {
        let (corner, (width, height)) = shape::bounds(&self.solution);
        let slots = &self.draft.slots;
        let tiles: Vec<Tile> = self.solution.iter().map(|t| Tile::new(t.x - corner.x, t.y - corner.y)).collect();
        let occupants = shape::occupants(&tiles, (width, height));
        let mutual = slots.iter().zip(&tiles).map(|(ours, &tile)| {
            let neighbours = shape::around(&occupants, tile).into_iter().filter_map(|other| slots.get(other as usize));
            neighbours.filter(|theirs| ours[1..].contains(&theirs[0]) && theirs[1..].contains(&ours[0])).count()
        });
        Figures::from([
            ("drags", f64::from(self.drags)),
            ("compactness", tiles.len() as f64 / f64::from(width * height)),
            ("mutual_needs", (mutual.sum::<usize>() / 2) as f64),
        ])
    }
}

/// The cells under the game's ids, not yet on their tiles.
fn cells(draft: &Draft, plan: &Plan) -> Vec<Cell> {
    let Contents { progression, resources, red_mycos, white_mycos, .. } = plan.contents;
    let mut makers = vec![0; resources];
    let producers = draft.slots.iter().map(|slots| {
        let [resource, needs @ ..] = slots.map(|resource| resource as usize);
        let name = resource_name(resource).to_lowercase();
        makers[resource] += 1;
        let id = match progression {
            Progression::Classic => format!("cell-{name}"),
            Progression::Myco => format!("cell-{name}-{:03}", makers[resource]),
        };
        let source = Supply { resource, quantity: plan.source_rate, interval: plan.source_interval };
        Cell::producer(id, Tile::default(), source, &needs)
    });
    let mycos = |colour: &'static str, kind: CellKind, count: usize| {
        (1..=count).map(move |number| Cell::myco(format!("{colour}-myco-{number:03}"), kind, Tile::default(), &[]))
    };
    let red = mycos("red", CellKind::RedMyco, red_mycos);
    producers.chain(red).chain(mycos("white", CellKind::WhiteMyco, white_mycos)).collect()
}

/// Rocks on tiles that the solution leaves empty.
fn rocks(count: usize, solution: &[Tile], size: (i32, i32), random: &mut Stream) -> Vec<Tile> {
    if count == 0 {
        return Vec::new();
    }
    let occupants = shape::occupants(solution, size);
    let mut empty: Vec<Tile> = grid::tiles(size.0, size.1).filter(|&tile| occupants[tile] == NOBODY).collect();
    (0..count.min(empty.len())).map(|_| empty.swap_remove(random.below(empty.len()))).collect()
}
