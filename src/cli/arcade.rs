//! `arcade`: the game in the browser, a replay, or games that a bot plays.

use std::path::{Path, PathBuf};

use crate::cellular::arcade::{Game, Options, Series, Strategy};
use crate::review::Server;
use crate::text::Source;
use crate::{limits, store};
use anyhow::Result;

use super::output::{self, Answer, Format};

#[derive(clap::Args)]
#[command(group = clap::ArgGroup::new("bot").args(["autoplay", "games"]).multiple(true))]
pub struct ArcadeArgs {
    /// The seed of the deals; a series of games takes the seeds from this one on
    #[arg(long, visible_alias = "level-seed", default_value_t = 1000)]
    seed: u64,
    /// Go on with a saved game, under its own rules and seed; the page saves to it, unless --save names another
    #[arg(long, value_name = "FILE", conflicts_with_all = ["rules", "seed", "games"])]
    resume: Option<PathBuf>,
    /// Replay a saved game and print how it stands
    #[arg(long, value_name = "FILE", conflicts_with_all = ["rules", "seed", "games", "resume", "autoplay", "save"])]
    replay: Option<PathBuf>,
    /// Save the game to this file; the page does so after each move
    #[arg(long, value_name = "FILE", conflicts_with = "games")]
    save: Option<PathBuf>,
    /// Replace a saved game other than the one resumed
    #[arg(long)]
    overwrite: bool,
    /// The page's port on 127.0.0.1 [default: a free one]
    #[arg(long, value_name = "N", conflicts_with_all = ["autoplay", "games", "replay"])]
    port: Option<u16>,
    /// Let a bot play
    #[arg(long)]
    autoplay: bool,
    /// Let a bot play this many games, and report their spread
    #[arg(long, value_name = "N")]
    games: Option<u64>,
    /// The most turns that a bot plays in a game
    #[arg(long, value_name = "N", default_value_t = 200, requires = "bot")]
    #[arg(value_parser = clap::value_parser!(u64).range(..=limits::ARCADE_TURNS))]
    max_turns: u64,
    /// How a bot chooses its moves
    #[arg(long, value_enum, default_value_t, requires = "bot")]
    strategy: Strategy,
    /// The form of the result
    #[arg(long, value_enum, default_value_t)]
    format: Format,
    #[command(flatten, next_help_heading = "The rules")]
    options: Options,
}

pub fn run(args: ArcadeArgs) -> Result<Answer> {
    if let Some(games) = args.games {
        let bar = output::progress("games", Some(games));
        let series = Series::play(&args.options, args.seed, args.strategy, (games, args.max_turns), || bar.inc(1))?;
        drop(bar);
        args.format.print(&series, || &series)?;
        return Ok(Answer::Yes);
    }
    let mut game = match args.resume.as_ref().or(args.replay.as_ref()) {
        Some(path) => output::warned(Game::read(&Source::read(path)?)?),
        None => Game::new(args.options.clone(), args.seed)?,
    };
    if let Some(path) = args.save.as_ref().filter(|path| path.exists() && !args.may_replace(path)) {
        anyhow::bail!("{}: it exists; pass --resume to go on with it, or --overwrite to replace it", path.display());
    }
    if args.autoplay {
        game.autoplay(args.strategy, args.max_turns);
        if let Some(path) = &args.save {
            store::write(path, game.to_json()?.as_bytes())?;
        }
    } else if args.replay.is_none() {
        let file = args.save.as_ref().or(args.resume.as_ref().filter(|path| path.is_file()));
        return super::review::serve(Server::arcade(game, file.map(PathBuf::as_path), args.port.unwrap_or(0))?);
    }
    args.format.print(&game.result(), || describe(&game))?;
    Ok(Answer::Yes)
}

impl ArcadeArgs {
    /// The resumed game's moves are the first of the new save, so replacing its file loses nothing.
    fn may_replace(&self, path: &Path) -> bool {
        let real = |path: &Path| path.canonicalize().ok();
        self.overwrite || self.resume.as_deref().is_some_and(|resumed| real(resumed) == real(path))
    }
}

fn describe(game: &Game) -> String {
    let result = game.result();
    let state = if result.game_over { "game over" } else { "still in play" };
    let board = game.board().to_map();
    format!("{board}\n{} turns, score {}, {} circuits; {state}\n", result.turns, result.score, result.circuits)
}
