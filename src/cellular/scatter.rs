//! Shuffles a level's cells into its start: apart where the board has room, and else beside those they cannot trade with.

use super::fixture::MOST_SLOTS;
use super::{Cell, Fixture};
use crate::grid::{Grid, Tile};
use crate::seed::Stream;

/// Moves for each cell that mix a start, and draw touching cells apart.
const MIXING_MOVES: usize = 12;
/// The most moves for each cell that go to parting cells that could trade.
const PARTING_MOVES: usize = 400;

/// A start for the level's cells on its board, which must have an open tile for each.
pub(crate) fn scatter(level: &Fixture, random: &mut Stream) -> Vec<Tile> {
    if let Some(tiles) = thrown(level, random) {
        return tiles;
    }
    let (mut tiles, mut others) = spaced_tiles(level);
    random.shuffle(&mut tiles);
    random.shuffle(&mut others);
    let has_room = tiles.len() >= level.cells().len();
    tiles.append(&mut others);
    let open = tiles.clone();
    tiles.truncate(level.cells().len());
    random.shuffle(&mut tiles);
    let mut occupants = Grid::new(level.width, level.height, None);
    (0..).zip(&tiles).for_each(|(cell, &tile)| occupants[tile] = Some(cell));
    let mut shuffler = Shuffler { cells: (0..).zip(level.cells()).map(Wares::of).collect(), occupants, tiles, open };
    if !has_room {
        shuffler.part(random);
    }
    for _ in 0..MIXING_MOVES * level.cells().len() {
        shuffler.try_move(1, 0, random);
    }
    shuffler.tiles
}

/// Throws the cells down one by one, apart. That is enough on a roomy board, and spares listing its tiles.
fn thrown(level: &Fixture, random: &mut Stream) -> Option<Vec<Tile>> {
    let (width, height) = level.size();
    let mut taken = Grid::new(width, height, false);
    let mut throw = || {
        let mut tries = (0..32).map(|_| Tile::new(random.between(0..=width - 1), random.between(0..=height - 1)));
        let is_clear =
            |tile: Tile| !taken[tile] && tile.neighbours().iter().all(|&next| taken.get(next) != Some(&true));
        let tile = tries.find(|&tile| is_clear(tile) && level.is_open(tile))?;
        taken[tile] = true;
        Some(tile)
    };
    level.cells().iter().map(|_| throw()).collect()
}

/// As many open tiles as can be with no two touching, and the other open tiles.
///
/// Without rocks that is one colour of a chessboard; with them it can be more. By König's theorem it is the dark tiles
/// that alternating paths reach from the unmatched dark tiles of a largest matching, and the light tiles that they miss.
fn spaced_tiles(level: &Fixture) -> (Vec<Tile>, Vec<Tile>) {
    let (width, height) = level.size();
    let is_open = Grid::from_fn(width, height, |tile| level.is_open(tile));
    let open: Vec<Tile> = is_open.tiles().filter(|&tile| is_open[tile]).collect();
    let is_dark = |tile: Tile| (tile.x + tile.y) % 2 == 0;
    let mut mate: Grid<Option<Tile>> = Grid::new(width, height, None);
    // The dark tile from which each tile was reached. A search that fails leaves its marks: no later path can cross them.
    let mut reached_from: Grid<Option<Tile>> = Grid::new(width, height, None);
    let mut reached = Vec::new();
    for root in open.iter().copied().filter(|&tile| is_dark(tile)) {
        reached.clear();
        reached.push(root);
        reached_from[root] = Some(root);
        let (mut next, mut end) = (0, None);
        while let (Some(&dark), None) = (reached.get(next), end) {
            next += 1;
            for light in dark.neighbours().into_iter().filter(|_| is_dark(dark)) {
                if is_open.get(light) == Some(&true) && reached_from[light].is_none() {
                    for tile in [Some(light), mate[light]].into_iter().flatten() {
                        reached_from[tile] = Some(dark);
                        reached.push(tile);
                    }
                    end = end.or(mate[light].is_none().then_some(light));
                }
            }
        }
        if end.is_some() {
            while let Some((light, dark)) = end.and_then(|light| Some((light, reached_from[light]?))) {
                mate[light] = Some(dark);
                end = mate[dark].replace(light);
            }
            reached.iter().for_each(|&tile| reached_from[tile] = None);
        }
    }
    open.into_iter().partition(|&tile| is_dark(tile) == reached_from[tile].is_some())
}

