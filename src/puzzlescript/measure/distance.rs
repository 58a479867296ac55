//! How far a position looks from a win, by the win conditions alone.

use crate::puzzlescript::engine::Engine;
use crate::puzzlescript::language::{Board, Quantifier, Selector, WinCondition};
use crate::puzzlescript::rulebook::Rulebook;

pub(in crate::puzzlescript) struct Distance<'a> {
    rules: &'a Rulebook,
    width: usize,
    /// The tiles of the two sides of a condition, kept so that measuring allocates nothing.
    sides: [Vec<usize>; 2],
}

/// Fills `found` with the tiles that a selector matches, in rising order.
fn select(engine: &Engine, state: &[u64], selector: &Selector, found: &mut Vec<usize>) {
    found.clear();
    selector.objects.iter().for_each(|&object| found.extend(engine.tiles_of(state, object)));
    if selector.objects.len() > 1 {
        found.sort_unstable();
        let least = if selector.all { selector.objects.len() } else { 1 };
        *found = found.chunk_by(|a, b| a == b).filter(|run| run.len() >= least).map(|run| run[0]).collect();
    }
}

impl<'a> Distance<'a> {
    pub fn new(rules: &'a Rulebook, board: &Board) -> Distance<'a> {
        Distance { rules, width: board.width(), sides: Default::default() }
    }

    pub fn of(&mut self, engine: &Engine, state: &[u64]) -> u32 {
        let conditions = &self.rules.game.win_conditions;
        conditions.iter().map(|condition| self.of_condition(engine, state, condition)).sum()
    }

    /// It is 0 just if the condition holds.
    pub fn of_condition(&mut self, engine: &Engine, state: &[u64], condition: &WinCondition) -> u32 {
        let ([subjects, places], width) = (&mut self.sides, self.width);
        select(engine, state, &condition.subject, subjects);
        let Some(on) = &condition.on else {
            return match condition.quantifier {
                Quantifier::No => subjects.len() as u32,
                Quantifier::Some => u32::from(subjects.is_empty()),
                Quantifier::All => 0,
            };
        };
        select(engine, state, on, places);
        let nearest = |tile: &usize, goals: &[usize]| {
            let apart = |goal: &usize| (tile % width).abs_diff(goal % width) + (tile / width).abs_diff(goal / width);
            goals.iter().map(apart).min().unwrap_or(1) as u32
        };
        match condition.quantifier {
            Quantifier::No => subjects.iter().filter(|tile| places.binary_search(tile).is_ok()).count() as u32,
            Quantifier::Some => subjects.iter().map(|tile| nearest(tile, places)).min().unwrap_or(1),
            // In `all target on crate` it is the crates that travel.
            Quantifier::All if subjects.len() == places.len() && self.rules.motions.is_fixed(&condition.subject) => {
                let uncovered = subjects.iter().any(|tile| places.binary_search(tile).is_err());
                places.iter().map(|tile| nearest(tile, subjects)).sum::<u32>().max(uncovered.into())
            }
            Quantifier::All => subjects.iter().map(|tile| nearest(tile, places)).sum(),
        }
    }
}
