//! Our exports in Tiled's own programs: `tmxrasterizer` draws them, and `tiled` saves them again.

mod common;
#[path = "export/levels.rs"]
mod levels;

use std::process::Command;

use common::Scratch;
use levels::{LEVELS, exported_pack};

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

#[test]
fn tiled_draws_what_we_draw() {
    let scratch = exported_pack();
    for level in LEVELS {
        scratch.ok(&format!("render pack/{level}.json --scale 32 --out ours.png"));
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
