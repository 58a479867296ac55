//! Maps as people save them, each with the result that it must give in any of Tiled's forms.

use crate::common::Scratch;

/// The map, a command, its exit code, and what it says.
pub const MAPS: [(&str, &str, i32, &str); 18] = [
    ("tiled-template/map", "solve", 0, "4 pushes"),
    ("tiled-alignment/center", "solve --save-dir aligned", 0, "1,3 right to 5,3"),
    ("tiled-own-art/map", "solve", 0, "floor: 11"),
    ("tiled-offset/map", "solve", 0, "distance: 6"),
    ("tiled-stretched/map", "solve", 1, "unsolvable"),
    ("tiled-hidden/map", "solve", 1, "the layer `old idea` is hidden"),
    ("tiled-doctype/map", "solve", 0, "distance: 6"),
    ("tiled-colour/map", "solve", 0, "distance: 6"),
    ("tiled-forms/external", "solve", 0, "distance: 6"),
    ("tiled-forms/zlib", "solve", 0, "distance: 6"),
    ("tiled-forms/gzip", "solve", 0, "distance: 6"),
    ("tiled-forms/zstd", "solve", 0, "distance: 6"),
    ("tiled-forms/elements", "solve", 0, "distance: 6"),
    ("tiled-forms/infinite", "solve", 0, "distance: 6"),
    ("tiled-forms/infinite", "solve", 0, "7 x 5 painted tiles, and its 0,0 is the map's -3,-2"),
    ("tiled-new-cell/stamped", "solve --format json", 0, "cell-1"),
    ("tiled-new-cell/copied", "solve --format json", 0, "cell-1"),
    ("folder-of-maps/a", "solve", 0, "distance: 6"),
];

pub fn saved() -> Scratch {
    let scratch = Scratch::new();
    scratch.copy("tests/export/saved", "");
    scratch
}

/// Checks what the row of `tiled-alignment` saved.
pub fn assert_aligned(scratch: &Scratch) {
    assert_eq!(scratch.read("aligned/starting-map.txt").replace(' ', ""), "P.....\n.o...$\n......\n.o...$\n......\n");
}
