//! Rooms as objects, and the designer's own tileset.

use levelsmith::Kinds;
use serde_json::{Value, json};

use crate::common::Scratch;

fn opened(scratch: &Scratch, file: &str) -> Value {
    serde_json::from_str(Kinds::default().open(&scratch.path(file)).unwrap().1.text()).unwrap()
}

#[test]
fn rooms_and_corridors_come_back_as_they_went() {
    for generator in ["corridors", "rooms", "voronoi"] {
        let scratch = Scratch::new();
        scratch.ok(&format!(
            "generate dungeon --generator {generator} --width 40 --height 30 --candidates 4 --save-dir a"
        ));
        scratch.ok("export a --out out");
        let start = scratch.json("a/starting-fixture.json");
        let rooms = start["rooms"].as_array().unwrap().len();
        assert_eq!(scratch.read("out/a.tmx").matches(r#"type="room""#).count(), rooms);
        for map in ["out/a.tmx", "out/a.tmj"] {
            assert_eq!(opened(&scratch, map), start, "{generator} {map}");
            assert_eq!(scratch.ok(&format!("export {map} --out again")).stderr, "");
        }
    }
}

#[test]
fn rooms_follow_the_designer_s_edits() {
    let scratch = Scratch::new();
    scratch.ok("generate dungeon --width 40 --height 30 --n-rooms 5 --candidates 4 --save-dir a");
    scratch.ok("export a --out a.tmj");
    scratch.edit_json("a.tmj", |map| {
        let rooms = map["layers"][2]["objects"].as_array_mut().unwrap();
        rooms.remove(0);
        rooms.push(json!({"type": "room", "x": 33, "y": 62, "width": 96, "height": 9000}));
    });
    let (before, after) = (scratch.json("a/starting-fixture.json"), opened(&scratch, "a.tmj"));
    assert_eq!(after["rooms"][0], before["rooms"][1]);
    assert_eq!(after["rooms"][4]["area"], json!({"x": 1, "y": 2, "width": 3, "height": 28}));
    let ends = |level: &Value| -> Vec<[i64; 2]> {
        level["corridors"]
            .as_array()
            .unwrap()
            .iter()
            .map(|it| ["from", "to"].map(|end| it[end].as_i64().unwrap()))
            .collect()
    };
    let kept: Vec<_> =
        ends(&before).into_iter().filter(|ends| !ends.contains(&0)).map(|ends| ends.map(|n| n - 1)).collect();
    assert_eq!(ends(&after), kept);
}

#[test]
fn an_export_draws_with_the_designer_s_tiles_and_reads_back() {
    let scratch = Scratch::new();
    let tileset = r#"<tileset name="crypt" tilewidth="16" tileheight="24" tilecount="40" columns="8" objectalignment="center">
        <image source="crypt.png" width="128" height="120"/>
        <tile id="30" type="Wall"/><tile id="7" class="floor"/><tile id="9" type="floor"/><tile id="12" type="start"/>
    </tileset>"#;
    scratch.write("art/crypt.tsx", tileset).write("a.txt", "S.#\n#.E");
    scratch.ok("export a.txt --tileset art/crypt.tsx --out game/maps").says("no tile of the type `exit`");
    assert_eq!(scratch.tree("game/maps").into_keys().collect::<Vec<_>>(), ["a.tmj", "a.tmx"]);
    let map = scratch.json("game/maps/a.tmj");
    assert_eq!(map["tilesets"], json!([{"firstgid": 1, "source": "../../art/crypt.tsx"}]));
    assert_eq!(map["layers"][0]["data"], json!([8, 8, 31, 31, 8, 8]));
    let start = &map["layers"][1]["objects"][0];
    assert_eq!([&start["gid"], &start["x"], &start["y"]], [&json!(13), &json!(8.0), &json!(12.0)]);
    for form in ["tmx", "tmj"] {
        assert_eq!(scratch.ok(&format!("solve game/maps/a.{form}")).says("S*#\n#*E").stderr, "");
    }

    scratch.edit_json("game/maps/a.tmj", |map| map["properties"] = json!([]));
    scratch.exits(2, "solve game/maps/a.tmj").says("--tileset");
    scratch.ok("solve game/maps/a.tmj --tileset art/crypt.tsx").says("S*#\n#*E").says("the kind is dungeon");
    scratch.write("ice.txt", "Po.$#").exits(2, "export ice.txt --tileset art/crypt.tsx").says("`stop-block` or `goal`");
}
