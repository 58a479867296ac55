use levelsmith::json::{self, Parsed};
use levelsmith::text::Source;
use serde::{Deserialize, Serialize};

#[derive(Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Sample {
    tile_count: i32,
    names: Vec<String>,
    mood: Mood,
}

#[derive(Debug, Default, PartialEq, Serialize, Deserialize)]
enum Mood {
    #[default]
    Calm,
    VeryGlad,
}

fn read(text: &str) -> levelsmith::Result<Parsed<Sample>> {
    json::read(&Source::new("a.json", text))
}

#[test]
fn lenient_forms_read_like_the_clean_file_and_are_noticed() {
    for (text, plain) in [
        (r#"{"tileCount": 3, "mood": "VeryGlad"}"#, true),
        (r#"{"tileCount": 3.0, "mood": "VeryGlad", "names": null, "notes": [1]}"#, true),
        (r#"{"tileCount": "3", "mood": "VeryGlad"}"#, true),
        ("{\"tileCount\":\u{a0}3, \"mood\": \"VeryGlad\"}", false),
        ("{\"tileCount\": 3, \"mood\": \"VeryGlad\", \"notes\": \"two\nlines\"}", false),
        (r#"{"TILECOUNT": 3, "mood": "VeryGlad"}"#, false),
        (r#"{"tileCount": 3, "mood": "veryglad"}"#, false),
        (r#"{"tileCount": 3, "mood": "VeryGlad", "names": [],}"#, false),
        ("// mine\n{\"tileCount\": /* three */ 3, \"mood\": \"VeryGlad\"}", false),
        ("\u{feff}{\"tileCount\": 3, \"mood\": \"VeryGlad\"}", false),
    ] {
        let parsed = read(text).unwrap();
        assert_eq!(parsed.value, Sample { tile_count: 3, names: vec![], mood: Mood::VeryGlad }, "{text}");
        assert_eq!((parsed.leniency.is_none(), parsed.warnings.len()), (plain, 0), "{text}");
    }
}

#[test]
fn every_wrong_value_is_reported_with_its_place() {
    let error = read("{\"tileCount\": 2.5,\n \"names\": [7],\n \"mood\": \"Cross\"}").unwrap_err();
    assert_eq!(
        error.to_string(),
        "a.json:1:15: tileCount: expected a whole number, found 2.5\n\
         a.json:2:12: names: expected text in quotes, found 7\n\
         a.json:3:10: mood: expected one of Calm, VeryGlad, found \"Cross\""
    );
    assert!(read(r#"{"tileCount": 1e30}"#).unwrap_err().to_string().contains("to 2147483647"));
}

#[test]
fn a_key_given_twice_is_refused_in_any_letter_case() {
    for text in ["{\"tileCount\": 1,\n\"tileCount\": 2}", "{\"tileCount\": 1,\n\"TileCount\": 2}"] {
        assert_eq!(read(text).unwrap_err().to_string(), "a.json:2:1: the key `tileCount` is given twice");
    }
}

#[test]
fn a_key_given_twice_is_refused_among_many_and_in_what_is_ignored() {
    let keys: String = (0..40).map(|key| format!("\"k{key}\": 0, ")).collect();
    assert!(read(&format!("{{\"notes\": {{{keys}\"k40\": 1}}}}")).is_ok());
    let error = read(&format!("{{\"notes\": {{{keys}\n\"k7\": 1}}}}")).unwrap_err();
    assert_eq!(error.to_string(), "a.json:2:1: the key `k7` is given twice");
}

#[test]
fn a_misspelt_key_gets_a_warning() {
    let warnings = read(r#"{"tileCuont": 3, "author": "me"}"#).unwrap().warnings;
    assert_eq!(warnings.len(), 1);
    assert_eq!(
        warnings[0].to_string(),
        "a.json:1:2: the unknown key `tileCuont` is ignored; did you mean `tileCount`?"
    );
}

#[test]
fn rewriting_keeps_the_keys_that_are_not_ours() {
    let old = Source::new("a.json", r#"{"TileCount": 3.0, "author": {"name": "me"}, "gone": 1,}"#);
    let new = json::rewrite(&old, &Sample { tile_count: 3, ..Sample::default() }, &["gone"]).unwrap();
    let expected = serde_json::json!({"tileCount": 3, "names": [], "mood": "Calm", "author": {"name": "me"}});
    assert_eq!(new, json::write(&expected).unwrap());
}
