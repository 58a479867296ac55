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

/// A chapter lies in one row if it has no more scenes than this.
const LONGEST_ROW: usize = 20;

/// A chapter's title is this many times the size of a caption.
const TITLE_ZOOM: u64 = 2;

/// Draws scenes in reading order on a sheet that is about square, at `scale` pixels a tile; without one, each is as
/// large as its place on a sheet that suits a screen.
pub fn contact_sheet(entries: &[(Scene, String)], scale: Option<u32>) -> Result<Picture> {
    Places::new(entries, square_side(entries.len()), scale).draw(entries)
}

/// As [`contact_sheet`], with a title or none for each scene. Each run of one title starts a row, under that title.
pub(crate) fn titled_sheet(
    entries: &[(Scene, String)],
    titles: &[Option<String>],
    scale: Option<u32>,
) -> Result<Picture> {
    let runs = || titles.chunk_by(|one, next| one == next);
    if titles.iter().all(Option::is_none) {
        return contact_sheet(entries, scale);
    }
    let longest = runs().map(<[_]>::len).max().unwrap_or(1);
    let columns = square_side(longest).max(longest.min(LONGEST_ROW).min(2 * square_side(entries.len())));
    let places = Places::new(entries, columns, scale);
    let chapters: Vec<(&str, &[(Scene, String)])> = runs()
        .scan(entries, |rest, run| Some((run[0].as_deref().unwrap_or_default(), rest.split_off(..run.len())?)))
        .collect();
    let zoom = TITLE_ZOOM * places.zoom;
    let heading = LETTER as u64 * zoom + 2 * GAP;
    let height = chapters.iter().fold(0_u64, |sum, (_, own)| sum.saturating_add(heading + places.size(own).1));
    let (mut sheet, mut top) = (Picture::blank(places.size(entries).0, height, PAPER)?, 0);
    for (title, own) in chapters {
        let room = (title.chars().count() as u64 * LETTER as u64 * zoom).min(u64::from(sheet.width()) - 2 * GAP);
        let centre = ((GAP + room / 2) as i32, (top + heading / 2 + GAP / 2) as i32);
        lettering::write(&mut sheet, title, centre, room as i32, zoom as i32, INK);
        sheet.paste((0, (top + heading) as i32), &places.draw(own)?);
        top += heading + places.size(own).1;
    }
    Ok(sheet)
}

fn square_side(count: usize) -> usize {
    count.saturating_sub(1).isqrt() + 1
}

/// The columns of a sheet, which are wide enough for any of its scenes.
struct Places {
    columns: u64,
    scale: Option<u32>,
    width: u64,
    /// That of the captions' letters.
    zoom: u64,
}

impl Places {
    fn new(entries: &[(Scene, String)], columns: usize, scale: Option<u32>) -> Places {
        let mut places = Places { columns: columns as u64, scale, width: 0, zoom: 1 };
        let lengths = entries.iter().map(|(_, caption)| caption.chars().take(LONGEST_CAPTION).count());
        let letters = lengths.max().unwrap_or(0) as u64;
        places.width = places.most(entries, |scene| scene.ground.width()).max(letters * LETTER as u64);
        places.zoom = (places.width / (letters.max(16) * LETTER as u64)).clamp(1, 2);
        places
    }

    fn scale_of(&self, scene: &Scene) -> u32 {
        let longest = scene.ground.width().max(scene.ground.height()).max(1) as u64;
        let fitting = ((SHEET_WIDTH / self.columns).min(SCENE_WIDTH) / longest).clamp(1, 32);
        self.scale.unwrap_or(super::evenly(scene, fitting as u32))
    }

    /// The most pixels that any of the scenes has along one side.
    fn most(&self, entries: &[(Scene, String)], tiles: fn(&Scene) -> i32) -> u64 {
        entries.iter().map(|(scene, _)| tiles(scene) as u64 * u64::from(self.scale_of(scene))).max().unwrap_or(0)
    }

    fn caption_height(&self) -> u64 {
        (LETTER as u64 + 6) * self.zoom
    }

    fn size(&self, entries: &[(Scene, String)]) -> (u64, u64) {
        let down = self.most(entries, |scene| scene.ground.height()) + self.caption_height() + GAP;
        let span = |places: u64, each: u64| places.saturating_mul(each).saturating_add(GAP);
        (span(self.columns, self.width + GAP), span((entries.len() as u64).div_ceil(self.columns), down))
    }

    fn draw(&self, entries: &[(Scene, String)]) -> Result<Picture> {
        let (width, height) = (self.width, self.most(entries, |scene| scene.ground.height()));
        let (strip, size) = (self.caption_height(), self.size(entries));
        let mut sheet = Picture::blank(size.0, size.1, PAPER)?;
        for (place, (scene, caption)) in (0..).zip(entries) {
            let picture = Picture::of(scene, self.scale_of(scene))?;
            let left = GAP + place % self.columns * (width + GAP);
            let top = GAP + place / self.columns * (height + strip + GAP);
            let inset = ((width - u64::from(picture.width())) / 2, (height - u64::from(picture.height())) / 2);
            sheet.paste(((left + inset.0) as i32, (top + inset.1) as i32), &picture);
            let centre = ((left + width / 2) as i32, (top + height + strip / 2 + 1) as i32);
            lettering::write(&mut sheet, caption, centre, width as i32, self.zoom as i32, INK);
        }
        Ok(sheet)
    }
}
