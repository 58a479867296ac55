//! Rooms drawn by hand.

use serde_json::json;

use crate::common::Scratch;
use crate::floors::{WITH_ROOMS, check, rooms_of};
use crate::winner;

const HALL: &str = "###+###\n#.....#\n+.#m#.+\n#.....#\n###+###\n";
const VAULT: &str = "###+###\n+k....+\n#.###.#\n#.Kt#.#\n#######\n";
const LAIR: &str = "###+###\n+..M..+\n#..E..#\n#######\n";

#[test]
fn templates_stand_in_a_floor_as_they_were_drawn() {
    let drawings = [HALL, VAULT, LAIR];
    for (generator, seed) in WITH_ROOMS.into_iter().flat_map(|generator| [(generator, 1), (generator, 2)]) {
        let options = json!({"generator": generator, "width": 56, "height": 40, "candidates": 16, "locks": 1,
                             "boss": true, "treasures": 2, "loops": 1, "room-templates": drawings.join("\n")});
        let map = winner(options.clone(), seed).map;
        check(&map, &options);
        let text = map.to_string();
        let rows: Vec<&[u8]> = text.lines().map(str::as_bytes).collect();
        for (number, drawing) in drawings.iter().enumerate() {
            let area = map.rooms()[rooms_of(&map).iter().position(|room| room["template"] == number).unwrap()].area;
            for (y, row) in (area.y as usize - 1..).zip(drawing.lines()) {
                for (&found, drawn) in rows[y][area.x as usize - 1..].iter().zip(row.bytes()) {
                    assert!(found == drawn || drawn == b'+' || (drawn == b'.' && found != b'#'), "{drawing}\n{text}");
                }
            }
        }
    }
}

#[test]
fn a_level_keeps_its_templates_and_needs_their_files_no_more() {
    let scratch = Scratch::new();
    scratch.write("rooms/hall.txt", HALL.replace('\n', "\r\n")).write("rooms/vault.txt", VAULT);
    scratch.ok("generate dungeon --width 48 --height 36 --room-templates 'rooms/*.txt' --save-dir floor");
    scratch
        .ok("generate dungeon --width 48 --height 36 --room-templates rooms/hall.txt rooms/vault.txt --save-dir same");
    assert_eq!(scratch.tree("same"), scratch.tree("floor"));
    std::fs::remove_dir_all(scratch.path("rooms")).unwrap();
    scratch.ok("render floor --steps --scale 1 --out making.gif");
    assert_eq!(scratch.ok("solve floor/starting-fixture.json --format json").json()["measures"]["templates"], 2);
}

#[test]
fn a_template_that_holds_more_than_was_asked_is_named() {
    let scratch = Scratch::new();
    scratch.write("rooms/hall.txt", HALL).write("rooms/lair.txt", LAIR);
    let generate = |flags: &str| format!("generate dungeon --candidates 4 --room-templates rooms {flags}");
    scratch.ok(&generate("--width 40 --height 30 --save-dir floor")).says("`lair.txt` is left out").says("`boss`");
    assert!(!scratch.read("floor/starting-map.txt").contains('M'));
    scratch.exits(2, &generate("--monsters 0")).says("`hall.txt` is left out").says("`monsters`");
    scratch.exits(2, &generate("--width 6 --height 6")).says("`hall.txt` is 7 x 5");
}

#[test]
fn a_bad_template_is_named_with_its_fault() {
    let scratch = Scratch::new();
    scratch.exits(2, "generate dungeon --room-templates 'none/*.txt'").says("no file has such a name");
    for (drawing, fault) in [
        ("###\n#.#\n###", "no doorway"),
        ("#+#\n#x#\n###", "room.txt:2:2"),
        ("#+#\n#a#\n###", "`locks` places the letters"),
        ("+##\n#.#\n###", "row 0, column 0: a doorway needs floor behind it"),
        ("#+###\n#.#t#\n#####", "row 1, column 3: walls part this tile"),
        ("#+#\n#K#\n###", "as many small keys as small doors"),
    ] {
        scratch
            .write("room.txt", drawing)
            .exits(2, "generate dungeon --room-templates room.txt")
            .says(fault)
            .says("room.txt");
    }
}
