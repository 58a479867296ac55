//! What colours a picture has: its markers, its two main ones, and which of those each pixel is.

use std::collections::BTreeMap;

use crate::dungeon::Area;
use crate::dungeon::colours::{Colours, hex};
use crate::dungeon::drawing::{EXIT, START};
use crate::grid::Grid;
use crate::picture::{ROUTE, brightness, difference};
use crate::scene::Colour;
use crate::{Error, Result};

/// A drawing with smoothed edges has a few hundred colours. Far more make a photograph.
const MOST_COLOURS: usize = 4096;

/// Colours with less than this squared distance between them are shades of one, as the lines between our tiles are.
const SHADE: u32 = 3 * 20 * 20;

/// For each colour, its number of pixels and the bounds of them.
pub(super) type Census = BTreeMap<Colour, (i64, Area)>;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Tone {
    Light,
    Dark,
    /// Under a marker or a drawn walk, and so floor.
    Either,
}

/// Counts the pixels outside some areas.
pub(super) fn census(pixels: &Grid<Colour>, except: &[Area]) -> Result<Census> {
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
pub(super) fn commonest(census: &Census, unlike: Option<Colour>) -> Option<Colour> {
    let is_apart = |colour: Colour| colour != ROUTE && unlike.is_none_or(|other| difference(colour, other) > SHADE);
    census
        .iter()
        .filter(|(colour, _)| is_apart(**colour))
        .max_by_key(|(_, (count, _))| *count)
        .map(|(colour, _)| *colour)
}

/// The lighter and the darker of the two commonest colours, or the only one unless that is as dark as wall.
pub(super) fn main_colours(census: &Census) -> (Colour, Option<Colour>) {
    let first = commonest(census, None).unwrap_or([255; 3]);
    match commonest(census, Some(first)) {
        Some(second) if brightness(second) > brightness(first) => (second, Some(first)),
        None if brightness(first) < 64 => (Colours::default().foreground, Some(first)),
        second => (first, second),
    }
}

pub(super) fn tones(
    pixels: &Grid<Colour>,
    markers: &[Area],
    light: Colour,
    dark: Option<Colour>,
) -> Result<Grid<Tone>> {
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

/// The colour and the bounds of the start, and of the exit.
pub(super) fn markers(pixels: &Grid<Colour>) -> Result<[Option<(Colour, Area)>; 2]> {
    let all = census(pixels, &[])?;
    Ok([
        marker(&all, START, |[r, g, b]| g > r.saturating_add(40) && g > b.saturating_add(40)),
        marker(&all, EXIT, |[r, g, b]| r > g.saturating_add(80) && r > b.saturating_add(80) && g < 128),
    ])
}

/// Which of a picture's two colours is meant: one that is at most half as far as the other.
pub(super) fn nearer(named: Colour, a: Colour, b: Colour) -> Result<Colour> {
    let found = [(a, b), (b, a)].into_iter().find(|&(near, far)| 4 * difference(named, near) <= difference(named, far));
    let (named, a, b) = (hex(named), hex(a), hex(b));
    found
        .map(|(near, _)| near)
        .ok_or_else(|| Error::input(format!("--wall-color is {named}, but the picture is in {a} and {b}")))
}
