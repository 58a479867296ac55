//! A level on the review page: its solution on a timeline, and Play.

use serde::Serialize;

use super::engine::{Key, Play as Session, State, Turn};
use super::files::{self, letters, positions};
use super::language::{Board, Input};
use super::level_set::LevelSet;
use super::prover::{self, Prover};
use super::rulebook::Rulebook;
use super::scene::{self, Looks};
use super::solve::{Budget, SearchAnswer};
use super::verbs::stored_inputs;
use super::{explain, measure};
use crate::level::page::{Asset, Origin, Page, Play, PlayHint, PlayState, assets, check_work};
use crate::scene::Artwork;
use crate::search::Figures;
use crate::text::counted;
use crate::{Error, Result, json};

/// States for the search that opens a level or gives a hint, and for the one after each move: a second, and a blink.
const OPENING_STATES: usize = 1_000_000;
const MOVE_STATES: usize = 150_000;

/// Tiles in all the frames of a solution, each of which is a number in the page's data.
const MOST_TILES: u64 = 4_000_000;

pub(super) struct GamePage;

#[derive(Serialize)]
struct GameView {
    title: Option<String>,
    width: usize,
    height: usize,
    /// With the tiles of no frame.
    artwork: Artwork,
    /// The tiles at the start, and after each input.
    frames: Vec<Vec<usize>>,
    status: &'static str,
    inputs: String,
    /// Why it cannot be won, if it cannot.
    causes: Vec<String>,
    figures: Figures,
}

fn budget(rules: &Rulebook, states: usize, guided: bool) -> Budget {
    Budget { states: states / rules.turn_cost(), longest: None, guided }
}

/// An input's name, and its key on the page.
fn label(input: Input) -> (&'static str, &'static str) {
    match input {
        Input::Up => ("up", "ArrowUp"),
        Input::Down => ("down", "ArrowDown"),
        Input::Left => ("left", "ArrowLeft"),
        Input::Right => ("right", "ArrowRight"),
        Input::Action | Input::Tick => ("action", "X"),
    }
}

/// Makes the moves, and gives a prover that has the board loaded.
fn played<'a>(rules: &'a Rulebook, board: &Board, play: &Play) -> Result<(Session, Prover<'a>)> {
    let (mut session, mut prover) = (Session::new(&rules.game, board), Prover::new(rules));
    for input in files::inputs(&play.moves::<String>()?.concat())? {
        session.press(Key::Input(input));
    }
    if let Some(runaway) = session.endless() {
        return Err(Error::input(format!("line {} of the game: {runaway}", runaway.line)));
    }
    prover.engine.load(board);
    Ok((session, prover))
}

impl Page for GamePage {
    fn assets(&self) -> &'static [Asset] {
        assets!["puzzlescript.js"]
    }

    fn open(&self, origin: &Origin) -> Result<String> {
        let set = LevelSet::open(&origin.start)?;
        let (rules, board) = (&set.rules, set.pick(None)?);
        let (mut prover, mut figures) = (Prover::new(rules), origin.record.figures.clone());
        let budget = budget(rules, OPENING_STATES, true);
        let (status, inputs, causes) = match stored_inputs(rules, board, &origin.files) {
            Some(inputs) => ("solved", inputs, Vec::new()),
            None => {
                let found = explain::explain(&mut prover, board, budget);
                if let Some(solution) = &found.solution {
                    figures = measure::for_record(&mut prover, board, solution, &|_| false);
                }
                (found.status, found.solution.map_or(found.nearest_inputs, |solution| solution.inputs), found.causes)
            }
        };
        let (width, height, mut looks) = (board.width(), board.height(), Looks::default());
        check_work("the number of tiles in all the frames", (width * height * inputs.len()) as u64, MOST_TILES)?;
        let frames = positions(rules, board, &inputs).0.iter().map(|board| looks.of(&rules.game, board)).collect();
        let (title, artwork, inputs) =
            (rules.game.prelude.title.clone(), looks.into_artwork(Vec::new()), letters(&inputs));
        json::compact(&GameView { title, width, height, artwork, frames, status, inputs, causes, figures })
    }

    fn move_name(&self) -> Option<&'static str> {
        Some("move")
    }

    fn play(&self, origin: &Origin, play: &Play) -> Result<PlayState> {
        let set = LevelSet::open(&origin.start)?;
        let (rules, board) = (&set.rules, set.pick(None)?);
        let (session, mut prover) = played(rules, board, play)?;
        let (now, state) = (session.board(), session.state());
        let mut shown = PlayState::of_scene(scene::of(rules, &now), session.won());
        shown = scene::player_tile(rules, &now).into_iter().fold(shown, PlayState::with_focus);
        if session.won() {
            return Ok(shown);
        }
        for &input in rules.game.inputs() {
            // An action may only show a message.
            if prover.engine.step(&state, input, &mut State::new()) != Turn::Unchanged || input == Input::Action {
                shown = shown.with_choice(input.letter().to_string(), label(input).0, Some(label(input).1));
            }
        }
        let prospect = match prover.search_from(board, &state, budget(rules, MOVE_STATES, false), |_, _| ()).answer {
            SearchAnswer::Solved { inputs, .. } => {
                format!("it can still be won, in {}.", counted(inputs.len(), "move"))
            }
            SearchAnswer::Unsolvable => "it can no longer be won; undo or restart.".into(),
            SearchAnswer::GaveUp { at_least } => format!("a win takes at least {at_least} moves, if there is one."),
        };
        let message = session.message().map(|message| format!("\u{201c}{message}\u{201d} ")).unwrap_or_default();
        Ok(shown.with_status(message + &prospect))
    }

    fn hint(&self, origin: &Origin, play: &Play) -> Result<PlayHint> {
        let set = LevelSet::open(&origin.start)?;
        let (rules, board) = (&set.rules, set.pick(None)?);
        let (session, mut prover) = played(rules, board, play)?;
        let answer = prover.search_from(board, &session.state(), budget(rules, OPENING_STATES, true), |_, _| ()).answer;
        match prover::solution(&answer).and_then(|solution| solution.inputs.first().copied()) {
            Some(input) => PlayHint::next(&input.letter(), format!("press {}.", label(input).0)),
            None if answer == SearchAnswer::Unsolvable => {
                Ok(PlayHint::advice("it cannot be won from here; undo or restart."))
            }
            None => Ok(PlayHint::advice("the quick search found no way on, which proves nothing either way.")),
        }
    }
}
