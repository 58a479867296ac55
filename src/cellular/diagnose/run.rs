//! The run that is being explained, and which cells starve in it.

use super::report::listed;
use crate::cellular::fixture::MOST_SLOTS;
use crate::cellular::sim::Sim;
use crate::cellular::{CellKind, Fixture, Role, Slot};
use crate::text::counted;

pub(super) struct Run<'a> {
    pub fixture: &'a Fixture,
    pub halfway: Sim,
    pub end: Sim,
    /// Each starving cell, with each resource that it lacks.
    pub lacks: Vec<(usize, usize)>,
    /// For each resource, the cells that have a source for it.
    pub producers: Vec<Vec<usize>>,
}

impl<'a> Run<'a> {
    /// A cell starves if it does not react in the second half, or goes dark there: at all in a lost run, or
    /// for most of the time in one that a flash of glow has won.
    pub fn new(fixture: &'a Fixture, mut sim: Sim, ticks: u32) -> Run<'a> {
        sim.run_to(ticks / 2);
        let halfway = sim.clone();
        let reactors: Vec<usize> = (0..fixture.cells.len()).filter(|&cell| reacts(fixture, cell)).collect();
        let mut dark_and_empty = vec![[0u32; MOST_SLOTS]; fixture.cells.len()];
        let mut dark = vec![0u32; fixture.cells.len()];
        while sim.clock() < ticks {
            sim.tick();
            for &cell in reactors.iter().filter(|&&cell| !sim.is_glowing(cell)) {
                dark[cell] += 1;
                for (count, slot) in dark_and_empty[cell].iter_mut().zip(sim.slots(cell)) {
                    *count += u32::from(is_lacking(&slot));
                }
            }
        }
        let mut lacks = Vec::new();
        for cell in reactors {
            let has_stopped = sim.last_reaction(cell).is_none_or(|tick| tick <= halfway.clock());
            let flickers = sim.won_at().is_none() || dark[cell] > (ticks - halfway.clock()) / 2;
            let worst = dark_and_empty[cell].into_iter().max().unwrap_or(0);
            for (count, slot) in dark_and_empty[cell].into_iter().zip(sim.slots(cell)) {
                // A slot that is empty far less often than another is not what holds the cell back.
                let lacking = if has_stopped { is_lacking(&slot) } else { flickers && count > worst / 2 };
                lacks.extend(lacking.then_some((cell, slot.resource)));
            }
        }
        let mut producers = vec![Vec::new(); fixture.resources.len()];
        for (index, cell) in fixture.cells.iter().enumerate() {
            cell.sources.iter().for_each(|source| producers[source.resource].push(index));
        }
        producers.iter_mut().for_each(Vec::dedup);
        Run { fixture, halfway, end: sim, lacks, producers }
    }

    /// The ticks in the second half.
    pub fn span(&self) -> u32 {
        self.end.clock() - self.halfway.clock()
    }

    /// `on 3 of the last 100 ticks`.
    pub fn how_often(&self, ticks: u32) -> String {
        format!("on {ticks} of the last {}", counted(self.span(), "tick"))
    }

    pub fn id(&self, cell: usize) -> &'a str {
        &self.fixture.cells[cell].id
    }

    pub fn ids(&self, cells: &[usize]) -> String {
        listed(cells.iter().map(|&cell| self.id(cell)))
    }

    pub fn name(&self, resource: usize) -> &'a str {
        &self.fixture.resources[resource]
    }

    /// A cell's slot for a resource, at the end.
    pub fn slot(&self, cell: usize, resource: usize) -> Option<Slot> {
        self.end.slots(cell).find(|slot| slot.resource == resource)
    }

    pub fn is_red(&self, cell: usize) -> bool {
        self.fixture.cells[cell].kind == CellKind::RedMyco
    }

    pub fn makes(&self, cell: usize, resource: usize) -> bool {
        self.producers[resource].binary_search(&cell).is_ok()
    }

    /// What these cells' sources make of a resource: `32 every tick`.
    pub fn output(&self, cells: &[usize], resource: usize) -> String {
        let sources = cells.iter().flat_map(|&cell| &self.fixture.cells[cell].sources);
        listed(sources.filter(|source| source.resource == resource).map(|source| match source.interval {
            1 => format!("{} every tick", source.quantity),
            interval => format!("{} every {interval} ticks", source.quantity),
        }))
    }
}

/// Whether a cell is of the sort that can react at all.
pub(super) fn reacts(fixture: &Fixture, cell: usize) -> bool {
    !fixture.cells[cell].is_myco() && fixture.cells[cell].needs().next().is_some()
}

fn is_lacking(slot: &Slot) -> bool {
    slot.role != Role::AcceptOnly && slot.quantity == 0
}
