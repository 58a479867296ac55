//! The turnings and mirrorings under which a game's rules stay the same.

use std::collections::BTreeSet;

use super::game::Game;
use super::rule::{Commands, Motion, Pattern, Rule, RuleGroup};

/// One of the eight: the flips, and then the transposition.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Symmetry {
    pub transpose: bool,
    pub flip_x: bool,
    pub flip_y: bool,
}

impl Symmetry {
    fn of_motion(self, motion: Motion) -> Motion {
        let is_flipped = if motion.is_horizontal() { self.flip_x } else { self.flip_y };
        let motion = if is_flipped { motion.opposite() } else { motion };
        let transposed = [Motion::Left, Motion::Right, Motion::Up, Motion::Down, Motion::Action];
        if self.transpose { transposed[motion as usize] } else { motion }
    }

    /// What a rule does once it is turned, in a form that is equal for rules that do the same.
    fn of_rule(self, rule: &Rule) -> (Option<Motion>, Vec<Pattern>, bool, Commands) {
        let (direction, mut patterns) = (self.of_motion(rule.direction), rule.patterns.clone());
        for layer in patterns.iter_mut().flatten().flatten().flat_map(|cell| &mut cell.layers) {
            for motion in layer.moving.iter_mut().chain(&mut layer.push).flatten() {
                *motion = self.of_motion(*motion);
            }
        }
        if direction.is_backward() {
            for pattern in &mut patterns {
                pattern.reverse();
                pattern.iter_mut().for_each(|run| run.reverse());
            }
        }
        let axis = if direction.is_backward() { direction.opposite() } else { direction };
        ((rule.cells().count() > patterns.len()).then_some(axis), patterns, rule.rigid, rule.commands)
    }
}

impl Game {
    /// Those that map each group of rules to itself, the identity first.
    ///
    /// Which of two matches comes first is not compared, so a turned level plays alike but for how ties are broken.
    pub fn symmetries(&self) -> Vec<Symmetry> {
        let turned = |group: &RuleGroup, symmetry: Symmetry| -> BTreeSet<_> {
            group.rules.iter().map(|rule| symmetry.of_rule(rule)).collect()
        };
        let mut kept: Vec<Symmetry> = (0..8)
            .map(|bits| Symmetry { transpose: bits & 4 != 0, flip_x: bits & 1 != 0, flip_y: bits & 2 != 0 })
            .collect();
        for group in self.rules.groups() {
            let own = turned(group, Symmetry::default());
            kept.retain(|&symmetry| symmetry == Symmetry::default() || turned(group, symmetry) == own);
        }
        kept
    }
}
