//! Animated GIFs. Each frame holds only the rectangle that changed, in a palette of exactly its colours.

use gif::{DisposalMethod, Encoder, Frame, Repeat};
use rustc_hash::FxHashMap;

use super::{Picture, difference};
use crate::grid::Tile;
use crate::scene::{Colour, Scene};
use crate::{Error, Result, limits};

/// The first and last frames stay this many hundredths of a second, so that the eye can take them in.
const PAUSE: u16 = 100;

/// Pixels drawn over all frames, which takes a few seconds.
const MOST_DRAWN: u64 = 1 << 32;

/// The bytes of a GIF that shows scenes of one size in turn, `milliseconds` each, over and over. It lingers on the
/// first and the last.
pub fn gif(scenes: &[Scene], scale: u32, milliseconds: u32) -> Result<Vec<u8>> {
    let failed = |why: gif::EncodingError| Error::input(format!("cannot encode the animation: {why}"));
    let first = scenes.first().ok_or_else(|| Error::input("an animation needs at least one frame"))?;
    let mut shown = Picture::of(first, scale)?;
    let (width, height) = (shown.width(), shown.height());
    limits::check("the animation's longer side in pixels", width.max(height).into(), u16::MAX.into())?;
    let drawn = (u64::from(width) * u64::from(height)).saturating_mul(scenes.len() as u64);
    limits::check("the number of pixels over all frames", drawn, MOST_DRAWN)?;

    let mut encoder = Encoder::new(Vec::new(), width as u16, height as u16, &[]).map_err(failed)?;
    encoder.set_repeat(Repeat::Infinite).map_err(failed)?;
    // Browsers slow down any frame that is shorter than two hundredths of a second.
    let delay = (milliseconds / 10).clamp(2, u16::MAX.into()) as u16;
    let whole = frame(&shown, Tile::new(0, 0), Tile::new(width as i32 - 1, height as i32 - 1));
    encoder.write_frame(&Frame { delay: delay.max(PAUSE), ..whole }).map_err(failed)?;
    for (number, scene) in scenes.iter().enumerate().skip(1) {
        let next = Picture::of(scene, scale)?;
        if (next.width(), next.height()) != (width, height) {
            return Err(Error::input(format!("frame {number} is not the size of the first")));
        }
        let (from, to) = changed(&shown, &next).unwrap_or_default();
        let delay = if number + 1 == scenes.len() { delay.max(PAUSE) } else { delay };
        encoder.write_frame(&Frame { delay, ..frame(&next, from, to) }).map_err(failed)?;
        shown = next;
    }
    encoder.into_inner().map_err(failed)
}

/// The first and last pixel of the smallest rectangle outside which two pictures agree.
fn changed(before: &Picture, after: &Picture) -> Option<(Tile, Tile)> {
    let mut bounds: Option<(Tile, Tile)> = None;
    for (y, (old, new)) in (0..).zip(before.0.rows().zip(after.0.rows())).filter(|(_, (old, new))| old != new) {
        let left = old.iter().zip(new).position(|(a, b)| a != b)? as i32;
        let right = old.iter().zip(new).rposition(|(a, b)| a != b)? as i32;
        let (from, to) = bounds.unwrap_or((Tile::new(left, y), Tile::new(right, y)));
        bounds = Some((Tile::new(from.x.min(left), from.y), Tile::new(to.x.max(right), y)));
    }
    bounds
}

fn frame(picture: &Picture, from: Tile, to: Tile) -> Frame<'static> {
    let mut palette = GifPalette::default();
    let mut indices = Vec::new();
    for row in picture.0.rows().take(to.y as usize + 1).skip(from.y as usize) {
        for run in row[from.x as usize..=to.x as usize].chunk_by(|a, b| a == b) {
            indices.extend(std::iter::repeat_n(palette.index(run[0]), run.len()));
        }
    }
    Frame {
        left: from.x as u16,
        top: from.y as u16,
        width: (to.x - from.x + 1) as u16,
        height: (to.y - from.y + 1) as u16,
        dispose: DisposalMethod::Keep,
        palette: Some(palette.colours.into_flattened()),
        buffer: indices.into(),
        ..Frame::default()
    }
}

#[derive(Default)]
struct GifPalette {
    colours: Vec<Colour>,
    indices: FxHashMap<Colour, u8>,
}

impl GifPalette {
    /// A frame holds 256 colours. Only a scene with dozens of hues has more, and the rest take their nearest.
    fn index(&mut self, colour: Colour) -> u8 {
        *self.indices.entry(colour).or_insert_with(|| {
            if self.colours.len() < 256 {
                self.colours.push(colour);
            }
            (0..self.colours.len()).min_by_key(|&index| difference(self.colours[index], colour)).unwrap_or(0) as u8
        })
    }
}
