//! A picture as a map: one that we drew at any scale, or one from a paint program.
//!
//! A green square is the start and a red one the exit. Of the two main colours the lighter is floor, and what is
//! transparent is wall. Only a picture that we drew ourselves is ever read the other way round: which way the map
//! can be solved is no evidence, or a blocked map would pass. The scale is the largest that no edge contradicts.

use std::collections::BTreeMap;

use super::colours::{self, Colours, hex};
use super::drawing::{EXIT, START};
use super::survey::Survey;
use super::{Area, Map};
use crate::grid::{Grid, Tile};
use crate::picture::{self, Picture, ROUTE, brightness, difference};
use crate::scene::Colour;
use crate::{Error, Result, limits};

/// A drawing with smoothed edges has a few hundred colours. Far more make a photograph.
const MOST_COLOURS: usize = 4096;

/// Colours with less than this squared distance between them are shades of one, as the lines between our tiles are.
const SHADE: u32 = 3 * 20 * 20;

/// For each colour, its number of pixels and the bounds of them.
type Census = BTreeMap<Colour, (i64, Area)>;

impl Map {
    /// Reads a picture. If it marks no start or no exit, they go at the far ends of its largest open part.
    pub fn of_picture(picture: &Picture) -> Result<Map> {
        of_pixels(picture.pixels(), None, &mut Vec::new())
    }

    /// Reads a PNG or a BMP, and says what had to be assumed.
    pub(crate) fn of_picture_file(bytes: &[u8], mut wall: Option<Colour>) -> Result<(Map, Vec<String>)> {
        let mut notes = Vec::new();
        let pixels = opaque(&picture::rgba(bytes)?, &mut wall, &mut notes)?;
        Ok((of_pixels(&pixels, wall, &mut notes)?, notes))
    }

    pub(crate) fn wall_colour(text: &str) -> Result<Colour> {
        colours::parse(text).map_err(|why| Error::options(format!("--wall-color: {why}")))
    }
}

/// Paints what is transparent as wall; or as floor, if the only opaque colour is named as the `wall`.
fn opaque(rgba: &Grid<[u8; 4]>, wall: &mut Option<Colour>, notes: &mut Vec<String>) -> Result<Grid<Colour>> {
    let densest = rgba.values().iter().map(|pixel| pixel[3]).max().unwrap_or(0);
    let is_clear = |pixel: &[u8; 4]| pixel[3] < densest.div_ceil(2);
    let painted =
        |clear: Colour| rgba.map(|pixel| if is_clear(pixel) { clear } else { [pixel[0], pixel[1], pixel[2]] });
    // The colour of a walk counts as neither wall nor floor.
    let pixels = painted(ROUTE);
    if !rgba.values().iter().any(is_clear) {
        return Ok(pixels);
    }
    let boxes: Vec<Area> = markers(&pixels)?.into_iter().flatten().map(|(_, bounds)| bounds).collect();
    let rest = census(&pixels, &boxes)?;
    let Some(first) = commonest(&rest, None) else { return Ok(painted([255; 3])) };
    let other = if brightness(first) < 128 { [255; 3] } else { [0; 3] };
    match (commonest(&rest, Some(first)), *wall) {
        (None, Some(named)) => return nearer(named, first, other).map(|_| painted(other)),
        (None, None) => {
            notes.push(format!("what is transparent is taken as wall, and {0} as floor; if it is the other way round, add --wall-color '{0}'", hex(first)));
            *wall = Some(other);
            return Ok(painted(other));
        }
        _ => notes.push("what is transparent is taken as wall".to_string()),
    }
    let (light, dark) = main_colours(&rest);
    let dark = dark.unwrap_or(other);
    Ok(painted(wall.map_or(Ok(dark), |named| nearer(named, light, dark))?))
}

/// Which of a picture's two colours is meant: one that is at most half as far as the other.
fn nearer(named: Colour, a: Colour, b: Colour) -> Result<Colour> {
    let found = [(a, b), (b, a)].into_iter().find(|&(near, far)| 4 * difference(named, near) <= difference(named, far));
    let (named, a, b) = (hex(named), hex(a), hex(b));
    found
        .map(|(near, _)| near)
        .ok_or_else(|| Error::input(format!("--wall-color is {named}, but the picture is in {a} and {b}")))
}

