//! A picture as a map: one that we drew at any scale, or one from a paint program.
//!
//! A green square is the start and a red one the exit. Of the two main colours the darker is wall, unless the map
//! only makes sense the other way round. The scale is the largest that no edge in the picture contradicts.

use std::collections::BTreeMap;

use super::colours::{Colours, hex};
use super::drawing::{EXIT, START};
use super::survey::Survey;
use super::{Area, Map};
use crate::grid::{Grid, Tile};
use crate::picture::{Picture, ROUTE, brightness, difference};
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
        let pixels = picture.pixels();
        let all = census(pixels, &[])?;
        let start = marker(&all, START, |[r, g, b]| g > r.saturating_add(40) && g > b.saturating_add(40));
        let exit = marker(&all, EXIT, |[r, g, b]| r > g.saturating_add(80) && r > b.saturating_add(80) && g < 128);
        let markers: Vec<(Colour, Area)> = start.into_iter().chain(exit).collect();
        let boxes: Vec<Area> = markers.iter().map(|&(_, bounds)| bounds).collect();
        let (light, dark) = main_colours(&census(pixels, &boxes)?);
        let tones = tones(pixels, &boxes, light, dark)?;

        // A round dot lies anywhere in its tile, but a square is a tile.
        let squares = markers.iter().filter(|(colour, bounds)| pixels[Tile::new(bounds.x, bounds.y)] == *colour);
        let scale = squares.flat_map(|(_, bounds)| [bounds.x, bounds.y, bounds.width]).fold(grain(&tones), gcd);
        let (width, height) = (pixels.width() / scale, pixels.height() / scale);
        limits::check_board(width as u64, height as u64)?;
        let tile_of = |(_, bounds): (Colour, Area)| Tile::new(bounds.centre().x / scale, bounds.centre().y / scale);
        let (start, exit) = (start.map(tile_of), exit.map(tile_of));
        let floor_if = |floor: Tone| {
            Grid::from_fn(width, height, |tile| {
                let tone = tones[Tile::new(tile.x * scale, tile.y * scale)];
                tone == floor || tone == Tone::Either || [start, exit].contains(&Some(tile))
            })
        };

        let (mut floor, mut colours) = (floor_if(Tone::Light), Colours::default());
        if let Some(dark) = dark {
            colours = Colours { background: dark, foreground: light };
            let other_way = floor_if(Tone::Dark);
            if dark_is_floor(&other_way, start.zip(exit)) {
                (floor, colours) = (other_way, Colours { background: light, foreground: dark });
            }
        }
        let far_from = |tile: Tile| Survey::new(&floor, tile).farthest();
        let start = start.or_else(|| exit.or_else(|| in_largest_part(&floor)).map(far_from));
        match start.map(|start| (start, exit.unwrap_or_else(|| far_from(start)))) {
            Some((start, exit)) if start != exit => Ok(Map { colours, ..Map::bare(floor, start, exit) }),
            _ => Err(Error::input("the picture has no two tiles of floor for a start and an exit")),
        }
    }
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

/// The lighter and the darker of the two commonest colours, or the only one unless that is as dark as wall.
fn main_colours(census: &Census) -> (Colour, Option<Colour>) {
    let commonest = |unlike: Option<Colour>, shade: u32| {
        let is_apart = |colour: Colour| colour != ROUTE && unlike.is_none_or(|other| difference(colour, other) > shade);
        census
            .iter()
            .filter(|(colour, _)| is_apart(**colour))
            .max_by_key(|(_, (count, _))| *count)
            .map(|(colour, _)| *colour)
    };
    let first = commonest(None, 0).unwrap_or([255; 3]);
    match commonest(Some(first), SHADE) {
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

/// Whether the picture is dark floor on light wall: the dark joins any markers, and either the light frames the
/// picture or neither marker touches it.
fn dark_is_floor(dark: &Grid<bool>, ends: Option<(Tile, Tile)>) -> bool {
    let inside = Area::of(dark).grown(-1);
    let is_framed = dark.tiles().all(|tile| !dark[tile] || inside.holds(Area::at(tile)));
    let Some((start, exit)) = ends else { return is_framed };
    let is_open = |end: Tile| end.neighbours().iter().all(|&next| dark.get(next) == Some(&true));
    let in_the_open = [start, exit].into_iter().all(is_open);
    (is_framed || in_the_open) && Survey::new(dark, start).distance(exit).is_some()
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
