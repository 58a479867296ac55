//! Small levels for the page to show.

use crate::common::Scratch;

/// Four cells that win in a square. `D1` stands apart, and belongs at 1,1.
pub const MAP: &str = "A1 B1 .. ..\nC1 .. .. ..\n.. .. .. D1\n\nLegend:\n\
                       A1: a; produces A; needs B,C,D\nB1: b; produces B; needs A,C,D\n\
                       C1: c; produces C; needs A,B,D\nD1: d; produces D; needs A,B,C\n";

/// Won by pushing the block up, then left.
pub const BOARD: &str = "P..%..\n.$....\n...o..\n......\n";

/// A name that would end a script or make an element, were it ever taken for markup.
pub const MARKUP: &str = "</script><img src=x onerror=document.title='markup'><!--";

const RECIPE: &str = r#"
name = "sample"
seed = 7

[[levels]]
kind = "cellular"
count = 2
level = { from = 3, to = 5 }

[[levels]]
kind = "ice"
count = 1
width = 8
height = 8
blocks = 2
pushes = 5

[[levels]]
kind = "dungeon"
count = 1
width = 40
height = 30
candidates = 4
"#;

/// The folder `pack`, with a manifest: two Cellular levels, an ice level and a dungeon.
pub fn pack() -> Scratch {
    let scratch = Scratch::new();
    scratch.write("recipe.toml", RECIPE).ok("pack recipe.toml --ship-dir pack");
    scratch
}

/// A fixture whose one cell starves, and has markup for its id and for its need.
pub fn marked_up_fixture() -> String {
    let cell = serde_json::json!({ "id": MARKUP, "slots": [{ "resource": MARKUP, "role": "Need" }] });
    let (grid, win) =
        (serde_json::json!({ "width": 2, "height": 1 }), serde_json::json!({ "requiredCells": [MARKUP] }));
    serde_json::json!({ "resources": [MARKUP], "grid": grid, "cells": [cell], "win": win }).to_string()
}
