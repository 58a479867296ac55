//! Reading recipes: what they mean, and what is refused before any work.

use levelsmith::Kinds;
use levelsmith::pack::{Plan, Recipe};
use levelsmith::seed::Stream;
use levelsmith::text::Source;

use super::*;

#[test]
fn faults_are_named_with_their_line_before_any_work() {
    let faults = [
        ("pushes =", "pushs =", "recipe.toml:17:1: unknown key `pushs`; did you mean `pushes`?"),
        ("seed = 7", "sed = 7", "recipe.toml:2:1: unknown key `sed`; did you mean `seed`?"),
        ("count = 3", "cuont = 3", "recipe.toml:14:1: unknown key `cuont`; did you mean `count`?"),
        ("kind = \"ice\"", "knid = \"ice\"", "recipe.toml:12:1: unknown key `knid`; did you mean `kind`?"),
        ("\"ice\"", "\"ise\"", "recipe.toml:12:1: unknown kind `ise`; did you mean `ice`?"),
        (
            "from = 3, to = 5",
            "form = 3, to = 5",
            "recipe.toml:17:1: `pushes`: unknown key `form`; did you mean `from`?",
        ),
        ("from = 3, to = 5", "from = 3", "recipe.toml:17:1: `pushes`: a ramp is"),
        ("width = 8", "width = 'wide'", "recipe.toml:15:1: level 5: `width`"),
        ("width = 8", "width = nan", "recipe.toml:15:1: `width`: this is not a finite number"),
        ("width = 8", "width = 8\nwidth = 9", "recipe.toml:16:1: duplicate key"),
        ("count = 3", "count = -3", "recipe.toml:14:9: "),
        ("count = 3", "count = 0", "recipe.toml:14:1: `count` must be at least 1"),
        ("count = 3", "count = 9000000000000", "above the limit of 100000"),
        ("count = 3", "count = 3\nreroll = { 4 = 1 }", "recipe.toml:15:1: `reroll`: `4` is no place"),
        ("count = 3", "file = 'none/*.txt'", "recipe.toml:14:1: no file matches"),
        ("\"floes\"", "\"cells\"", "recipe.toml:13:1: another block is named `cells`"),
        ("seed = 7", "format-version = 2\nnovelty = 1", "format version 2 is newer"),
        (MIXED, "[levels]\nkind = 'ice'", "double brackets"),
        (MIXED, "", "the recipe has no levels"),
    ];
    let scratch = Scratch::new();
    for (good, bad, message) in faults {
        scratch
            .write("recipe.toml", MIXED.replace(good, bad))
            .exits(2, "pack recipe.toml --ship-dir out")
            .says(message);
        assert!(!scratch.path("out").exists());
    }
    scratch.write("recipe.toml", "#".repeat(2 << 20)).exits(2, "pack recipe.toml --dry-run").says("above the limit");
}

fn planned(recipe: impl AsRef<[u8]>) -> Vec<serde_json::Value> {
    let scratch = Scratch::new();
    let run = scratch.write("recipe.toml", recipe).ok("pack recipe.toml --ship-dir out --dry-run --format json");
    assert_eq!(scratch.tree("").len(), 1);
    run.json()["levels"].as_array().unwrap().clone()
}

#[test]
fn ramps_are_even_and_whole_where_the_option_is() {
    let levels = planned(
        "[[levels]]\nkind = 'ice'\ncount = 5\npushes = { from = 10, to = 4 }\nbreak-chance = { from = 0, to = 1 }",
    );
    let ramp = |key: &str| levels.iter().map(|level| level["options"][key].as_f64().unwrap()).collect::<Vec<f64>>();
    assert_eq!(ramp("pushes"), [10.0, 9.0, 7.0, 6.0, 4.0]);
    assert_eq!(ramp("break-chance"), [0.0, 0.25, 0.5, 0.75, 1.0]);
}

#[test]
fn seeds_come_from_the_pack_the_block_and_the_place() {
    let seeds =
        |recipe: &str| planned(recipe).iter().map(|level| level["seed"].as_u64().unwrap()).collect::<Vec<u64>>();
    let unnamed = seeds("levels = [{ kind = 'ice', count = 2 }, { kind = 'dungeon' }, { kind = 'ice' }]");
    let named = seeds("levels = [{ kind = 'ice', name = 'ice-2' }, { kind = 'ice', name = 'ice-1', count = 2 }]");
    assert_eq!(named, [unnamed[3], unnamed[0], unnamed[1]]);
    assert_eq!(unnamed[0], levelsmith::seed::derive(1000, "block ice-1", 1));
}

#[test]
fn a_recipe_reads_the_same_however_it_was_saved() {
    let marked = format!("\u{feff}{}", MIXED.replace('\n', "\r\n"));
    let utf16: Vec<u8> = marked.encode_utf16().flat_map(u16::to_le_bytes).collect();
    assert_eq!(planned(marked), planned(MIXED));
    assert_eq!(planned(utf16), planned(MIXED));
}

#[test]
fn mangled_recipes_are_planned_or_refused_with_their_file() {
    let (kinds, mut planned) = (Kinds::default(), 0);
    let words =
        ["0", "-1", "1e308", "4294967296", "true", "[]", "{}", "1979-05-27", "'é'", "{ from = -9e14, to = 9e14 }"];
    for case in 0..400 {
        let mut random = Stream::new(1, "mangle", case);
        let mut lines: Vec<String> = MIXED.lines().map(String::from).collect();
        let (at, other) = (random.below(lines.len()), random.below(lines.len()));
        match lines[at].clone().split_once('=') {
            Some((key, _)) if random.chance(0.7) => lines[at] = format!("{key}= {}", random.pick(&words).unwrap()),
            _ => lines.swap(at, other),
        }
        let recipe = Recipe::parse(Source::new("r.toml", lines.join("\n")), "".as_ref());
        match recipe.and_then(|recipe| Plan::new(&kinds, &recipe, false)) {
            Ok(_) => planned += 1,
            Err(error) => assert!(error.to_string().starts_with("r.toml"), "{error}"),
        }
    }
    assert!((1..400).contains(&planned));
}

#[test]
fn faults_are_put_in_a_designers_words() {
    let scratch = Scratch::new();
    for (recipe, message) in [
        ("[[levels]]\nfiel = 'a.txt'", ":2:1: unknown key `fiel`; did you mean `file`?"),
        ("[[levels]]\nkind = 'ice'\nwidth = 'x'", "expected a whole number"),
        ("[[levels]]\nkind = 'ice'\nreroll = 3", "such as { 7 = 2 }"),
        ("[[levels]]\nkind = 'ice'\nname = \"a\\nb\"", ":3:1: a name must be one line"),
        ("name = \"\\u001b[31m\"\n[[levels]]\nkind = 'ice'", "must be one line"),
    ] {
        scratch.write("recipe.toml", recipe).exits(2, "pack recipe.toml --dry-run").says(message);
    }
}
