//! Aycblok's saved puzzles. One [`AycblokLayout`] stands between a [`Puzzle`] and both its JSON and its XML.
//!
//! In these files `X` is the row and `Y` the column: the other way round from ours.

mod xml;

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};
pub(super) use xml::{is_xml, read_xml};

use super::puzzle::Claimed;
use super::{Board, Ground, Player, Position, Push, Puzzle, Stopper};
use crate::grid::{Grid, Tile};
use crate::json::{self, Parsed};
use crate::level::Unidentified;
use crate::text::Source;
use crate::{Error, Result, limits};

const STOP_BLOCK: u32 = 1;
const BREAK_BLOCK: u32 = 2;
const PUSH_BLOCK: u32 = 4;
const GOAL: u32 = 8;
const BLOCK_VOID: u32 = 16;
const PUSHER_VOID: u32 = 32;
const OUT_OF_BOUNDS: u32 = 64;
const GARBAGE: u32 = 128;
/// Garbage, `Marked` and the five custom flags.
const NO_EFFECT: u32 = 0x3f80;

#[derive(Default, Serialize, Deserialize)]
#[serde(default, rename_all = "PascalCase")]
struct AycblokLayout {
    seed: i32,
    push_block_positions: Option<Vec<Vector>>,
    tiles: Tiles,
    moves: Vec<AycblokMove>,
}

#[derive(Default, Serialize, Deserialize)]
#[serde(default, rename_all = "PascalCase")]
struct Tiles {
    rows: u32,
    columns: u32,
    array: Vec<u32>,
}

#[derive(Default, Serialize, Deserialize)]
#[serde(default, rename_all = "PascalCase")]
struct AycblokMove {
    push_block: i32,
    stop_tile: u32,
    from_position: Vector,
    to_position: Vector,
}

#[derive(Clone, Copy, Default, Serialize, Deserialize)]
#[serde(default, rename_all = "PascalCase")]
struct Vector {
    x: i32,
    y: i32,
}

impl Vector {
    fn of(tile: Tile) -> Vector {
        Vector { x: tile.y, y: tile.x }
    }

    fn tile(self) -> Tile {
        Tile::new(self.y, self.x)
    }
}

/// The part of a layout that is wrong.
#[derive(Clone, Copy)]
enum Place {
    Tiles,
    Tile(usize),
    Block(usize),
}

pub(super) fn is_json(source: &Source) -> bool {
    has_keys(&Unidentified::new(source))
}

pub(super) fn has_keys(file: &Unidentified) -> bool {
    let has_tiles = || file.has_key("Tiles") && json::mentions_key(file.source(), "Array");
    !file.declares(super::files::KIND) && (file.has_key("PushBlockPositions") || has_tiles())
}

pub(super) fn read_json(source: &Source) -> Result<Parsed<Puzzle>> {
    let parsed = json::read_checked(source, |layout: AycblokLayout, faults| {
        let report = |(place, cause)| match place {
            Place::Tiles => faults.add("Tiles", cause),
            Place::Tile(index) => faults.add(&format!("Tiles.Array[{index}]"), cause),
            Place::Block(index) => faults.add(&format!("PushBlockPositions[{index}]"), cause),
        };
        layout.puzzle().map_err(report).ok()
    })?;
    let puzzle = parsed.value.clone().ok_or_else(|| source.fault("this is not an Aycblok puzzle"))?;
    Ok(parsed.map(|_| puzzle))
}

impl Puzzle {
    /// The board and these moves as Aycblok's JSON. It has no player, and keeps 31 bits of the seed.
    pub fn aycblok_json(&self, moves: &[Push]) -> Result<String> {
        let text = serde_json::to_string(&AycblokLayout::of(self, moves)?);
        Ok(text.map_err(|why| Error::input(format!("cannot write JSON: {why}")))? + "\n")
    }

    /// The same as [`Puzzle::aycblok_json`], in Aycblok's XML.
    pub fn aycblok_xml(&self, moves: &[Push]) -> Result<String> {
        xml::write(&AycblokLayout::of(self, moves)?)
    }
}

impl AycblokLayout {
    fn of(puzzle: &Puzzle, moves: &[Push]) -> Result<AycblokLayout> {
        let board = &puzzle.board;
        let mut flags = board.ground.map(|&ground| flags_of(ground));
        board.blocks.iter().for_each(|&block| flags[block] |= PUSH_BLOCK);
        for &tile in &puzzle.garbage {
            if board.ground.get(tile).is_some_and(|ground| ground.is_piece()) {
                flags[tile] |= GARBAGE;
            }
        }
        let slides = Position::new(board, puzzle.player).play(moves)?;
        let moves = slides.iter().map(|slide| AycblokMove {
            push_block: slide.block as i32,
            stop_tile: stop_flag(slide.stopper),
            from_position: Vector::of(slide.push.tile()),
            to_position: Vector::of(slide.to),
        });
        Ok(AycblokLayout {
            // A negative seed that was read from such a file comes back as it was.
            seed: i32::try_from(puzzle.seed as i64).unwrap_or(puzzle.seed as i32 & i32::MAX),
            push_block_positions: Some(board.blocks.iter().copied().map(Vector::of).collect()),
            tiles: Tiles { rows: flags.height() as u32, columns: flags.width() as u32, array: flags.values().to_vec() },
            moves: moves.collect(),
        })
    }

