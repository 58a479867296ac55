//! The moves step: it places the blocks and the pieces of their route, until the board needs exactly so many pushes.
//!
//! Working backwards from the goal proves nothing, since every new piece also offers stops that nobody planned. So
//! drawing a block back is just one of several random changes, and the solver judges each. A change that keeps or
//! raises the fewest pushes stays; one that lowers them stays now and then, to get off a local peak.
//!
//! Length alone leads to boards with so many states that no further change can be judged. So a climb that takes long
//! comes under *pressure*: states count against a board, setbacks are taken more readily, and more of the new pieces
//! are break blocks, which lengthen a route without closing it. Short levels are done before that, and stay open.

use super::change::Changer;
use super::{Attempt, Draft, Shortfall, Step};
use crate::grid::Tile;
use crate::ice::difficulty::needs_interaction;
use crate::ice::solve::Query;
use crate::ice::{Ground, Position, Slide, Verdict};

/// The states that judging one change may take, in the first attempts. Passing over the boards that need more is
/// quicker than solving them.
const TRIAL_STATES: u64 = 1500;

/// The work over which the pressure rises to its full: several times what 20 pushes take on an open board.
const PRESSURE_WORK: f64 = 500_000.0;

/// Settings of the climb with no pressure and with all, found by trials on 80 pushes in a 12 x 12 area. A change that
/// loses the worth of `n` pushes stays with the chance `exp(-n / TEMPERATURE)`.
const TEMPERATURE: [f64; 2] = [0.5, 1.5];
/// The pushes that a board loses in worth when its states grow by a factor of e.
const STATES_PENALTY: [f64; 2] = [0.0, 12.0];
const BREAK_SHARE: [f64; 2] = [0.2, 0.6];

/// Places the blocks, their route and the player's start on a board that has goals and no blocks.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct MovesStep {
    /// How many blocks.
    pub blocks: u32,
    /// The fewest pushes that must win.
    pub pushes: u32,
    /// Whether the solution may push a block straight back.
    pub allow_reversals: bool,
    /// Whether it must be impossible to bring the blocks home one after another.
    pub require_interaction: bool,
}

impl MovesStep {
    /// A step without reversals, and with no demand for interaction.
    pub fn new(blocks: u32, pushes: u32) -> MovesStep {
        MovesStep { blocks, pushes, allow_reversals: false, require_interaction: false }
    }
}

impl Step for MovesStep {
    fn apply(&self, draft: &mut Draft, attempt: &mut Attempt) -> Result<(), Shortfall> {
        if !draft.board.blocks.is_empty() || draft.board.count(Ground::is_goal) == 0 {
            return Err(Shortfall("needs-goals-and-no-blocks"));
        }
        let may_move_start = draft.board.start.is_none();
        if may_move_start {
            let plain: Vec<Tile> = draft.board.ground.tiles().filter(|&tile| draft.board.is_plain(tile)).collect();
            draft.board.start = attempt.stream.pick(&plain).copied();
        }
        draft.solution.clear();
        draft.placed.clear();
        let mut climb = Climb {
            step: self,
            attempt,
            current: draft.clone(),
            slides: Vec::new(),
            may_move_start,
            interacts: false,
            states: 0,
            work: 0,
            last_growth: 0,
        };
        let outcome = climb.run(draft);
        if may_move_start {
            settle_start(draft, attempt)?;
        }
        outcome
    }
}

struct Climb<'a, 'b> {
    step: &'a MovesStep,
    attempt: &'a mut Attempt<'b>,
    current: Draft,
    slides: Vec<Slide>,
    may_move_start: bool,
    /// Interaction is required, and the current board has it.
    interacts: bool,
    /// What solving the current board took.
    states: u64,
    /// States searched, and the like: now, and when the best board last grew.
    work: u64,
    last_growth: u64,
}

impl Climb<'_, '_> {
    /// Climbs until a finished board is in `best`, or the best has not grown for long.
    fn run(&mut self, best: &mut Draft) -> Result<(), Shortfall> {
        let (blocks, pushes) = (self.step.blocks as usize, self.step.pushes as usize);
        let height = |draft: &Draft| (draft.board.blocks.len(), draft.solution.len());
        let mut shortfall = Shortfall::TOO_FEW_PUSHES;
        while self.work - self.last_growth < self.patience(best) && !self.attempt.is_moot() {
            if !self.try_change() {
                continue;
            }
            if height(&self.current) > height(best) {
                best.clone_from(&self.current);
                self.last_growth = self.work;
            }
            if height(&self.current) == (blocks, pushes) {
                match self.finish() {
                    Ok(finished) => {
                        *best = finished;
                        return Ok(());
                    }
                    Err(why) => shortfall = why,
                }
            }
        }
        if best.board.blocks.len() < blocks {
            return Err(Shortfall("too-few-blocks"));
        }
        // A board that is short of pushes may be shown, so it is tidied as far as the proofs allow.
        let _ = best.tidy(self.attempt);
        Err(shortfall)
    }

