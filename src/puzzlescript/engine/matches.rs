//! Applies a rule's matches one at a time, in the language's order, where they cannot be applied at once.

use super::bits;
use super::layout::Layout;
use super::machine::{Machine, RunawayKind};
use super::program::{CellRun, CompiledRule, Program};
use crate::puzzlescript::language::rule::Motion;

/// Matches of one rule, at 12 bytes each. Only two `...` on a huge level come near it.
const MOST_MATCHES: usize = 1 << 22;

/// The first tile of each run of a pattern, which has three at most.
type Match = [u32; 3];

/// A pattern's part of the list, and the match in hand.
#[derive(Clone, Copy, Debug)]
struct Cursor {
    start: usize,
    end: usize,
    at: usize,
}

#[derive(Clone, Debug, Default)]
pub struct Matches {
    list: Vec<Match>,
    cursors: Vec<Cursor>,
    first_tiles: Vec<u32>,
}

/// Finds a pattern's later runs beyond its first.
struct GapWalk<'a> {
    layout: &'a Layout,
    direction: Motion,
    runs: &'a [CellRun],
    found: &'a [u64],
}

impl GapWalk<'_> {
    /// Lists the ways to place the runs from `next` on, the shortest gaps first, and gives the tiles looked at.
    fn extend(&self, mut placed: Match, next: usize, list: &mut Vec<Match>) -> usize {
        let Some(run) = self.runs.get(next) else {
            list.push(placed);
            return 0;
        };
        let (layout, from) = (self.layout, placed[next - 1] as usize);
        let (x, y) = ((from as u32 / layout.height as u32) as usize, (from as u32 % layout.height as u32) as usize);
        let (place, side) = if self.direction.is_horizontal() { (x, layout.width) } else { (y, layout.height) };
        let (stride, is_backward) = (layout.stride(self.direction), self.direction.is_backward());
        let distances = if is_backward { run.length..place + 1 } else { self.runs[next - 1].length..side - place };
        let (found, mut looked) = (&self.found[next * layout.padded_words..], distances.len());
        for distance in distances {
            let tile = if is_backward { from - distance * stride } else { from + distance * stride };
            if bits::is_set(found, tile) && list.len() < MOST_MATCHES {
                placed[next] = tile as u32;
                looked += self.extend(placed, next + 1, list);
            }
        }
        looked
    }
}

impl Machine {
    /// Lists each pattern's matches from the tiles found for its runs, and says whether all have some.
    pub(super) fn list_matches(&mut self, program: &Program, rule: &CompiledRule) -> bool {
        let (layout, Matches { list, cursors, first_tiles }) = (&program.layout, &mut self.matches);
        list.clear();
        cursors.clear();
        for runs in &rule.patterns {
            let found = &self.found[runs.start * layout.padded_words..];
            first_tiles.clear();
            bits::tiles(&found[..layout.words]).for_each(|tile| first_tiles.push(tile as u32));
            if rule.direction.is_horizontal() {
                first_tiles.sort_unstable_by_key(|&tile| (tile % layout.height as u32, tile));
            }
            let (walk, start) =
                (GapWalk { layout, direction: rule.direction, runs: &rule.runs[runs.clone()], found }, list.len());
            for &tile in first_tiles.iter() {
                self.work += 1 + walk.extend([tile, 0, 0], 1, list) as u64;
                if list.len() >= MOST_MATCHES || self.work > self.work_limit {
                    self.work = self.work.max(self.work_limit + 1);
                    self.report(rule.line, RunawayKind::Work);
                    return false;
                }
            }
            if list.len() == start {
                return false;
            }
            cursors.push(Cursor { start, end: list.len(), at: start });
        }
        true
    }

    /// Applies every combination of the patterns' matches that still holds, the first pattern changing fastest.
    pub(super) fn apply_in_order(&mut self, rule: &CompiledRule) -> bool {
        let mut has_changed = false;
        loop {
            self.work += 4 * rule.runs.len() as u64;
            let spoilt = (0..rule.patterns.len()).rfind(|&pattern| has_changed && !self.still_matches(rule, pattern));
            if spoilt.is_none() {
                has_changed |= self.apply_combination(rule);
            }
            // Nothing is applied while a spoilt match is in hand, so the rest of its combinations can be passed over.
            let cursors = &mut self.matches.cursors;
            let turning =
                (spoilt.unwrap_or(0)..cursors.len()).find(|&index| cursors[index].at + 1 < cursors[index].end);
            let Some(turning) = turning else { return has_changed };
            cursors[turning].at += 1;
            cursors[..turning].iter_mut().for_each(|cursor| cursor.at = cursor.start);
            if self.is_overworked(rule.line) {
                return has_changed;
            }
        }
    }

    fn still_matches(&self, rule: &CompiledRule, pattern: usize) -> bool {
        let tiles = self.matches.list[self.matches.cursors[pattern].at];
        let mut runs = rule.runs[rule.patterns[pattern].clone()].iter().zip(tiles);
        runs.all(|(run, tile)| run.filter.holds_at(&self.boards, tile as usize))
    }

    fn apply_combination(&mut self, rule: &CompiledRule) -> bool {
        let mut has_changed = false;
        for (runs, cursor) in rule.patterns.iter().zip(&self.matches.cursors) {
            for (run, tile) in rule.runs[runs.clone()].iter().zip(self.matches.list[cursor.at]) {
                let tile = tile as usize;
                has_changed |= run.writes.apply(&mut self.boards, tile / 64, 1 << (tile % 64));
                for (distance, layers) in &run.rigid_layers {
                    has_changed |= self.rigid.mark(tile + distance, layers, rule.rigid_number);
                }
            }
        }
        has_changed
    }
}
