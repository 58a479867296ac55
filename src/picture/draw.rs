//! One scene, from the bottom up: ground, routes, objects and their labels, and trails.

use super::lettering::{self, LETTER};
use super::stamp::Stamp;
use super::{LARGEST_SCALE, Picture, ink_on, mix, trails};
use crate::grid::{Grid, Tile};
use crate::scene::{Artwork, Colour, Object, Scene, Shape, Terrain};
use crate::{Error, Result};

/// The colour of routes. It is never blended, so that a reader of our pictures can tell it from the ground.
pub(crate) const ROUTE: Colour = [245, 158, 11];

/// From this many pixels a tile, faint lines part the tiles of the floor, so that they can be counted.
const SMALLEST_RULED: i32 = 16;

/// From this many pixels a tile, there is room for the arrows of trails.
const SMALLEST_ARROWED: i32 = 8;

pub(super) fn scene(scene: &Scene, scale: u32) -> Result<Picture> {
    if !(1..=LARGEST_SCALE).contains(&scale) {
        return Err(Error::options(format!("the scale is {scale}, but must be 1 to {LARGEST_SCALE} pixels a tile")));
    }
    let floor = scene.terrains.first().map_or([255; 3], |terrain| terrain.colour);
    let pixels = |tiles: i32| tiles as u64 * u64::from(scale);
    let mut picture = Picture::blank(pixels(scene.ground.width()), pixels(scene.ground.height()), floor)?;
    let scale = scale as i32;

    match &scene.artwork {
        Some(own) => artwork(&mut picture, scene, own, scale),
        None => ground(&mut picture, scene, floor, scale)?,
    }
    // A user of the library who clears the routes means the trails too.
    let shows_trails = scale >= SMALLEST_ARROWED && !scene.routes.is_empty();
    let arrows = if shows_trails { trails::arrows(scene, scale) } else { Vec::new() };
    for leg in scene.routes.iter().filter(|_| arrows.is_empty()).flat_map(|route| route.windows(2)) {
        if leg.iter().all(|&tile| scene.ground.contains(tile)) {
            line(&mut picture, leg[0], leg[1], scale);
        }
    }
    let mut stamps: Vec<(Shape, Stamp)> = Vec::new();
    for object in scene.objects.iter().filter(|object| scene.artwork.is_none() && scene.ground.contains(object.tile)) {
        let known = stamps.iter().position(|(shape, _)| *shape == object.shape);
        let place = known.unwrap_or_else(|| {
            stamps.push((object.shape, Stamp::new(object.shape, scale)));
            stamps.len() - 1
        });
        let trail = scene.trails.iter().find(|trail| trail.legs.first().is_some_and(|leg| leg.from == object.tile));
        let tinted = trail.filter(|_| shows_trails).map(|trail| Object { colour: trail.colour, ..object.clone() });
        let object = tinted.as_ref().unwrap_or(object);
        self::object(&mut picture, object, &stamps[place].1, (object.tile.x * scale, object.tile.y * scale), scale);
    }
    trails::draw_arrows(&mut picture, &arrows, scale);
    trails::draw_numbers(&mut picture, scene, &arrows, scale);
    super::tags::draw(&mut picture, scene, scale);
    Ok(picture)
}

fn ground(picture: &mut Picture, scene: &Scene, floor: Colour, scale: i32) -> Result<()> {
    let swatches =
        scene.terrains.iter().take(256).enumerate().map(|(n, terrain)| swatch(floor, terrain, n == 0, scale));
    let swatches = swatches.collect::<Result<Vec<Picture>>>()?;
    for (tile, &terrain) in scene.ground.tiles().zip(scene.ground.values()) {
        if let Some(swatch) = swatches.get(usize::from(terrain)) {
            picture.paste((tile.x * scale, tile.y * scale), swatch);
        }
    }
    Ok(())
}

/// Enlarges a game's pixels, and keeps their edges sharp.
fn artwork(picture: &mut Picture, scene: &Scene, artwork: &Artwork, scale: i32) {
    let within = |at: i32| (2 * at + 1) as usize * artwork.side / (2 * scale) as usize;
    let enlarged = |look: &Vec<Colour>| {
        Picture(Grid::from_fn(scale, scale, |pixel| look[within(pixel.y) * artwork.side + within(pixel.x)]))
    };
    let looks: Vec<Picture> = artwork.looks.iter().map(enlarged).collect();
    for (tile, &look) in scene.ground.tiles().zip(&artwork.tiles) {
        picture.paste((tile.x * scale, tile.y * scale), &looks[look]);
    }
}

/// One tile of a terrain, over the floor.
pub(super) fn swatch(floor: Colour, terrain: &Terrain, is_floor: bool, scale: i32) -> Result<Picture> {
    let mut tile = Picture::blank(scale as u64, scale as u64, floor)?;
    if scale >= SMALLEST_RULED {
        let rule = mix(floor, ink_on(floor), 18);
        tile.fill((scale - 1, 0), (1, scale), rule);
        tile.fill((0, scale - 1), (scale, 1), rule);
    }
    if !is_floor {
        Stamp::new(terrain.shape, scale).press(&mut tile, (0, 0), terrain.colour);
    }
    Ok(tile)
}

/// A line between the centres of two tiles, drawn with a square pen.
fn line(picture: &mut Picture, from: Tile, to: Tile, scale: i32) {
    let pen = if scale <= 4 { (scale + 1) / 2 } else { (scale / 5).max(2) };
    let corner = |tile: i32| i64::from(tile * scale + (scale - pen) / 2);
    let (dx, dy) = (corner(to.x) - corner(from.x), corner(to.y) - corner(from.y));
    let steps = (dx.abs().max(dy.abs()) / if dx == 0 || dy == 0 { i64::from(pen) } else { 1 } + 1).max(1);
    for step in 0..=steps {
        let at = |start: i32, span: i64| (corner(start) + span * step / steps) as i32;
        picture.fill((at(from.x, dx), at(from.y, dy)), (pen, pen), ROUTE);
    }
}

/// An object with its label, on the tile whose top-left pixel is given.
pub(super) fn object(picture: &mut Picture, object: &Object, stamp: &Stamp, (left, top): (i32, i32), scale: i32) {
    stamp.press(picture, (left, top), object.colour);
    let letters = object.label.chars().take(scale as usize).count() as i32;
    if letters == 0 || scale < LETTER {
        return;
    }
    let centre = (left + scale / 2, top + scale / 2);
    let zoom = (scale * 3 / 4 / (letters * LETTER)).min(scale / 2 / LETTER).max(1);
    let behind = picture.0.get(Tile::new(centre.0, centre.1)).copied().unwrap_or(object.colour);
    lettering::write(picture, &object.label, centre, scale, zoom, ink_on(behind));
}
