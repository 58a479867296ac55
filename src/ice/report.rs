//! The move report: the start and the board after each push, as frames of text side by side.

use super::{Position, Push, Puzzle};
use crate::Result;
use crate::grid::Grid;

/// Unless told how many frames to put in a band, it takes as many as fit a wide terminal.
const LINE_WIDTH: usize = 120;

/// Tiles in all the frames of a report or an animation. Past this nobody could read it, and its file nears the limit.
const MOST_FRAME_TILES: usize = 8 << 20;

const KEY: &str = "\
Key:
o block          $ goal           * goal that has taken a block
# stop block     % break block    . floor    P player
+ block void     @ player void    ! void for both
";

impl Puzzle {
    /// The frames of these moves with `columns` to a band, then the key to the symbols, then the moves in words. On
    /// a board too large for frames, there are only the words.
    pub fn report(&self, moves: &[Push], columns: Option<usize>) -> Result<String> {
        let mut position = Position::new(&self.board, self.player);
        let slides = position.clone().play(moves)?;
        let mut text = String::new();
        if self.has_room_for_frames(moves) {
            let mut frames = vec![("Start board:".to_string(), self.board.symbols())];
            for (number, &push) in (1..).zip(moves) {
                position.push(push)?;
                let mut board = position.board().clone();
                board.start = board.start.filter(|_| self.board.start.is_some());
                frames.push((format!("Move {number}:"), board.symbols()));
            }
            let longest_title = frames.iter().map(|(title, _)| title.len()).max().unwrap_or(0);
            let pitch = (self.board.ground.width() as usize * 2 + 3).max(longest_title + 1);
            frames
                .chunks(columns.unwrap_or(LINE_WIDTH / pitch).max(1))
                .for_each(|band| text += &draw_band(band, pitch));
            text += KEY;
            text.push('\n');
        }
        text += "Pushes (x,y from the top left):\n";
        text.extend((1..).zip(slides).map(|(number, slide)| format!("{number:>3}. {slide}\n")));
        Ok(text)
    }

    pub(super) fn has_room_for_frames(&self, moves: &[Push]) -> bool {
        self.board.ground.values().len().saturating_mul(moves.len() + 1) <= MOST_FRAME_TILES
    }
}

/// Frames that start `pitch` characters apart, and the blank line after them.
fn draw_band(frames: &[(String, Grid<char>)], pitch: usize) -> String {
    let mut lines = vec![String::new(); frames[0].1.height() as usize + 1];
    for (title, symbols) in frames {
        let rows = symbols.rows().map(|row| row.iter().flat_map(|&symbol| [symbol, ' ']).collect::<String>());
        for (line, part) in lines.iter_mut().zip(std::iter::once(title.clone()).chain(rows)) {
            *line += &format!("{part:pitch$}");
        }
    }
    lines.iter().flat_map(|line| [line.trim_end(), "\n"]).chain(["\n"]).collect()
}