/// What shuffling sees of a cell.
#[derive(Clone, Copy)]
struct Wares {
    product: Option<u32>,
    /// The resources of its slots, filled up with a value that is no resource and no other cell's filler.
    resources: [u32; MOST_SLOTS],
}

impl Wares {
    fn of((index, cell): (u32, &Cell)) -> Wares {
        let resource = |at: usize| cell.slots.get(at).map_or(u32::MAX - index, |slot| slot.resource as u32);
        Wares { product: cell.product().map(|product| product as u32), resources: std::array::from_fn(resource) }
    }

    fn takes(&self, resource: u32) -> bool {
        self.resources.iter().fold(false, |takes, &own| takes | (own == resource))
    }

    /// What it costs for two cells to touch, beyond the touch itself. Each step outweighs several of the one below.
    fn temptation(&self, other: &Wares) -> i64 {
        let shared = self.resources.iter().filter(|&&resource| other.takes(resource)).count();
        match (self.product, other.product) {
            (None, None) => 0,
            // A myco tunes itself to any producer.
            (None, _) | (_, None) => 1000,
            _ if shared < 2 => 0,
            // They trade from the first tick.
            (Some(ours), Some(theirs)) if ours != theirs && self.takes(theirs) && other.takes(ours) => 1000,
            // They would trade once a third cell had supplied them.
            _ => 20,
        }
    }
}

/// Cells on a board, to be moved about.
struct Shuffler {
    cells: Vec<Wares>,
    tiles: Vec<Tile>,
    occupants: Grid<Option<u32>>,
    open: Vec<Tile>,
}

impl Shuffler {
    /// Parts the cells that could trade, as far as the moves allow.
    fn part(&mut self, random: &mut Stream) {
        let mut left = self.tiles.iter().map(|&tile| self.cost(tile, 0)).sum::<i64>() / 2;
        let moves = PARTING_MOVES * self.tiles.len();
        for made in 0..moves {
            if left == 0 {
                break;
            }
            // Early on a slight rise is allowed now and then, to get out of a corner.
            let slack = if made < moves / 2 && made % 8 == 0 { 20 } else { 0 };
            left += self.try_move(0, slack, random);
        }
    }

    /// The cost of what stands on a tile, with each of its neighbours.
    fn cost(&self, tile: Tile, touch: i64) -> i64 {
        let cell_at = |tile: Tile| Some(&self.cells[(*self.occupants.get(tile)?)? as usize]);
        let Some(cell) = cell_at(tile) else { return 0 };
        let neighbours = tile.neighbours().into_iter().filter_map(cell_at);
        neighbours.map(|other| touch + cell.temptation(other)).sum()
    }

    /// Exchanges a cell with what stands on another tile, unless the cost rises by more than `slack`; returns the rise.
    fn try_move(&mut self, touch: i64, slack: i64, random: &mut Stream) -> i64 {
        let (Some(&from), Some(&to)) = (random.pick(&self.tiles), random.pick(&self.open)) else { return 0 };
        let before = self.cost(from, touch) + self.cost(to, touch);
        self.exchange(from, to);
        let rise = self.cost(from, touch) + self.cost(to, touch) - before;
        if rise > slack {
            self.exchange(from, to);
            return 0;
        }
        rise
    }

    fn exchange(&mut self, one: Tile, other: Tile) {
        for (tile, cell) in [(one, self.occupants[other]), (other, self.occupants[one])] {
            self.occupants[tile] = cell;
            if let Some(cell) = cell {
                self.tiles[cell as usize] = tile;
            }
        }
    }
}
