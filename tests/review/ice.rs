//! Playing and painting ice boards.

use serde_json::{Value, json};

use crate::client::saving;
use crate::reviewing;
use crate::samples::BOARD;

fn pushes_left(view: &Value) -> u64 {
    view["frames"].as_array().unwrap().len() as u64 - 1 - view["played"].as_u64().unwrap()
}

fn paint(x: i32, y: i32, symbol: char) -> Value {
    json!({ "paint": { "tile": { "x": x, "y": y }, "symbol": symbol } })
}

#[test]
fn each_push_is_judged_from_where_it_leaves_the_board() {
    let (_scratch, served) = reviewing("board.txt", BOARD);
    let start = served.open("board.txt")["ice"].clone();
    assert_eq!(pushes_left(&start), 2);
    let pushed = |x: i32, direction: &str| json!({ "draft": start["draft"], "pushes": [{ "x": x, "y": 2, "direction": direction }] });
    assert_eq!(pushes_left(&served.call("ice", pushed(3, "up"))), 1);
    let lost = served.call("ice", pushed(3, "down"));
    assert_eq!(json!([lost["status"], lost["problems"][0]["block"]]), json!(["unsolvable", { "x": 3, "y": 3 }]));
    served.post("ice", pushed(0, "up")).refuses(400, "no block");
}

#[test]
fn painting_gives_the_new_optimum_and_saves() {
    let (scratch, served) = reviewing("board.txt", BOARD);
    let opened = served.open("board.txt");
    let view = served.call("ice", json!({ "draft": opened["ice"]["draft"], "edit": paint(1, 2, '$') }));
    assert_eq!(pushes_left(&view), 1);
    let request = saving(&opened, json!({ "ice": view["draft"] }));
    served.call("copy", request.clone());
    scratch.ok("verify work/copy");
    served.call("save", request);
    assert_eq!(scratch.read("work/board.txt"), BOARD.replace("...o", ".$.o"));
}

#[test]
fn an_unsolvable_board_is_no_level_until_it_is_repaired() {
    let (scratch, served) = reviewing("board.txt", &BOARD.replace('%', "."));
    let opened = served.open("board.txt");
    served.post("copy", saving(&opened, json!({ "ice": opened["ice"]["draft"] }))).refuses(400, "cannot be won");
    let view = served.call("ice", json!({ "draft": opened["ice"]["draft"], "edit": "repair" }));
    assert_eq!(view["changes"].as_array().unwrap().len(), 1);
    served.call("copy", saving(&opened, json!({ "ice": view["draft"] })));
    scratch.ok("verify work");
}

#[test]
fn a_file_of_aycblok_is_played_but_not_written_over() {
    let file =
        r#"{"Seed":7,"PushBlockPositions":[{"X":0,"Y":1}],"Tiles":{"Rows":1,"Columns":3,"Array":[0,4,8]},"Moves":[]}"#;
    let (scratch, served) = reviewing("theirs.json", file);
    let opened = served.open("theirs.json");
    assert_eq!(pushes_left(&opened["ice"]), 1);
    served.post("save", saving(&opened, json!({ "ice": opened["ice"]["draft"] }))).refuses(400, "save a copy");
    assert_eq!(scratch.read("work/theirs.json"), file);
}
