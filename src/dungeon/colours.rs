//! The two colours of a map's picture, and how people write a colour.

use crate::scene::Colour;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Colours {
    /// Walls.
    pub background: Colour,
    /// Floor.
    pub foreground: Colour,
}

impl Default for Colours {
    fn default() -> Colours {
        Colours { background: [43, 45, 58], foreground: [232, 226, 212] }
    }
}

impl Colours {
    /// The colours from their texts, where given.
    pub fn with(self, background: Option<&str>, foreground: Option<&str>) -> Result<Colours, String> {
        let background = background.map_or(Ok(self.background), parse)?;
        let foreground = foreground.map_or(Ok(self.foreground), parse)?;
        if background == foreground {
            return Err(format!("background and foreground are both {}, so nothing would show", hex(background)));
        }
        Ok(Colours { background, foreground })
    }
}

const NAMED: [(&str, Colour); 10] = [
    ("black", [0, 0, 0]),
    ("white", [255, 255, 255]),
    ("grey", [128, 128, 128]),
    ("gray", [128, 128, 128]),
    ("red", [255, 0, 0]),
    ("green", [0, 128, 0]),
    ("blue", [0, 0, 255]),
    ("yellow", [255, 255, 0]),
    ("cyan", [0, 255, 255]),
    ("magenta", [255, 0, 255]),
];

pub(super) fn parse(text: &str) -> Result<Colour, String> {
    let word = text.trim().to_ascii_lowercase();
    let named = NAMED.iter().find(|(name, _)| *name == word).map(|&(_, colour)| colour);
    let decimal =
        || word.split(',').map(|part| part.trim().parse::<u8>().ok()).collect::<Option<Vec<u8>>>()?.try_into().ok();
    let hexadecimal = || {
        let digits = word.strip_prefix('#').or(word.strip_prefix("0x")).unwrap_or(&word).chars();
        match digits.map(|digit| Some(digit.to_digit(16)? as u8)).collect::<Option<Vec<u8>>>()?[..] {
            [r, g, b] => Some([r * 17, g * 17, b * 17]),
            [r1, r0, g1, g0, b1, b0] => Some([r1 * 16 + r0, g1 * 16 + g0, b1 * 16 + b0]),
            _ => None,
        }
    };
    let advice = || format!("`{text}` is not a colour; write it as #2b2d3a, as 43,45,58 or as a name such as black");
    named.or_else(decimal).or_else(hexadecimal).ok_or_else(advice)
}

pub(super) fn hex([red, green, blue]: Colour) -> String {
    format!("#{red:02x}{green:02x}{blue:02x}")
}
