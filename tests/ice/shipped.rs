//! `levels/ice` keeps what its recipe promises.

use serde_json::Value;

use crate::common::{Scratch, quoted, repository};
use crate::reference::Reference;
use crate::requiring::{idle_pieces, needed};

/// Each world's title, the piece that its levels need, and the figure that says so.
const WORLDS: [(&str, char, &str); 5] = [
    ("First slides", '#', "needed_stops"),
    ("Lean on me", 'o', "interaction"),
    ("Thin ice", '%', "needed_breaks"),
    ("Snowdrifts", '+', "needed_block_voids"),
    ("Black ice", '@', "needed_player_voids"),
];

#[test]
fn five_worlds_each_need_their_mechanic_and_rise_in_challenge() {
    let read = |name: String| std::fs::read_to_string(repository(&format!("levels/ice/{name}"))).unwrap();
    let (mut world, mut challenge) = (0, 0.0);
    for number in 1..=100 {
        let text = read(format!("level-{number:03}.txt"));
        let definition: Value = serde_json::from_str(&read(format!("level-{number:03}-definition.json"))).unwrap();
        let record = &definition["levelsmith"];
        if record["title"] != WORLDS[world].0 {
            (world, challenge) = (world + 1, 0.0);
        }
        let (title, mechanic, figure) = WORLDS[world];
        assert_eq!(record["title"], title);
        assert!(text.lines().count() <= 10 && text.lines().all(|row| row.len() <= 10), "{text}");
        assert!(WORLDS[world + 1..].iter().all(|&(_, later, _)| later == 'o' || !text.contains(later)), "{text}");
        let figures = &record["figures"];
        assert!(figures["idle_pieces"] == 0 && figures[figure].as_u64() > Some(0), "level {number}");
        // `verify` measures the figures again. The reference takes seconds for a level of three blocks.
        if figures["blocks"].as_u64() < Some(3) {
            let needs_it = match mechanic {
                'o' => !Reference::new(&text, true).wins_block_by_block(),
                piece => needed(&text, piece) > 0,
            };
            assert!(needs_it && idle_pieces(&text) == 0, "level {number}:\n{text}");
        }
        let before = std::mem::replace(&mut challenge, figures["challenge"].as_f64().unwrap());
        assert!(before <= challenge, "level {number} is a dip");
    }
    assert_eq!(world, 4);
    Scratch::new().ok(&format!("verify {}", quoted(repository("levels/ice"))));
}
