//! The shard script under GNU parallel, and the workflows under actionlint. Needs parallel, shellcheck and actionlint.

mod common;

use std::process::{Command, Output};

use common::{Scratch, repository};

const RECIPE: &str = "
[[levels]]
kind = 'cellular'
count = 5
level = { from = 2, to = 4 }

[[levels]]
kind = 'ice'
count = 3
width = 8
height = 8
pushes = 3
";

fn shards(scratch: &Scratch, args: &[&str]) -> Output {
    let mut script = Command::new("bash");
    script.arg(repository("scripts/shards.sh")).args(args).current_dir(scratch.path(""));
    script.env("LEVELSMITH", env!("CARGO_BIN_EXE_levelsmith")).env("PARALLEL_HOME", scratch.path("parallel"));
    script.output().unwrap()
}

#[track_caller]
fn assert_exits(code: i32, output: &Output) {
    let [stdout, stderr] = [&output.stdout, &output.stderr].map(|bytes| String::from_utf8_lossy(bytes));
    assert_eq!(output.status.code(), Some(code), "{stdout}{stderr}");
}

#[test]
fn the_script_gives_the_bytes_of_one_machine_and_clears_up() {
    let scratch = Scratch::new();
    scratch.write("my {} recipé.toml", RECIPE).ok("pack 'my {} recipé.toml' --ship-dir whole");
    assert_exits(0, &shards(&scratch, &["my {} recipé.toml", "out/it's a pack", "3", "--jobs", "2"]));
    assert!(scratch.tree("out/it's a pack") == scratch.tree("whole"));
    assert_eq!(scratch.path("out").read_dir().unwrap().count(), 1);
}

#[test]
fn the_script_tells_a_failed_level_from_a_job_not_done() {
    let scratch = Scratch::new();
    scratch.write("broken.txt", "o . #\n. $\n");
    scratch.write("failing.toml", format!("{RECIPE}[[levels]]\nkind = 'ice'\nfile = 'broken.txt'\n"));
    let failing = shards(&scratch, &["failing.toml", "out", "2"]);
    assert_exits(1, &failing);
    assert!(String::from_utf8_lossy(&failing.stdout).contains("8 of 9 passed"));

    scratch.write("faulty.toml", RECIPE.replace("pushes", "pushs"));
    assert_exits(2, &shards(&scratch, &["faulty.toml", "none", "2"]));
    assert_exits(2, &shards(&scratch, &["failing.toml", "none", "0"]));
    assert!(!scratch.path("none").exists());
}

#[test]
fn the_script_passes_shellcheck() {
    assert_exits(0, &Command::new("shellcheck").arg(repository("scripts/shards.sh")).output().expect("shellcheck"));
}

#[test]
fn the_workflow_and_the_documented_matrix_pass_actionlint() {
    let workflows = ["levels", "test", "release"].map(|name| repository(&format!(".github/workflows/{name}.yml")));
    let files = workflows.into_iter().chain([repository("docs/samples/build-pack.yml")]);
    assert_exits(0, &Command::new("actionlint").args(files).output().expect("actionlint"));
}
