//! Our exports in Tiled's own programs: `tmxrasterizer` draws them, and `tiled` saves them again.

mod common;
#[path = "export/levels.rs"]
mod levels;
#[path = "export/saved.rs"]
mod saved;

use std::process::Command;

use common::Scratch;
use levels::{LEVELS, exported_pack};
use levelsmith::picture::Picture;
use levelsmith::scene::Scene;

fn run(scratch: &Scratch, program: &str, arguments: &[&str]) {
    let mut command = Command::new(program);
    command.args(arguments).current_dir(scratch.path("")).env("QT_QPA_PLATFORM", "offscreen");
    let output = command.env("XDG_CONFIG_HOME", scratch.path("config")).output().expect("Tiled is installed");
    assert!(output.status.success(), "{output:?}");
}

/// Whether two pictures agree, but for the rounding of half-transparent edges.
fn look_alike(scratch: &Scratch, a: &str, b: &str) -> bool {
    let [a, b] = [a, b].map(|name| image::open(scratch.path(name)).unwrap().into_rgba8());
    a.dimensions() == b.dimensions() && a.iter().zip(b.iter()).all(|(a, b)| a.abs_diff(*b) <= 3)
}

/// Our picture of a level, without what only pictures have, such as the tags under a cell.
fn ground_and_objects(scratch: &Scratch, file: &str) -> Vec<u8> {
    let kinds = levelsmith::Kinds::default();
    let (kind, start) = kinds.open(&scratch.path(file)).unwrap();
    let whole = kind.draw(&start).unwrap();
    let mut scene = Scene::new(whole.terrains, whole.ground);
    scene.objects = whole.objects;
    Picture::of(&scene, 32).unwrap().png().unwrap()
}

#[test]
fn tiled_draws_what_we_draw() {
    let scratch = exported_pack();
    for level in LEVELS {
        scratch.write("ours.png", ground_and_objects(&scratch, &format!("pack/{level}.json")));
        for form in ["tmx", "tmj"] {
            let drawn = format!("{level}-{form}.png");
            run(&scratch, "tmxrasterizer", &["--no-smoothing", &format!("out/{level}.{form}"), &drawn]);
            assert!(look_alike(&scratch, "ours.png", &drawn), "{drawn}");
        }
    }
    // Without its image the map is still drawn, so this shows that the comparison can fail.
    scratch.write("bare.tmx", scratch.read("out/level-003.tmx"));
    run(&scratch, "tmxrasterizer", &["bare.tmx", "bare.png"]);
    assert!(!look_alike(&scratch, "ours.png", "bare.png"));
}

#[test]
fn what_tiled_saves_reads_back() {
    let scratch = exported_pack();
    for level in LEVELS {
        scratch.ok(&format!("render pack/{level}.json --out ours.png"));
        for (from, format, to) in [("tmx", "json", "out/saved.tmj"), ("tmj", "tmx", "out/saved.tmx")] {
            run(&scratch, "tiled", &["--export-map", format, &format!("out/{level}.{from}"), to]);
            scratch.ok(&format!("render {to} --out back.png"));
            assert!(look_alike(&scratch, "ours.png", "back.png"), "{level} as {to}");
        }
    }
}

#[test]
fn every_saved_map_gives_its_result_after_tiled_saves_it_again() {
    let scratch = saved::saved();
    for (map, command, code, said) in saved::MAPS {
        for (format, to) in [("json", format!("{map}-again.tmj")), ("tmx", format!("{map}-again.tmx"))] {
            run(&scratch, "tiled", &["--export-map", format, &format!("{map}.tmx"), &to]);
            scratch.exits(code, &format!("{command} {to}")).says(said);
        }
    }
    saved::assert_aligned(&scratch);
}

#[test]
fn rooms_and_a_linked_tileset_survive_tiled() {
    let scratch = saved::saved();
    scratch.ok("generate dungeon --generator rooms --width 40 --height 30 --candidates 4 --save-dir a");
    run(&scratch, "tiled", &["--export-tileset", "json", "tiled-forms/dun.tsx", "tiled-forms/dun.tsj"]);
    scratch.ok("export a --tileset tiled-forms/dun.tsj --out out");
    for (from, format, to) in [("out/a.tmx", "json", "saved.tmj"), ("out/a.tmj", "tmx", "saved.tmx")] {
        run(&scratch, "tiled", &["--export-map", format, from, to]);
        let (_, start) = levelsmith::Kinds::default().open(&scratch.path(to)).unwrap();
        assert_eq!(start.text(), scratch.read("a/starting-fixture.json"));
    }
}
