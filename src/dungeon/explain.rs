//! What parts the start from the exit: the fewest walls that stand between them.

use std::collections::VecDeque;

use serde::Serialize;

use super::Map;
use super::survey::Survey;
use crate::grid::{Direction, Grid, Tile};
use crate::text::counted;

/// A message names this many walls, and counts the rest.
const WALLS_NAMED: usize = 12;

/// Whether the exit can be reached, and if not, what stands in the way.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Explanation {
    /// Whether the exit can be reached.
    pub won: bool,
    /// The floor tiles that can be reached from the start.
    pub start_floor: usize,
    /// The floor tiles that can be reached from the exit.
    pub exit_floor: usize,
    /// The floor tiles that can be reached from neither.
    pub other_floor: usize,
    /// The fewest walls whose removal joins the two, in order from the start.
    pub walls: Vec<Tile>,
    /// All this in words.
    pub message: String,
    /// The map's rows, with `X` for those walls.
    pub map: String,
}

impl Map {
    /// Says whether the exit can be reached, and what stands in the way.
    pub fn explain(&self) -> Explanation {
        let from_start = Survey::new(&self.floor, self.start);
        let (distance, start_floor) = (from_start.distance(self.exit), from_start.reached().len());
        let rest = self.floor.values().iter().filter(|&&is_floor| is_floor).count() - start_floor;
        let (exit_floor, other_floor, walls, message);
        if let Some(distance) = distance {
            (exit_floor, other_floor, walls) = (start_floor, rest, Vec::new());
            let sealed =
                if rest > 0 { format!("; {} cannot be reached", counted(rest, "floor tile")) } else { String::new() };
            message = format!("the exit can be reached, in {}{sealed}", counted(distance as usize, "step"));
        } else {
            exit_floor = Survey::new(&self.floor, self.exit).reached().len();
            (other_floor, walls) = (rest - exit_floor, self.fewest_walls());
            let named: Vec<String> = walls.iter().take(WALLS_NAMED).map(Tile::to_string).collect();
            message = format!(
                "the exit cannot be reached: the start at {} is shut in with {}, and the exit at {} with {}. \
                 Removing {} joins them: {}{}",
                self.start,
                counted(start_floor, "floor tile"),
                self.exit,
                exit_floor,
                counted(walls.len(), "wall"),
                named.join(" "),
                if walls.len() > WALLS_NAMED { " ..." } else { "" },
            );
        }
        let map = self.marked(&walls, b'X');
        Explanation { won: distance.is_some(), start_floor, exit_floor, other_floor, walls, message, map }
    }

    /// A breadth-first search in which floor costs nothing and a wall costs one. The cost lies in the tile, not in the
    /// step, so the first way found to each tile is a cheapest.
    fn fewest_walls(&self) -> Vec<Tile> {
        let mut way_back: Grid<Option<Direction>> = self.floor.map(|_| None);
        let mut queue = VecDeque::from([self.exit]);
        while let Some(tile) = queue.pop_front().filter(|&tile| tile != self.start) {
            for way in Direction::ALL {
                let next = tile.step(way);
                if next != self.exit && way_back.get(next) == Some(&None) {
                    way_back[next] = Some(way.opposite());
                    if self.floor[next] { queue.push_front(next) } else { queue.push_back(next) }
                }
            }
        }
        let route = std::iter::successors(Some(self.start), |&tile| Some(tile.step(way_back[tile]?)));
        route.filter(|&tile| !self.floor[tile]).collect()
    }
}
