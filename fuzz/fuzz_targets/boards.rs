//! Ice boards and dungeon maps, as text, JSON or XML: a kind that can draw one can also fingerprint it.

#![no_main]

use levelsmith::Kinds;
use levelsmith::text::Source;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Ok(source) = Source::decode("board", bytes) else { return };
    let kinds = Kinds::default();
    let _ = kinds.of(&source);
    for kind in ["ice", "dungeon"].map(|name| kinds.named(name).unwrap()) {
        if kind.draw(&source).is_ok() {
            kind.fingerprint(&source).unwrap();
        }
    }
});
