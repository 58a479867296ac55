//! XSB and `.sok` files, as people share them.

use crate::common::Scratch;

const TWO: &str = "; A set\n\n  ####\n###  #\n#@$ .#\n######\nTitle: one\n\n########\nThe second, by #1\n5#|#pb.#|5#\n";

fn lengths(scratch: &Scratch, file: &str) -> Vec<u64> {
    let all = scratch.ok(&format!("solve {file} --format json")).json();
    all["levels"].as_array().unwrap().iter().map(|level| level["length"].as_u64().unwrap()).collect()
}

#[test]
fn every_way_of_saving_a_file_gives_its_levels() {
    let scratch = Scratch::new();
    let windows = format!("\u{feff}{}", TWO.replace('\n', " \t\r\n"));
    for text in [TWO.into(), windows, TWO.replace("  ####", "--####"), TWO.replace("5#|", "#2(##)|"), TWO.trim().into()]
    {
        assert_eq!(lengths(scratch.write("set.SOK", text), "set.SOK"), [2, 1]);
    }
}

#[test]
fn a_damaged_board_is_refused_with_its_place() {
    let scratch = Scratch::new();
    scratch.write("a.xsb", "#####\n#@$o#\n#####\n").exits(2, "solve a.xsb").says("a.xsb:2:4").says("'o'");
    scratch.write("a.xsb", "#####\n#@\t$.#\n#####\n").exits(2, "solve a.xsb").says("a.xsb:2:3");
    scratch.write("a.xsb", "; 1\n#####\n# $.#\n#####\n").exits(2, "solve a.xsb").says("a.xsb:2:1").says("0 players");
    scratch.write("a.xsb", "nothing\n").exits(2, "solve a.xsb").says("no Sokoban board");
    scratch.write("a.xsb", "99999999999999999999999#\n").exits(2, "solve a.xsb");
}

#[test]
fn levels_are_written_as_they_were_read() {
    let scratch = Scratch::new();
    scratch.write("set.xsb", TWO).ok("export set.xsb --out again.xsb");
    assert_eq!(scratch.read("again.xsb"), "; 1\n\n  ####\n###  #\n#@$ .#\n######\n\n; 2\n\n#####\n#@$.#\n#####\n\n");
    scratch.exits(2, "export robots --out robots.xsb").says("XSB holds");
}

#[test]
fn a_file_of_many_levels_is_recorded_drawn_and_packed() {
    let scratch = Scratch::new();
    scratch.write("set.xsb", TWO).ok("solve set.xsb --record");
    scratch.ok("verify set.xsb").says("2 passed");
    scratch.ok("render set.xsb");
    scratch.ok("render set.xsb --level 2 --out two.gif");
    scratch.write(
        "recipe.toml",
        "name = \"set\"\nseed = 1\n[[levels]]\nkind = \"puzzlescript\"\nfile = \"set.xsb\"\nsort = \"length\"\n",
    );
    scratch.ok("pack recipe.toml --ship-dir pack");
    assert_eq!(lengths(&scratch, "pack/game.txt"), [1, 2]);
    scratch.ok("verify pack --regenerate");
}

#[test]
fn comment_blocks_and_rules_between_levels_are_passed_over_under_any_name() {
    let text = "######\n#@ $.#\n######\n------\n#####\n#@$.#\n#####\nComment:\n####\n#$.#\nComment-End:\n";
    let scratch = Scratch::new();
    assert_eq!(lengths(scratch.write("set.sok", text), "set.sok"), [2, 1]);
    assert_eq!(lengths(scratch.write("set.txt", TWO), "set.txt"), [2, 1]);
}

#[test]
fn exporting_another_game_says_that_its_rules_are_lost() {
    let scratch = Scratch::new();
    scratch.copy("docs/samples", "samples");
    scratch.ok("export samples/magnet.txt --out magnet.xsb").says("its rules are not Sokoban's");
    assert_eq!(scratch.ok("export sokoban --out sokoban.xsb").stderr, "");
}

#[test]
fn a_level_that_also_reads_as_ice_is_not_taken_for_that_in_silence() {
    let (scratch, advice) = (Scratch::new(), "read as ice; if it is XSB, end its name in .xsb");
    scratch.write("tight.txt", "#####\n#@$.#\n#####\n").exits(1, "solve tight.txt").says(advice);
    scratch.write("spaced.txt", "######\n#@ $.#\n######\n").exits(2, "solve spaced.txt").says(advice);
    assert_eq!(scratch.write("ice.txt", "#######\n#P.o.$#\n#######\n").ok("solve ice.txt").stderr, "");
}
