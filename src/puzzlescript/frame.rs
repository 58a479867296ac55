//! The frame of a level: the wall round it, with whatever lies outside that.
//!
//! ```text
//! --####      FFFFFF
//! ###-.#      FFF--F      The inner wall is no part of it.
//! #@$#-#      F----F
//! ######      FFFFFF
//! ```

use super::language::{Board, ObjectId};
use super::rulebook::Rulebook;
use crate::grid::{Grid, Tile};

/// The places of a board, in reading order.
pub(super) fn tiles(board: &Board) -> impl Iterator<Item = (usize, usize)> + use<> {
    let width = board.width();
    (0..width * board.height()).map(move |at| (at % width, at / width))
}

pub(super) struct Frame {
    pub tiles: Grid<bool>,
    /// A tile of its wall, if that goes all the way round.
    pub wall: Option<Tile>,
}

impl Frame {
    pub fn of(rules: &Rulebook, board: &Board) -> Frame {
        let objects = |tile: Tile| board.objects(tile.x as usize, tile.y as usize);
        let contents = Grid::from_fn(board.width() as i32, board.height() as i32, |tile| {
            objects(tile).filter(|&object| !rules.is_background(object)).collect::<Vec<ObjectId>>()
        });
        let (right, bottom) = (contents.width() - 1, contents.height() - 1);
        let sides: [&dyn Fn(&Tile) -> bool; 4] =
            [&|tile| tile.x == 0, &|tile| tile.y == 0, &|tile| tile.x == right, &|tile| tile.y == bottom];
        let edge: Vec<Tile> = contents.tiles().filter(|tile| sides.iter().any(|side| side(tile))).collect();
        let has_player = |tile: &Tile| objects(*tile).any(|object| rules.is_player(object));
        let may_be_wall = |tile: &Tile| !contents[*tile].is_empty() && !has_player(tile);

        let mut on_edge: Vec<Tile> = edge.iter().copied().filter(may_be_wall).collect();
        on_edge.sort_by_key(|&tile| &contents[tile]);
        let commonest = on_edge.chunk_by(|&a, &b| contents[a] == contents[b]).max_by_key(|alike| alike.len());
        let wall = commonest.map(|alike| alike[0]);
        let is_wall = contents.map(|content| wall.is_some_and(|wall| *content == contents[wall]));

        let mut frame = contents.map(|_| false);
        let mut whole_sides = 0;
        for side in sides {
            let side: Vec<Tile> = edge.iter().copied().filter(side).collect();
            let is_goal = |tile: Tile| contents[tile].iter().any(|&object| rules.is_in_goal(object));
            if side.len() > 1 && side.iter().all(|&tile| is_wall[tile] && !is_goal(tile)) {
                side.iter().for_each(|&tile| frame[tile] = true);
                whole_sides += 1;
            }
        }
        let inside = flood(&is_wall, contents.tiles().filter(has_player).collect());
        let is_enclosed = inside.values().contains(&true) && edge.iter().all(|&tile| !inside[tile]);
        if is_enclosed {
            let outside = flood(&is_wall, edge.iter().copied().filter(|&tile| !is_wall[tile]).collect());
            let near = |tile: Tile| (0..9).map(move |n| Tile::new(tile.x + n % 3 - 1, tile.y + n / 3 - 1));
            for tile in contents.tiles().filter(|&tile| !inside[tile]) {
                frame[tile] |= near(tile).any(|near| outside.get(near).is_none_or(|&is_outside| is_outside));
            }
        }
        Frame { tiles: frame, wall: wall.filter(|_| is_enclosed || whole_sides == 4) }
    }

    pub fn has(&self, x: usize, y: usize) -> bool {
        self.tiles[Tile::new(x as i32, y as i32)]
    }
}

/// The tiles that can be reached from these without crossing a wall.
fn flood(is_wall: &Grid<bool>, mut ahead: Vec<Tile>) -> Grid<bool> {
    let mut reached = is_wall.map(|_| false);
    while let Some(tile) = ahead.pop() {
        if is_wall.get(tile) == Some(&false) && !std::mem::replace(&mut reached[tile], true) {
            ahead.extend(tile.neighbours());
        }
    }
    reached
}
