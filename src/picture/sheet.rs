//! Contact sheets: many scenes side by side, each above its caption.

use super::Picture;
use super::lettering::{self, LETTER};
use crate::Result;
use crate::scene::{Colour, Scene};

const PAPER: Colour = [16, 17, 22];
const INK: Colour = [226, 228, 235];
const GAP: u64 = 10;

/// A caption widens its column up to this many letters, and is cut beyond that.
const LONGEST_CAPTION: usize = 32;

/// Draws scenes in reading order on a sheet that is about square, at `scale` pixels a tile.
pub fn contact_sheet(entries: &[(Scene, String)], scale: u32) -> Result<Picture> {
    let most = |size: fn(&(Scene, String)) -> usize| entries.iter().map(size).max().unwrap_or(0) as u64;
    let letters = most(|(_, caption)| caption.chars().take(LONGEST_CAPTION).count());
    let width = (most(|(scene, _)| scene.ground.width() as usize) * u64::from(scale)).max(letters * LETTER as u64);
    let height = most(|(scene, _)| scene.ground.height() as usize) * u64::from(scale);
    let zoom = (width / (letters.max(16) * LETTER as u64)).clamp(1, 2);
    let strip = (LETTER as u64 + 6) * zoom;
    let (across, down) = (width + GAP, height + strip + GAP);

    let count = entries.len() as u64;
    let columns = count.saturating_sub(1).isqrt() + 1;
    let rows = count.div_ceil(columns);
    let span = |cells: u64, each: u64| cells.saturating_mul(each).saturating_add(GAP);
    let mut sheet = Picture::blank(span(columns, across), span(rows, down), PAPER)?;
    for (place, (scene, caption)) in (0..).zip(entries) {
        let picture = Picture::of(scene, scale)?;
        let (left, top) = (GAP + place % columns * across, GAP + place / columns * down);
        let inset = ((width - u64::from(picture.width())) / 2, (height - u64::from(picture.height())) / 2);
        sheet.paste(((left + inset.0) as i32, (top + inset.1) as i32), &picture);
        let centre = ((left + width / 2) as i32, (top + height + strip / 2 + 1) as i32);
        lettering::write(&mut sheet, caption, centre, width as i32, zoom as i32, INK);
    }
    Ok(sheet)
}
