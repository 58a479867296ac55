//! The garbage step: stop and break blocks that hide the route, kept only where the fewest pushes stay the same.

use super::{Attempt, Draft, Shortfall, Step};
use crate::grid::Tile;
use crate::ice::Ground;
use crate::ice::difficulty::needs_interaction;

/// A piece that opened a shortcut may fit once later pieces have closed it, so the open tiles are tried again.
const PASSES: u32 = 4;

/// Break blocks multiply the states. The first pass refuses a piece after which the proof takes more than this, or
/// than thrice what it took before any garbage; each later pass allows four times as many.
const FIRST_PASS_STATES: u64 = 5_000;

/// Scatters garbage on the tiles that the draft's solution leaves open.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct GarbageStep {
    /// The share of open tiles that get a piece, rounded up.
    pub density: f64,
    /// The chance that a piece is a break block.
    pub break_chance: f64,
    /// Whether to refuse a piece that lets the blocks be brought home one after another.
    pub keep_interaction: bool,
}

impl GarbageStep {
    /// A step that does not look at interaction.
    pub fn new(density: f64, break_chance: f64) -> GarbageStep {
        GarbageStep { density, break_chance, keep_interaction: false }
    }

    /// Adds what is missing of the garbage. Pieces go down in batches that grow while they hold and shrink to one
    /// when they do not, which spares most of the proofs.
    fn fill(&self, draft: &mut Draft, attempt: &mut Attempt, first_pass_states: u64) -> Result<(), Shortfall> {
        let used = draft.used_tiles()?;
        let mut open: Vec<Tile> = used.tiles().filter(|&tile| !used[tile] && draft.board.is_plain(tile)).collect();
        // A hair less, so that 0.07 of 100 tiles is 7 pieces and not the 8 that its binary product rounds up to.
        let wanted =
            (self.density.min(1.0) * (open.len() + draft.garbage.len()) as f64 * (1.0 - 1e-12)).ceil() as usize;
        let piece = |_| if attempt.stream.chance(self.break_chance) { Ground::Break } else { Ground::Stop };
        let mut pieces: Vec<Ground> = (draft.garbage.len()..wanted).map(piece).collect();
        let mut batch = 1;
        for pass in 0..PASSES {
            let max_states = (first_pass_states << (2 * pass)).min(attempt.max_states);
            attempt.stream.shuffle(&mut open);
            let mut refused = Vec::new();
            while !pieces.is_empty() && !open.is_empty() && !attempt.is_moot() {
                batch = batch.min(pieces.len()).min(open.len());
                let (first_tile, first_piece) = (open.len() - batch, pieces.len() - batch);
                if self.try_pieces(draft, attempt, &open[first_tile..], &pieces[first_piece..], max_states) {
                    draft.garbage.extend(open.drain(first_tile..));
                    pieces.truncate(first_piece);
                    batch += batch.div_ceil(2);
                } else if batch == 1 {
                    refused.extend(open.pop());
                } else {
                    batch /= 2;
                }
            }
            open.append(&mut refused);
        }
        if pieces.is_empty() { Ok(()) } else { Err(Shortfall("no-room-for-garbage")) }
    }

    /// Puts pieces down, and takes them up again unless the solution still wins and is still the shortest.
    fn try_pieces(
        &self,
        draft: &mut Draft,
        attempt: &mut Attempt,
        tiles: &[Tile],
        pieces: &[Ground],
        max_states: u64,
    ) -> bool {
        tiles.iter().zip(pieces).for_each(|(&tile, &piece)| draft.board.ground[tile] = piece);
        let holds = draft.slides().is_ok()
            && draft.has_shortcut(attempt, max_states) == Ok(false)
            && (!self.keep_interaction
                || needs_interaction(&mut attempt.search, &draft.board, draft.player, attempt.max_states)
                    == Some(true));
        if !holds {
            tiles.iter().for_each(|&tile| draft.board.ground[tile] = Ground::Floor);
        }
        holds
    }
}

impl Step for GarbageStep {
    fn apply(&self, draft: &mut Draft, attempt: &mut Attempt) -> Result<(), Shortfall> {
        if self.density <= 0.0 {
            return Ok(());
        }
        if draft.has_shortcut(attempt, attempt.max_states)? {
            return Err(Shortfall("solution-is-not-shortest"));
        }
        let first_pass_states = FIRST_PASS_STATES.max(attempt.search.states() * 3);
        // Garbage may close the shortcut that a piece of the route was there for. That piece goes, and opens a tile.
        loop {
            self.fill(draft, attempt, first_pass_states)?;
            if !draft.tidy(attempt)? {
                return Ok(());
            }
        }
    }
}