/// The colour and the bounds of the start, and of the exit.
fn markers(pixels: &Grid<Colour>) -> Result<[Option<(Colour, Area)>; 2]> {
    let all = census(pixels, &[])?;
    Ok([
        marker(&all, START, |[r, g, b]| g > r.saturating_add(40) && g > b.saturating_add(40)),
        marker(&all, EXIT, |[r, g, b]| r > g.saturating_add(80) && r > b.saturating_add(80) && g < 128),
    ])
}

fn of_pixels(pixels: &Grid<Colour>, wall: Option<Colour>, notes: &mut Vec<String>) -> Result<Map> {
    let markers = markers(pixels)?;
    let boxes: Vec<Area> = markers.iter().flatten().map(|&(_, bounds)| bounds).collect();
    let (light, dark) = main_colours(&census(pixels, &boxes)?);
    let tones = tones(pixels, &boxes, light, dark)?;

    // A round dot lies anywhere in its tile, but a square is a tile.
    let squares = markers.iter().flatten().filter(|(colour, bounds)| pixels[Tile::new(bounds.x, bounds.y)] == *colour);
    let scale = squares.flat_map(|(_, bounds)| [bounds.x, bounds.y, bounds.width]).fold(grain(&tones), gcd);
    let (width, height) = (pixels.width() / scale, pixels.height() / scale);
    limits::check_board(width as u64, height as u64)?;
    let tile_of = |(_, bounds): (Colour, Area)| Tile::new(bounds.centre().x / scale, bounds.centre().y / scale);
    let ends = markers.map(|marker| marker.map(tile_of));
    let read_with = |floor: Tone, notes: &mut Vec<String>| -> Result<Map> {
        let is_floor = |tile: Tile| {
            let tone = tones[Tile::new(tile.x * scale, tile.y * scale)];
            tone == floor || tone == Tone::Either || ends.contains(&Some(tile))
        };
        let colours = match dark {
            Some(dark) if floor == Tone::Dark => Colours { background: light, foreground: dark },
            Some(dark) => Colours { background: dark, foreground: light },
            None => Colours::default(),
        };
        Ok(Map { colours, ..with_ends(Grid::from_fn(width, height, is_floor), ends, notes)? })
    };

    let is_ours = markers.map(|marker| marker.map(|(colour, _)| colour)) == [Some(START), Some(EXIT)];
    let is_drawn = |map: &Map| is_ours && is_drawn_as(map, scale, pixels);
    let floor = match wall {
        Some(named) if nearer(named, light, dark.unwrap_or([0; 3]))? == light => Tone::Dark,
        _ => Tone::Light,
    };
    let map = read_with(floor, notes)?;
    let fits = is_drawn(&map);
    if wall.is_none() && !(fits && map.colours == Colours::default()) {
        let swapped = is_ours.then(|| read_with(Tone::Dark, notes)).transpose()?.filter(is_drawn);
        let floor = hex(light);
        match swapped {
            Some(swapped) if !fits || dark_is_floor(&swapped) => {
                let dark = hex(swapped.colours.foreground);
                notes.push(format!("`render` drew this, so the darker colour, {dark}, is taken as floor; if it is wall, add --wall-color '{dark}'"));
                return Ok(swapped);
            }
            None if fits => {}
            _ => notes.push(format!(
                "the lighter colour, {floor}, is taken as floor; if it is wall, add --wall-color '{floor}'"
            )),
        }
    }
    if !fits && scale > 1 {
        notes.push(format!("a tile is taken to be {scale} pixels wide, so the map is {width} x {height}"));
    }
    Ok(map)
}

