//! The figures of the simulated players.

use levelsmith::cellular::sim::Sim;
use levelsmith::seed::Stream;

use crate::asked::made;
use crate::common::Scratch;
use crate::written::{Written, fixture};

/// Another obvious player: from the cells thrown down anywhere, it makes the drag or exchange that most raises the
/// letters shared across edges, until none does. Only the simulator says whether that wins.
fn steepest_climbs_that_win(written: &Written, tries: u32) -> f64 {
    let (cells, (width, height)) = (written.start.cells(), written.start.size());
    let shared = |one: usize, other: usize| {
        cells[one].slots.iter().filter(|a| cells[other].slots.iter().any(|b| a.resource == b.resource)).count()
    };
    let table: Vec<Vec<usize>> =
        (0..cells.len()).map(|one| (0..one).map(|other| shared(one, other)).collect()).collect();
    let worth = |tiles: &[(i32, i32)]| -> usize {
        let touch = |one: usize, other: usize| {
            tiles[one].0.abs_diff(tiles[other].0) + tiles[one].1.abs_diff(tiles[other].1) == 1
        };
        (0..cells.len())
            .map(|one| (0..one).filter(|&other| touch(one, other)).map(|other| table[one][other]).sum::<usize>())
            .sum()
    };
    let (mut json, random) = (written.solution_json.clone(), &mut Stream::new(5, "test", 0));
    let wins = (0..tries).filter(|_| {
        let mut tiles: Vec<(i32, i32)> = (0..width * height).map(|tile| (tile % width, tile / width)).collect();
        random.shuffle(&mut tiles);
        loop {
            let mut best = (worth(&tiles), 0, 0);
            for (cell, to) in
                (0..cells.len()).flat_map(|cell| (cell..(width * height) as usize).map(move |to| (cell, to)))
            {
                tiles.swap(cell, to);
                best = if worth(&tiles) > best.0 { (worth(&tiles), cell, to) } else { best };
                tiles.swap(cell, to);
            }
            if best.1 == best.2 {
                break;
            }
            tiles.swap(best.1, best.2);
        }
        for (cell, (x, y)) in json["cells"].as_array_mut().unwrap().iter_mut().zip(tiles) {
            (cell["x"], cell["y"]) = (x.into(), y.into());
        }
        Sim::new(&fixture(&json)).run_until_won(200).is_some()
    });
    wins.count() as f64 / f64::from(tries)
}

#[test]
fn a_trap_holds_against_another_obvious_player() {
    let scratch = Scratch::new();
    let plain = made(&scratch, "--level 5 --require 'obvious_wins >= 0.6'");
    assert!(steepest_climbs_that_win(&plain, 100) > 0.2);
    for seed in 1..=3 {
        let trap = made(&scratch, &format!("--level 5 --require 'obvious_wins <= 0.02' --seed {seed}"));
        assert!(trap.figure("obvious_wins") <= 0.02);
        assert!(steepest_climbs_that_win(&trap, 100) <= 0.1);
    }
}

#[test]
fn challenge_separates_levels_of_one_size() {
    let scratch = Scratch::new();
    let challenge = |bound: &str| {
        made(&scratch, &format!("--level 5 --require 'obvious_wins {bound}, challenge > 0'")).figure("challenge")
    };
    assert!(challenge("<= 0.05") > challenge(">= 0.6") + 2.0);
}

#[test]
fn solving_and_verifying_measure_the_same_figures() {
    let scratch = Scratch::new();
    let written =
        made(&scratch, "--producers 7 --white-mycos 1 --require 'challenge > 0, obvious_wins < 1, needs_mycos == 1'");
    let solved = scratch.ok("solve out/starting-fixture.json --measure --max-work 200000 --format json").json();
    for name in ["challenge", "obvious_wins", "needs_mycos", "relay", "inner_rocks", "maker_choices"] {
        assert_eq!(solved["measures"][name].as_f64(), Some(written.figure(name)), "{name}");
        scratch.edit_json("out/level.json", |level| level["levelsmith"]["figures"][name] = 0.5.into());
        scratch.exits(1, "verify out").says("outcome-changed").says(name);
        scratch.ok("verify out --update");
        assert_eq!(Written::saved(&scratch, "out").figure(name), written.figure(name));
    }
}
