//! The playtest log: a line of JSON for each play that someone kept, in the folder of the level that was played.

use std::collections::BTreeMap;
use std::io::Write;
use std::path::Path;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::folder::Listed;
use super::levels::{LevelPlay, Levels};
use crate::level::page::Page;
use crate::level::{Fingerprint, Part};
use crate::store::Locked;
use crate::text::{self, Source};
use crate::{Error, Result, json};

const LOG: &str = "playtests.jsonl";

/// What only the page knows of a play.
#[derive(Default, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct PlayEffort {
    who: String,
    when: String,
    seconds: f64,
    restarts: u32,
    undos: u32,
    hints: u32,
    saw_solution: bool,
}

#[derive(Deserialize)]
pub(super) struct Playtest {
    play: LevelPlay,
    stamp: String,
    #[serde(flatten)]
    effort: PlayEffort,
}

#[derive(Serialize, Deserialize)]
struct LogLine {
    level: String,
    solved: bool,
    moves: usize,
    #[serde(flatten)]
    effort: PlayEffort,
    /// The digest of the start that was played. Plays of another start say nothing of the level as it now is.
    start: String,
    #[serde(default)]
    played: Vec<Value>,
}

/// A level's plays. The medians are of those that solved it.
#[derive(Clone, Serialize)]
pub(super) struct Playtests {
    plays: usize,
    solved: usize,
    /// Solved with no hint, and without a look at the solution.
    unaided: usize,
    restarts: u64,
    moves: Option<f64>,
    seconds: Option<f64>,
}

fn start_digest(entry: &Listed) -> Result<String> {
    let files = entry.item.read()?;
    let text = files.source(Part::Start).map(|start| start.text().as_bytes().to_vec());
    let bytes = text.unwrap_or_else(|_| files.bytes(Part::Start).unwrap_or_default().to_vec());
    Ok(Fingerprint::of([&bytes[..]]).to_string()[..16].to_string())
}

/// The log's bytes. A link is not followed, since it could lead anywhere.
fn read_log(folder: &Path) -> Result<Vec<u8>> {
    match folder.join(LOG).symlink_metadata() {
        Ok(found) if found.is_file() => text::read_found(&folder.join(LOG)),
        Ok(_) => {
            Err(Error::input("it is not a plain file, so the page leaves it alone").in_file(folder.join(LOG).display()))
        }
        Err(_) => Ok(Vec::new()),
    }
}

/// A log's plays by level. What cannot be read is added to `notes`.
fn read_plays(folder: &Path, notes: &mut Vec<Error>) -> BTreeMap<String, Vec<LogLine>> {
    let (mut plays, name) = (BTreeMap::<_, Vec<_>>::new(), folder.join(LOG).display().to_string());
    let read = read_log(folder).and_then(|bytes| Source::decode(&name, &bytes));
    let Ok(source) = read.map_err(|error| notes.push(error)) else { return plays };
    let mut damaged = Vec::new();
    for (number, line) in (1..).zip(source.text().lines()).filter(|(_, line)| !line.trim().is_empty()) {
        match serde_json::from_str::<LogLine>(line) {
            Ok(play) => plays.entry(play.level.clone()).or_default().push(play),
            Err(_) => damaged.push(number),
        }
    }
    let cause = format!("{} could not be read as a play, and not counted", text::counted(damaged.len(), "line"));
    notes.extend(damaged.first().map(|&line| source.fault_at(line, 1, cause).into()));
    plays
}

fn median(values: impl Iterator<Item = f64>) -> Option<f64> {
    let mut values: Vec<f64> = values.collect();
    values.sort_by(f64::total_cmp);
    Some((values.get(values.len() / 2)? + values[(values.len() - 1) / 2]) / 2.0)
}

impl Playtests {
    fn of(plays: &[&LogLine]) -> Option<Playtests> {
        let solved = || plays.iter().filter(|play| play.solved);
        (!plays.is_empty()).then(|| Playtests {
            plays: plays.len(),
            solved: solved().count(),
            unaided: solved().filter(|play| play.effort.hints == 0 && !play.effort.saw_solution).count(),
            restarts: plays.iter().map(|play| u64::from(play.effort.restarts)).sum(),
            moves: median(solved().map(|play| play.moves as f64)),
            seconds: median(solved().map(|play| play.effort.seconds)),
        })
    }
}

impl Levels {
    /// Adds a play to its level's log, and gives the log's path. Whether it was solved is for the rules to say.
    pub fn log(&self, Playtest { play, stamp, effort }: Playtest) -> Result<String> {
        let entry = self.folder.find(&self.kinds, &play.key)?;
        let nowhere = || Error::options("only one file is under review; start with --save-dir DIR to keep plays");
        let folder = self.folder.playtest_folder(&entry.item).ok_or_else(nowhere)?;
        if effort.who.trim().is_empty() {
            return Err(Error::options("a playtest must say who played"));
        } else if play.play.draft.is_some() {
            return Err(Error::options("a play is kept only of a level as it is saved"));
        }
        entry.check_unchanged(&stamp)?;
        let (solved, start) = (self.playing(&play, Page::play)?.won, start_digest(&entry)?);
        let played = play.play.moves;
        let line = json::compact(&LogLine { level: entry.name, solved, moves: played.len(), effort, start, played })?;
        let (locked, before) = (Locked::folder(folder)?, read_log(folder)?);
        let gap = if before.last().is_none_or(|&last| last == b'\n') { "" } else { "\n" };
        locked.write_with(LOG, |file: &mut dyn Write| {
            file.write_all(&before).and_then(|()| writeln!(file, "{gap}{line}"))
        })?;
        Ok(self.folder.relative(&folder.join(LOG)))
    }

    /// Each entry's plays, and what could not be read in the logs.
    pub fn playtests(&self, entries: &[Listed]) -> (Vec<Option<Playtests>>, Vec<String>) {
        let (mut logs, mut notes) = (BTreeMap::new(), Vec::new());
        let of_entry = |entry: &Listed| {
            let folder = self.folder.playtest_folder(&entry.item)?;
            let log = logs.entry(folder.to_path_buf()).or_insert_with(|| read_plays(folder, &mut notes));
            let plays = log.get(&entry.name)?;
            let start = self.folder.confine(&entry.item.paths()).and_then(|()| start_digest(entry)).ok()?;
            Playtests::of(&plays.iter().filter(|play| play.start == start).collect::<Vec<_>>())
        };
        let results = entries.iter().map(of_entry).collect();
        (results, notes.iter().map(|note| self.folder.describe(note)).collect())
    }
}
