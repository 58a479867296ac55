//! Links, modes, locks, pipes and names that are not UTF-8.

use std::fs::{File, Permissions};
use std::io::{BufRead, BufReader};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::{PermissionsExt, symlink};
use std::process::{Command, Stdio};

use super::*;

#[test]
fn writing_follows_a_link_and_keeps_the_mode() {
    let scratch = stored();
    let (link, target) = (scratch.path("pack/level-001-definition.json"), scratch.path("elsewhere.json"));
    std::fs::rename(&link, &target).unwrap();
    symlink("../elsewhere.json", &link).unwrap();
    std::fs::set_permissions(&target, Permissions::from_mode(0o600)).unwrap();
    scratch.ok("verify pack --update --solution-ticks 300");
    assert!(link.is_symlink());
    assert_eq!(scratch.json("elsewhere.json")["levelsmith"]["figures"]["ticks"], 300);
    assert_eq!(target.metadata().unwrap().permissions().mode() & 0o777, 0o600);
}

#[test]
fn adopting_keeps_an_edit_of_the_recipe_that_was_made_while_it_waited() {
    let scratch = stored();
    let lock = File::open(scratch.path("pack")).unwrap();
    lock.lock().unwrap();
    let mut command = scratch.command("pack pack/recipe.toml --ship-dir pack --adopt 3");
    let mut child = command.stdout(Stdio::null()).stderr(Stdio::piped()).spawn().unwrap();
    let mut said = BufReader::new(child.stderr.take().unwrap()).lines();
    assert!(said.next().unwrap().unwrap().contains("waiting"));
    scratch.write("pack/recipe.toml", format!("# meanwhile\n{}", scratch.read("pack/recipe.toml")));
    drop(lock);
    assert!(child.wait().unwrap().success());
    let recipe = scratch.read("pack/recipe.toml");
    assert!(recipe.starts_with("# meanwhile") && recipe.contains("adopted/ice-003.json"), "{recipe}");
}

#[test]
fn a_glob_passes_over_hidden_files_and_names_that_are_not_utf8() {
    let scratch = stored();
    // Some file systems refuse such a name, and then there is nothing to pass over.
    let _ = File::create(scratch.path("pack/by-hand").join(std::ffi::OsStr::from_bytes(b"caf\xe9.png")));
    scratch.write("pack/by-hand/.hidden.txt", "").ok("pack pack/recipe.toml --dry-run").says("8 levels");
}

#[test]
fn a_named_pipe_is_a_finding_and_no_hang() {
    for name in ["level-003.json", "level-003-definition.json", "manifest.json"] {
        let (scratch, name) = (stored(), format!("pack/{name}"));
        std::fs::remove_file(scratch.path(&name)).unwrap();
        assert!(Command::new("mkfifo").arg(scratch.path(&name)).status().unwrap().success());
        scratch.exits(1, "verify pack").says("pipe");
    }
}
