//! `explain` for an ice board.

use anyhow::Result;
use levelsmith::ice::{self, DEFAULT_MAX_STATES, Player, Puzzle, Solver};
use levelsmith::text::Source;

use super::Common;
use crate::cli::output::{self, Answer};

#[derive(clap::Args)]
#[group(id = "ice")]
pub struct Flags {
    /// Which tiles the player can push from [default: the file's own model; walk for a text board]
    #[arg(long, value_enum)]
    player: Option<Player>,
    /// The states that one search may hold
    #[arg(long, value_name = "N", default_value_t = DEFAULT_MAX_STATES)]
    #[arg(value_parser = clap::value_parser!(u64).range(1..))]
    max_states: u64,
}

pub fn run(source: &Source, common: &Common, flags: &Flags) -> Result<Answer> {
    let puzzle = output::warned(Puzzle::parse(source)?);
    let solver = Solver::new(flags.player.unwrap_or(puzzle.player)).max_states(flags.max_states);
    let explanation = ice::explain(&puzzle.board, &solver);
    common.format.print(&explanation, || &explanation)?;
    Ok(explanation.won.into())
}
