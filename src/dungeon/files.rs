//! A level's JSON files. All three hold the whole map, so any of them opens as the level; the solution adds the walk,
//! and the definition adds our record.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::colours::{Colours, hex};
use super::map::Marks;
use super::rules::{STEP_LETTERS, spelt};
use super::{Area, Corridor, Map, Room};
use crate::grid::{Direction, Grid, Tile};
use crate::json::{self, Faults, Parsed};
use crate::level::{FORMAT_VERSION, LevelFiles, Part, Record, check_format_of};
use crate::text::Source;
use crate::{Result, limits};

pub(super) const KIND: &str = "dungeon";

/// A dungeon: its start, its solution or its definition.
#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[schemars(title = "Dungeon")]
pub(super) struct DungeonFile {
    /// The version of this format.
    #[serde(default)]
    format_version: u32,
    /// Always `dungeon`.
    kind: String,
    /// Columns.
    width: Option<i32>,
    /// Rows.
    height: Option<i32>,
    /// Where `S` is.
    start: Option<Tile>,
    /// Where `E` is.
    exit: Option<Tile>,
    /// The tiles, a string for each row from the top: `#` wall, `.` floor, `S` start, `E` exit, `a` to `d` keys,
    /// `A` to `D` their doors, `k` a small key, `K` a small door, `<`, `>`, `^` and `v` one-way tiles, `t` treasure,
    /// `m` a monster, `M` the boss.
    rows: Vec<String>,
    /// In a solution: a shortest walk from the start, with one of `U`, `D`, `L` and `R` for each step.
    #[serde(skip_serializing_if = "Option::is_none")]
    walk: Option<String>,
    /// The colour of walls in pictures, as `#rrggbb`.
    background_color: Option<String>,
    /// The colour of floor in pictures, as `#rrggbb`.
    foreground_color: Option<String>,
    /// The rooms, where the generator knows of any.
    #[serde(default)]
    rooms: Vec<Room>,
    /// What joins the rooms.
    #[serde(default)]
    corridors: Vec<Corridor>,
    /// In a definition: how the level was made, and what was measured.
    #[serde(skip_serializing_if = "Option::is_none")]
    levelsmith: Option<Record>,
}

/// What one of the files holds.
pub(super) struct SavedMap {
    pub map: Map,
    /// The tiles of its walk, which begins on the start but may go anywhere.
    pub walk: Option<Vec<Tile>>,
}

impl DungeonFile {
    pub fn of(map: &Map) -> DungeonFile {
        DungeonFile {
            format_version: FORMAT_VERSION,
            kind: KIND.to_string(),
            width: Some(map.floor.width()),
            height: Some(map.floor.height()),
            start: Some(map.start),
            exit: Some(map.exit),
            rows: map.to_string().lines().map(str::to_string).collect(),
            walk: None,
            background_color: Some(hex(map.colours.background)),
            foreground_color: Some(hex(map.colours.foreground)),
            rooms: map.rooms.clone(),
            corridors: map.corridors.clone(),
            levelsmith: None,
        }
    }

    fn into_saved(self, faults: &mut Faults) -> Option<SavedMap> {
        if !self.kind.trim().eq_ignore_ascii_case(KIND) {
            faults.add("kind", format!("this is `{}`, not `{KIND}`", self.kind));
        }
        let mut map = tiles(&self.rows, faults)?;
        for (key, stated, found) in
            [("width", self.width, map.floor.width()), ("height", self.height, map.floor.height())]
        {
            if let Some(stated) = stated.filter(|&stated| stated != found) {
                faults
                    .add(key, format!("this says {stated}, but the rows make it {found}; correct it or leave it out"));
            }
        }
        for (key, stated, found) in [("start", self.start, map.start), ("exit", self.exit, map.exit)] {
            if let Some(stated) = stated.filter(|&stated| stated != found) {
                faults.add(
                    key,
                    format!("this says {stated}, but the rows have it at {found}; correct it or leave it out"),
                );
            }
        }
        match Colours::default().with(self.background_color.as_deref(), self.foreground_color.as_deref()) {
            Ok(colours) => map.colours = colours,
            Err(why) => {
                let is_background = self.background_color.is_some_and(|text| why.contains(&text));
                faults.add(if is_background { "backgroundColor" } else { "foregroundColor" }, why);
            }
        }
        (map.rooms, map.corridors) = (self.rooms, self.corridors);
        misplaced(&map).for_each(|(path, cause)| faults.add(&path, cause));
        let walk = self.walk.map(|letters| walk_from(map.start, &letters, faults));
        Some(SavedMap { map, walk })
    }
}

