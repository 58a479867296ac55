//! `repair` for an ice board.

use anyhow::Result;
use levelsmith::ice::{self, DEFAULT_MAX_STATES, Player, Puzzle, Repair, RepairOptions};
use levelsmith::level::{Options, Request};
use levelsmith::text::Source;
use serde::Serialize;

use super::Common;
use crate::cli::output::{self, Answer};

#[derive(clap::Args)]
#[group(id = "ice")]
pub struct Flags {
    /// Which tiles the player can push from [default: the file's own model; walk for a text board]
    #[arg(long, value_enum)]
    player: Option<Player>,
    /// Make the board need exactly this many pushes [default: any win will do]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=1_000_000))]
    pushes: Option<u32>,
    /// The states that one search may hold
    #[arg(long, value_name = "N", default_value_t = DEFAULT_MAX_STATES)]
    #[arg(value_parser = clap::value_parser!(u64).range(1..))]
    max_states: u64,
    /// The states to search in all
    #[arg(long, value_name = "N", default_value_t = RepairOptions::new(Player::Walk).budget)]
    total_states: u64,
}

#[derive(Serialize)]
struct Repaired<'a> {
    status: &'static str,
    pushes: usize,
    rows: Vec<String>,
    #[serde(flatten)]
    repair: &'a Repair,
}

pub fn run(source: &Source, common: &Common, flags: &Flags) -> Result<Answer> {
    let mut puzzle = output::warned(Puzzle::parse(source)?);
    puzzle.player = flags.player.unwrap_or(puzzle.player);
    let mut options = RepairOptions::new(puzzle.player);
    (options.pushes, options.max_states, options.budget) = (flags.pushes, flags.max_states, flags.total_states);
    let repair = match ice::repair(&puzzle.board, &options) {
        Ok(repair) => repair,
        Err(why) => {
            common.format.print(&why, || format!("Not repaired: {why}.\n"))?;
            return Ok(Answer::No);
        }
    };
    puzzle.board = repair.board.clone();
    if let Some(folder) = &common.save_dir {
        let recorded = Options(serde_json::Map::from_iter([("max-states".into(), flags.max_states.into())]));
        let mut request = Request::new(&recorded, 0);
        request.attachments = true;
        let level = puzzle.level(&repair.moves, &request)?;
        level.warnings.iter().for_each(output::warn);
        levelsmith::pack::save(&level, folder, common.overwrite)?;
    }
    let status = if repair.changes.is_empty() { "already-wins" } else { "repaired" };
    let rows = repair.board.to_string().lines().map(String::from).collect();
    common.format.print(&Repaired { status, pushes: repair.moves.len(), rows, repair: &repair }, || &repair)?;
    Ok(Answer::Yes)
}
