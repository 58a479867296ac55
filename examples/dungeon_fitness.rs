//! Picks a dungeon by a fitness that no weighted sum can state: a long walk that ends close to where it began.

use levelsmith::dungeon::{Curator, DungeonOptions, Generator};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut options = DungeonOptions::default();
    options.generator = Generator::Brush;
    (options.width, options.height) = (Some(70), Some(30));

    let choice = Curator::new(&options)?
        .choose_by(1, |map, measures| f64::from(measures.distance) - 2.0 * f64::from(map.start().distance(map.exit())));
    let winner = choice.winner?;
    print!("{}", winner.map.with_walk(&winner.map.shortest_walk().unwrap_or_default()));
    println!("{} steps", winner.measures.distance);
    Ok(())
}
