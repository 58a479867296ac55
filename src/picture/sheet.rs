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

/// The pixels across a sheet, and across one of its scenes, that suit a screen.
const SHEET_WIDTH: u64 = 1800;
const SCENE_WIDTH: u64 = 480;

/// Draws scenes in reading order on a sheet that is about square, at `scale` pixels a tile; without one, each is as
/// large as its place on a sheet that suits a screen.
pub fn contact_sheet(entries: &[(Scene, String)], scale: Option<u32>) -> Result<Picture> {
    let count = entries.len() as u64;
    let columns = count.saturating_sub(1).isqrt() + 1;
    let scale_of = |scene: &Scene| {
        let longest = scene.ground.width().max(scene.ground.height()).max(1) as u64;
        scale.unwrap_or(super::evenly(scene, ((SHEET_WIDTH / columns).min(SCENE_WIDTH) / longest).clamp(1, 32) as u32))
    };
    let most = |tiles: fn(&Scene) -> i32| {
        entries.iter().map(|(scene, _)| tiles(scene) as u64 * u64::from(scale_of(scene))).max().unwrap_or(0)
    };
    let letters =
        entries.iter().map(|(_, caption)| caption.chars().take(LONGEST_CAPTION).count()).max().unwrap_or(0) as u64;
    let (width, height) =
        (most(|scene| scene.ground.width()).max(letters * LETTER as u64), most(|scene| scene.ground.height()));
    let zoom = (width / (letters.max(16) * LETTER as u64)).clamp(1, 2);
    let strip = (LETTER as u64 + 6) * zoom;
    let (across, down) = (width + GAP, height + strip + GAP);

    let rows = count.div_ceil(columns);
    let span = |cells: u64, each: u64| cells.saturating_mul(each).saturating_add(GAP);
    let mut sheet = Picture::blank(span(columns, across), span(rows, down), PAPER)?;
    for (place, (scene, caption)) in (0..).zip(entries) {
        let picture = Picture::of(scene, scale_of(scene))?;
        let (left, top) = (GAP + place % columns * across, GAP + place / columns * down);
        let inset = ((width - u64::from(picture.width())) / 2, (height - u64::from(picture.height())) / 2);
        sheet.paste(((left + inset.0) as i32, (top + inset.1) as i32), &picture);
        let centre = ((left + width / 2) as i32, (top + height + strip / 2 + 1) as i32);
        lettering::write(&mut sheet, caption, centre, width as i32, zoom as i32, INK);
    }
    Ok(sheet)
}
