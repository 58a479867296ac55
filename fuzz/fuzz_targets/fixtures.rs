//! Whatever reads as a Cellular fixture runs, and reads back the same from the JSON that we write.

#![no_main]

use levelsmith::cellular::Fixture;
use levelsmith::cellular::sim::Sim;
use levelsmith::text::Source;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    if let Ok(parsed) = Source::decode("fixture", bytes).and_then(|source| Fixture::read(&source)) {
        let fixture = parsed.value;
        Sim::new(&fixture).run_to(10);
        assert_eq!(Fixture::read(&Source::new("again", fixture.to_json().unwrap())).unwrap().value, fixture);
    }
});
