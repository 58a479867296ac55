//! Text in a bitmap font of 8 x 8 pixels, which looks the same on every machine.

use font8x8::{BASIC_FONTS, GREEK_FONTS, LATIN_FONTS, UnicodeFonts};

use super::Picture;
use crate::scene::Colour;

/// Pixels along each side of a letter.
pub(super) const LETTER: i32 = 8;

/// Writes as much of a text as fits in `room` pixels, centred on a point, with letters `zoom` times their size.
pub(super) fn write(picture: &mut Picture, text: &str, centre: (i32, i32), room: i32, zoom: i32, ink: Colour) {
    let letters: Vec<[u8; 8]> = text.chars().take((room / (LETTER * zoom)) as usize).map(glyph).collect();
    // A glyph's last column and row are blank, so the middle of the ink lies half a dot before that of the box.
    let left = centre.0 - (letters.len() as i32 * LETTER - 1) * zoom / 2;
    let top = centre.1 - (LETTER - 1) * zoom / 2;
    for (place, rows) in (0..).zip(letters) {
        for (y, row) in (0..).zip(rows) {
            for x in (0..LETTER).filter(|x| row >> x & 1 == 1) {
                picture.fill((left + (place * LETTER + x) * zoom, top + y * zoom), (zoom, zoom), ink);
            }
        }
    }
}

fn glyph(letter: char) -> [u8; 8] {
    let known = BASIC_FONTS.get(letter).or_else(|| LATIN_FONTS.get(letter)).or_else(|| GREEK_FONTS.get(letter));
    known.or_else(|| BASIC_FONTS.get('?')).unwrap_or_default()
}
