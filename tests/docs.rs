//! The manual, run: every command of a `console` block, and every link.
//!
//! A page's commands run in order, in a scratch folder that holds `levels/`, `sim-fixtures/` and `docs/samples/`. The
//! blocks are in `trycmd`'s form, which the README explains.

mod common;

use std::path::PathBuf;

use common::{Scratch, repository};

fn pages() -> Vec<PathBuf> {
    let docs = std::fs::read_dir(repository("docs")).unwrap().map(|entry| entry.unwrap().path());
    docs.filter(|path| path.extension().is_some_and(|e| e == "md")).chain([repository("README.md")]).collect()
}

#[test]
fn the_commands_do_what_the_pages_say() {
    let (scratch, cases) = (Scratch::new(), trycmd::TestCases::new());
    cases.register_bin("levelsmith", PathBuf::from(env!("CARGO_BIN_EXE_levelsmith")));
    for page in pages() {
        let (name, text) = (page.file_stem().unwrap().to_str().unwrap(), std::fs::read_to_string(&page).unwrap());
        if text.contains("```console") {
            for folder in ["levels", "sim-fixtures", "docs/samples"] {
                scratch.copy(folder, &format!("{name}.in/{folder}"));
            }
            cases.case(scratch.write(&format!("{name}.md"), text).path(&format!("{name}.md")));
        }
    }
    cases.run();
}

#[test]
fn every_link_leads_somewhere() {
    let anchor = |heading: &str| -> String {
        let words = heading.trim_start_matches('#').trim().to_lowercase().replace(' ', "-");
        words.chars().filter(|c| c.is_alphanumeric() || "-_".contains(*c)).collect()
    };
    let mut broken = Vec::new();
    for page in pages() {
        let text = std::fs::read_to_string(&page).unwrap();
        let links = text.split("](").skip(1).filter_map(|rest| rest.split(')').next());
        for link in links.filter(|link| !link.contains("://")) {
            let (file, section) = link.split_once('#').unwrap_or((link, ""));
            let target = if file.is_empty() { page.clone() } else { page.with_file_name(file) };
            let has_section = |text: String| text.lines().any(|line| line.starts_with('#') && anchor(line) == section);
            if !target.exists() || !(section.is_empty() || std::fs::read_to_string(&target).is_ok_and(has_section)) {
                broken.push(format!("{}: {link}", page.display()));
            }
        }
    }
    assert!(broken.is_empty(), "{broken:#?}");
}
