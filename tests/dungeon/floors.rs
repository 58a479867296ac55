//! Generated floors with locks, keys and other contents, judged by the plain search.

use std::collections::BTreeSet;

use levelsmith::dungeon::{Curator, DungeonOptions, Map};
use levelsmith::grid::Grid;
use serde_json::{Value, json};

use crate::common::Scratch;
use crate::plain_search::Floor;
use crate::{curator, winner};

pub const WITH_ROOMS: [&str; 3] = ["corridors", "rooms", "voronoi"];

fn count(map: &Map, symbols: &str) -> u64 {
    map.to_string().chars().filter(|&symbol| symbols.contains(symbol)).count() as u64
}

pub fn rooms_of(map: &Map) -> Vec<Value> {
    map.rooms().iter().map(|room| json!(room)).collect()
}

/// All that the rules promise of a generated floor.
pub fn check(map: &Map, options: &Value) {
    let (rows, asked) = (map.to_string(), |name: &str| options[name].as_u64());
    let context = format!("{options}\n{rows}");
    let locks = asked("locks").unwrap_or(0) as usize;
    let counts =
        [("small-keys", "k"), ("small-keys", "K"), ("one-ways", "<>^v"), ("treasures", "t"), ("monsters", "m")];
    for (name, symbols) in counts {
        let expected = asked(name).or(options["room-templates"].is_null().then_some(0));
        assert!(expected.is_none_or(|expected| count(map, symbols) == expected), "{name} of {context}");
    }
    assert_eq!([count(map, "abcd"), count(map, "ABCD")], [locks as u64; 2], "{context}");
    assert!(u64::from(map.measures().loops) >= asked("loops").unwrap_or(0), "{context}");

    let floor = Floor::new(&rows);
    let explored = floor.explore();
    assert_eq!((explored.shortest, explored.soft_lock()), (Some(map.measures().distance as usize), None), "{context}");
    let reached: BTreeSet<(i32, i32)> = explored.states.iter().map(|state| state.at).collect();
    assert!(b"abcdktmM".iter().flat_map(|&symbol| floor.find(symbol)).all(|at| reached.contains(&at)), "{context}");
    for key in "abcd".chars().take(locks) {
        let without = Floor::new(&rows.replace(key, ".")).explore();
        let meets_boss = without.states.iter().any(|state| floor.symbol(state.at) == b'M');
        assert!(without.shortest.is_none() && !meets_boss, "{key} of {context}");
    }

    let rooms = rooms_of(map);
    let having = |role: &str| rooms.iter().filter(|room| room["role"] == role).collect::<Vec<_>>();
    let holds = |room: &Value, (x, y): (i32, i32)| {
        let at = |name: &str| room["area"][name].as_i64().unwrap() as i32;
        // Border noise moves a room's floor by up to three tiles.
        let slack = if options["border-noise"].is_null() { 0 } else { 3 };
        (at("x") - slack..at("x") + at("width") + slack).contains(&x)
            && (at("y") - slack..at("y") + at("height") + slack).contains(&y)
    };
    assert!(rooms.iter().all(|room| room["depth"].is_u64() && room["role"].is_string()), "{context}");
    assert!(having("start")[0]["depth"] == 0 && holds(having("start")[0], floor.find(b'S')[0]), "{context}");
    if options["boss"] == true {
        assert_eq!(count(map, "M"), 1, "{context}");
        assert!(b"ME".iter().all(|&symbol| holds(having("boss")[0], floor.find(symbol)[0])), "{context}");
    }
}

fn usual(generator: &str) -> Value {
    json!({"generator": generator, "width": 64, "height": 48, "locks": 2, "small-keys": 2, "one-ways": 1, "loops": 1,
           "boss": true, "treasures": 3})
}

fn check_seeds(seeds: u64, candidates: u64) {
    for generator in WITH_ROOMS {
        let mut options = usual(generator);
        options["candidates"] = json!(candidates);
        (0..seeds).for_each(|seed| check(&winner(options.clone(), seed).map, &options));
    }
}

