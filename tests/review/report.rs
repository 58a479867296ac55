//! The static report.

use serde_json::Value;

use crate::common::Scratch;
use crate::samples::{self, MAP, MARKUP};

fn answers(html: &str) -> Value {
    let (_, rest) = html.split_once("id=\"answers\">").unwrap();
    serde_json::from_str(rest.split_once("</script>").unwrap().0).unwrap()
}

#[test]
fn it_holds_a_replay_of_every_kind_and_the_same_bytes_each_time() {
    let scratch = samples::pack();
    let before = scratch.tree("pack");
    scratch.ok("review pack --out report.html --threads 1");
    scratch.ok("review ./pack/ --out again.html --threads 3");
    let html = scratch.read("report.html");
    assert!(html == scratch.read("again.html") && scratch.tree("pack") == before);
    let levels = &answers(&html)["open"];
    assert_eq!(levels["level-001"]["cellular"]["frames"].as_array().unwrap().len(), 201);
    assert_eq!(levels["level-003"]["ice"]["frames"].as_array().unwrap().len(), 6);
    assert!(levels["level-004"]["dungeon"]["view"]["making"]["steps"].is_object());
    assert!(!html.contains(" src=\"") && html.matches(" href=\"").count() == html.matches(" href=\"data:").count());
    assert!(!html.contains(scratch.path("").to_str().unwrap()));
}

#[test]
fn names_cannot_end_the_element_that_holds_them() {
    let scratch = Scratch::new();
    scratch.write("fixture.json", samples::marked_up_fixture()).ok("review fixture.json --out report.html");
    let html = scratch.read("report.html");
    assert!(!html.contains("<img"));
    assert_eq!(answers(&html)["open"]["fixture.json"]["cellular"]["table"]["cells"][0]["id"], MARKUP);
}

#[test]
fn it_is_not_written_for_nothing_or_over_a_level() {
    let scratch = Scratch::new();
    scratch.write("empty/notes.md", "").exits(2, "review empty --out report.html").says("no level");
    scratch.write("map.txt", MAP).exits(2, "review map.txt --out map.txt").says("left alone");
    assert_eq!(scratch.read("map.txt"), MAP);
}