    fn puzzle(&self) -> std::result::Result<Puzzle, (Place, String)> {
        let Tiles { rows, columns, array } = &self.tiles;
        limits::check_board((*columns).into(), (*rows).into()).map_err(|why| (Place::Tiles, why.to_string()))?;
        if array.is_empty() || array.len() != (rows * columns) as usize {
            let cause = format!("{} tiles do not make a board of {rows} rows and {columns} columns", array.len());
            return Err((Place::Tiles, cause));
        }
        let mut ground = Grid::new(*columns as i32, *rows as i32, Ground::Floor);
        let (mut blocks, mut garbage) = (BTreeSet::new(), Vec::new());
        for (index, (tile, &flags)) in ground.tiles().zip(array).enumerate() {
            let unknown = || format!("row {}, column {}: the flags {flags} make no tile of ours", tile.y, tile.x);
            ground[tile] = ground_of(flags).ok_or_else(|| (Place::Tile(index), unknown()))?;
            blocks.extend((flags & (PUSH_BLOCK | GOAL) == PUSH_BLOCK).then_some(tile));
            garbage.extend((flags & GARBAGE != 0 && ground[tile].is_piece()).then_some(tile));
        }
        let blocks = self.numbered(blocks, &ground)?;
        let claimed =
            self.moves.iter().map(|step| Claimed::Between(step.from_position.tile(), step.to_position.tile()));
        let (board, seed) = (Board { ground, blocks, start: None }, i64::from(self.seed) as u64);
        Ok(Puzzle { board, player: Player::Free, garbage, seed, claimed: claimed.collect() })
    }

    /// The blocks that the tiles show, in the order of the list that numbers them.
    fn numbered(
        &self,
        mut shown: BTreeSet<Tile>,
        ground: &Grid<Ground>,
    ) -> std::result::Result<Vec<Tile>, (Place, String)> {
        let Some(listed) = &self.push_block_positions else { return Ok(shown.into_iter().collect()) };
        let mut blocks = Vec::new();
        for (index, position) in listed.iter().enumerate() {
            if shown.remove(&position.tile()) {
                blocks.push(position.tile());
            } else if ground.get(position.tile()) != Some(&Ground::UsedGoal) {
                let cause = format!("row {}, column {}: the tiles have no block there for it", position.x, position.y);
                return Err((Place::Block(index), cause));
            }
        }
        match shown.first() {
            Some(Tile { x, y }) => {
                let cause = format!("row {y}, column {x}: this block is not in PushBlockPositions");
                Err((Place::Tile((y * ground.width() + x) as usize), cause))
            }
            None => Ok(blocks),
        }
    }
}

fn flags_of(ground: Ground) -> u32 {
    match ground {
        Ground::Floor => 0,
        Ground::Stop => STOP_BLOCK,
        Ground::Break => BREAK_BLOCK,
        Ground::Goal => GOAL,
        Ground::UsedGoal => GOAL | PUSH_BLOCK,
        Ground::BlockVoid => BLOCK_VOID,
        Ground::PlayerVoid => PUSHER_VOID,
        Ground::Void => BLOCK_VOID | PUSHER_VOID,
    }
}

fn ground_of(flags: u32) -> Option<Ground> {
    let flags = flags & !NO_EFFECT;
    // No void can show under a stop block, which never goes.
    if flags & !(BLOCK_VOID | PUSHER_VOID) == STOP_BLOCK {
        return Some(Ground::Stop);
    }
    let fits =
        |ground: Ground| flags == flags_of(ground) || (ground.holds_block() && flags == flags_of(ground) | PUSH_BLOCK);
    Ground::ALL.into_iter().find(|&ground| fits(ground))
}

fn stop_flag(stopper: Stopper) -> u32 {
    match stopper {
        Stopper::Goal => GOAL,
        Stopper::StopBlock => STOP_BLOCK,
        Stopper::BreakBlock => BREAK_BLOCK,
        Stopper::Block => PUSH_BLOCK,
        Stopper::Void => BLOCK_VOID,
        Stopper::Edge => OUT_OF_BOUNDS,
    }
}

/// Whether a file is in either of Aycblok's formats, which hold more than a board.
pub(super) fn is_aycblok(source: &Source) -> bool {
    is_xml(source) || is_json(source)
}
