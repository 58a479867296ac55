//! Refusing options that no board can meet, before any work starts.

use super::GoalStep;
use crate::ice::{Board, Ground, IceOptions};
use crate::text::counted;
use crate::{Error, Result, limits};

/// Pushes in one level. The climb slows as the level grows, and nobody plays a tenth of this.
const MOST_PUSHES: u64 = 2_000;
/// Blocks in one level. The states grow about twofold with each, so few levels with a fifth of this can be proven.
const MOST_BLOCKS: u64 = 100;

pub(super) fn check(options: &IceOptions, area: &Board) -> Result<()> {
    check_numbers(options)?;
    let (blocks, pushes) = (options.blocks as usize, options.pushes as usize);
    let mut floor = area.count(|ground| ground == Ground::Floor);
    if !area.blocks.is_empty() {
        return refuse(format!("the area has a block at {}; an area holds only ground and a start", area.blocks[0]));
    }
    if area.count(Ground::is_goal) == 0 {
        if GoalStep::new(options.goal_size).places(area).is_empty() {
            return refuse(format!("a goal of {} fits nowhere on the area's floor", options.goal_size));
        }
        floor -= (options.goal_size.width * options.goal_size.height) as usize;
    }
    if blocks >= floor {
        let (blocks, floor) = (counted(blocks, "block"), counted(floor, "tile"));
        return refuse(format!("{blocks} and the player do not fit on the {floor} of floor beside the goal"));
    }
    if pushes < blocks {
        return refuse(format!("--pushes {pushes} is fewer than --blocks {blocks}, and each block needs a push"));
    }
    let resting_places = floor + area.count(|ground| matches!(ground, Ground::PlayerVoid | Ground::Break));
    let states = arrangements(resting_places, blocks);
    if pushes as f64 > states {
        return refuse(format!("--pushes {pushes} is more than the {states} states that the blocks have in this area"));
    }
    if options.require_interaction && (blocks < 2 || pushes == blocks) {
        return refuse("--require-interaction needs at least 2 blocks, and more pushes than blocks".into());
    }
    limits::check("--blocks", options.blocks.into(), MOST_BLOCKS)?;
    limits::check("--pushes", options.pushes.into(), MOST_PUSHES)
}

fn check_numbers(options: &IceOptions) -> Result<()> {
    for (flag, share) in [("garbage-density", options.garbage_density), ("break-chance", options.break_chance)] {
        if !(0.0..=1.0).contains(&share) {
            return refuse(format!("--{flag} must be from 0 to 1, not {share}"));
        }
    }
    let counts = [
        ("blocks", options.blocks.into()),
        ("candidates", options.candidates),
        ("attempts", options.attempts),
        ("max-states", options.max_states.unwrap_or(1)),
        ("report-columns", options.report_columns.unwrap_or(1).into()),
    ];
    if let Some((flag, _)) = counts.iter().find(|&&(_, count)| count == 0) {
        return refuse(format!("--{flag} must be at least 1"));
    }
    let attempts = options.candidates.saturating_mul(options.attempts);
    limits::check("--candidates times --attempts", attempts, limits::CANDIDATES)
}

fn refuse(cause: String) -> Result<()> {
    Err(Error::options(cause))
}

/// The ways to put from 1 up to `blocks` blocks on so many tiles.
fn arrangements(tiles: usize, blocks: usize) -> f64 {
    let choices = (0..blocks).scan(1.0, |ways, placed| {
        *ways = *ways * (tiles - placed) as f64 / (placed + 1) as f64;
        Some(*ways)
    });
    choices.sum()
}
