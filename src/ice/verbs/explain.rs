//! `explain` for an ice board.

use crate::ice::{self, DEFAULT_MAX_STATES, Player, Solver};

use crate::Result;
use crate::level::{Input, Report};

#[derive(clap::Args)]
pub(super) struct IceExplainFlags {
    /// Which tiles the player can push from [default: the file's own model; walk for a text board]
    #[arg(long, value_enum)]
    player: Option<Player>,
    /// The states that one search may hold
    #[arg(long, value_name = "N", default_value_t = DEFAULT_MAX_STATES)]
    #[arg(value_parser = clap::value_parser!(u64).range(1..))]
    max_states: u64,
}

pub(super) fn run(input: &Input, flags: IceExplainFlags) -> Result<Report> {
    let puzzle = super::open(input, flags.player)?;
    let explanation = ice::explain(&puzzle.board, &Solver::new(puzzle.player).max_states(flags.max_states));
    Report::new(explanation.won, &explanation, &explanation)
}
