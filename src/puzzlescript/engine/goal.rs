//! The win conditions on bitboards: whether they hold, and a guess at how far off that is.

use std::sync::Arc;

use super::bits::{self, Filter, Shifted};
use super::effects::Feature;
use super::layout::BitLayout;
use crate::puzzlescript::language::{Game, Quantifier, Selector};

/// Pairs of tiles that one guess may compare. Past this it only counts them.
const MOST_PAIRS: usize = 4096;

/// The tiles that are all of these selectors, each taken as it is or, if marked false, as its opposite.
pub fn select(layout: &BitLayout, everywhere: &Arc<[u64]>, parts: &[(Option<&Selector>, bool)]) -> Filter {
    let mut filter = Filter::new(everywhere.clone());
    for &(selector, is_wanted) in parts {
        let Some(selector) = selector else { continue };
        let boards = selector.objects.iter().map(|&object| Shifted::new(layout.start(Feature::Object(object)), 0));
        if selector.all == is_wanted {
            boards.for_each(|board| filter.require([board], is_wanted));
        } else {
            filter.require(boards, is_wanted);
        }
    }
    filter
}

#[derive(Debug)]
struct CompiledCondition {
    quantifier: Quantifier,
    /// The tiles that meet a `some`, or that break an `all` or a `no`.
    deciding: Filter,
    /// Where there is an `on`: the subjects that are not on one, and those that have no subject.
    apart: Option<[Filter; 2]>,
}

#[derive(Debug)]
pub struct Goal {
    conditions: Vec<CompiledCondition>,
    has_conditions: bool,
    player: Filter,
}

/// Lists that a guess fills.
#[derive(Clone, Debug, Default)]
pub struct GuessLists([Vec<(u32, u32)>; 3]);

impl Goal {
    pub fn new(game: &Game, layout: &BitLayout, everywhere: &Arc<[u64]>) -> Goal {
        let mut conditions = Vec::new();
        for written in &game.win_conditions {
            let (subject, on, is_all) =
                (Some(&written.subject), written.on.as_ref(), written.quantifier == Quantifier::All);
            let tiles = |has_subject, is_on| select(layout, everywhere, &[(subject, has_subject), (on, is_on)]);
            // With no `on`, an `all` always holds.
            if on.is_some() || !is_all {
                let apart = on.map(|_| [tiles(true, false), tiles(false, true)]);
                conditions.push(CompiledCondition {
                    quantifier: written.quantifier,
                    deciding: tiles(true, !is_all),
                    apart,
                });
            }
        }
        let player = select(layout, everywhere, &[(Some(&game.player), true)]);
        Goal { conditions, has_conditions: !game.win_conditions.is_empty(), player }
    }

    #[inline(always)]
    pub fn is_met<const N: usize>(&self, boards: &[u64], found: &mut [u64]) -> bool {
        for condition in &self.conditions {
            if condition.deciding.find::<N>(boards, found) != (condition.quantifier == Quantifier::Some) {
                return false;
            }
        }
        self.has_conditions
    }

    /// Roughly the inputs still needed: for each tile that is wrong, the way to what would mend it, and the player's
    /// way to the nearest such tile.
    pub fn distance<const N: usize>(
        &self,
        layout: &BitLayout,
        boards: &[u64],
        found: &mut [u64],
        lists: &mut GuessLists,
    ) -> u32 {
        let [players, subjects, partners] = &mut lists.0;
        let mut list = |filter: &Filter, tiles: &mut Vec<(u32, u32)>| {
            filter.find::<N>(boards, found);
            let height = layout.height as u32;
            tiles.clear();
            tiles.extend(bits::tiles(&found[..layout.words]).map(|tile| (tile as u32 / height, tile as u32 % height)));
        };
        list(&self.player, players);
        let mut total = 0u32;
        for condition in &self.conditions {
            list(&condition.deciding, subjects);
            if subjects.is_empty() != (condition.quantifier == Quantifier::Some) {
                continue;
            }
            partners.clear();
            if let Some([loose, free]) = condition.apart.as_ref().filter(|_| condition.quantifier != Quantifier::No) {
                list(loose, subjects);
                list(free, partners);
            }
            let work = match condition.quantifier {
                Quantifier::Some => 1 + 2 * gaps(subjects, partners).min().unwrap_or(0),
                _ => 4 * subjects.len() as u32 + 2 * gaps(subjects, partners).sum::<u32>(),
            };
            // Either side of an `on` may be the one that moves, and a player is near work at both.
            let approach = gaps(players, subjects).chain(gaps(players, partners)).min().unwrap_or(0);
            total = total.saturating_add(work + approach);
        }
        total
    }
}

/// For each of `from`, the tiles to the nearest of `to`.
fn gaps(from: &[(u32, u32)], to: &[(u32, u32)]) -> impl Iterator<Item = u32> {
    let from = if from.len() * to.len() > MOST_PAIRS { &[] } else { from };
    from.iter().filter_map(move |a| to.iter().map(|b| a.0.abs_diff(b.0) + a.1.abs_diff(b.1)).min())
}
