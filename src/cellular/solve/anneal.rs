//! One attempt at a level: three stages of annealing, each with a dearer and truer judge than the one before.
//!
//! 1. *Wire*: cool the [wiring](super::wiring) score, starting from a [sketch](super::sketch).
//! 2. *Prime*: go on until the [reach](super::reach) estimate has every trade starting.
//! 3. *Play*: go on until the simulator agrees, run by run.
//!
//! A step must please the cheap judges before a dear one sees it, so most steps cost only the first.

use rustc_hash::FxHashMap;

use super::Puzzle;
use super::board::{Board, Step};
use super::reach::Reach;
use super::referee::{Check, Referee};
use super::sketch::{self, Point};
use super::steps;
use super::wiring::Wiring;
use crate::grid::Tile;
use crate::seed::Stream;

pub(super) fn knob(index: usize, default: f64) -> f64 {
    static K: std::sync::OnceLock<Vec<Option<f64>>> = std::sync::OnceLock::new();
    K.get_or_init(|| (0..20).map(|i| std::env::var(format!("K{i}")).ok().map(|v| v.parse().unwrap())).collect())[index]
        .unwrap_or(default)
}

/// Moves between looks at the temperature and the budget.
const ROUND: u64 = 32;

/// What an attempt is to do.
pub(super) struct Plan<'a> {
    /// Its number in the search, which varies the method.
    pub index: u64,
    /// The work of the first stage. The others get shares of it.
    pub length: u64,
    /// The most work in all.
    pub limit: u64,
    /// A layout to mend, in place of the first stage.
    pub origin: Option<&'a [Tile]>,
    /// The runs to pass, the most important first.
    pub checks: &'a [Check],
    /// Says when the result is no longer wanted.
    pub is_moot: &'a dyn Fn() -> bool,
}

/// Where an attempt ended.
pub(super) struct Ending {
    /// The layout that passed the most checks, or came closest to the first.
    pub layout: Vec<Tile>,
    pub passed_all: bool,
}

/// One worker's buffers. Nothing in them outlasts an attempt.
pub(super) struct Annealer<'a> {
    puzzle: &'a Puzzle<'a>,
    wiring: Wiring<'a>,
    reach: Reach,
    pub referee: Referee<'a>,
    own_work: u64,
    /// The work at which the present attempt must end.
    end: u64,
    /// The faults of the layouts that this attempt has run, by their hashes. A cold search keeps coming back to a few.
    known: FxHashMap<(u64, Check), u32>,
}

