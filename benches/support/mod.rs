//! What the benchmarks share: timing a closure, timing the whole program, and choosing what to run.

#![allow(dead_code)] // Each benchmark uses its own part.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Instant;

/// The cost of one run of a program.
pub struct Cost {
    pub seconds: f64,
    /// Peak resident memory; known only where GNU time is installed.
    pub megabytes: Option<f64>,
    pub code: Option<i32>,
    pub stdout: String,
}

impl std::fmt::Display for Cost {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{:.3} s", self.seconds)?;
        self.megabytes.map_or(Ok(()), |megabytes| write!(f, ", {megabytes:.0} MB"))?;
        if self.code == Some(0) { Ok(()) } else { write!(f, " (exit {:?})", self.code) }
    }
}

/// Runs `levelsmith` in a folder, with arguments split as a shell would.
pub fn levelsmith(folder: &Path, line: &str) -> Cost {
    run(Path::new(env!("CARGO_BIN_EXE_levelsmith")), folder, line)
}

/// Runs any program in a folder.
pub fn run(program: &Path, folder: &Path, line: &str) -> Cost {
    let gnu_time = Path::new("/usr/bin/time");
    let mut command = if cfg!(target_os = "linux") && gnu_time.exists() {
        let mut command = Command::new(gnu_time);
        command.args(["-f", "peak %M"]).arg(program);
        command
    } else {
        Command::new(program)
    };
    command.args(shlex::split(line).expect("balanced quotes")).current_dir(folder).stdin(Stdio::null());
    let began = Instant::now();
    let output = command.output().expect("the program starts");
    let seconds = began.elapsed().as_secs_f64();
    let stderr = String::from_utf8_lossy(&output.stderr);
    let kilobytes: Option<f64> = stderr.lines().last().and_then(|line| line.strip_prefix("peak ")?.parse().ok());
    let stdout = String::from_utf8_lossy(&output.stdout).into_owned();
    Cost { seconds, megabytes: kilobytes.map(|peak| peak / 1024.0), code: output.status.code(), stdout }
}

/// Seconds for the fastest of at least five runs, repeated for at least 0.3 s.
pub fn fastest<T>(mut job: impl FnMut() -> T) -> f64 {
    let began = Instant::now();
    let (mut best, mut runs) = (f64::MAX, 0);
    while runs < 5 || began.elapsed().as_secs_f64() < 0.3 {
        let start = Instant::now();
        std::hint::black_box(job());
        best = best.min(start.elapsed().as_secs_f64());
        runs += 1;
    }
    best
}

pub fn median(values: &[f64]) -> f64 {
    let mut sorted = values.to_vec();
    sorted.sort_by(f64::total_cmp);
    sorted[sorted.len() / 2]
}

/// Whether to run a section: all of them, or those named after `--`.
pub fn chosen(section: &str) -> bool {
    let names: Vec<String> = std::env::args().skip(1).filter(|arg| !arg.starts_with('-')).collect();
    names.is_empty() || names.iter().any(|name| name == section)
}

pub fn scratch() -> tempfile::TempDir {
    tempfile::tempdir().expect("a scratch folder")
}

/// A path in the repository.
pub fn repository(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

/// A path in the reference material beside the repository, or `None`, with a word, where that is absent.
pub fn shared(path: &str) -> Option<PathBuf> {
    let found = repository("../shared").join(path);
    if !found.exists() {
        println!("skipped: ../shared/{path} is absent");
    }
    found.exists().then_some(found)
}

/// A path as one argument of a command line.
pub fn quoted(path: &Path) -> String {
    shlex::try_quote(&path.to_string_lossy()).expect("no NUL in a path").into_owned()
}
