//! The Cellular simulator beside the plain baseline, and its cost as levels grow.

#[path = "../tests/engine/reference/mod.rs"]
mod reference;
mod support;

use std::hint::black_box;
use std::path::Path;

use levelsmith::cellular::Fixture;
use levelsmith::cellular::sim::{Sim, Trace};
use levelsmith::text::Source;
use serde_json::{Value, json};
use support::{chosen, fastest};

fn main() {
    if chosen("classic") {
        beside_baseline(&support::repository("benches/samples/classic-20.json"), 5);
    }
    if chosen("myco")
        && let Some(path) = support::shared("cellular/game-pack/level-030-solution.json")
    {
        beside_baseline(&path, 12);
    }
    if chosen("growth") {
        growth();
    }
}

fn fixture(json: &Value) -> Fixture {
    Fixture::read(&Source::new("bench.json", json.to_string())).expect("a legal fixture").value
}

fn run(fixture: &Fixture, ticks: u32) -> Sim {
    let mut sim = Sim::new(black_box(fixture));
    sim.run_to(ticks);
    sim
}

/// Both sides are timed from a parsed level, setup included.
fn beside_baseline(path: &Path, target: u32) {
    let json: Value = serde_json::from_str(Source::read(path).expect("a level").text()).expect("plain JSON");
    let (fixture, level) = (fixture(&json), reference::Level::from_json(&json));
    println!("{} (target: {target} times the baseline at 200 and 20000 ticks)", path.file_name().unwrap().display());
    for ticks in [20, 200, 20_000] {
        let row = Trace::new(&fixture, Sim::new(&fixture)).nth(ticks as usize + 1);
        assert_eq!(row, Some(reference::Sim::run(&level, ticks.into()).csv_row()), "both do the same work");
        // A shared machine changes pace for seconds at a time, so the two take turns.
        let (mut plain, mut ours) = (f64::MAX, f64::MAX);
        for _ in 0..4 {
            plain = plain.min(fastest(|| reference::Sim::run(black_box(&level), ticks.into())));
            ours = ours.min(fastest(|| run(&fixture, ticks)));
        }
        let (plain_ms, ours_ms) = (plain * 1e3, ours * 1e3);
        println!("  {ticks:>5} ticks: baseline {plain_ms:9.3} ms, engine {ours_ms:8.3} ms, {:.1} times", plain / ours);
    }
}

/// A full board, 20 wide, on which each cell needs the products of three cells near it.
fn field(cells: usize, myco_every: usize) -> Fixture {
    let (id, name) = (|cell: usize| format!("cell-{cell}"), |cell: usize| format!("R{}", cell % cells));
    let cell = |at: usize| {
        let (x, y) = (at % 20, at / 20);
        if at % myco_every == myco_every - 1 {
            return json!({"id": id(at), "x": x, "y": y, "kind": "RedMyco"});
        }
        let needs = [at + cells - 1, at + 1, at + if y % 2 == 0 { 20 } else { cells - 20 }];
        let mut slots = vec![json!({"resource": name(at), "role": "SourceOutput"})];
        slots.extend(needs.map(|need| json!({"resource": name(need), "role": "Need"})));
        json!({"id": id(at), "x": x, "y": y, "slots": slots, "sources": [{"resource": name(at), "quantityPerTick": 32}]})
    };
    fixture(&json!({
        "resources": (0..cells).map(name).collect::<Value>(),
        "grid": {"width": 20, "height": cells / 20},
        "cells": (0..cells).map(cell).collect::<Value>(),
        "engine": {"glowTtlTicks": 200, "winRecentFlowWindowTicks": 200, "swapRoundsPerTick": 4,
            "needDesiredQuantity": 16, "needOfferReserve": 4, "allowNeedOverflowPayments": true},
        "win": {"requiredCells": (0..cells).map(id).collect::<Value>(), "durationTicks": 3},
    }))
}

fn growth() {
    for (title, myco_every) in [("producers alone", usize::MAX), ("one red myco in seven", 7)] {
        println!("cost of a tick over 200 ticks, {title} (target: in step with the cells)");
        for cells in [200, 600, 2000, 10_000] {
            let fixture = field(cells, myco_every);
            let tick = fastest(|| run(&fixture, 200)) / 200.0;
            println!("  {cells:>5} cells: {:7.1} us, {:.1} ns a cell", tick * 1e6, tick * 1e9 / cells as f64);
        }
    }
}