fn with_ends(floor: Grid<bool>, marked: [Option<Tile>; 2], notes: &mut Vec<String>) -> Result<Map> {
    let far_from = |tile: Tile| Survey::new(&floor, tile).farthest();
    let start = marked[0].or_else(|| marked[1].or_else(|| in_largest_part(&floor)).map(far_from));
    let ends = start.map(|start| (start, marked[1].unwrap_or_else(|| far_from(start))));
    let (start, exit) = ends
        .filter(|(start, exit)| start != exit)
        .ok_or_else(|| Error::input("the picture has no two tiles of floor for a start and an exit"))?;
    for (marked, colour, name, tile) in [(marked[0], "green", "start", start), (marked[1], "red", "exit", exit)] {
        if marked.is_none() {
            notes.push(format!("no {colour} square marks the {name}, so it is put at {tile}, a far end of the floor"));
        }
    }
    Ok(Map::bare(floor, start, exit))
}

/// Whether `render` gives just these pixels for the map, but for a walk over its floor. From 16 pixels a tile the floor
/// is ruled, and a walk shows the floor too, so that often only one way of reading fits.
fn is_drawn_as(map: &Map, scale: i32, pixels: &Grid<Colour>) -> bool {
    Picture::of(&map.scene(&[]), scale as u32).is_ok_and(|drawn| {
        let mut pairs = pixels.tiles().zip(pixels.values().iter().zip(drawn.pixels().values()));
        pairs.all(|(at, (is, drawn))| is == drawn || *is == ROUTE && map.floor[Tile::new(at.x / scale, at.y / scale)])
    })
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Tone {
    Light,
    Dark,
    /// Under a marker or a drawn walk, and so floor.
    Either,
}

/// Counts the pixels outside some areas.
fn census(pixels: &Grid<Colour>, except: &[Area]) -> Result<Census> {
    let mut census = Census::new();
    for (y, row) in (0..).zip(pixels.rows()) {
        let mut x = 0;
        for run in row.chunk_by(|a, b| a == b) {
            let area = Area::new(x, y, run.len() as i32, 1);
            x = area.right();
            let outside = area.width - except.iter().map(|&skipped| area.within(skipped).width).sum::<i32>();
            if outside > 0 {
                let (count, bounds) = census.entry(run[0]).or_insert((0, area));
                (*count, *bounds) = (*count + i64::from(outside), bounds.joined(area));
            }
            if census.len() > MOST_COLOURS {
                return Err(Error::input(format!("the picture has over {MOST_COLOURS} colours, so it is not a map")));
            }
        }
    }
    Ok(census)
}

/// A colour of the right hue that makes one square or dot: our own if it is there, else the largest.
fn marker(census: &Census, ours: Colour, has_hue: fn(Colour) -> bool) -> Option<(Colour, Area)> {
    let whole = census.values().map(|&(_, bounds)| bounds).reduce(Area::joined)?;
    let is_blot = |count: i64, bounds: Area| {
        bounds != whole && bounds.width == bounds.height && 3 * count >= bounds.size().into()
    };
    let blots = census.iter().filter(|&(&colour, &(count, bounds))| has_hue(colour) && is_blot(count, bounds));
    blots.max_by_key(|&(&colour, &(count, _))| (colour == ours, count)).map(|(&colour, &(_, bounds))| (colour, bounds))
}

/// The commonest colour that is no shade of another.
fn commonest(census: &Census, unlike: Option<Colour>) -> Option<Colour> {
    let is_apart = |colour: Colour| colour != ROUTE && unlike.is_none_or(|other| difference(colour, other) > SHADE);
    census
        .iter()
        .filter(|(colour, _)| is_apart(**colour))
        .max_by_key(|(_, (count, _))| *count)
        .map(|(colour, _)| *colour)
}

/// The lighter and the darker of the two commonest colours, or the only one unless that is as dark as wall.
fn main_colours(census: &Census) -> (Colour, Option<Colour>) {
    let first = commonest(census, None).unwrap_or([255; 3]);
    match commonest(census, Some(first)) {
        Some(second) if brightness(second) > brightness(first) => (second, Some(first)),
        None if brightness(first) < 64 => ([255; 3], Some(first)),
        second => (first, second),
    }
}

fn tones(pixels: &Grid<Colour>, markers: &[Area], light: Colour, dark: Option<Colour>) -> Result<Grid<Tone>> {
    let tone_of = |colour: Colour| {
        let (to_light, to_dark) = (difference(colour, light), dark.map_or(u32::MAX, |dark| difference(colour, dark)));
        let is_blend = || dark.is_some_and(|dark| is_between(colour, light, dark));
        match colour {
            ROUTE => Some(Tone::Either),
            _ if to_light.min(to_dark) > SHADE && !is_blend() => None,
            _ => Some(if to_light <= to_dark { Tone::Light } else { Tone::Dark }),
        }
    };
    let mut last = (light, Some(Tone::Light));
    let mut tones = pixels.map(|&colour| {
        if colour != last.0 {
            last = (colour, tone_of(colour));
        }
        last.1
    });
    markers.iter().flat_map(|bounds| bounds.tiles()).for_each(|pixel| tones[pixel] = Some(Tone::Either));
    if let Some((pixel, _)) = tones.tiles().zip(tones.values()).find(|(_, tone)| tone.is_none()) {
        return Err(Error::input(format!(
            "pixel {pixel} is {}, which is neither floor nor wall; a map has two colours, with at most one green \
             square for the start and one red square for the exit",
            hex(pixels[pixel])
        )));
    }
    Ok(tones.map(|tone| tone.unwrap_or(Tone::Either)))
}

/// Whether a colour lies close to the line between two others.
fn is_between(colour: Colour, a: Colour, b: Colour) -> bool {
    let apart = |a: Colour, b: Colour| f64::from(difference(a, b)).sqrt();
    apart(a, colour) + apart(colour, b) <= 1.05 * apart(a, b)
}

/// The largest number that divides the picture's size and the place of every edge between light and dark.
fn grain(tones: &Grid<Tone>) -> i32 {
    let is_edge = |a: Tone, b: Tone| a != b && a != Tone::Either && b != Tone::Either;
    let mut grain = gcd(tones.width(), tones.height());
    let mut above: &[Tone] = &[];
    for (y, row) in (0..).zip(tones.rows()) {
        if grain > 1 && row != above {
            if above.iter().zip(row).any(|(&a, &b)| is_edge(a, b)) {
                grain = gcd(grain, y);
            }
            grain = (1..)
                .zip(row.windows(2))
                .filter(|(_, pair)| is_edge(pair[0], pair[1]))
                .map(|(x, _)| x)
                .fold(grain, gcd);
        }
        above = row;
    }
    grain
}

fn gcd(a: i32, b: i32) -> i32 {
    if b == 0 { a } else { gcd(b, a % b) }
}

/// Settles a picture of ours that fits both ways. The dark is floor if it joins the ends, and either the light frames
/// the picture or neither end touches it.
fn dark_is_floor(dark: &Map) -> bool {
    let (floor, inside) = (&dark.floor, Area::of(&dark.floor).grown(-1));
    let is_framed = floor.tiles().all(|tile| !floor[tile] || inside.holds(Area::at(tile)));
    let is_open = |end: Tile| end.neighbours().iter().all(|&next| floor.get(next) == Some(&true));
    let in_the_open = [dark.start, dark.exit].into_iter().all(is_open);
    (is_framed || in_the_open) && Survey::new(floor, dark.start).distance(dark.exit).is_some()
}

/// A tile of the largest connected part of the floor.
fn in_largest_part(floor: &Grid<bool>) -> Option<Tile> {
    let mut left = floor.clone();
    let parts = floor.tiles().filter_map(|first| {
        let (mut stack, mut size) = (Vec::new(), 0);
        stack.extend(std::mem::take(&mut left[first]).then_some(first));
        while let Some(tile) = stack.pop() {
            size += 1;
            stack.extend(tile.neighbours().into_iter().filter(|&next| left.get_mut(next).is_some_and(std::mem::take)));
        }
        (size > 0).then_some((size, first))
    });
    parts.max().map(|(_, first)| first)
}
