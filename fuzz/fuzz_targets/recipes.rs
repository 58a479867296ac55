//! A recipe is planned or refused, and never panics.

#![no_main]

use std::path::Path;

use levelsmith::Kinds;
use levelsmith::pack::{Plan, Recipe};
use levelsmith::text::Source;

libfuzzer_sys::fuzz_target!(|text: &str| {
    // These keys name files, and a mutated path or glob could lead anywhere on the machine.
    if ["file", "area", "grow", "\\"].iter().any(|key| text.contains(key)) {
        return;
    }
    if let Ok(recipe) = Recipe::parse(Source::new("recipe", text), Path::new(".")) {
        let _ = Plan::new(&Kinds::default(), &recipe, false);
    }
});
