//! A tileset image for editors: a scene's terrains, and then objects on a clear ground.

use super::stamp::Stamp;
use super::{Picture, draw, encode_png};
use crate::Result;
use crate::grid::{Grid, Tile};
use crate::scene::{Object, Terrain};

/// The bytes of a PNG with `columns` tiles to a row, each `scale` pixels wide.
pub(crate) fn tileset(terrains: &[Terrain], objects: &[&Object], columns: usize, scale: i32) -> Result<Vec<u8>> {
    let floor = terrains.first().map_or([255; 3], |terrain| terrain.colour);
    let opaque = |picture: Picture| picture.0.map(|&[red, green, blue]| [red, green, blue, 255]);
    let ground =
        terrains.iter().enumerate().map(|(n, terrain)| draw::swatch(floor, terrain, n == 0, scale).map(opaque));
    let tiles = ground.chain(objects.iter().map(|object| sprite(object, scale))).collect::<Result<Vec<_>>>()?;
    let sheet = Grid::from_fn(columns as i32 * scale, tiles.len().div_ceil(columns) as i32 * scale, |pixel| {
        let tile = tiles.get((pixel.y / scale) as usize * columns + (pixel.x / scale) as usize);
        tile.map_or([0; 4], |tile| tile[Tile::new(pixel.x % scale, pixel.y % scale)])
    });
    encode_png(&sheet)
}

/// Drawn on black and on white, an object differs by just as much as the ground shows through it.
fn sprite(object: &Object, scale: i32) -> Result<Grid<[u8; 4]>> {
    let stamp = Stamp::new(object.shape, scale);
    let drawn_on = |shade: u8| -> Result<Picture> {
        let mut picture = Picture::blank(scale as u64, scale as u64, [shade; 3])?;
        draw::object(&mut picture, object, &stamp, (0, 0), scale);
        Ok(picture)
    };
    let (on_black, on_white) = (drawn_on(0)?, drawn_on(255)?);
    Ok(Grid::from_fn(scale, scale, |pixel| {
        let alpha = 255 - on_white.0[pixel][1].saturating_sub(on_black.0[pixel][1]);
        let [red, green, blue] =
            on_black.0[pixel].map(|dimmed| (u32::from(dimmed) * 255 / u32::from(alpha.max(1))).min(255) as u8);
        [red, green, blue, alpha]
    }))
}
