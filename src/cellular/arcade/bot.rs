//! Playing by itself: a bot that looks ahead through its hand, and random play to compare it with.
//!
//! The bot sees what a player sees, and never the cards to come. It runs a narrow beam search over the order and the
//! places of its hand. A guess from neighbours' slots picks the few placements that are worth simulating.

use std::cmp::Reverse;

use serde::Serialize;

use super::table::{self, DealtCell, PlacedCells, Table};
use super::{Game, Placement};
use crate::grid::{Grid, Tile};
use crate::seed::Stream;

/// Lines of play kept at each depth, and placements simulated from each. Wider searches score little more.
const BEAM: usize = 3;
const TRIED: usize = 8;

/// Cards looked ahead, however large the hand.
const DEPTH: usize = 3;

/// The worth of a point scored; of a cell by how many of its needs are unfed; and of each pair in a glowing group.
const POINT: i64 = 30;
const BY_UNFED: [i64; 4] = [6, -4, -10, -14];
const GLOWING_PAIR: i64 = 2;

/// The cost of a starving cell with no empty tile beside it, which little can still feed.
const WALLED_IN: i64 = 8;

/// Who makes the moves.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum, Serialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Strategy {
    /// Looks ahead through its hand
    #[default]
    Bot,
    /// Puts any cell on any empty tile
    Random,
}

/// Some of the hand, played out.
#[derive(Clone)]
struct Line {
    first: Option<Placement>,
    board: PlacedCells,
    /// A bit for each place of the hand that has been played.
    played: u32,
    points: u64,
    /// Summed over the line's positions, so that sooner is better.
    worth: i64,
}

impl Game {
    /// Plays up to `turns` more turns.
    pub fn autoplay(&mut self, strategy: Strategy, turns: u64) {
        for _ in 0..turns {
            let Some(placement) = self.suggest(strategy) else { break };
            self.place_unchecked(placement);
        }
    }

    /// The move that a strategy would make; `None` once the game is over.
    pub fn suggest(&mut self, strategy: Strategy) -> Option<Placement> {
        match strategy {
            Strategy::Bot => self.look_ahead(),
            Strategy::Random => {
                let mut stream = Stream::new(self.seed, "arcade play", self.moves.len() as u64);
                let cards = self.cards_of(&self.board);
                let empty: Vec<Tile> = cards.tiles().filter(|&tile| cards[tile].is_none()).collect();
                let &Tile { x, y } = stream.pick(&empty)?;
                Some(Placement { hand: stream.below(self.hand.len()), x, y })
            }
        }
    }

    fn cards_of(&self, board: &PlacedCells) -> Grid<Option<DealtCell>> {
        let mut cards = Grid::new(self.options.width, self.options.height, None);
        board.iter().for_each(|&(card, tile)| cards[tile] = Some(card));
        cards
    }

    fn look_ahead(&mut self) -> Option<Placement> {
        let mut beam = vec![Line { first: None, board: self.board.clone(), played: 0, points: 0, worth: 0 }];
        for _ in 0..self.hand.len().min(DEPTH) {
            let mut next = Vec::with_capacity(BEAM * TRIED);
            for line in &beam {
                let mut cards = self.cards_of(&line.board);
                for placement in promising(&cards, &self.hand, line.played) {
                    next.push(extend(line, placement, self.hand[placement.hand], &mut cards, &mut self.table));
                }
            }
            if next.is_empty() {
                break;
            }
            next.sort_by_key(|line| Reverse(line.worth));
            next.truncate(BEAM);
            beam = next;
        }
        beam[0].first
    }
}

/// The unplayed cards and empty tiles that suit their neighbours best; the central ones first among equals.
fn promising(
    cards: &Grid<Option<DealtCell>>,
    hand: &[DealtCell],
    played: u32,
) -> impl Iterator<Item = Placement> + use<> {
    let centre = Tile::new(cards.width() / 2, cards.height() / 2);
    let mut ranked = Vec::new();
    for tile in cards.tiles().filter(|&tile| cards[tile].is_none()) {
        let neighbours = tile.neighbours().map(|next| cards.get(next).copied().flatten());
        for (place, &card) in hand.iter().enumerate().filter(|(place, _)| played >> place & 1 == 0) {
            let suits: u32 = neighbours.iter().flatten().map(|&other| suit(card, other)).sum();
            ranked.push((Reverse(suits), tile.distance(centre), tile, place));
        }
    }
    if ranked.len() > TRIED {
        ranked.select_nth_unstable(TRIED);
        ranked.truncate(TRIED);
    }
    ranked.sort_unstable();
    ranked.into_iter().map(|(_, _, Tile { x, y }, hand)| Placement { hand, x, y })
}

/// Two cells trade only if they share two resources, and do best when each makes what the other needs.
fn suit(card: DealtCell, other: DealtCell) -> u32 {
    let ((makes, needs), (other_makes, other_needs)) = (card.bits(), other.bits());
    let shared = ((makes | needs) & (other_makes | other_needs)).count_ones();
    match shared {
        _ if card == DealtCell::RedMyco || other == DealtCell::RedMyco => 4,
        0 | 1 => 0,
        _ => shared + 2 * ((makes & other_needs) | (needs & other_makes)).count_ones(),
    }
}

fn extend(
    line: &Line,
    placement: Placement,
    card: DealtCell,
    cards: &mut Grid<Option<DealtCell>>,
    table: &mut Table,
) -> Line {
    let tile = Tile::new(placement.x, placement.y);
    let mut board = Vec::with_capacity(line.board.len() + 1);
    board.extend(line.board.iter().copied().chain([(card, tile)]));
    let groups = table.run(&board);

    cards[tile] = Some(card);
    let mut worth = 0;
    for (cell, &(_, tile)) in board.iter().enumerate() {
        let unfed = table.sim.unfed_needs(cell).count();
        let walled_in = unfed > 0 && tile.neighbours().iter().all(|&next| cards.get(next) != Some(&None));
        worth += BY_UNFED[unfed] - WALLED_IN * i64::from(walled_in);
    }
    cards[tile] = None;
    worth += groups.iter().map(|group| GLOWING_PAIR * (group.len() * (group.len() - 1) / 2) as i64).sum::<i64>();

    let points = line.points + table::clear(&mut board, &groups);
    let worth = line.worth + worth + POINT * points as i64;
    Line { first: line.first.or(Some(placement)), board, played: line.played | 1 << placement.hand, points, worth }
}
