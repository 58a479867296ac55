use levelsmith::search::{Figures, Requirements, Search, Trial};

const KNOWN: &[&str] = &["pushes", "repeats"];

fn figures(pushes: f64, repeats: f64) -> Figures {
    Figures::from([("pushes", pushes), ("repeats", repeats)])
}

#[test]
fn each_comparison_holds_just_where_it_should() {
    let cases = [("==", "010"), ("!=", "101"), ("<", "100"), ("<=", "110"), (">", "001"), (">=", "011")];
    for (sign, expected) in cases {
        let required = Requirements::parse(&format!("0.1*pushes + 0.2*repeats {sign} 0.3"), KNOWN).unwrap();
        for (pushes, expected) in [0.0, 1.0, 2.0].into_iter().zip(expected.chars()) {
            assert_eq!(required.are_met(&figures(pushes, 1.0)), expected == '1', "{sign} at {pushes}");
            assert_eq!(required.shortfall(&figures(pushes, 1.0)) == 0.0, expected == '1', "{sign} at {pushes}");
        }
        assert!(!required.are_met(&Figures::from([("pushes", 1.0)])), "{sign} without a figure");
    }
}

#[test]
fn bounds_come_from_the_conditions_on_one_figure() {
    let required = Requirements::parse("pushes >= 3, 10 - 2*pushes >= -4, pushes + repeats < 5", KNOWN).unwrap();
    assert_eq!(required.bounds("pushes"), (3.0, 7.0));
    assert_eq!(required.bounds("repeats"), (f64::NEG_INFINITY, f64::INFINITY));
}

#[test]
fn a_faulty_condition_is_named_with_its_cause() {
    for (text, cause) in [
        ("pushes", "needs one of"),
        ("pushes > 2 and repeats == 0", "commas"),
        ("3 < 4", "names no figure"),
        ("pushs > 2", "did you mean `pushes`"),
        ("pushes > 4, pushes <= 4", "no value of `pushes`"),
    ] {
        let error = Requirements::parse(text, KNOWN).unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
    }
}

#[test]
fn a_search_says_which_condition_turned_away_how_many() {
    let required = Requirements::parse("pushes >= 20, repeats <= 7", KNOWN).unwrap();
    let trial = |number: u64| Trial::accepted(number, 0.0, figures(number as f64, number as f64));
    let found = Search::new(10).requiring(&required).run(|ticket| trial(ticket.index()));
    assert!(found.best.is_none());
    assert_eq!(
        found.unmet.unwrap(),
        "`pushes >= 20` turned away 10 candidates (the nearest was 9); \
         `repeats <= 7` turned away 2 candidates (the nearest was 8)"
    );
}