/// Reads any of the three files.
pub(super) fn read(source: &Source) -> Result<Parsed<SavedMap>> {
    check_format_of(source)?;
    let mut parsed = json::read_checked(source, DungeonFile::into_saved)?;
    let saved = parsed.value.take().ok_or_else(|| source.fault("the file holds no map"))?;
    Ok(parsed.map(|_| saved))
}

fn tiles(rows: &[String], faults: &mut Faults) -> Option<Map> {
    let width = rows.first().map_or(0, |row| row.chars().count());
    if let Err(error) = limits::check_board(width as u64, rows.len() as u64) {
        faults.add("rows", error);
        return None;
    }
    let mut floor = Grid::new(width as i32, rows.len() as i32, false);
    let (mut marks, mut is_sound) = (Marks::default(), true);
    for (y, row) in rows.iter().enumerate() {
        let length = row.chars().count();
        let mut fault = (length != width).then(|| format!("the row has {length} tiles, but the first row has {width}"));
        for (x, symbol) in row.chars().take(width).enumerate() {
            let tile = Tile::new(x as i32, y as i32);
            match marks.is_floor(tile, symbol) {
                Ok(is_floor) => floor[tile] = is_floor,
                Err(why) => fault = fault.or(Some(format!("row {y}, column {x}: {why}"))),
            }
        }
        is_sound &= fault.is_none();
        fault.inspect(|cause| faults.add(&format!("rows[{y}]"), cause));
    }
    let map = marks.on(floor).map_err(|error| error.faults().iter().for_each(|fault| faults.add("rows", fault)));
    map.ok().filter(|_| is_sound)
}

/// The rooms and corridors that do not belong to the map, each by its path in the file and with the reason.
pub(super) fn misplaced(map: &Map) -> impl Iterator<Item = (String, &'static str)> {
    let whole = Area::of(&map.floor);
    let rooms = map.rooms.iter().enumerate().filter_map(move |(number, room)| {
        let cause = match whole.holds(room.area) {
            true => (!room.area.holds(Area::at(room.centre))).then_some("its centre lies outside it")?,
            false => "it does not lie on the map",
        };
        Some((format!("rooms[{number}]"), cause))
    });
    let corridors = map.corridors.iter().enumerate().filter_map(move |(number, corridor)| {
        let cause = match corridor.parts.iter().all(|&part| whole.holds(part)) {
            true => (corridor.from.max(corridor.to) as usize >= map.rooms.len())
                .then_some("it names no room of the list")?,
            false => "it does not lie on the map",
        };
        Some((format!("corridors[{number}]"), cause))
    });
    rooms.chain(corridors)
}

fn walk_from(start: Tile, letters: &str, faults: &mut Faults) -> Vec<Tile> {
    let mut walk = vec![start];
    for letter in letters.chars().filter(|letter| !letter.is_whitespace()) {
        let Some(way) = STEP_LETTERS.iter().position(|known| known.eq_ignore_ascii_case(&letter)) else {
            faults.add("walk", format!("step {} is `{}`; use U, D, L and R", walk.len(), letter.escape_debug()));
            break;
        };
        if walk.len() as u64 > limits::BOARD_TILES {
            faults.add("walk", "it has more steps than the largest map has tiles");
            break;
        }
        walk.push(walk[walk.len() - 1].step(Direction::ALL[way]));
    }
    walk
}

impl Map {
    /// The text of the map's start file, which [`Map::read`] opens whole.
    pub fn to_json(&self) -> Result<String> {
        json::write(&DungeonFile::of(self))
    }
}

/// What we read in any of the three files, as we would write it.
pub(super) fn known_content(source: &Source) -> Result<serde_json::Value> {
    let file: DungeonFile = json::read(source)?.value;
    json::to_value(&DungeonFile {
        walk: file.walk,
        levelsmith: file.levelsmith,
        ..DungeonFile::of(&read(source)?.value.map)
    })
}

/// The five files of a level.
pub(super) fn write(map: &Map, walk: &[Tile], record: &Record) -> Result<LevelFiles> {
    let mut file = DungeonFile::of(map);
    let start = json::write(&file)?;
    file.walk = Some(spelt(walk));
    let solution = json::write(&file)?;
    (file.walk, file.levelsmith) = (None, Some(record.clone()));
    Ok(LevelFiles::from_texts([
        (Part::Start, start),
        (Part::StartMap, map.to_string()),
        (Part::Solution, solution),
        (Part::SolutionMap, map.with_walk(walk)),
        (Part::Definition, json::write(&file)?),
    ]))
}
