//! Trails: an arrow for each move, in the colour of the thing that moved, with the move's number on it.
//!
//! Moves along the same stretch of a row or column lie side by side in lanes, and each number goes to the first place
//! on its arrow, or else beside it, where it covers least.

use super::lettering::{self, LETTER};
use super::{Picture, ink_on};
use crate::grid::Tile;
use crate::scene::{Colour, Scene};

/// Below this many pixels a tile, numbers would hide the board.
const SMALLEST_NUMBERED: i32 = 20;

/// Each lane's distance from the middle of the tiles, in fifths of a tile.
const LANES: [i32; 5] = [0, 1, -1, 2, -2];

/// A rectangle of pixels, by its centre and half its sides.
#[derive(Clone, Copy)]
struct Patch {
    centre: (i32, i32),
    half: (i32, i32),
}

impl Patch {
    /// The pixels that it shares with another.
    fn overlap(self, other: Patch) -> i32 {
        let shared = |apart: i32, half: i32, other_half: i32| {
            (half + other_half + 1 - apart.abs()).clamp(0, 2 * half.min(other_half) + 1)
        };
        shared(self.centre.0 - other.centre.0, self.half.0, other.half.0)
            * shared(self.centre.1 - other.centre.1, self.half.1, other.half.1)
    }

    fn fill(self, picture: &mut Picture, colour: Colour) {
        let Patch { centre, half } = self;
        picture.fill((centre.0 - half.0, centre.1 - half.1), (2 * half.0 + 1, 2 * half.1 + 1), colour);
    }
}

/// One move, in pixels.
pub(super) struct Arrow {
    tail: (i32, i32),
    /// One pixel along it.
    step: (i32, i32),
    length: i32,
    lane: usize,
    number: usize,
    colour: Colour,
}

impl Arrow {
    /// The stretch between two distances from the tail, `half_width` to either side.
    fn patch(&self, from: i32, to: i32, half_width: i32) -> Patch {
        let (middle, half_length) = ((from + to) / 2, (to - from + 1) / 2);
        let half = if self.step.0 == 0 { (half_width, half_length) } else { (half_length, half_width) };
        Patch { centre: (self.tail.0 + self.step.0 * middle, self.tail.1 + self.step.1 * middle), half }
    }
}

fn centre(tile: Tile, scale: i32) -> (i32, i32) {
    (tile.x * scale + scale / 2, tile.y * scale + scale / 2)
}

fn head_length(scale: i32) -> i32 {
    scale / 4
}

pub(super) fn arrows(scene: &Scene, scale: i32) -> Vec<Arrow> {
    let mut arrows: Vec<Arrow> = Vec::new();
    for (trail, leg) in scene.trails.iter().flat_map(|trail| trail.legs.iter().map(move |leg| (trail, leg))) {
        let step = ((leg.to.x - leg.from.x).signum(), (leg.to.y - leg.from.y).signum());
        let length = leg.from.distance(leg.to) as i32 * scale;
        let (x, y) = centre(leg.from, scale);
        let in_lane = |lane: usize| {
            let aside = LANES[lane] * scale / 5;
            let tail = (x + aside * step.1.abs(), y + aside * step.0.abs());
            Arrow { tail, step, length, lane, number: leg.number, colour: trail.colour }
        };
        let is_free = |arrow: &Arrow| {
            let line = |arrow: &Arrow| arrow.patch(scale / 4, arrow.length - scale / 4, 1);
            let is_alongside = |other: &&Arrow| other.lane == arrow.lane && other.step.0.abs() == step.0.abs();
            !arrows.iter().filter(is_alongside).any(|other| line(other).overlap(line(arrow)) > 0)
        };
        let arrow = (0..LANES.len()).map(in_lane).find(is_free).unwrap_or_else(|| in_lane(0));
        arrows.push(arrow);
    }
    arrows
}

pub(super) fn draw_arrows(picture: &mut Picture, arrows: &[Arrow], scale: i32) {
    let (pen, head) = (scale / 24, head_length(scale));
    for arrow in arrows {
        // A white rim shows the head even on an object of its own colour.
        for (rim, colour) in [(scale / 40, [255; 3]), (0, arrow.colour)] {
            for back in 0..=head {
                arrow.patch(arrow.length - back, arrow.length - back, back / 2 + rim).fill(picture, colour);
            }
        }
        arrow.patch(0, arrow.length - head, pen).fill(picture, arrow.colour);
    }
}

pub(super) fn draw_numbers(picture: &mut Picture, scene: &Scene, arrows: &[Arrow], scale: i32) {
    if scale < SMALLEST_NUMBERED {
        return;
    }
    let (zoom, head) = ((scale / 40).max(1), head_length(scale));
    let heads = arrows.iter().map(|arrow| arrow.patch(arrow.length - head, arrow.length, head / 2));
    let things =
        scene.objects.iter().map(|thing| Patch { centre: centre(thing.tile, scale), half: (scale / 3, scale / 3) });
    let lines = arrows.iter().map(|arrow| arrow.patch(0, arrow.length, scale / 24));
    // What a number should keep off, each with the cost of covering one of its pixels.
    let mut taken: Vec<(Patch, i32)> = lines.map(|line| (line, 2)).collect();
    taken.extend(things.map(|thing| (thing, 1)).chain(heads.map(|head| (head, 4))));
    for (own, arrow) in arrows.iter().enumerate() {
        let text = arrow.number.to_string();
        let half = (text.len() as i32 * LETTER * zoom / 2 + 1, LETTER * zoom / 2 + 1);
        let at = |along: i32, side: i32| {
            let (x, y) = arrow.patch(along, along, 0).centre;
            Patch { centre: (x + side * half.0 * arrow.step.1, y + side * half.1 * arrow.step.0), half }
        };
        let alongs = (scale / 4..arrow.length - head).step_by(scale as usize / 8).take(24);
        let places = [0, 1, -1].into_iter().flat_map(|side| alongs.clone().map(move |along| at(along, side)));
        let reach = arrow.patch(-scale, 4 * scale, scale);
        let is_near = |&(index, (other, _)): &(usize, &(Patch, i32))| index != own && other.overlap(reach) > 0;
        let near: Vec<(Patch, i32)> = taken.iter().enumerate().filter(is_near).map(|(_, &other)| other).collect();
        let cost =
            |place: &Patch| -> i64 { near.iter().map(|&(other, cost)| i64::from(other.overlap(*place) * cost)).sum() };
        let place = places.min_by_key(cost).unwrap_or(at(0, 0));
        place.fill(picture, arrow.colour);
        lettering::write(picture, &text, place.centre, 2 * half.0, zoom, ink_on(arrow.colour));
        taken.push((place, 20));
    }
}
