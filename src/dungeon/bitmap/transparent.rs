//! A picture with transparent parts as one without.

use super::census::{census, commonest, main_colours, markers, nearer};
use crate::Result;
use crate::dungeon::Area;
use crate::dungeon::colours::hex;
use crate::grid::Grid;
use crate::picture::{ROUTE, brightness};
use crate::scene::Colour;

/// Paints what is transparent as wall; or as floor, if the only opaque colour is named as the `wall`.
pub(super) fn opaque(rgba: &Grid<[u8; 4]>, wall: &mut Option<Colour>, notes: &mut Vec<String>) -> Result<Grid<Colour>> {
    let densest = rgba.values().iter().map(|pixel| pixel[3]).max().unwrap_or(0);
    let is_clear = |pixel: &[u8; 4]| pixel[3] < densest.div_ceil(2);
    let painted =
        |clear: Colour| rgba.map(|pixel| if is_clear(pixel) { clear } else { [pixel[0], pixel[1], pixel[2]] });
    // The colour of a walk counts as neither wall nor floor.
    let pixels = painted(ROUTE);
    if !rgba.values().iter().any(is_clear) {
        return Ok(pixels);
    }
    let boxes: Vec<Area> = markers(&pixels)?.into_iter().flatten().map(|(_, bounds)| bounds).collect();
    let rest = census(&pixels, &boxes)?;
    let Some(first) = commonest(&rest, None) else { return Ok(painted([255; 3])) };
    let other = if brightness(first) < 128 { [255; 3] } else { [0; 3] };
    match (commonest(&rest, Some(first)), *wall) {
        (None, Some(named)) => return nearer(named, first, other).map(|_| painted(other)),
        (None, None) => {
            notes.push(format!("what is transparent is taken as wall, and {0} as floor; if it is the other way round, add --wall-color '{0}'", hex(first)));
            *wall = Some(other);
            return Ok(painted(other));
        }
        _ => notes.push("what is transparent is taken as wall".to_string()),
    }
    let (light, dark) = main_colours(&rest);
    let dark = dark.unwrap_or(other);
    Ok(painted(wall.map_or(Ok(dark), |named| nearer(named, light, dark))?))
}