impl<'a> Annealer<'a> {
    pub fn new(puzzle: &'a Puzzle<'a>) -> Annealer<'a> {
        Annealer {
            puzzle,
            wiring: Wiring::new(&puzzle.nets, Board::new(puzzle.level)),
            reach: puzzle.reach.clone(),
            referee: Referee::new(puzzle.level, puzzle.ticks),
            own_work: 0,
            end: 0,
            known: FxHashMap::default(),
        }
    }

    /// All the work that it has done, in moves.
    pub fn work(&self) -> u64 {
        self.own_work + self.referee.work
    }

    pub fn attempt(&mut self, plan: &Plan, stream: &mut Stream) -> Ending {
        let w0 = self.work();
        self.end = self.work().saturating_add(plan.limit);
        self.known.clear();
        self.referee.culprits.clear();
        match plan.origin {
            Some(origin) => self.wiring.arrange(origin),
            None => self.wire(plan, stream),
        }
        let (w1, t1) = (self.work(), self.wiring.total());
        self.referee.is_patient = plan.index % 4 == 3;
        let primed = self.prime(plan, stream);
        let (w2, t2) = (self.work(), self.wiring.total());
        let e = if primed { self.play(plan, stream) } else { self.ending(false) };
        if knob(19, 0.0) > 0.0 {
            eprintln!(
                "#{} wire {} -> {t1}; prime {} -> {t2} {primed}; play {} -> {} {}",
                plan.index,
                w1 - w0,
                w2 - w1,
                self.work() - w2,
                self.wiring.total(),
                e.passed_all
            );
        }
        e
    }

    fn ending(&self, passed_all: bool) -> Ending {
        Ending { layout: self.wiring.board().layout().to_vec(), passed_all }
    }

    fn wire(&mut self, plan: &Plan, stream: &mut Stream) {
        let mut site = sketch::site(self.puzzle.level, self.wiring.board(), plan.index % 3 == 2, stream);
        let sketch = self.puzzle.sketch().filter(|sketch| sketch.work() <= plan.length && knob(0, 1.0) > 0.0);
        let anchors = sketch.map(|sketch| sketch.draw(&site, stream)).unwrap_or_default();
        self.own_work += site.len() as u64 + sketch.map_or(0, |sketch| sketch.work());
        stream.shuffle(&mut site);
        self.wiring.arrange(&site);

        let (hot, cold) = (knob(1, 6.0), knob(2, 2.0));
        let move_work = self.puzzle.nets.work();
        let rounds = plan.length.div_ceil(ROUND * move_work);
        for round in (0..rounds).take_while(|_| !(plan.is_moot)()) {
            let progress = round as f64 / rounds as f64;
            let temperature = hot * libm::pow(cold / hot, progress);
            let tie = if anchors.is_empty() { 0.0 } else { knob(3, 2.0) * (1.0 - progress / knob(4, 0.3)).max(0.0) };
            for _ in 0..ROUND {
                self.own_work += move_work;
                let Some(step) = steps::anywhere(self.puzzle, self.wiring.board(), stream) else { continue };
                let strain = |board: &Board| if tie > 0.0 { tie * strain(board, &step, &anchors) } else { 0.0 };
                let before = strain(self.wiring.board());
                let rise = f64::from(self.wiring.attempt(&step)) + strain(self.wiring.board()) - before;
                self.settle(&step, rise <= 0.0 || rise <= allowance(temperature, stream));
                if self.wiring.total() == 0 {
                    return;
                }
            }
        }
    }

    fn settle(&mut self, step: &Step, keep: bool) {
        if keep { self.wiring.keep() } else { self.wiring.undo(step) }
    }

    /// Takes a step near the culprits if the wiring can bear it, and leaves it on trial.
    fn venture(&mut self, culprits: &[usize], temperature: f64, stream: &mut Stream) -> Option<Step> {
        self.own_work += self.puzzle.nets.work();
        let step = steps::around(self.puzzle, self.wiring.board(), culprits, stream)?;
        let rise = self.wiring.attempt(&step);
        if rise > 0 && f64::from(rise) > allowance(temperature, stream) {
            self.wiring.undo(&step);
            return None;
        }
        Some(step)
    }

    fn shortfall(&mut self) -> u32 {
        self.own_work += self.reach.work();
        self.reach.shortfall(self.wiring.board())
    }

    /// Whether it came to a layout that the estimate passes. If not, it stands at the closest that it saw.
    fn prime(&mut self, plan: &Plan, stream: &mut Stream) -> bool {
        let end = self.end.min(self.work() + (plan.length as f64 * knob(5, 0.5)) as u64);
        let starving = |reach: &Reach| (0..reach.traders.len()).filter(|&cell| reach.lacking(cell) != 0).collect();
        let mut shortfall = self.shortfall();
        let mut culprits: Vec<usize> = starving(&self.reach);
        let mut best = (shortfall, self.ending(false));
        while shortfall > 0 && self.work() < end && !(plan.is_moot)() {
            let Some(step) = self.venture(&culprits, knob(6, 3.5), stream) else { continue };
            let after = self.shortfall();
            let keep = f64::from(after) - f64::from(shortfall) <= allowance(knob(7, 1.0), stream);
            self.settle(&step, keep);
            if keep {
                (shortfall, culprits) = (after, starving(&self.reach));
            }
            if shortfall < best.0 {
                best = (shortfall, self.ending(false));
            }
        }
        self.wiring.arrange(&best.1.layout);
        shortfall == 0
    }

    /// Only checks that have failed before are run at each step; the rest wait until those pass.
    fn play(&mut self, plan: &Plan, stream: &mut Stream) -> Ending {
        let share = (plan.length as f64 * knob(8, 1.0)) as u64;
        let (mut end, last) = (self.work() + share, self.end.min(self.work() + 4 * share));
        let (mut watched, mut fault, mut culprits) = (Vec::new(), 0, Vec::new());
        let mut best = (0, u32::MAX, self.ending(false));
        loop {
            if fault == 0 {
                let Some((passed, by)) = self.first_failure(plan.checks, &watched) else { return self.ending(true) };
                watched.insert(0, plan.checks[passed]);
                (fault, end) = (by, last.min(self.work() + share));
                culprits.clone_from(&self.referee.culprits);
                if passed >= best.0 {
                    best = (passed, fault, self.ending(false));
                }
            }
            if self.work() >= end || (plan.is_moot)() {
                if knob(19, 0.0) > 0.0 {
                    eprintln!("  {watched:?} fault {fault}");
                }
                return best.2;
            }
            let Some(step) = self.venture(&culprits, knob(9, 3.5) + knob(12, 0.0) * (plan.index % 3) as f64, stream)
            else {
                continue;
            };
            let bearable = fault + allowance(knob(10, 0.5), stream) as u32;
            let after = (self.shortfall() == 0).then(|| self.faults(&watched, bearable)).flatten();
            self.settle(&step, after.is_some());
            if let Some(after) = after {
                fault = after;
                culprits.clone_from(&self.referee.culprits);
                if best.0 == 0 && fault < best.1 {
                    best = (0, fault, self.ending(false));
                }
            }
        }
    }

    /// The place of the first check that fails, and its fault.
    fn first_failure(&mut self, checks: &[Check], passed: &[Check]) -> Option<(usize, u32)> {
        let untried = checks.iter().enumerate().filter(|(_, check)| !passed.contains(check));
        untried.map(|(at, &check)| (at, self.faults(&[check], u32::MAX).unwrap_or(1))).find(|&(_, fault)| fault > 0)
    }

    /// The sum of the checks' faults, unless it is more than is `bearable` or no drags lead to the layout.
    fn faults(&mut self, checks: &[Check], bearable: u32) -> Option<u32> {
        let layout = self.wiring.board().layout();
        let drags = self.puzzle.level.drag_count(layout)?;
        let (hash, mut total) = (layout_hash(layout), 0);
        for &check in checks {
            total += *self.known.entry((hash, check)).or_insert_with(|| self.referee.fault(layout, drags, check));
            if total > bearable {
                return None;
            }
        }
        Some(total)
    }
}

/// The same on every platform. A collision could only mislead the search.
fn layout_hash(layout: &[Tile]) -> u64 {
    layout.iter().fold(0, |hash, tile| {
        let offset = tile.x << 16 | tile.y;
        (hash ^ offset as u64).wrapping_mul(0x9e37_79b9_7f4a_7c15).rotate_left(29)
    })
}

/// The most that a step may cost this time, by Metropolis's rule.
fn allowance(temperature: f64, stream: &mut Stream) -> f64 {
    -temperature * f64::from(libm::logf((1.0 - stream.unit()) as f32))
}

/// How far the cells on a step's tiles are from their points in the sketch.
fn strain(board: &Board, step: &Step, anchors: &[Option<Point>]) -> f64 {
    let tiles = step.first().map(|&(from, _)| from).into_iter().chain(step.iter().map(|&(_, to)| to));
    let squares = tiles.filter_map(|tile| {
        Some(sketch::squared_distance(anchors[board.cell_at(tile)?]?, [tile.x as f32, tile.y as f32]))
    });
    f64::from(squares.sum::<f32>())
}
