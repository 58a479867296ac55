//! Our own JSON: a start, a solution and a definition.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::board::read_symbol;
use super::puzzle::Claimed;
use super::{Board, Ground, Player, Push, Puzzle};
use crate::grid::{Grid, Tile};
use crate::json::{self, Faults, Parsed};
use crate::level::{FORMAT_VERSION, Part, Record, check_format, check_format_of};
use crate::text::Source;
use crate::{Result, limits};

pub(super) const KIND: &str = "ice";

/// An ice board. With `pushes` and `moves` it is a solution.
#[derive(Default, Serialize, Deserialize, JsonSchema)]
#[serde(default, rename_all = "camelCase")]
#[schemars(title = "Ice board")]
pub(super) struct BoardFile {
    /// Always `ice`.
    kind: String,
    /// The version of this format.
    format_version: u32,
    /// The model under which the level is played and proven.
    player: Player,
    /// Tiles in a row.
    width: Option<u32>,
    /// The number of rows.
    height: Option<u32>,
    /// The start from the top, one symbol a tile.
    rows: Vec<String>,
    /// The blocks, drawn `o`, that stand on a player void rather than on floor.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    blocks_on_player_void: Vec<Tile>,
    /// The number of moves, which is the fewest that win.
    #[serde(skip_serializing_if = "Option::is_none")]
    pushes: Option<usize>,
    /// The pushes, in playing order.
    #[serde(skip_serializing_if = "Option::is_none")]
    moves: Option<Vec<Push>>,
}

/// What an ice level is, and how it was made.
#[derive(Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, rename_all = "camelCase")]
#[schemars(title = "Ice definition")]
pub(super) struct IceDefinition {
    /// Always `ice`.
    pub kind: String,
    /// The model under which the level is played and proven.
    pub player: Player,
    /// Tiles in a row.
    pub width: i32,
    /// The number of rows.
    pub height: i32,
    /// The number of blocks.
    pub blocks: usize,
    /// The fewest pushes that win.
    pub pushes: usize,
    /// The pieces that are there only to hide the route.
    pub garbage: Vec<Tile>,
    /// How the level was made, and what was measured.
    pub levelsmith: Record,
}

impl IceDefinition {
    pub fn new(puzzle: &Puzzle, pushes: usize, levelsmith: Record) -> IceDefinition {
        let Puzzle { board, player, .. } = puzzle;
        let is_piece = |tile: &Tile| board.ground.get(*tile).is_some_and(|ground| ground.is_obstacle());
        let mut garbage: Vec<Tile> = puzzle.garbage.iter().copied().filter(is_piece).collect();
        garbage.sort();
        garbage.dedup();
        let (width, height, blocks) = (board.ground.width(), board.ground.height(), board.blocks.len());
        IceDefinition { kind: KIND.into(), player: *player, width, height, blocks, pushes, garbage, levelsmith }
    }
}

impl Puzzle {
    /// The board as a start file of ours.
    pub fn start_json(&self) -> Result<String> {
        json::write(&self.file())
    }

    pub(super) fn solution_json(&self, moves: &[Push]) -> Result<String> {
        json::write(&BoardFile { pushes: Some(moves.len()), moves: Some(moves.to_vec()), ..self.file() })
    }

    fn file(&self) -> BoardFile {
        let Board { ground, blocks, .. } = &self.board;
        let mut on_void: Vec<Tile> = blocks.iter().copied().filter(|&b| ground[b] == Ground::PlayerVoid).collect();
        on_void.sort();
        BoardFile {
            kind: KIND.into(),
            format_version: FORMAT_VERSION,
            player: self.player,
            width: Some(ground.width() as u32),
            height: Some(ground.height() as u32),
            rows: self.board.rows(),
            blocks_on_player_void: on_void,
            ..BoardFile::default()
        }
    }
}

pub(super) fn read_puzzle(source: &Source) -> Result<Parsed<Puzzle>> {
    read_with_pushes(source).map(|parsed| parsed.map(|(puzzle, _)| puzzle))
}

/// A start or a solution, with the number of pushes that it states.
pub(super) fn read_with_pushes(source: &Source) -> Result<Parsed<(Puzzle, Option<usize>)>> {
    check_format_of(source)?;
    let parsed = json::read_checked(source, |file: BoardFile, faults| {
        let width = file.rows.first().map_or(0, |row| symbols(row).count());
        limits::check_board(width as u64, file.rows.len() as u64).map_err(|error| error.in_file(source.name()))?;
        let claimed = file.moves.iter().flatten().copied().map(Claimed::Push).collect();
        Ok((Puzzle { claimed, ..Puzzle::new(file.board(faults), file.player) }, file.pushes))
    });
    parsed?.transpose()
}

/// What we read in one of a level's JSON files, as we would write it.
pub(super) fn known_content(part: Part, source: &Source) -> Result<serde_json::Value> {
    match part {
        Part::Definition => json::to_value(&read_definition(source)?.value),
        Part::Solution => {
            let BoardFile { pushes, moves, .. } = json::read(source)?.value;
            json::to_value(&BoardFile { pushes, moves, ..read_puzzle(source)?.value.file() })
        }
        _ => json::to_value(&Puzzle::parse(source)?.value.file()),
    }
}

pub(super) fn read_definition(source: &Source) -> Result<Parsed<IceDefinition>> {
    let parsed = json::read::<IceDefinition>(source)?;
    check_format(parsed.value.levelsmith.format_version).map_err(|error| error.in_file(source.name()))?;
    Ok(parsed)
}

fn symbols(row: &str) -> impl Iterator<Item = char> {
    row.chars().filter(|symbol| !symbol.is_whitespace())
}

impl BoardFile {
    fn board(&self, faults: &mut Faults) -> Board {
        let (width, height) = (self.rows.first().map_or(0, |row| symbols(row).count()), self.rows.len());
        if !self.kind.is_empty() && !self.kind.eq_ignore_ascii_case(KIND) {
            faults.add("kind", "this is not an ice level");
        }
        if width == 0 {
            faults.add(
                "rows",
                "there are no rows of tiles; a board is in a level's start or solution, not its definition",
            );
        }
        for (key, stated, found) in [("width", self.width, width), ("height", self.height, height)] {
            if width > 0 && stated.is_some_and(|stated| stated as usize != found) {
                faults.add(key, format_args!("the rows give {found}"));
            }
        }
        let mut board =
            Board { ground: Grid::new(width as i32, height as i32, Ground::Floor), blocks: vec![], start: None };
        for (y, row) in self.rows.iter().enumerate() {
            let mut fault =
                |x: usize, why| faults.add(&format!("rows[{y}]"), format_args!("row {y}, column {x}: {why}"));
            let found = symbols(row).count();
            if found != width {
                fault(found.min(width), format!("the row has {found} tiles, but the first row has {width}"));
            }
            for (x, symbol) in symbols(row).take(width).enumerate() {
                let tile = Tile::new(x as i32, y as i32);
                match read_symbol(tile, symbol, &mut board.blocks, &mut board.start) {
                    Ok(ground) => board.ground[tile] = ground,
                    Err(why) => {
                        fault(x, why);
                        break;
                    }
                }
            }
        }
        for (index, tile) in self.blocks_on_player_void.iter().enumerate() {
            match board.blocks.binary_search(tile) {
                Ok(_) => board.ground[*tile] = Ground::PlayerVoid,
                Err(_) => {
                    faults.add(&format!("blocksOnPlayerVoid[{index}]"), format_args!("there is no block at {tile}"))
                }
            }
        }
        board
    }
}
