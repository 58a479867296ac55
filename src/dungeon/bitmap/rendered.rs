//! Pictures that `render` drew, which can be read exactly: by drawing what they may show, and comparing.

use std::collections::BTreeMap;

use crate::dungeon::colours::Colours;
use crate::dungeon::content::{Content, Contents};
use crate::dungeon::survey::Survey;
use crate::dungeon::{Area, Map, drawing};
use crate::grid::{Grid, Tile};
use crate::picture::{Picture, ROUTE};
use crate::scene::{Colour, Scene};
use crate::{Error, Result};

fn square(tile: Tile, scale: i32) -> Area {
    Area::new(tile.x * scale, tile.y * scale, scale, scale)
}

/// Finds the keys, doors and other contents, and paints their tiles as a walk, which counts as floor.
pub(super) fn take_contents(pixels: &mut Grid<Colour>, scale: i32) -> Result<Contents> {
    let colours: Vec<Colour> = Content::all().map(|content| content.object(Tile::default()).colour).collect();
    let (mut marked, board) = (BTreeMap::new(), Area::new(0, 0, pixels.width() / scale, pixels.height() / scale));
    for (y, row) in (0..).zip(pixels.rows()) {
        let mut x = 0;
        for run in row.chunk_by(|a, b| a == b) {
            let columns = x / scale..=(x + run.len() as i32 - 1) / scale;
            if colours.contains(&run[0]) {
                marked.extend(columns.map(|column| (Tile::new(column, y / scale), run[0])));
            }
            x += run.len() as i32;
        }
    }
    marked.retain(|&tile, _| board.holds(Area::at(tile)));
    let samples = if marked.is_empty() { Vec::new() } else { samples(scale)? };
    let mut contents = Contents::new();
    for (tile, colour) in marked {
        // The edges of a shape are blended with the floor, so only the pixels in its full colour are compared.
        let misses = |sample: &Picture| {
            let pairs = square(tile, scale).tiles().zip(sample.pixels().values());
            pairs.filter(|&(at, &drawn)| (pixels[at] == colour) != (drawn == colour)).count() as i32
        };
        let alike = samples.iter().zip(&colours).filter(|(_, own)| **own == colour);
        let mut fits: Vec<(i32, Content)> = alike.map(|((content, sample), _)| (misses(sample), *content)).collect();
        fits.sort_by_key(|&(misses, _)| misses);
        match fits[..] {
            [(best, content), ..] if 16 * best <= scale * scale && fits.get(1).is_none_or(|next| next.0 > best) => {
                contents.insert(tile, content);
            }
            _ => {
                let cause = "cannot be made out; keys, doors and other contents need a --scale of 8 or more";
                return Err(Error::input(format!("what stands on the tile {tile} {cause}")));
            }
        }
        square(tile, scale).tiles().for_each(|at| pixels[at] = ROUTE);
    }
    Ok(contents)
}

/// Each content on a tile of floor.
fn samples(scale: i32) -> Result<Vec<(Content, Picture)>> {
    let mut scene = Scene::new(drawing::terrains(Colours::default()), Grid::new(1, 1, 0));
    let sample = |content: Content| {
        scene.objects = vec![content.object(Tile::default())];
        Ok((content, Picture::of(&scene, scale as u32)?))
    };
    Content::all().map(sample).collect()
}

/// Whether `render` gives just these pixels for a bare map, but for a walk over its floor. From 16 pixels a tile the
/// floor is ruled, and a walk shows the floor too, so that often only one way of reading fits.
pub(super) fn shows(pixels: &Grid<Colour>, map: &Map, scale: i32) -> bool {
    Picture::of(&map.scene(&[]), scale as u32).is_ok_and(|drawn| {
        let mut pairs = pixels.tiles().zip(pixels.values().iter().zip(drawn.pixels().values()));
        pairs.all(|(at, (is, drawn))| is == drawn || *is == ROUTE && map.floor[Tile::new(at.x / scale, at.y / scale)])
    })
}

/// Whether the start and the exit have floor on all sides; or else, wall.
pub(super) fn ends_have_only(map: &Map, is_floor: bool) -> bool {
    let ends = [map.start, map.exit].map(Tile::neighbours);
    ends.as_flattened().iter().all(|&next| map.floor.get(next) == Some(&is_floor))
}

/// Settles a picture that shows both maps: whether the one with the dark floor is the likelier.
pub(super) fn dark_is_floor(pixels: &Grid<Colour>, light: &Map, dark: &Map) -> bool {
    let distance = |map: &Map| Survey::new(&map.floor, map.start).distance(map.exit);
    let is_walled_in = |map: &Map| {
        let inside = Area::of(&map.floor).grown(-1);
        map.floor.tiles().all(|tile| !map.floor[tile] || inside.holds(Area::at(tile)))
    };
    // At one pixel a tile a walk hides its floor and joins the ends either way, but it is a shortest one.
    let walked = pixels.values().iter().filter(|&&pixel| pixel == ROUTE).count() as u32;
    match (distance(light), distance(dark)) {
        (_, None) => false,
        _ if is_walled_in(light) => false,
        (Some(a), Some(b)) if a != b && pixels.width() == light.floor.width() && a.max(b) == walked + 1 => b > a,
        (by_light, _) => is_walled_in(dark) || ends_have_only(dark, true) || by_light.is_none(),
    }
}
