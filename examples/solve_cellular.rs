//! Reads a hand-written Cellular level, solves it, and plays the drags on the simulator.

use levelsmith::cellular::sim::Sim;
use levelsmith::cellular::{Fixture, solve};
use levelsmith::text::Source;

const MAP: &str = "
A1 .. .. B1
.. ## .. ..
C1 .. .. D1

Legend:
A1: cell-a; produces A; needs B,C,D
B1: cell-b; produces B; needs A,C,D
C1: cell-c; produces C; needs A,B,D
D1: cell-d; produces D; needs A,B,C
";

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let start = Fixture::read(&Source::new("four cells", MAP))?.value;
    let solution = solve::solve(&start, None, &solve::Options::default(), 1)?;
    for drag in &solution.moves {
        println!("drag {} to {}", drag.cell_id, drag.tile());
    }
    let tick = Sim::played(&start, &solution.moves)?.run_until_won(200).ok_or("the drags do not win")?;
    println!("won at tick {tick}");
    Ok(())
}
