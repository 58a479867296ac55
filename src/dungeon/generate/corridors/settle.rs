//! The parameters of `corridors`: defaults that suit the map and one another, and refusing what cannot be built.

use super::{Corridors, RoomSizes, capacity};
use crate::dungeon::generate::span::{Span, share, within};
use crate::dungeon::generate::{LONGEST, size};
use crate::dungeon::{Area, CorridorStyle, DungeonOptions, Map};
use crate::text::Source;
use crate::{Error, Result, json};

/// Tiles from the middle of one room to that of the next, at the typical sizes.
const PITCH: f64 = 13.5;

/// The share of a map that sprouting fills with ease, in rooms at their mean pitch.
const FILL: f64 = 0.7;

/// Rooms that growing adds unless told.
const ADDED_ROOMS: i32 = 5;

/// A side has no space for more in any likely map, and each costs a draw at every visit.
const MOST_A_SIDE: i32 = 100;

/// A saved level in its new frame, and the room to grow from.
pub(in crate::dungeon::generate) struct SavedLevel {
    pub map: Map,
    pub room: usize,
}

impl SavedLevel {
    pub fn of(options: &DungeonOptions) -> Result<Option<SavedLevel>> {
        let Some(text) = &options.grow else {
            let stray = options.from_room.or(options.add_rooms).or(options.pad).is_some();
            return if stray {
                Err(Error::options("`from-room`, `add-rooms` and `pad` need a level to `grow`"))
            } else {
                Ok(None)
            };
        };
        let source = Source::new("the level to grow", text.as_str());
        if !json::is_json(&source) {
            return Err(Error::options("`grow` must hold the JSON of a saved level"));
        }
        let saved = Map::read(&source)?.value;
        let Some(last) = saved.rooms.len().checked_sub(1) else {
            return Err(Error::options(
                "the level to grow records no rooms; use a JSON file from the generator corridors, rooms or voronoi",
            ));
        };
        let room = within("from-room", options.from_room.unwrap_or(last as i32), 0..=last as i32)? as usize;
        let padded = Area::of(&saved.floor).grown(within("pad", options.pad.unwrap_or(0), 0..=LONGEST)?);
        let (width, height) = size(options, (padded.width, padded.height))?;
        if width < padded.width || height < padded.height {
            return Err(Error::options(format!(
                "a map of {width} x {height} cannot hold the level to grow, which takes {} x {}",
                padded.width, padded.height
            )));
        }
        Ok(Some(SavedLevel { map: saved.framed(Area { width, height, ..padded })?, room }))
    }
}

impl Corridors {
    pub fn new(options: &DungeonOptions, inside: Area, base: Option<SavedLevel>) -> Result<Corridors> {
        let old = base.as_ref().map_or(0, |base| base.map.rooms.len() as i32);
        let asked = match (options.n_rooms, options.add_rooms) {
            (Some(_), Some(_)) => return Err(Error::options("give either `n-rooms` or `add-rooms`")),
            (Some(total), None) if base.is_some() && total <= old => {
                let cause = format!("`n-rooms` is {total}, but the level has {old} rooms already; or use `add-rooms`");
                return Err(Error::options(cause));
            }
            (Some(total), None) => Some(within("n-rooms", total, 1..=i32::MAX)?),
            (None, more) if base.is_some() => {
                Some(old + within("add-rooms", more.unwrap_or(ADDED_ROOMS), 1..=i32::MAX - old)?)
            }
            (None, _) => None,
        };
        let style = options.corridor_style.unwrap_or_default();
        let sizes = sizes(options, inside, asked, style)?;
        let percent = |name: &str, given: Option<f64>, usual: f64| within(name, given.unwrap_or(usual), 0.0..=100.0);
        let corridors = Corridors {
            rooms: asked.unwrap_or_else(|| comfortable_count(inside, &sizes)) as usize,
            sizes,
            style,
            most_a_side: within(
                "max-corridors-per-side",
                options.max_corridors_per_side.unwrap_or(1),
                0..=MOST_A_SIDE,
            )?,
            corridor_chance: percent("corridor-probability", options.corridor_probability, 50.0)? / 100.0,
            change_chance: percent("room-change-probability", options.room_change_probability, 80.0)? / 100.0,
            border_noise: share("border-noise", options.border_noise, 0.0)?,
            base,
        };
        corridors.obstacle(inside, old).map_or(Ok(corridors), |cause| Err(Error::options(cause)))
    }

