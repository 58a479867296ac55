//! Arcade mode: games a second, and the scores of the bot and of random play under each dealer.

mod support;

fn main() {
    const GAMES: u32 = 500;
    let folder = support::scratch();
    println!("{GAMES} games of at most 200 turns");
    for dealer in ["helpful", "random"] {
        for strategy in ["bot", "random"] {
            let line = format!("arcade --games {GAMES} --dealer {dealer} --strategy {strategy} --format json");
            let cost = support::levelsmith(folder.path(), &line);
            let series: serde_json::Value = serde_json::from_str(&cost.stdout).expect("a report");
            println!(
                "{dealer} dealer, {strategy} play: {:.0} games a second; median score {}, median turns {}, never cleared {}",
                f64::from(GAMES) / cost.seconds,
                series["score"]["median"],
                series["turns"]["median"],
                series["neverClearedShare"],
            );
        }
    }
}
