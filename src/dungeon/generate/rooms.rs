//! `rooms`: one-tile rooms are scattered, grow while a wall remains between them, and are joined by straight halls.

use super::canvas::paint;
use super::halls::{Halls, NOBODY};
use super::span::{Span, share, within};
use super::{Canvas, Carver, Carving, borders, scaled};
use crate::dungeon::{Area, DungeonOptions, Room};
use crate::grid::{Grid, Tile};
use crate::seed::Stream;
use crate::{Error, Result};

/// Fresh starts for a map in which too few rooms could be joined. Each scatters more spare rooms than the last.
const ATTEMPTS: i32 = 6;

/// Throws for each room that is to be scattered. Up to half the most that fit, nearly all find a place in far fewer.
const THROWS: i32 = 30;

/// Unless told otherwise, each room gets at least this many growth tries, or a crowded map would be all cupboards.
const TRIES_A_ROOM: i32 = 12;

/// Growth tries for one map, which take about a second.
const MOST_TRIES: i32 = 20_000_000;

pub(super) struct Rooms {
    rooms: Span<i32>,
    tries: Span<i32>,
    tries_a_room: i32,
    loop_chance: f64,
    border_noise: f64,
}

/// The most rooms that fit, each of one tile with a wall between.
fn capacity(inside: Area) -> i32 {
    ((inside.width + 1) / 2) * ((inside.height + 1) / 2)
}

impl Rooms {
    pub fn new(options: &DungeonOptions, inside: Area) -> Result<Rooms> {
        if options.n_rooms.is_some() && options.min_rooms.or(options.max_rooms).is_some() {
            return Err(Error::options("give either `n-rooms`, or `min-rooms` and `max-rooms`"));
        }
        let exactly = options.n_rooms.map(|rooms| within("n-rooms", rooms, 1..=i32::MAX)).transpose()?;
        let few = (inside.size() / 40).clamp(1, 4);
        let usual = [scaled(20, inside).max(few), scaled(150, inside).max(few + few / 2)];
        let rooms =
            Span::new("rooms", [exactly.or(options.min_rooms), exactly.or(options.max_rooms)], usual, 1..=i32::MAX)?;
        let Some(rooms) = rooms.limited(1, capacity(inside)) else {
            let (asked, most, map) = (rooms.min, capacity(inside), inside.grown(1));
            return Err(Error::options(format!(
                "{asked} rooms cannot fit: a map of {} x {} holds at most {most}, even of one tile each",
                map.width, map.height
            )));
        };
        let given = [options.min_growth_tries, options.max_growth_tries];
        Ok(Rooms {
            rooms,
            tries: Span::new("growth-tries", given, [scaled(300, inside), scaled(2000, inside)], 0..=MOST_TRIES)?,
            tries_a_room: if given == [None; 2] { TRIES_A_ROOM } else { 0 },
            loop_chance: share("loop-chance", options.loop_chance, 0.1)?,
            border_noise: share("border-noise", options.border_noise, 0.0)?,
        })
    }

    fn attempt(&self, canvas: &mut Canvas, wanted: i32, spare: i32, stream: &mut Stream) -> Carving {
        let mut areas = scatter(canvas, (wanted + spare).min(capacity(canvas.inside())), stream);
        let tries = self.tries.limited(self.tries_a_room * wanted, i32::MAX);
        for _ in 0..tries.map_or(self.tries_a_room * wanted, |tries| tries.draw(stream)) {
            let choice = stream.below(areas.len() * 4);
            grow(canvas, &mut areas[choice / 4], choice % 4);
        }
        let mut owners = Grid::new(canvas.floor.width(), canvas.floor.height(), NOBODY);
        (0..).zip(&areas).for_each(|(owner, &area)| paint(&mut owners, area, owner));
        let rooms: Vec<Room> = areas.into_iter().map(Room::filling).collect();
        Halls { longest: i32::MAX, most_rooms: wanted as usize, loop_chance: self.loop_chance }
            .join(canvas, owners, &rooms, stream)
    }
}

impl Carver for Rooms {
    fn carve(&self, canvas: &mut Canvas, stream: &mut Stream) -> Carving {
        let wanted = self.rooms.draw(stream);
        let mut carving = self.attempt(canvas, wanted, 0, stream);
        for attempt in 1..ATTEMPTS {
            if carving.rooms.len() >= self.fewest_rooms() {
                break;
            }
            canvas.clear();
            carving = self.attempt(canvas, wanted, (wanted / 16 + 1) << attempt, stream);
        }
        borders::roughen(canvas, &carving.rooms, &carving.corridors, self.border_noise, stream);
        carving
    }

    fn fewest_rooms(&self) -> usize {
        self.rooms.min as usize
    }
}

/// Opens up to `count` tiles, at least one, of which no two touch.
fn scatter(canvas: &mut Canvas, count: i32, stream: &mut Stream) -> Vec<Area> {
    let inside = canvas.inside();
    // Random throws jam at three quarters of what fits, so a crowd takes its places from every other row and column.
    if count > capacity(inside) / 2 {
        let mut areas: Vec<Area> = inside.tiles().filter(|tile| tile.x & tile.y & 1 == 1).map(Area::at).collect();
        stream.shuffle(&mut areas);
        areas.truncate(count as usize);
        areas.iter().for_each(|&area| canvas.open("room", area));
        return areas;
    }
    let mut areas = Vec::with_capacity(count as usize);
    for _ in 0..count * THROWS {
        let area = Area::at(Tile::new(stream.between(1..=inside.width), stream.between(1..=inside.height)));
        if canvas.is_solid(area.grown(1)) {
            canvas.open("room", area);
            areas.push(area);
            if areas.len() == count as usize {
                break;
            }
        }
    }
    areas
}

/// Moves one side of a room out by a tile, if a wall remains beyond it.
fn grow(canvas: &mut Canvas, room: &mut Area, side: usize) {
    let Area { x, y, width, height } = *room;
    let (strip, beyond) = match side {
        0 => (Area::new(x, y - 1, width, 1), Area::new(x - 1, y - 2, width + 2, 1)),
        1 => (Area::new(x - 1, y, 1, height), Area::new(x - 2, y - 1, 1, height + 2)),
        2 => (Area::new(x + width, y, 1, height), Area::new(x + width + 1, y - 1, 1, height + 2)),
        _ => (Area::new(x, y + height, width, 1), Area::new(x - 1, y + height + 1, width + 2, 1)),
    };
    if canvas.inside().holds(strip) && canvas.is_solid(beyond) {
        canvas.open("grow", strip);
        *room = room.joined(strip);
    }
}
