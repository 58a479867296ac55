use super::*;
use crate::puzzlescript::engine::{Key, Play};
use crate::puzzlescript::language::Game;
use crate::puzzlescript::language::sample::{self, FIRST_RULE};

const PUSH: &str = "[ > Player | Crate ] -> [ > Player | > Crate ]";
const HALL: &str = "P......./.C....../......T./..C...../......../.T..C.../......../.......T";

fn sokoban(level: &str) -> Game {
    sample::game("", PUSH, "all Crate on Target", level)
}

fn solve(game: &Game, budget: Budget) -> Searched {
    InputSolver::default().solve(&mut Engine::new(game), &game.levels[0].board, budget)
}

fn shortest(letters: &str) -> SearchAnswer {
    SearchAnswer::Solved { inputs: letters.chars().filter_map(Input::from_letter).collect(), shortest: true }
}

#[test]
fn one_solver_and_engine_give_board_after_board_its_verdict() {
    let game = sokoban("P");
    let (mut solver, mut engine) = (InputSolver::default(), Engine::new(&game));
    for (level, answer, states) in [
        ("PC.T", shortest("rr"), 3),
        ("P.TC", SearchAnswer::Unsolvable, 3),
        ("TC.P", shortest("ll"), 2),
        ("PTC./#...", shortest("rdrrul"), 12),
        ("X", shortest("u"), 1),
    ] {
        let searched = solver.solve(&mut engine, &sample::board(&game, level), Budget::shortest(100));
        assert_eq!((searched.answer, searched.states), (answer, states), "{level}");
    }
}

#[test]
fn a_search_that_is_cut_short_says_how_long_a_win_must_be() {
    let game = sokoban("PC....T");
    let within = |longest| solve(&game, Budget { longest: Some(longest), ..Budget::shortest(100) }).answer;
    assert_eq!((within(4), within(5)), (SearchAnswer::GaveUp { at_least: 5 }, shortest("rrrrr")));
    assert_eq!(solve(&game, Budget::shortest(1)).answer, SearchAnswer::GaveUp { at_least: 2 });
}

#[test]
fn the_guided_search_wins_where_the_shortest_is_out_of_reach() {
    let game = sokoban(HALL);
    assert!(matches!(solve(&game, Budget::shortest(5000)).answer, SearchAnswer::GaveUp { .. }));
    let answer = solve(&game, Budget { guided: true, ..Budget::shortest(5000) }).answer;
    let SearchAnswer::Solved { inputs, shortest: false } = answer else { panic!("{answer:?}") };
    let mut play = Play::new(&game, &game.levels[0].board);
    inputs.into_iter().for_each(|input| _ = play.press(Key::Input(input)));
    assert!(play.won());
}

#[test]
fn a_forbidden_rule_or_a_refused_state_is_no_way_to_win() {
    let game = sokoban("PC.T");
    let (mut solver, mut engine) = (InputSolver::default(), Engine::new(&game));
    engine.forbid(Some(FIRST_RULE));
    assert_eq!(
        solver.solve(&mut engine, &game.levels[0].board, Budget::shortest(100)).answer,
        SearchAnswer::Unsolvable
    );
    engine.forbid(None);
    let start = engine.start().to_vec();
    assert_eq!(
        solver.solve_where(&mut engine, &start, Budget::shortest(100), |_, _| false).answer,
        SearchAnswer::Unsolvable
    );
    assert_eq!(solver.solve_from(&mut engine, &start, Budget::shortest(100)).answer, shortest("rr"));
}

#[test]
fn a_turn_that_never_ends_leads_nowhere_and_is_reported() {
    let blink =
        "late [ P M ] [ B ] -> [ P M ] [ # ]\nlate [ P M ] [ C ] -> [ P M ] [ B ] again\nlate [ # ] -> [ C ] again";
    let searched = solve(&sample::game("", blink, "some Player on Target", "PMTC/...."), Budget::shortest(100));
    assert_eq!((searched.answer, searched.runaway.unwrap().kind), (shortest("drru"), RunawayKind::Again));
}

#[test]
fn a_checkpoint_is_part_of_the_state_where_a_rule_can_restart() {
    // Only the opening turn after a restart at the mark makes the ball, since an input comes with a motion.
    let rules = "[ stationary P M ] [ T ] -> [ P M ] [ B ]\nlate [ P M ] -> checkpoint\n[ action P no M ] -> restart";
    let game = sample::game("run_rules_on_level_start", rules, "some Ball", "P.M#T");
    assert_eq!(solve(&game, Budget::shortest(100)).answer, shortest("rrlx"));
}
