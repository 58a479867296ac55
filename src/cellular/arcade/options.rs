//! The rules of a game that a designer can vary.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::table::{CIRCUIT, NEEDS};
use crate::{Error, Result};

/// The bot weighs every cell of the hand on every empty tile, and a player has to see them all.
const LONGEST_SIDE: i32 = 32;
const LARGEST_HAND: u32 = 9;

/// The letters A to Z.
const MOST_RESOURCES: u32 = 26;

/// How cells are dealt.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Dealer {
    /// Favours products that the board lacks, and needs that it makes
    #[default]
    Helpful,
    /// Takes no notice of the board
    Random,
}

/// The rules of one game.
#[derive(Clone, Debug, PartialEq, clap::Args, Serialize, Deserialize, JsonSchema)]
#[serde(default, rename_all = "kebab-case")]
#[group(id = "rules")]
#[non_exhaustive]
pub struct Options {
    /// Columns of the board
    #[arg(long, default_value_t = Options::default().width)]
    pub width: i32,
    /// Rows of the board
    #[arg(long, default_value_t = Options::default().height)]
    pub height: i32,
    /// How many resources, from A on, cells are dealt from
    #[arg(long, value_name = "N", default_value_t = Options::default().resources)]
    pub resources: u32,
    /// Cells in the hand
    #[arg(long, value_name = "N", default_value_t = Options::default().hand_size)]
    pub hand_size: u32,
    /// The chance, from 0 to 1, that a hand with no red myco is dealt one
    #[arg(long, value_name = "CHANCE", default_value_t = Options::default().myco_chance)]
    pub myco_chance: f64,
    /// How cells are dealt
    #[arg(long, value_enum, default_value_t)]
    pub dealer: Dealer,
}

impl Default for Options {
    fn default() -> Options {
        // A hand that holds a myco is dealt none, so a chance a little above 1 in 15 makes about that share.
        Options { width: 5, height: 5, resources: 8, hand_size: 3, myco_chance: 0.07, dealer: Dealer::Helpful }
    }
}

impl Options {
    pub(super) fn check(&self) -> Result<()> {
        let Options { width, height, resources, hand_size, myco_chance, .. } = *self;
        let fewest_resources = NEEDS as u32 + 1;
        let cause = if ![width, height].iter().all(|side| (1..=LONGEST_SIDE).contains(side)) {
            format!("the board is {width} x {height}, but each side must be from 1 to {LONGEST_SIDE}")
        } else if width * height < CIRCUIT as i32 {
            format!("a {width} x {height} board has no room for a circuit of {CIRCUIT} cells")
        } else if !(fewest_resources..=MOST_RESOURCES).contains(&resources) {
            format!(
                "resources is {resources}, but must be from {fewest_resources} to {MOST_RESOURCES}: a cell has four"
            )
        } else if !(1..=LARGEST_HAND).contains(&hand_size) {
            format!("hand-size is {hand_size}, but must be from 1 to {LARGEST_HAND}")
        } else if !(0.0..=1.0).contains(&myco_chance) {
            format!("myco-chance is {myco_chance}, but must be from 0 to 1")
        } else {
            return Ok(());
        };
        Err(Error::options(cause))
    }
}