    /// The work after which a climb that has not grown is given up for a fresh one.
    fn patience(&self, best: &Draft) -> u64 {
        let pushes = best.solution.len() as u64;
        // Each further push comes harder, and a longer climb is a greater loss to give up.
        300_000 + 600 * pushes.min(80).pow(2) + 1000 * self.overhead()
    }

    /// What a trial costs before its first state, in states.
    fn overhead(&self) -> u64 {
        10 + self.current.board.ground.values().len() as u64 / 16
    }

    /// The states that judging one change may take. A board that needs more is passed over.
    fn trial_states(&self) -> u64 {
        let states = TRIAL_STATES + 10 * self.current.solution.len() as u64;
        (states << (self.attempt.index % 16 / 4)).min(self.attempt.max_states)
    }

    /// A setting at the present pressure.
    fn pressed(&self, [none, full]: [f64; 2]) -> f64 {
        none + (full - none) * (self.work as f64 / PRESSURE_WORK).min(1.0)
    }

    /// Whether to go on from a board of so many pushes and states, rather than from the current one.
    fn prefers(&mut self, pushes: usize, states: u64) -> bool {
        // Below a hundred states or so, their number costs nothing.
        let growth = libm::log((states + 100) as f64 / (self.states + 100) as f64);
        let gain = pushes as f64 - self.current.solution.len() as f64 - self.pressed(STATES_PENALTY) * growth;
        let chance = libm::exp(gain / self.pressed(TEMPERATURE));
        self.attempt.stream.chance(chance)
    }

    /// Tries one random change, and says whether it stayed.
    fn try_change(&mut self) -> bool {
        let mut trial = self.current.clone();
        let lacks_blocks = trial.board.blocks.len() < self.step.blocks as usize;
        let (may_move_start, break_share) = (self.may_move_start, self.pressed(BREAK_SHARE));
        let (stream, slides) = (&mut self.attempt.stream, self.slides.as_slice());
        let changed = Changer { draft: &mut trial, stream, slides, may_move_start, break_share }.change(lacks_blocks);
        self.work += self.overhead();
        if changed.is_none() {
            return false;
        }
        // Each block that is still to come needs a push.
        let most = (self.step.pushes as usize + trial.board.blocks.len()).saturating_sub(self.step.blocks as usize);
        let query = Query::new(trial.player, self.trial_states()).within(most);
        let verdict = self.attempt.search.solve(&trial.board, query);
        let states = self.attempt.search.states();
        self.work += states;
        let Verdict::Solved(solution) = verdict else { return false };
        if trial.board.blocks.len() == self.current.board.blocks.len() && !self.prefers(solution.len(), states) {
            return false;
        }
        trial.solution = solution;
        let Ok(slides) = trial.slides() else { return false };
        if !self.step.allow_reversals && slides.iter().any(|slide| slide.reversal) {
            return false;
        }
        // Interaction is rarer than length, so once it is found it is kept.
        let interacts = self.step.require_interaction && self.has_interaction(&trial, query.max_states);
        if self.interacts && !interacts {
            return false;
        }
        (self.current, self.slides, self.interacts, self.states) = (trial, slides, interacts, states);
        true
    }

    fn has_interaction(&mut self, draft: &Draft, max_states: u64) -> bool {
        let interaction = needs_interaction(&mut self.attempt.search, &draft.board, draft.player, max_states);
        self.work += self.attempt.search.states();
        interaction == Some(true)
    }

    /// The current board, which has all its blocks and pushes, without its idle pieces.
    fn finish(&mut self) -> Result<Draft, Shortfall> {
        if self.step.require_interaction && !self.interacts {
            return Err(Shortfall::NO_INTERACTION);
        }
        let mut finished = self.current.clone();
        self.work += self.trial_states() * finished.placed.len() as u64;
        finished.tidy(self.attempt).inspect_err(|_| self.work += self.attempt.max_states)?;
        if self.step.require_interaction && !self.has_interaction(&finished, self.attempt.max_states) {
            return Err(Shortfall::NO_INTERACTION);
        }
        Ok(finished)
    }
}

/// Moves the start, within its region, to a tile that the solution uses, where it takes no room from garbage.
fn settle_start(draft: &mut Draft, attempt: &mut Attempt) -> Result<(), Shortfall> {
    let (used, position) = (draft.used_tiles()?, Position::new(&draft.board, draft.player));
    let suits = |tile: Tile| used[tile] && draft.board.is_plain(tile) && position.can_reach(tile);
    let tiles: Vec<Tile> = used.tiles().filter(|&tile| suits(tile)).collect();
    draft.board.start = attempt.stream.pick(&tiles).copied().or(draft.board.start);
    Ok(())
}
