//! A pack with a level of each kind, exported for Tiled.

use crate::common::Scratch;

pub const LEVELS: [&str; 3] = ["level-001", "level-002", "level-003"];

pub fn exported_pack() -> Scratch {
    let scratch = Scratch::new();
    scratch.write("ice.txt", "P..%..\n.$...@\n...o..\n#+...!\n").write("dungeon.txt", "#####\n#S.##\n##.E#\n#####\n");
    let blocks = ["kind = 'cellular'\nlevel = 3", "file = 'ice.txt'", "file = 'dungeon.txt'"];
    scratch.write("recipe.toml", blocks.map(|block| format!("[[levels]]\n{block}\n")).concat());
    scratch.ok("pack recipe.toml --ship-dir pack");
    scratch.ok("export pack --out out");
    scratch
}
