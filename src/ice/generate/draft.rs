//! What the steps of generating hand one another.

use std::fmt;

use crate::grid::{Grid, Tile};
use crate::ice::solve::{Guided, Query};
use crate::ice::{Board, Ground, Player, Push, Slide, Verdict};
use crate::search::Ticket;
use crate::seed::Stream;

/// The states that one proof may hold while generating. A board that needs more is passed over, which is quicker than
/// proving it, and keeps the finished level quick to verify.
pub(super) const PROOF_STATES: u64 = 100_000;

/// One stage of making a board. A closure of the same signature is a step too.
pub trait Step: Send + Sync {
    /// Changes the draft. A step that falls short leaves its best in the draft.
    fn apply(&self, draft: &mut Draft, attempt: &mut Attempt) -> Result<(), Shortfall>;
}

impl<F: Fn(&mut Draft, &mut Attempt) -> Result<(), Shortfall> + Send + Sync> Step for F {
    fn apply(&self, draft: &mut Draft, attempt: &mut Attempt) -> Result<(), Shortfall> {
        self(draft, attempt)
    }
}

/// Why a step could not do all that it was asked, in a few fixed words such as `too-few-pushes`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shortfall(pub &'static str);

impl Shortfall {
    pub(super) const TOO_FEW_PUSHES: Shortfall = Shortfall("too-few-pushes");
    pub(super) const GAVE_UP: Shortfall = Shortfall("proof-gave-up");
    pub(super) const NO_INTERACTION: Shortfall = Shortfall("no-interaction");
    pub(super) const BROKEN_SOLUTION: Shortfall = Shortfall("solution-does-not-win");
}

impl fmt::Display for Shortfall {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.0)
    }
}

impl std::error::Error for Shortfall {}

/// One go at making a board: its random draws, and the solver that its steps share.
pub struct Attempt<'a> {
    /// The only source of chance that a step may use.
    pub stream: Stream,
    /// The states that one proof may hold.
    pub max_states: u64,
    pub(super) index: u64,
    pub(super) ticket: Option<Ticket<'a>>,
    pub(super) search: Guided,
}

impl Attempt<'_> {
    /// The attempt of this number for a seed. Later ones allow their trial boards more states.
    pub fn new(seed: u64, index: u64) -> Self {
        let stream = Stream::new(seed, "ice", index);
        Attempt { stream, max_states: PROOF_STATES, index, ticket: None, search: Guided::default() }
    }

    /// True once other attempts have ended the search, so that a long step may as well return.
    pub fn is_moot(&self) -> bool {
        self.ticket.is_some_and(|ticket| ticket.is_moot())
    }
}

/// A board in the making.
#[derive(Clone, Debug)]
pub struct Draft {
    /// The board so far.
    pub board: Board,
    /// The model under which it is proven.
    pub player: Player,
    /// A shortest solution of the board so far.
    pub solution: Vec<Push>,
    /// The pieces that are there only to hide the route.
    pub garbage: Vec<Tile>,
    /// The tiles that hold a stop or break block of the moves step, which later steps may take away again.
    pub(super) placed: Vec<Tile>,
}

impl Draft {
    /// A draft that starts from an area.
    pub fn new(area: Board, player: Player) -> Draft {
        Draft { board: area, player, solution: Vec::new(), garbage: Vec::new(), placed: Vec::new() }
    }

    pub(super) fn slides(&self) -> Result<Vec<Slide>, Shortfall> {
        self.board.replay(self.player, &self.solution).map_err(|_| Shortfall::BROKEN_SOLUTION)
    }

    /// The tiles that the solution slides a block over or pushes from.
    pub(super) fn used_tiles(&self) -> Result<Grid<bool>, Shortfall> {
        let mut used = self.board.ground.map(|_| false);
        for slide in self.slides()? {
            slide.tiles().chain([slide.push.stance()]).for_each(|tile| used[tile] = true);
        }
        Ok(used)
    }

    /// Whether something shorter than the solution wins.
    pub(super) fn has_shortcut(&self, attempt: &mut Attempt, max_states: u64) -> Result<bool, Shortfall> {
        let Some(fewer) = self.solution.len().checked_sub(1) else { return Ok(false) };
        match attempt.search.solve(&self.board, Query::new(self.player, max_states).within(fewer)) {
            Verdict::GaveUp => Err(Shortfall::GAVE_UP),
            verdict => Ok(verdict.moves().is_some()),
        }
    }

    /// Takes away each placed piece that neither stops a block in the solution nor closes a shortcut, and says
    /// whether there was one. Where the proof gives up, a break block just stays; a stop block fails the board.
    pub(super) fn tidy(&mut self, attempt: &mut Attempt) -> Result<bool, Shortfall> {
        let mut serving: Vec<Tile> = self.slides()?.iter().filter_map(|slide| slide.obstacle()).collect();
        serving.sort();
        self.placed.retain(|&tile| self.board.ground.get(tile).is_some_and(|ground| ground.is_piece()));
        let pieces = self.placed.len();
        // A shortcut may itself rest on an idle piece, so taking one away can leave another idle.
        loop {
            let before = self.placed.len();
            let mut failure = None;
            for tile in self.placed.clone().into_iter().filter(|tile| serving.binary_search(tile).is_err()) {
                let piece = std::mem::replace(&mut self.board.ground[tile], Ground::Floor);
                match self.has_shortcut(attempt, attempt.max_states) {
                    Ok(false) => self.placed.retain(|&placed| placed != tile),
                    needed => {
                        self.board.ground[tile] = piece;
                        failure = failure.or(needed.err().filter(|_| piece == Ground::Stop));
                    }
                }
            }
            if self.placed.len() == before {
                return failure.map_or(Ok(before < pieces), Err);
            }
        }
    }
}
