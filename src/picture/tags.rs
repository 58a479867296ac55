//! Tags: a row of small coloured labels along the foot of a tile.

use super::lettering::{self, LETTER};
use super::{Picture, ink_on, mix};
use crate::scene::{Scene, Tags};

/// Below this many pixels a tile, tags would hide what they belong to.
const SMALLEST_TAGGED: i32 = 9;

/// Each tag gets this share of the tile's width, unless there are more.
const PLACES: i32 = 3;

const GAP: i32 = 2;

pub(super) fn draw(picture: &mut Picture, scene: &Scene, scale: i32) {
    for Tags { tile, items } in scene.tags.iter().filter(|_| scale >= SMALLEST_TAGGED) {
        // A gap parts them from the next tile's, where that leaves room for the letters.
        let gap = if scale - GAP >= PLACES * LETTER { GAP } else { 0 };
        let width = (scale - gap) / PLACES.max(items.len() as i32);
        let height = if width < LETTER { scale / 3 } else { (scale * 9 / 32).max(LETTER + 1) };
        let first = tile.x * scale + (scale - width * items.len() as i32) / 2;
        let top = (tile.y + 1) * scale - height;
        for (left, (label, colour)) in (0..).map(|place| first + place * width).zip(items) {
            let rim = i32::from(width > LETTER + 1);
            picture.fill((left, top), (width, height), mix(*colour, [0; 3], 110));
            picture.fill((left + rim, top + rim), (width - 2 * rim, height - 2 * rim), *colour);
            // Part of a name could be taken for another name, so one that does not fit is left to its colour.
            let room = width / (LETTER * label.chars().count().max(1) as i32);
            if room > 0 {
                let zoom = room.min(height / LETTER).max(1);
                lettering::write(picture, label, (left + width / 2, top + height / 2), width, zoom, ink_on(*colour));
            }
        }
    }
}
