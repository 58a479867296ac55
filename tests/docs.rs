//! The manual, run: every `$ levelsmith` line of a `console` block, and every link.
//!
//! A page's commands run in order, in a scratch folder that holds `levels/`, `sim-fixtures/` and `samples/`. Each must
//! exit 0, or as a closing `# exits N` says, and print the lines shown beneath it; `...` stands for anything.

mod common;

use std::path::{Path, PathBuf};

use common::{Scratch, repository};
use rayon::prelude::*;

struct Example {
    line: String,
    code: i32,
    shown: Vec<String>,
}

fn pages() -> Vec<PathBuf> {
    let docs = std::fs::read_dir(repository("docs")).unwrap().map(|entry| entry.unwrap().path());
    docs.filter(|path| path.extension().is_some_and(|e| e == "md")).chain([repository("README.md")]).collect()
}

fn examples(page: &str) -> Vec<Example> {
    let mut examples: Vec<Example> = Vec::new();
    for block in page.replace("\\\n", " ").split("```console\n").skip(1) {
        for line in block.lines().take_while(|line| !line.trim_start().starts_with("```")) {
            let Some(command) = line.trim_start().strip_prefix("$ ") else {
                examples.last_mut().expect("a block begins with a command").shown.push(line.to_string());
                continue;
            };
            let (command, code) = command.split_once("# exits ").unwrap_or((command, "0"));
            let line = command.strip_prefix("levelsmith ").unwrap_or_else(|| panic!("not ours to run: {command}"));
            examples.push(Example { line: line.to_string(), code: code.trim().parse().unwrap(), shown: Vec::new() });
        }
    }
    examples
}

/// Runs a page's commands, and gives what went wrong.
fn failures(page: &Path, examples: &[Example]) -> Vec<String> {
    let scratch = Scratch::new();
    for (from, to) in [("levels", "levels"), ("sim-fixtures", "sim-fixtures"), ("docs/samples", "samples")] {
        scratch.copy(from, to);
    }
    let failure = |example: &Example| {
        let run = scratch.run(&example.line);
        let printed = format!("{}{}", run.stdout, run.stderr);
        let mut pieces = example.shown.iter().flat_map(|line| line.split("...")).map(str::trim);
        let fault = match pieces.find(|piece| !printed.contains(piece)) {
            _ if run.code != example.code => format!("exits {}", run.code),
            Some(piece) => format!("does not print {piece:?}"),
            None => return None,
        };
        Some(format!("{}: `levelsmith {}` {fault}:\n{printed}", page.display(), example.line))
    };
    examples.iter().filter_map(failure).collect()
}

#[test]
fn the_commands_do_what_the_pages_say() {
    let read = |page: PathBuf| (examples(&std::fs::read_to_string(&page).unwrap()), page);
    let pages: Vec<_> = pages().into_iter().map(read).filter(|(examples, _)| !examples.is_empty()).collect();
    assert!(!pages.is_empty());
    let failures: Vec<String> = pages.par_iter().flat_map(|(examples, page)| failures(page, examples)).collect();
    assert!(failures.is_empty(), "{}", failures.join("\n"));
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
