//! The faults that are not one cell's lack of one resource.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use super::cause::Case;
use super::ledger::Ledger;
use super::report::{Note, Topic, listed};
use super::run::{Run, reacts};
use crate::cellular::Role;
use crate::cellular::judge::DEFAULT_TICKS;
use crate::cellular::sim::{Engines, Entry, Hop, Runtime, Sim};
use crate::text::counted;

pub(super) fn all(run: &Run, ledger: &Ledger, cases: &[Case]) -> Vec<Note> {
    let mut notes = NoteList { run, all: Vec::new() };
    let is_lost = run.end.won_at().is_none();
    if is_lost {
        notes.unmet_terms();
        notes.too_brief();
        notes.split_circuit();
    }
    if is_lost || !cases.is_empty() {
        notes.low_sources();
        notes.duplicate_producers(ledger, cases);
    }
    notes.idle_mycos();
    notes.all
}

/// Where the layout fares otherwise than in this run, which began by `entry` on `runtime`.
pub(super) fn other_runs(run: &Run, entry: Entry, runtime: Runtime, engines: Engines) -> Vec<Note> {
    let mut notes = NoteList { run, all: Vec::new() };
    notes.other_engine(entry, runtime);
    notes.other_entry(entry, engines);
    notes.all
}

struct NoteList<'a> {
    run: &'a Run<'a>,
    all: Vec<Note>,
}

