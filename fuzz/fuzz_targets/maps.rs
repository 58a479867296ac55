//! Whatever reads as a Cellular map is a legal fixture, and the map that we draw of it reads back.

#![no_main]

use levelsmith::cellular::Fixture;
use levelsmith::text::Source;

fn read(text: &str) -> levelsmith::Result<Fixture> {
    Ok(Fixture::read(&Source::new("map", text))?.value)
}

libfuzzer_sys::fuzz_target!(|text: &str| {
    if let (Ok(fixture), false) = (read(text), levelsmith::json::is_json(&Source::new("map", text))) {
        assert_eq!(read(&fixture.to_json().unwrap()).unwrap(), fixture);
        assert_eq!(read(&fixture.to_map()).unwrap().to_map(), fixture.to_map());
    }
});
