//! Calls two of the ice generator's steps alone, after a goal of our own, and proves the result.

use levelsmith::grid::Tile;
use levelsmith::ice::{Attempt, Board, Draft, GarbageStep, MovesStep, Player, Solver, Step};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut area = Board::empty(11, 11)?;
    area.paint(Tile::new(5, 5), '$')?;

    // A step may fall short, so each attempt starts afresh with its own random stream.
    let try_once = |index: u64| {
        let (mut draft, mut attempt) = (Draft::new(area.clone(), Player::Walk), Attempt::new(7, index));
        MovesStep::new(2, 12).apply(&mut draft, &mut attempt).ok()?;
        GarbageStep::new(0.05, 0.5).apply(&mut draft, &mut attempt).ok()?;
        Some(draft.board)
    };
    let board = (0..20).find_map(try_once).ok_or("no attempt reached 12 pushes")?;

    let outcome = Solver::new(Player::Walk).solve(&board);
    let moves = outcome.verdict.moves().ok_or("the board is not solved")?;
    println!("{board}\nproven: {} pushes", moves.len());
    Ok(())
}
