//! A Cellular board and its run, tick by tick, as the page draws them.

use std::collections::BTreeMap;

use serde::Serialize;

use crate::cellular::scene::resource_colour;
use crate::cellular::sim::Sim;
use crate::cellular::{Cell, CellKind, Fixture, Role};
use crate::grid::Tile;
use crate::scene::Colour;

/// What does not change in a run.
#[derive(Serialize)]
pub(crate) struct BoardTable {
    width: i32,
    height: i32,
    rocks: Vec<Tile>,
    resources: Vec<Resource>,
    cells: Vec<ReplayCell>,
}

#[derive(Serialize)]
struct Resource {
    name: String,
    colour: Colour,
}

#[derive(Serialize)]
struct ReplayCell {
    id: String,
    kind: CellKind,
    x: i32,
    y: i32,
    product: Option<usize>,
    /// Empty for a myco, whose picks are in the frames.
    slots: Vec<Gauge>,
}

#[derive(Serialize)]
struct Gauge {
    resource: usize,
    role: Role,
    /// The quantity at which it is shown full: for a need, what the cell buys up to.
    full: i32,
}

impl BoardTable {
    pub fn of(fixture: &Fixture) -> BoardTable {
        let piece = |cell: &Cell| {
            let slots = cell.slots.iter().filter(|_| !cell.is_myco()).map(|slot| {
                let most = if slot.role == Role::Need { fixture.engine().desired } else { i32::MAX };
                Gauge { resource: slot.resource, role: slot.role, full: slot.capacity.min(most) }
            });
            let Tile { x, y } = cell.tile;
            ReplayCell { id: cell.id.clone(), kind: cell.kind, x, y, product: cell.product(), slots: slots.collect() }
        };
        let resource =
            |(index, name): (usize, &String)| Resource { name: name.clone(), colour: resource_colour(index) };
        let (width, height) = fixture.size();
        BoardTable {
            width,
            height,
            rocks: fixture.rocks().to_vec(),
            resources: fixture.resources().iter().enumerate().map(resource).collect(),
            cells: fixture.cells().iter().map(piece).collect(),
        }
    }
}

/// The state after one tick.
#[derive(Serialize)]
pub(crate) struct TickFrame {
    alive: bool,
    score: i64,
    /// For each cell, `1` if it glows, else `0`.
    glowing: String,
    /// For each cell, what its slots hold.
    held: Vec<Vec<i32>>,
    /// For each myco, the resources that it relays.
    picks: BTreeMap<usize, Vec<usize>>,
    /// Buyer, seller, resource bought, resource paid and amount.
    swaps: Vec<[usize; 5]>,
}

impl TickFrame {
    pub fn of(sim: &Sim, fixture: &Fixture) -> TickFrame {
        let cells = || 0..fixture.cells().len();
        let mycos = cells().filter(|&cell| fixture.cells()[cell].is_myco());
        TickFrame {
            alive: sim.alive_streak() > 0,
            score: sim.totals().score,
            glowing: cells().map(|cell| if sim.is_glowing(cell) { '1' } else { '0' }).collect(),
            held: cells().map(|cell| sim.slots(cell).map(|slot| slot.quantity).collect()).collect(),
            picks: mycos.map(|cell| (cell, sim.slots(cell).map(|slot| slot.resource).collect())).collect(),
            swaps: sim.swaps().map(|s| [s.buyer, s.seller, s.bought, s.paid, s.gross as usize]).collect(),
        }
    }
}

/// Runs a simulator from tick 0 to `ticks`, and gives a frame for each.
pub(crate) fn record(sim: &mut Sim, fixture: &Fixture, ticks: u32) -> Vec<TickFrame> {
    let frame = |tick| {
        sim.run_to(tick);
        TickFrame::of(sim, fixture)
    };
    (0..=ticks).map(frame).collect()
}
