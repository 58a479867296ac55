//! Many games at once, and the spread of their lengths and scores: what a designer tunes the dealing by.

use std::fmt;

use rayon::prelude::*;
use serde::Serialize;

use super::{Game, GameResult, Options, Strategy};
use crate::{Error, Result, limits};

/// How one figure varies over a series.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Spread {
    /// The least.
    pub min: u64,
    /// A tenth of the games lie below this.
    pub p10: u64,
    /// Half of them do.
    pub median: u64,
    /// Nine tenths do.
    pub p90: u64,
    /// The greatest.
    pub max: u64,
    /// The mean.
    pub mean: f64,
}

/// What became of many games.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Series {
    /// How many were played.
    pub games: u64,
    /// Their lengths.
    pub turns: Spread,
    /// Their scores.
    pub score: Spread,
    /// Their numbers of circuits.
    pub circuits: Spread,
    /// The share in which nothing ever cleared.
    pub never_cleared_share: f64,
    /// The share that ended on a full board, not at the most turns.
    pub game_over_share: f64,
}

impl Series {
    /// Plays `games` games in parallel, with the seeds from `seed` on, and calls `finished` after each.
    pub fn play(
        options: &Options,
        seed: u64,
        strategy: Strategy,
        (games, max_turns): (u64, u64),
        finished: impl Fn() + Sync,
    ) -> Result<Series> {
        limits::check("the number of games", games, limits::CANDIDATES)?;
        if games == 0 {
            return Err(Error::options("a series needs at least one game"));
        }
        let play = |index: u64| {
            let mut game = Game::new(options.clone(), seed.wrapping_add(index))?;
            game.autoplay(strategy, max_turns);
            finished();
            Ok(game.result())
        };
        let results: Vec<GameResult> = (0..games).into_par_iter().map(play).collect::<Result<_>>()?;
        let spread = |figure: fn(&GameResult) -> u64| Spread::of(results.iter().map(figure).collect());
        let share = |holds: fn(&&GameResult) -> bool| results.iter().filter(holds).count() as f64 / games as f64;
        Ok(Series {
            games,
            turns: spread(|game| game.turns),
            score: spread(|game| game.score),
            circuits: spread(|game| game.circuits),
            never_cleared_share: share(|game| game.circuits == 0),
            game_over_share: share(|game| game.game_over),
        })
    }
}

impl Spread {
    fn of(mut values: Vec<u64>) -> Spread {
        values.sort_unstable();
        let [min, p10, median, p90, max] =
            [0, 10, 50, 90, 100].map(|percent| values[(values.len() - 1) * percent / 100]);
        Spread { min, p10, median, p90, max, mean: values.iter().sum::<u64>() as f64 / values.len() as f64 }
    }
}

impl fmt::Display for Series {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "{} games", self.games)?;
        writeln!(f, "             min     10%  median     90%     max     mean")?;
        for (name, spread) in [("turns", self.turns), ("score", self.score), ("circuits", self.circuits)] {
            let Spread { min, p10, median, p90, max, mean } = spread;
            writeln!(f, "{name:8}{min:8}{p10:8}{median:8}{p90:8}{max:8}{mean:9.1}")?;
        }
        writeln!(f, "nothing ever cleared in {:.1}% of games", 100.0 * self.never_cleared_share)?;
        writeln!(f, "the board filled up in {:.1}% of games", 100.0 * self.game_over_share)
    }
}