    /// Why no map can be built, where that is plain beforehand.
    fn obstacle(&self, inside: Area, old_rooms: i32) -> Option<String> {
        let RoomSizes { width, height, length, thickness, .. } = self.sizes;
        let (rooms, map) = (self.rooms as i32 - old_rooms, inside.grown(1));
        let most = capacity(inside, width.min, height.min);
        let fits_level = 2 * width.min + length.min <= inside.width && thickness.min <= height.max;
        let fits_upright = 2 * height.min + length.min <= inside.height && thickness.min <= width.max;
        Some(if rooms > most {
            format!(
                "{rooms} rooms cannot fit: a map of {} x {} holds at most {most} of {} x {}, with walls between",
                map.width, map.height, width.min, height.min
            )
        } else if self.rooms == 1 {
            (width.max * height.max < 2)
                .then_some("one room of one tile cannot hold both a start and an exit")?
                .to_string()
        } else if self.most_a_side == 0 {
            format!("`max-corridors-per-side` is 0, so there can never be {} rooms", self.rooms)
        } else if self.corridor_chance < 0.01 {
            format!("`corridor-probability` runs from 0 to 100, and must be at least 1 to reach {} rooms", self.rooms)
        } else if thickness.min > width.max.max(height.max) {
            format!("`min-corridor-height` is {}, which is thicker than any side of a room", thickness.min)
        } else if self.style != CorridorStyle::Straight && length.max < thickness.min + 2 {
            format!(
                "a corridor needs a length of {} to turn, but `max-corridor-width` is {}",
                thickness.min + 2,
                length.max
            )
        } else if old_rooms == 0 && !fits_level && !fits_upright {
            format!(
                "two rooms of {} x {} and a corridor {} long cannot fit in a map of {} x {}",
                width.min, height.min, length.min, map.width, map.height
            )
        } else {
            return None;
        })
    }
}

/// The sizes given, and for the rest the typical ones, shrunk until the rooms asked for, or a handful, fit with ease.
fn sizes(options: &DungeonOptions, inside: Area, rooms: Option<i32>, style: CorridorStyle) -> Result<RoomSizes> {
    let pitch = (f64::from(inside.size()) * FILL / f64::from(rooms.unwrap_or(9))).sqrt();
    let shrunk = |typical: f64| (typical * (pitch / PITCH).min(1.0)).round() as i32;
    // Less than 3 x 3 hardly looks like a room, so that is kept for maps that need it.
    let smallest = if capacity(inside, 3, 3) >= rooms.unwrap_or(2) { 3 } else { 2 };
    let thickest = if shrunk(5.0) >= 4 { 2 } else { 1 };
    let given = [options.min_corridor_height, options.max_corridor_height];
    let thickness = Span::new("corridor-height", given, [1, thickest], 1..=LONGEST)?;

    let side = |name: &str, given: [Option<i32>; 2], space: i32| {
        let least = shrunk(5.0).max(smallest).max(thickness.min).min(space);
        let span = Span::new(name, given, [least, shrunk(12.0).max(least + 1)], 1..=LONGEST)?;
        let too_large = format!("`min-{name}` is {}, but only {space} tiles fit inside the map's outer wall", span.min);
        span.limited(1, space).ok_or_else(|| Error::options(too_large))
    };
    let (shortest, longest) = match style {
        CorridorStyle::Straight => (shrunk(2.0).max(1), shrunk(8.0).max(2)),
        CorridorStyle::Bent => (thickness.min + 2, shrunk(9.0).max(thickness.max + 2)),
        CorridorStyle::Wandering => (shrunk(6.0).max(thickness.min + 2), shrunk(13.0).max(thickness.max + 2)),
    };
    let given = [options.min_corridor_width, options.max_corridor_width];
    let mut length = Span::new("corridor-width", given, [shortest, longest], 1..=LONGEST)?;
    if style != CorridorStyle::Straight {
        length = length.limited(thickness.min + 2, LONGEST).unwrap_or(length);
    }
    Ok(RoomSizes {
        width: side("room-width", [options.min_room_width, options.max_room_width], inside.width)?,
        height: side("room-height", [options.min_room_height, options.max_room_height], inside.height)?,
        length,
        thickness,
        is_packed: false,
    })
}

/// As many rooms as fill the map without crowding it.
fn comfortable_count(inside: Area, sizes: &RoomSizes) -> i32 {
    let gap = sizes.length.mean();
    let in_line = |space: i32, size: Span<i32>| ((space + gap) / (size.mean() + gap)).max(1);
    let in_rows = in_line(inside.width, sizes.width) * in_line(inside.height, sizes.height);
    ((f64::from(in_rows) * FILL).round() as i32).max(1)
}
