//! The tile numbers of a layer or a chunk, from any of Tiled's encodings into plain Base64.
//!
//! The `tiled` crate would unpack data of any size, needs a C compiler for zstd, and does not read `<tile>` elements.

use std::io::Read;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;

use super::element::Element;

/// The bit of a tile's number that turns it on a hexagonal map. It outlives a change of orientation, and the crate
/// would take it for part of the number.
pub(super) const HEXAGONAL_TURN: u32 = 1 << 28;

/// A number that is whole, even if it is written as `3.0`.
pub(super) fn whole(text: &str) -> Option<i64> {
    let text = text.trim();
    text.parse().ok().or_else(|| text.parse::<f64>().ok().filter(|number| number.fract() == 0.0).map(|n| n as i64))
}

/// Exactly `count` tiles from `part`, which is `data` itself or one of its chunks.
pub(super) fn plain(data: &Element, part: &Element, count: u64) -> Result<String, String> {
    let mut bytes = match data.get("encoding") {
        Some("base64") => unpacked(&part.text, data.get("compression").unwrap_or_default(), count)?,
        Some(_) => listed(part.text.trim().split_terminator(','))?,
        None => listed(part.all("tile").map(|tile| tile.get("gid").unwrap_or("0")))?,
    };
    if bytes.len() as u64 / 4 != count {
        return Err(format!("it has {} tiles, but its size calls for {count}", bytes.len() / 4));
    }
    for number in bytes.as_chunks_mut().0 {
        *number = (u32::from_le_bytes(*number) & !HEXAGONAL_TURN).to_le_bytes();
    }
    Ok(STANDARD.encode(bytes))
}

fn listed<'a>(numbers: impl Iterator<Item = &'a str>) -> Result<Vec<u8>, String> {
    let mut bytes = Vec::new();
    for text in numbers {
        let number = whole(text).and_then(|number| u32::try_from(number).ok());
        bytes.extend(number.ok_or_else(|| format!("`{:.20}` is not a tile's number", text.trim()))?.to_le_bytes());
    }
    Ok(bytes)
}

fn unpacked(text: &str, compression: &str, count: u64) -> Result<Vec<u8>, String> {
    let text: String = text.split_whitespace().collect();
    let packed = STANDARD.decode(text).map_err(|why| format!("bad base64: {why}"))?;
    let damaged = |why: &dyn std::error::Error| format!("its {compression} data is damaged: {why}");
    let stream: Box<dyn Read> = match compression {
        "" => return Ok(packed),
        "zlib" => Box::new(flate2::bufread::ZlibDecoder::new(&packed[..])),
        "gzip" => Box::new(flate2::bufread::GzDecoder::new(&packed[..])),
        "zstd" => Box::new(ruzstd::decoding::StreamingDecoder::new(&packed[..]).map_err(|why| damaged(&why))?),
        _ => return Err(format!("the compression `{compression:.20}` is none of zlib, gzip and zstd")),
    };
    let mut bytes = Vec::new();
    stream.take(4 * count + 1).read_to_end(&mut bytes).map_err(|why| damaged(&why))?;
    if bytes.len() as u64 > 4 * count {
        return Err(format!("it has more than the {count} tiles that its size calls for"));
    }
    Ok(bytes)
}
