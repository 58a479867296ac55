//! PuzzleScript games: any text is compiled or refused, and one that can be drawn can be fingerprinted.

#![no_main]

use levelsmith::Kinds;
use levelsmith::text::Source;

libfuzzer_sys::fuzz_target!(|text: &str| {
    let (source, kinds) = (Source::new("game.txt", text), Kinds::default());
    let kind = kinds.named("puzzlescript").unwrap();
    if kind.draw(&source).is_ok() {
        kind.fingerprint(&source).unwrap();
    }
});
