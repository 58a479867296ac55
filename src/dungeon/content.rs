//! What can stand on a floor tile: keys, doors, one-way tiles, treasure and monsters.

use std::collections::BTreeMap;
use std::fmt;

use crate::grid::{Direction, Tile};

/// The contents of a map, in reading order. Each stands on floor, and none on the start or the exit.
pub(crate) type Contents = BTreeMap<Tile, Content>;

/// How many lettered keys there are: `a` to `d`.
pub(super) const LETTERS: u8 = 4;

/// The symbols of one-way tiles, in the order of [`Direction::ALL`].
const ARROWS: [u8; 4] = *b"^<>v";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Content {
    /// Its letter counts from 0 for `a`.
    Key(u8),
    Door(u8),
    SmallKey,
    SmallDoor,
    OneWay(Direction),
    Treasure,
    Monster,
    Boss,
}

impl Content {
    pub fn all() -> impl Iterator<Item = Content> {
        let lettered = (0..LETTERS).flat_map(|letter| [Content::Key(letter), Content::Door(letter)]);
        let others = [Content::SmallKey, Content::SmallDoor, Content::Treasure, Content::Monster, Content::Boss];
        lettered.chain(Direction::ALL.map(Content::OneWay)).chain(others)
    }

    pub fn of_symbol(symbol: char) -> Option<Content> {
        Content::all().find(|content| char::from(content.symbol()) == symbol)
    }

    pub fn symbol(self) -> u8 {
        match self {
            Content::Key(letter) => b'a' + letter,
            Content::Door(letter) => b'A' + letter,
            Content::SmallKey => b'k',
            Content::SmallDoor => b'K',
            Content::OneWay(way) => ARROWS[way as usize],
            Content::Treasure => b't',
            Content::Monster => b'm',
            Content::Boss => b'M',
        }
    }

    /// The class of its object in scenes and editors.
    pub fn class(self) -> &'static str {
        match self {
            Content::Key(_) => "key",
            Content::Door(_) => "door",
            Content::SmallKey => "small-key",
            Content::SmallDoor => "small-door",
            Content::OneWay(_) => "one-way",
            Content::Treasure => "treasure",
            Content::Monster => "monster",
            Content::Boss => "boss",
        }
    }

    /// For a key, the door that it opens.
    pub fn door(self) -> Option<Content> {
        match self {
            Content::Key(letter) => Some(Content::Door(letter)),
            Content::SmallKey => Some(Content::SmallDoor),
            _ => None,
        }
    }

    pub fn is_key_or_door(self) -> bool {
        matches!(self, Content::Key(_) | Content::Door(_) | Content::SmallKey | Content::SmallDoor)
    }

    /// Whether it can stand in the player's way.
    pub fn is_obstacle(self) -> bool {
        matches!(self, Content::Door(_) | Content::SmallDoor | Content::OneWay(_))
    }
}

impl fmt::Display for Content {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Content::Key(_) | Content::Door(_) => write!(f, "{} {}", self.class(), char::from(self.symbol())),
            Content::OneWay(_) => f.write_str("one-way tile"),
            _ => f.write_str(&self.class().replace('-', " ")),
        }
    }
}
