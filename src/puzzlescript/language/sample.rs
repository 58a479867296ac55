//! A small game for tests, which each give it their own rules and level.

use super::{Board, Game};
use crate::text::Source;

/// The line of the first rule.
pub const FIRST_RULE: usize = 37;

/// The text of a game. The prelude is one line, and `/` parts the level's rows.
pub fn text(prelude: &str, rules: &str, win: &str, level: &str) -> String {
    let level = level.replace('/', "\n");
    format!(
        "{prelude}
OBJECTS
Background .
black
Player P
red
Crate C
brown
Ball B
blue
Wall #
grey
Target T
green
Mark M
#ff0 transparent
.....
.010.
.000.
.000.
.....
LEGEND
Pushable = Crate or Ball
Thing = Crate or Mark
Stored = Crate and Target
Box = Crate
X = Stored
Q = Player and Target
R = Player and Mark
Y = Crate and Mark
SOUNDS
COLLISIONLAYERS
Background
Target, Mark
Player, Pushable, Wall
RULES
{rules}
WINCONDITIONS
{win}
LEVELS
{level}
"
    )
}

pub fn compile(text: &str) -> crate::Result<Game> {
    Game::compile(&Source::new("game.txt", text))
}

#[track_caller]
pub fn game(prelude: &str, rules: &str, win: &str, level: &str) -> Game {
    compile(&text(prelude, rules, win, level)).unwrap()
}

pub fn board(game: &Game, level: &str) -> Board {
    game.read_board(&Source::new("level", level.replace('/', "\n"))).unwrap()
}

pub fn drawn(game: &Game, board: &Board) -> String {
    game.rows(board).expect("the legend has these tiles").join("/")
}
