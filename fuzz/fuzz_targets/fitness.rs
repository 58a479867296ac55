//! Whatever parses as a fitness gives a finite score.

#![no_main]

use levelsmith::search::{Figures, Fitness};

libfuzzer_sys::fuzz_target!(|expression: &str| {
    if let Ok(fitness) = Fitness::parse(expression, &["distance", "dead_ends", "e"]) {
        assert!(fitness.score(&Figures::from([("distance", 1e9), ("dead_ends", -3.5)])).is_finite());
    }
});
