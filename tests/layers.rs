//! The architecture's two rules: imports point one way, and only the command line touches the terminal or the clock.

mod common;

/// A module may use those of lower layers only.
const LAYERS: &[&[&str]] = &[
    &["error"],
    &["limits", "seed", "grid"],
    &["text", "store", "scene"],
    &["json"],
    &["picture", "search"],
    &["level"],
    &["tiled"],
    &["cellular", "ice", "dungeon"],
    &["kinds"],
    &["pack"],
    &["review"],
];

fn layer(module: &str) -> Option<usize> {
    LAYERS.iter().position(|layer| layer.contains(&module))
}

/// Each file of the library, as its top module, its path, and its code without comments or inline tests.
fn library() -> Vec<(String, String, String)> {
    let root = common::repository("src");
    let mut files = Vec::new();
    for entry in walkdir::WalkDir::new(&root).into_iter().map(Result::unwrap) {
        let path = entry.path().strip_prefix(&root).unwrap();
        let module = path.with_extension("").iter().next().unwrap_or_default().to_string_lossy().into_owned();
        if path.extension().is_some_and(|e| e == "rs") && !["cli", "main", "lib"].contains(&module.as_str()) {
            let text = std::fs::read_to_string(entry.path()).unwrap();
            let code =
                text.lines().take_while(|line| *line != "#[cfg(test)]").filter(|l| !l.trim_start().starts_with("//"));
            files.push((module, path.display().to_string(), code.collect::<Vec<_>>().join("\n")));
        }
    }
    assert!(!files.is_empty());
    files
}

#[test]
fn imports_point_down() {
    for (module, path, code) in library() {
        let own = layer(&module).unwrap_or_else(|| panic!("{path} is in no layer"));
        for rest in code.split("crate::").skip(1) {
            let names = match rest.strip_prefix('{') {
                Some(list) => list.split(';').next().unwrap().split(',').collect(),
                None => vec![rest],
            };
            for name in names {
                let used = name.trim().split(|c: char| !c.is_alphanumeric()).next().unwrap().replace("Kinds", "kinds");
                assert!(used == module || layer(&used).is_none_or(|other| other < own), "{path} uses {used}");
            }
        }
    }
}

#[test]
fn the_library_never_prints_exits_or_reads_the_clock() {
    for (_, path, code) in library() {
        for call in ["print!", "println!", "dbg!", "process::exit", "Instant::now", "SystemTime::now"] {
            assert!(!code.contains(call), "{path} has {call}");
        }
    }
}
