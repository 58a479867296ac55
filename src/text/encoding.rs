//! Bytes to text: UTF-8, or UTF-16 in either byte order.

use super::place_after;
use crate::{Fault, Result};

/// The text, and whether it was UTF-8.
pub(super) fn decode(bytes: &[u8]) -> Result<(String, bool)> {
    // Our formats all begin with ASCII, so without a mark the zero half of the first unit tells the order.
    match bytes {
        [0xff, 0xfe, ..] | [1..=0x7f, 0, ..] => Ok((utf16(bytes, u16::from_le_bytes)?, false)),
        [0xfe, 0xff, ..] | [0, 1..=0x7f, ..] => Ok((utf16(bytes, u16::from_be_bytes)?, false)),
        _ => match std::str::from_utf8(bytes) {
            Ok(text) => Ok((text.to_string(), true)),
            Err(error) => Err(undecodable(&bytes[..error.valid_up_to()]).into()),
        },
    }
}

fn utf16(bytes: &[u8], unit: fn([u8; 2]) -> u16) -> Result<String> {
    let (pairs, odd_byte) = bytes.as_chunks::<2>();
    let mut text = String::with_capacity(pairs.len());
    for character in char::decode_utf16(pairs.iter().copied().map(unit)) {
        let character = character.map_err(|_| undecodable(text.as_bytes()))?;
        text.push(character);
    }
    if odd_byte.is_empty() { Ok(text) } else { Err(undecodable(text.as_bytes()).into()) }
}

fn undecodable(before: &[u8]) -> Fault {
    Fault { place: Some(place_after(before)), ..Fault::new("this is not UTF-8 or UTF-16 text; save the file as UTF-8") }
}
