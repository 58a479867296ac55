//! The page in real browsers. `browser/run.js` runs the scenarios of `browser/scenarios/`, each on files and a server of
//! its own.
//!
//! It needs Node.js, `npm ci --prefix tests/browser`, and Chromium and Firefox on `PATH`, or in `CHROMIUM` and
//! `FIREFOX`. Screenshots go to `target/tmp/screenshots`.

use std::path::Path;
use std::process::Command;

#[test]
fn every_scenario_passes_in_chromium_and_the_main_ones_in_firefox() {
    for browser in ["chromium", "firefox"] {
        let mut node = Command::new("node");
        node.arg(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/browser/run.js"));
        node.args([env!("CARGO_BIN_EXE_levelsmith"), browser]);
        node.arg(Path::new(env!("CARGO_TARGET_TMPDIR")).join("screenshots").join(browser));
        assert!(node.status().expect("node starts").success(), "a scenario failed in {browser}");
    }
}
