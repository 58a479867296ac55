//! The simulator as a search sees it: which runs a layout must pass, and by how much it fails one.

use crate::cellular::judge::{self, DEFAULT_TICKS, FURTHER_DRAGS, LIVE_AFTER};
use crate::cellular::sim::{Entry, Sim};
use crate::cellular::{Cell, Fixture};
use crate::grid::Tile;

/// Ticks between looks at a run that has not won yet.
const STRIDE: u32 = 8;

/// A run that has come no closer in this many ticks seldom wins: a myco has had three chances to pick anew.
const PATIENCE: u32 = 24;

/// One run that a solution should pass.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Check {
    /// It wins after the fewest drags and this many more.
    Played(u32),
    /// It wins when the start file is loaded with its positions.
    Reloaded,
    /// After the fewest drags, every required producer keeps reacting.
    Live,
}

impl Check {
    /// All that a live and robust solution passes, the most important first.
    pub fn all(level: &Fixture) -> Vec<Check> {
        let further = if level.cells.iter().any(Cell::is_myco) { FURTHER_DRAGS } else { 0 };
        let mut checks = vec![Check::Played(0), Check::Reloaded, Check::Live];
        checks.extend((1..=further).map(Check::Played));
        checks
    }
}

/// How good a layout is, by whole runs. A greater one is better.
#[derive(Clone, Copy, Debug, Default, PartialEq, PartialOrd)]
pub(super) struct Grade {
    /// 1 for a win as played.
    pub closeness: f64,
    pub reloads: bool,
    pub live: bool,
    pub robust: bool,
}

impl Grade {
    pub fn wins(self) -> bool {
        self.closeness >= 1.0
    }

    pub fn is_perfect(self) -> bool {
        self.wins() && self.live && self.robust
    }

    /// A number in the same order.
    pub fn score(self) -> f64 {
        self.closeness + f64::from(4 * u8::from(self.reloads) + 2 * u8::from(self.live) + u8::from(self.robust))
    }
}

/// A simulator for one level, and the work that it has done.
pub(super) struct Referee<'a> {
    level: &'a Fixture,
    sim: Sim,
    ticks: u32,
    /// Whether to run a stalled layout to the end all the same.
    pub is_patient: bool,
    /// The required cells that let the last failed check down.
    pub culprits: Vec<usize>,
    /// In annealing moves of the same cost.
    pub work: u64,
}

impl<'a> Referee<'a> {
    pub fn new(level: &'a Fixture, ticks: u32) -> Referee<'a> {
        Referee { level, sim: Sim::new(level), ticks, is_patient: false, culprits: Vec::new(), work: 0 }
    }

    /// 0 if a layout that is `drags` from the start passes the check, else about the number of things that are wrong.
    pub fn fault(&mut self, layout: &[Tile], drags: u32, check: Check) -> u32 {
        let entry = match check {
            Check::Played(further) => judge::entry_after(drags + further),
            Check::Live => judge::entry_after(drags),
            Check::Reloaded => Entry::Loaded,
        };
        self.sim.start(layout, entry);
        let fault = if check == Check::Live { self.count_idle() } else { self.run_while_hopeful() };
        self.count_run();
        fault
    }

    /// Judges a layout as `verify` would.
    pub fn grade(&mut self, layout: &[Tile]) -> Grade {
        let Some(drags) = self.level.drag_count(layout) else { return Grade::default() };
        self.sim.start(layout, judge::entry_after(drags));
        self.sim.run_until_won(self.ticks);
        let mut grade = Grade { closeness: judge::closeness(&self.sim, self.level), ..Grade::default() };
        self.count_run();
        if grade.wins() {
            grade.live = self.fault(layout, drags, Check::Live) == 0;
            grade.robust = judge::is_robust(&mut self.sim, self.level, layout, drags, self.ticks);
            grade.reloads = grade.robust || self.wins(layout, Entry::Loaded);
        }
        grade
    }

    /// Whether a layout wins within the ticks.
    pub fn wins(&mut self, layout: &[Tile], entry: Entry) -> bool {
        self.sim.start(layout, entry);
        let won = self.sim.run_until_won(self.ticks).is_some();
        self.count_run();
        won
    }

    fn count_run(&mut self) {
        /// A tick of so many cells costs about as much as a move, and starting a run as much as so many ticks.
        const CELLS_A_MOVE: u64 = 4;
        const START_TICKS: u64 = 4;
        self.work += 1 + (u64::from(self.sim.clock()) + START_TICKS) * self.level.cells.len() as u64 / CELLS_A_MOVE;
    }

    fn count_idle(&mut self) -> u32 {
        self.sim.run_to(DEFAULT_TICKS);
        self.blame(|level, sim, cell| {
            !level.cells[cell].is_myco() && sim.last_reaction(cell).is_none_or(|tick| tick <= LIVE_AFTER)
        })
    }

    fn run_while_hopeful(&mut self) -> u32 {
        let (mut least, mut since) = (u32::MAX, 0);
        while self.sim.run_until_won(self.ticks.min(self.sim.clock() + STRIDE)).is_none() {
            let (clock, dark) = (self.sim.clock(), self.blame(|_, sim, cell| !sim.is_glowing(cell)));
            let missing = dark + self.sim.unfed_count();
            if missing < least || self.sim.alive_streak() > 0 {
                (least, since) = (missing, clock);
            }
            if clock == self.ticks || (clock - since >= PATIENCE && !self.is_patient) {
                return if dark > 0 { 1 + dark } else { self.count_splits().max(1) };
            }
        }
        0
    }

    fn blame(&mut self, is_at_fault: impl Fn(&Fixture, &Sim, usize) -> bool) -> u32 {
        self.culprits.clear();
        self.culprits
            .extend(self.level.required_cells.iter().filter(|&&cell| is_at_fault(self.level, &self.sim, cell)));
        self.culprits.len() as u32
    }

    /// With every cell glowing: the groups beyond the first, and the required resources that never changed hands.
    fn count_splits(&self) -> u32 {
        let groups = self.sim.groups();
        let mut labels: Vec<usize> = self.level.required_cells.iter().map(|&cell| groups[cell]).collect();
        labels.sort_unstable();
        labels.dedup();
        let untraded = self.level.required_resources.iter().filter(|&&id| self.sim.last_traded(id).is_none());
        (labels.len().saturating_sub(1) + untraded.count()) as u32
    }
}