impl NoteList<'_> {
    fn add(&mut self, code: Topic, cells: &[usize], resource: Option<usize>, message: String) {
        let cell_ids = cells.iter().map(|&cell| self.run.id(cell).into()).collect();
        self.all.push(Note { code, cell_ids, resource: resource.map(|id| self.run.name(id).into()), message });
    }

    fn unmet_terms(&mut self) {
        let (run, fixture) = (self.run, self.run.fixture);
        if fixture.required_cells.is_empty() {
            let message = "win.requiredCells names no cell, and without one the circuit is never alive";
            self.add(Topic::NoRequiredCells, &[], None, message.into());
        }
        for cell in distinct(&fixture.required_cells) {
            if !fixture.cells[cell].is_myco() && !reacts(fixture, cell) {
                let message = format!("{} must glow, but it has no need and so never reacts", run.id(cell));
                self.add(Topic::NeverGlows, &[cell], None, message);
            }
        }
        for resource in distinct(&fixture.required_resources) {
            let how = match run.end.last_traded(resource) {
                None => "never has".into(),
                Some(tick) if run.end.clock() - tick > fixture.engine.window as u32 => {
                    format!("last did on tick {tick}")
                }
                Some(_) => continue,
            };
            let message = format!("{} must change hands, but {how}", run.name(resource));
            self.add(Topic::NotTraded, &run.producers[resource], Some(resource), message);
        }
    }

    /// A short run can end while the circuit still fills, and then what its cells lack is no fault of the design.
    fn too_brief(&mut self) {
        let (run, fixture) = (self.run, self.run.fixture);
        if run.end.alive_streak() > 0 {
            let (streak, duration) = (counted(run.end.alive_streak(), "tick"), fixture.engine.duration);
            let message = format!("the circuit has been alive for {streak} at the end, and needs {duration} in a row");
            self.add(Topic::TooBrief, &[], None, message);
        } else if run.end.clock() < DEFAULT_TICKS
            && let Some(tick) = run.end.clone().run_until_won(DEFAULT_TICKS)
        {
            self.add(
                Topic::TooBrief,
                &[],
                None,
                format!("the run ends too soon: left to go on, it wins at tick {tick}"),
            );
        }
    }

    fn split_circuit(&mut self) {
        let (run, labels) = (self.run, self.run.end.groups());
        let mut by_label: BTreeMap<usize, Vec<usize>> = BTreeMap::new();
        for cell in distinct(&run.fixture.required_cells) {
            by_label.entry(labels[cell]).or_default().push(cell);
        }
        let mut groups: Vec<Vec<usize>> = by_label.into_values().collect();
        if groups.len() < 2 {
            return;
        }
        groups.sort_by_key(|group| Reverse(group.len()));
        let named = listed(groups.iter().map(|group| format!("[{}]", run.ids(group))));
        let borders = run.end.edges().filter(|edge| labels[edge.cells[0]] != labels[edge.cells[1]]);
        let borders: Vec<String> = borders.map(|edge| edge.cells.map(|cell| run.id(cell)).join(" | ")).collect();
        let why = match borders.len() {
            0 => "no two of them touch".into(),
            _ => format!("they touch without swapping at {}", listed(borders)),
        };
        let message = format!("recent swaps leave the required cells in {} groups, {named}; {why}", groups.len());
        self.add(Topic::SplitCircuit, &groups[1..].concat(), None, message);
    }

    /// Each required cell that spends a resource needs 1 for each span of glow. No layout can make up for less.
    fn low_sources(&mut self) {
        let (run, fixture) = (self.run, self.run.fixture);
        let mut users = vec![Vec::new(); fixture.resources.len()];
        for cell in distinct(&fixture.required_cells).into_iter().filter(|&cell| reacts(fixture, cell)) {
            let spent = fixture.cells[cell].slots.iter().filter(|slot| slot.role != Role::AcceptOnly);
            spent.for_each(|slot| users[slot.resource].push(cell));
        }
        for (resource, (users, producers)) in users.iter().zip(&run.producers).enumerate() {
            if users.is_empty() || producers.is_empty() {
                continue;
            }
            let sources =
                || producers.iter().flat_map(|&cell| &fixture.cells[cell].sources).filter(|s| s.resource == resource);
            let (ttl, ticks) = (fixture.engine.glow_ttl, run.end.clock());
            let per_glow: f64 = sources().map(|s| f64::from(s.quantity) * f64::from(ttl) / f64::from(s.interval)).sum();
            let in_run: f64 = sources().map(|s| f64::from(s.quantity) * f64::from(ticks / s.interval as u32)).sum();
            let keeps_all = |&cell: &usize| {
                reacts(fixture, cell)
                    && run.slot(cell, resource).is_some_and(|s| s.role == Role::SourceOutput && s.capacity == 1)
            };
            let (name, output) = (run.name(resource), run.output(producers, resource));
            let (needed, who) = (users.len() as f64, counted(users.len() as u64, "cell"));
            // The margin is for rounding in the sum, which must not turn just enough into too little.
            let why = if per_glow < needed - 1e-6 {
                format!(
                    "{name} is made at {output}, but {who} must each spend 1 every {} to stay glowing",
                    counted(ttl as u32, "tick")
                )
            } else if in_run < needed {
                format!("{name} is made at {output}, which is {in_run} by tick {ticks}, but {who} must each spend 1")
            } else if producers.iter().all(keeps_all) && users.iter().any(|&user| !run.makes(user, resource)) {
                format!("the producers of {name} can hold only 1, which they keep for their own reactions")
            } else {
                continue;
            };
            self.add(Topic::SourceTooLow, producers, Some(resource), format!("{why}; no layout changes that"));
        }
    }

    /// Two cells with one product are in each other's way if one fills the market in which the other must pay, or
    /// if they touch, and with nothing else to trade, leave a dead edge where the circuit needs one.
    fn duplicate_producers(&mut self, ledger: &Ledger, cases: &[Case]) {
        let run = self.run;
        let mut found = BTreeMap::new();
        for Hop { from, to, resource: wanted } in cases.iter().filter_map(|case| case.failing) {
            let Some(product) = run.fixture.cells[to].product() else { continue };
            let sells =
                |&other: &usize| other != to && run.makes(other, product) && ledger.amount(other, from, product) > 0;
            if let Some(other) = run.end.neighbours(from).find(sells) {
                let (first, second, market) = (run.id(other), run.id(to), run.id(from));
                let how =
                    format!("{first} supplies {market} with it, so {second} cannot buy {} with it", run.name(wanted));
                found.entry((product, [to.min(other), to.max(other)])).or_insert(how);
            }
        }
        let labels = run.end.groups();
        let starves = |cell: usize| run.lacks.binary_search_by_key(&cell, |&(cell, _)| cell).is_ok();
        for edge in run.end.edges().filter(|edge| edge.last_swap.is_none_or(|tick| tick <= run.halfway.clock())) {
            let [a, b] = edge.cells;
            let product =
                run.fixture.cells[a].product().filter(|&product| run.makes(a, product) && run.makes(b, product));
            if let Some(product) = product.filter(|_| labels[a] != labels[b] || starves(a) || starves(b)) {
                let how = "they touch, but neither buys it, and they swap nothing else".into();
                found.entry((product, [a.min(b), a.max(b)])).or_insert(how);
            }
        }
        for ((product, cells), how) in found {
            let message = format!("{} both make {}: {how}", run.ids(&cells), run.name(product));
            self.add(Topic::DuplicateProducers, &cells, Some(product), message);
        }
    }

    fn idle_mycos(&mut self) {
        let run = self.run;
        let mut last_swaps = vec![None; run.fixture.cells.len()];
        for edge in run.end.edges() {
            edge.cells.into_iter().for_each(|cell| last_swaps[cell] = edge.last_swap.max(last_swaps[cell]));
        }
        for (index, cell) in run.fixture.cells.iter().enumerate().filter(|(_, cell)| cell.is_myco()) {
            let is_dark = run.is_red(index) && !run.end.is_glowing(index);
            let how = match last_swaps[index] {
                None => "has never swapped".into(),
                Some(tick) if tick <= run.halfway.clock() || (is_dark && run.end.won_at().is_none()) => {
                    format!("has not swapped since tick {tick}")
                }
                Some(_) => continue,
            };
            let why = match run.end.neighbours(index).count() {
                0 => "it touches no cell".into(),
                _ => {
                    let stock =
                        run.end.slots(index).map(|slot| format!("{} {}", slot.quantity, run.name(slot.resource)));
                    format!("it holds {} beside {}", listed(stock), run.ids(&Vec::from_iter(run.end.neighbours(index))))
                }
            };
            let dark = if is_dark { ", so it is dark" } else { "" };
            self.add(Topic::IdleMyco, &[index], None, format!("{} {how}{dark}; {why}", cell.id));
        }
    }

    fn other_engine(&mut self, entry: Entry, runtime: Runtime) {
        let (run, fixture) = (self.run, self.run.fixture);
        if runtime != Runtime::Csharp
            && run.end.won_at().is_none()
            && let Some(tick) = Sim::entered(fixture, &fixture.layout(), entry).run_until_won(run.end.clock())
        {
            let message = format!(
                "this layout loses on {runtime}, whose mycos pick differently; on the C# engine it wins at tick {tick}"
            );
            self.add(Topic::DependsOnEngine, &[], None, message);
        }
    }

    /// Only hints and stocked slots, which a reset drops, and mycos' tie-breaks can tell the two ways apart.
    fn other_entry(&mut self, entry: Entry, engines: Engines) {
        let (run, fixture) = (self.run, self.run.fixture);
        if !fixture.cells.iter().any(|cell| cell.is_myco() || cell.slots.iter().any(|slot| slot.quantity > 0)) {
            return;
        }
        let (other, how) = match entry {
            Entry::Loaded => (Entry::Dragged(1), "after a drag, which empties the slots and drops the mycos' hints"),
            Entry::Dragged(_) => (Entry::Loaded, "when it is loaded, with the file's quantities and the mycos' hints"),
        };
        let (mut sim, mut won_at) = (Sim::bound(fixture), None);
        let loser = sim.first_to_fail(engines, &fixture.layout(), other, |sim| {
            won_at = won_at.max(sim.run_until_won(run.end.clock()));
            sim.won_at().is_some()
        });
        if loser.is_none() != run.end.won_at().is_some() {
            let outcome = match loser {
                Some(runtime) => format!("does not win{}", runtime.clause()),
                None => format!("wins at tick {}", won_at.unwrap_or_default()),
            };
            self.add(Topic::DependsOnEntry, &[], None, format!("this layout {outcome} {how}"));
        }
    }
}

fn distinct(list: &[usize]) -> Vec<usize> {
    let mut list = list.to_vec();
    list.sort_unstable();
    list.dedup();
    list
}