#[test]
fn a_floor_has_what_was_asked_and_cannot_trap_the_player() {
    check_seeds(6, 8);
}

#[test]
#[ignore = "takes a minute"]
fn two_hundred_seeds_of_each_generator_are_sound() {
    check_seeds(200, 64);
}

#[test]
fn most_floors_show_their_doors_first_and_hide_their_keys() {
    let scratch = Scratch::new();
    for generator in WITH_ROOMS {
        let is_good = |&seed: &u64| {
            let mut options = usual(generator);
            options["candidates"] = json!(2);
            scratch.write("floor.txt", winner(options, seed).map.to_string());
            let measures = &scratch.ok("solve floor.txt --format json").json()["measures"];
            measures["door_first_share"].as_f64() == Some(1.0) && measures["key_detour"].as_f64() > Some(0.0)
        };
        let good = (0..10).filter(is_good).count();
        assert!(good >= 7, "{generator}: {good} of 10");
    }
}

#[test]
fn any_mix_of_contents_is_sound() {
    let mixes = [
        json!({"locks": 4, "boss": true, "monsters": 30, "crop": true}),
        json!({"small-keys": 4, "one-ways": 3, "treasures": 9}),
        json!({"loops": 4}),
        json!({"boss": true}),
        json!({"locks": 1, "loops": 2, "generator": "rooms", "loop-chance": 1.0, "border-noise": 1.0}),
        json!({"locks": 2, "small-keys": 1, "generator": "corridors", "corridor-style": "wandering", "min-corridor-height": 2}),
    ];
    for (seed, mix) in (0..).zip(mixes) {
        for generator in WITH_ROOMS.into_iter().filter(|&own| mix["generator"].is_null() || mix["generator"] == own) {
            let mut options = json!({"generator": generator, "width": 48, "height": 36, "candidates": 12});
            options.as_object_mut().unwrap().extend(mix.as_object().unwrap().clone());
            check(&winner(options.clone(), seed).map, &options);
        }
    }
}

#[test]
fn the_steps_of_a_floor_make_its_tiles() {
    let curator = curator(usual("rooms"));
    let winner = curator.choose(3).winner.unwrap();
    let mut floor = Grid::new(64, 48, false);
    curator.steps(3, winner.index).steps.iter().for_each(|step| step.apply(&mut floor));
    assert_eq!(&floor, winner.map.floor());
}

#[test]
fn contents_that_cannot_be_are_refused() {
    for (options, cause) in [
        (json!({"locks": 5}), "`locks` is 5, but must be from 0 to 4"),
        (json!({"generator": "noise", "boss": true}), "`boss` is for the generator"),
        (json!({"n-rooms": 3, "locks": 3}), "need 4 rooms"),
        (json!({"treasures": -1}), "`treasures` is -1"),
    ] {
        let typed: DungeonOptions = serde_json::from_value(options).unwrap();
        let message = Curator::new(&typed).err().unwrap().to_string();
        assert!(message.contains(cause), "{message}");
    }
    let failure = curator(json!({"n-rooms": 2, "treasures": 1})).choose(0).winner.unwrap_err();
    assert!(failure.contains("side rooms"), "{failure}");
}

#[test]
fn a_saved_floor_verifies_travels_through_tiled_and_keeps_its_keys_when_grown() {
    let scratch = Scratch::new();
    scratch.ok("generate dungeon --width 40 --height 30 --locks 2 --one-ways 1 --boss --save-dir floor");
    scratch.ok("verify floor");
    scratch.ok("solve floor").says("1 of 1 passed").says("map.png");
    let solved = scratch.ok("solve floor/starting-fixture.json --format json").json();
    assert_eq!(json!([solved["softLock"], solved["measures"]["locks"]]), json!([null, 2]));
    scratch.ok("export floor --out floor.tmx");
    assert_eq!(scratch.ok("solve floor.tmx --format json").json(), solved);
    scratch.ok("generate dungeon --grow floor --pad 20 --from-room 0 --add-rooms 1 --save-dir larger");
    assert_eq!(scratch.ok("solve larger/starting-fixture.json --format json").json()["measures"]["locks"], 2);
}
