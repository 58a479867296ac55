//! The win: whether the circuit is alive, and for how long it has been.
//!
//! Glow and recent swaps only lapse at known ticks, so a full check also tells how long its answer must hold.

use super::board::{NEVER, RunState};
use crate::cellular::{CellKind, Fixture};

#[derive(Clone, Debug, Default)]
pub(super) struct Circuit {
    pub streak: u32,
    pub won_at: Option<u32>,
    cells: Vec<usize>,
    resources: Vec<usize>,
    /// The last tick on which the circuit is sure to be alive.
    alive_until: u32,
    groups: Groups,
}

impl Circuit {
    pub fn bind(&mut self, fixture: &Fixture) {
        self.cells.clone_from(&fixture.required_cells);
        self.resources.clone_from(&fixture.required_resources);
        // A file may name one many times over.
        for list in [&mut self.cells, &mut self.resources] {
            list.sort_unstable();
            list.dedup();
        }
    }

    pub fn start(&mut self) {
        (self.streak, self.won_at, self.alive_until) = (0, None, NEVER);
    }

    pub fn judge(&mut self, board: &RunState) {
        if board.clock > self.alive_until {
            self.alive_until = self.check(board).unwrap_or(NEVER);
        }
        self.streak = if board.clock <= self.alive_until { self.streak + 1 } else { 0 };
        if self.streak >= board.engine.duration as u32 {
            self.won_at.get_or_insert(board.clock);
        }
    }

    /// Whether the required cells touch in one group, without which no run can win.
    pub fn could_join(&mut self, board: &RunState) -> bool {
        self.groups.join_since(board, NEVER);
        let group = self.cells.first().map(|&first| self.groups.root(first));
        self.cells.iter().all(|&cell| Some(self.groups.root(cell)) == group)
    }

    /// If the circuit is alive, the last tick on which it would still be with no more swaps or reactions.
    fn check(&mut self, board: &RunState) -> Option<u32> {
        let &first = self.cells.first()?;
        let mut least_glow = u32::MAX;
        for body in self.cells.iter().map(|&cell| &board.bodies[cell]) {
            if body.kind != CellKind::WhiteMyco {
                least_glow = least_glow.min(board.glow(body));
                if least_glow == 0 {
                    return None;
                }
            }
        }
        let oldest_trade = self.resources.iter().map(|&resource| board.traded_at[resource]).min().unwrap_or(u32::MAX);
        if oldest_trade < board.horizon() {
            return None;
        }
        let oldest_swap = self.groups.join(board).min(oldest_trade);
        let group = self.groups.root(first);
        let glows_until = board.clock.saturating_add(least_glow - 1);
        let flows_until = oldest_swap.saturating_add(board.engine.window as u32);
        self.cells.iter().all(|&cell| self.groups.root(cell) == group).then_some(glows_until.min(flows_until))
    }
}

/// The cells that recent swaps join, as a union-find whose roots are each group's first cell.
#[derive(Clone, Debug, Default)]
pub(super) struct Groups {
    parents: Vec<u32>,
}

impl Groups {
    /// Groups the cells afresh, and gives the tick of the oldest swap that it relied on.
    pub fn join(&mut self, board: &RunState) -> u32 {
        self.join_since(board, board.horizon())
    }

    fn join_since(&mut self, board: &RunState, horizon: u32) -> u32 {
        self.parents.clear();
        self.parents.extend(0..board.bodies.len() as u32);
        let mut oldest = u32::MAX;
        for edge in board.edges.iter().filter(|edge| edge.last_swap >= horizon) {
            let [a, b] = edge.cells.map(|cell| self.root(cell as usize));
            if a != b {
                self.parents[a.max(b)] = a.min(b) as u32;
                oldest = oldest.min(edge.last_swap);
            }
        }
        oldest
    }

    pub fn root(&mut self, mut cell: usize) -> usize {
        while self.parents[cell] as usize != cell {
            self.parents[cell] = self.parents[self.parents[cell] as usize];
            cell = self.parents[cell] as usize;
        }
        cell
    }
}
