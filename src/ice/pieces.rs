//! The sorts of piece that the generator may place.

use std::fmt;
use std::str::FromStr;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Ground;
use crate::seed::Stream;
use crate::{Error, Result, text};

const SORTS: [Ground; 4] = [Ground::Stop, Ground::Break, Ground::BlockVoid, Ground::PlayerVoid];
const NAMES: [&str; 4] = ["stop", "break", "block-void", "player-void"];

/// Some of `stop`, `break`, `block-void` and `player-void`, parted by commas; or `none`. The default is `stop,break`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(try_from = "WrittenPieces", into = "String")]
pub struct Pieces([bool; 4]);

/// The names of pieces, parted by commas or as a list.
#[derive(Deserialize, JsonSchema)]
#[serde(untagged, expecting = "expected names of pieces, such as \"stop,break\"")]
enum WrittenPieces {
    Text(String),
    List(Vec<String>),
}

impl Default for Pieces {
    fn default() -> Pieces {
        Pieces([true, true, false, false])
    }
}

impl Pieces {
    pub(super) fn is_default(&self) -> bool {
        *self == Pieces::default()
    }

    pub(super) fn sorts(self) -> impl Iterator<Item = Ground> + Clone {
        SORTS.into_iter().zip(self.0).filter_map(|(sort, allowed)| allowed.then_some(sort))
    }

    pub(super) fn has(self, sort: Ground) -> bool {
        self.sorts().any(|own| own == sort)
    }

    /// Those of its sorts that are `wanted`.
    pub(super) fn only(self, wanted: impl Fn(Ground) -> bool) -> Pieces {
        Pieces(std::array::from_fn(|index| self.0[index] && wanted(SORTS[index])))
    }

    /// A break block with the chance given, and else any of the other sorts alike.
    pub(super) fn draw(self, stream: &mut Stream, break_chance: f64) -> Option<Ground> {
        let mut others = self.sorts().filter(|&sort| sort != Ground::Break);
        let count = others.clone().count();
        if self.has(Ground::Break) && (count == 0 || stream.chance(break_chance)) {
            return Some(Ground::Break);
        }
        others.nth(stream.below(count))
    }
}

impl FromStr for Pieces {
    type Err = Error;

    fn from_str(list: &str) -> Result<Pieces> {
        let mut pieces = Pieces([false; 4]);
        if list.trim().eq_ignore_ascii_case("none") {
            return Ok(pieces);
        }
        for word in list.split(',').map(str::trim).filter(|word| !word.is_empty()) {
            let unknown = || Error::options(format!("unknown piece `{word}`; {}", text::suggestion(word, &NAMES)));
            let name = word.replace(['_', ' '], "-");
            pieces.0[NAMES.iter().position(|known| known.eq_ignore_ascii_case(&name)).ok_or_else(unknown)?] = true;
        }
        if pieces.sorts().next().is_none() {
            return Err(Error::options(format!("name some of {}, or `none`", NAMES.join(", "))));
        }
        Ok(pieces)
    }
}

impl fmt::Display for Pieces {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let names: Vec<&str> = NAMES.into_iter().zip(self.0).filter_map(|(name, has)| has.then_some(name)).collect();
        if names.is_empty() { f.write_str("none") } else { f.write_str(&names.join(",")) }
    }
}

impl TryFrom<WrittenPieces> for Pieces {
    type Error = Error;

    fn try_from(written: WrittenPieces) -> Result<Pieces> {
        match written {
            WrittenPieces::Text(list) => list.parse(),
            WrittenPieces::List(names) => names.join(",").parse(),
        }
    }
}

impl From<Pieces> for String {
    fn from(pieces: Pieces) -> String {
        pieces.to_string()
    }
}
