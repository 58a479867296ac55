//! `solve` on text boards.

use levelsmith::grid::{Direction, Tile};
use levelsmith::ice::{Method, Player, Position, Push, Solver, Stopper};
use serde_json::json;

use crate::common::{Scratch, quoted, repository};
use crate::{TWO_PUSHES, board};

#[test]
fn known_boards_give_their_known_answers() {
    let expected = std::fs::read_to_string(repository("tests/ice/expected.csv")).unwrap();
    for line in expected.lines().skip(1) {
        let [name, free, walk] = line.split(',').collect::<Vec<_>>()[..] else { panic!("{line}") };
        let board = board(&std::fs::read_to_string(repository("tests/ice/boards").join(name)).unwrap());
        let methods =
            [Method::Guided, Method::BreadthFirst].into_iter().take(if name.starts_with("hard") { 1 } else { 2 });
        for method in methods {
            for (player, answer) in [(Player::Free, free), (Player::Walk, walk)] {
                let verdict = Solver::new(player).method(method).solve(&board).verdict;
                let pushes = verdict.moves().map(|moves| board.replay(player, moves).unwrap().len().to_string());
                assert_eq!(pushes.as_deref().unwrap_or(verdict.status()), answer, "{name} {player} {method:?}");
            }
        }
    }
}

#[test]
fn the_three_verdicts_have_their_shapes_and_exit_codes() {
    let scratch = Scratch::new();
    scratch.write("a.txt", TWO_PUSHES).write("b.txt", "o.\n.$\n");
    let solved = scratch.ok("solve a.txt --format json").json();
    assert_eq!((&solved["status"], &solved["pushes"]), (&json!("solved"), &json!(2)));
    assert_eq!(solved["moves"], json!([{"x": 3, "y": 2, "direction": "up"}, {"x": 3, "y": 1, "direction": "left"}]));
    assert_eq!(scratch.exits(1, "solve b.txt --format json").json()["status"], "unsolvable");

    let hard = quoted(repository("tests/ice/boards/hard-long.txt"));
    for search in ["guided", "breadth-first"] {
        let short =
            scratch.exits(1, &format!("solve {hard} --search {search} --max-states 50 --save-dir out --format json"));
        assert_eq!((&short.json()["status"], &short.json()["pushes"]), (&json!("gave-up"), &json!(null)));
    }
    assert!(!scratch.path("out").exists());
}

#[test]
fn a_map_counts_states_and_dead_ends() {
    let scratch = Scratch::new();
    // The block goes home, or to the wall on the left, where nobody can stand behind it.
    scratch.write("a.txt", "#.o.$\n");
    let map = &scratch.ok("solve a.txt --map --player free --format json").json()["map"];
    assert_eq!(map, &json!({"states": 2, "deadEnds": 1, "stuck": 1}));
    let hard = quoted(repository("tests/ice/boards/hard-five-blocks.txt"));
    scratch.exits(1, &format!("solve {hard} --map --max-states 5000")).says("solved in 15").says("map: gave up");
}

#[test]
fn a_malformed_board_names_its_row_and_column() {
    let scratch = Scratch::new();
    for (text, fault) in [
        (".o.$\n..x.\n", "a.txt:2:3: row 1, column 2: unknown symbol `x`"),
        (".o.$\n...\n", "row 1, column 3"),
        ("Po.$\n..P.\n", "a.txt:2:3: row 1, column 2: a second `P`"),
    ] {
        scratch.write("a.txt", text).exits(2, "solve a.txt").says(fault);
    }
}

#[test]
fn slides_and_walks_cross_words_on_a_large_board() {
    let mut large = levelsmith::ice::Board::empty(300, 200).unwrap();
    for (x, y, symbol) in [(299, 199, 'P'), (290, 190, 'o'), (4, 190, '#'), (5, 2, '%'), (280, 3, '$')] {
        large.paint(Tile::new(x, y), symbol).unwrap();
    }
    let verdict = Solver::new(Player::Walk).solve(&large).verdict;
    let ends: Vec<Tile> = large.replay(Player::Walk, verdict.moves().unwrap()).unwrap().iter().map(|s| s.to).collect();
    assert_eq!(ends, [Tile::new(5, 190), Tile::new(5, 3), Tile::new(280, 3)]);
}

#[test]
fn a_position_takes_legal_pushes_only() {
    let mut position = Position::new(&board("P.o.#.\n###.#$\n"), Player::Walk);
    let push = |direction| Push::new(Tile::new(2, 0), direction);
    assert_eq!(position.legal_pushes(), [push(Direction::Right)]);
    assert!(position.push(push(Direction::Left)).unwrap_err().to_string().contains("cannot walk to 3,0"));
    assert!(position.push(Push::new(Tile::new(i32::MIN, i32::MAX), Direction::Up)).is_err());
    assert_eq!(position.push(push(Direction::Right)).unwrap().stopper, Stopper::StopBlock);
    assert!(position.can_reach(Tile::new(2, 0)) && !position.can_reach(Tile::new(3, 1)) && !position.is_won());
}
