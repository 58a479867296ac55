//! A pack's record of how it was made, and `summary.csv`, which is the same for a spreadsheet.
//!
//! A manifest names no file to read or write: levels are found by their numbers alone, so it cannot lead outside
//! its folder.

use std::io::{self, BufReader, Read, Write};
use std::path::Path;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::job::{HandMade, Job, Packed, fingerprint};
use super::pool::Pools;
use super::sheet::Sheet;
use super::{LevelResult, MANIFEST, Plan, SUMMARY, Shard, Status};
use crate::level::{Finding, Fingerprint, LevelFiles, Options, Part, Record, check_format, check_format_of};
use crate::search::{Figures, Tally};
use crate::store::Locked;
use crate::text::Source;
use crate::{Error, Kinds, Result, json, limits};

/// Bytes in a manifest: over 2 KiB for each level of the largest pack, and twice that in memory.
const MANIFEST_BYTES: u64 = 256 << 20;

const SHARD_PREFIX: &str = "manifest-shard-";

/// The file `manifest.json` of a pack, or `manifest-shard-I-of-N.json` of a shard.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Manifest {
    /// The version of this format.
    pub(super) format_version: u32,
    /// The program and release that built the pack.
    pub(super) generator: String,
    /// The pack's name.
    pub(super) name: String,
    /// The pack's seed.
    pub(super) seed: u64,
    /// The text of the recipe.
    pub(super) recipe: String,
    /// Whether it was built with `--allow-near-win`.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub(super) allow_near_win: bool,
    /// A digest of all that the levels depend on. The shards of one pack agree on it.
    pub(super) plan: String,
    /// The number of levels in the whole pack.
    pub(super) level_count: u32,
    /// Which shard this is.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(super) shard: Option<Shard>,
    /// The levels, in order.
    pub(super) levels: Vec<ManifestEntry>,
}

/// One level: what was asked, and what came of it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", from = "FlatEntry")]
#[schemars(!from)]
#[schemars(rename = "Entry")]
pub(super) struct ManifestEntry {
    #[serde(flatten)]
    pub result: LevelResult,
    /// The name of its block in the recipe.
    pub block: String,
    /// Its place in that block, from 1.
    pub place: u32,
    /// The seed of its first try.
    pub first_seed: u64,
    /// How many tries before this one were passed over as repeats.
    pub retry: u32,
    /// Its options, as its kind prepared them.
    #[schemars(with = "Options")]
    pub options: Packed,
    /// Its start, if that was made by hand.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub hand_made: Option<HandMade>,
    /// The title of its block.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub title: Option<String>,
    /// The sum of figures that its block is sorted by.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub sort: Option<String>,
    /// A digest of the pool that it was chosen from. While that is the same, the choice is not made again.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub pool: Option<String>,
    /// The same for two levels that are one up to turning, mirroring and renaming.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub fingerprint: Option<String>,
    /// What tells its files, as they were written, from edited ones.
    #[serde(default)]
    pub digests: Digests,
}

/// An entry as it is read. Serde buffers a flattened struct, which would lose the lenient reader's forms and places.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct FlatEntry {
    level: Option<u32>,
    status: Status,
    kind: String,
    seed: u64,
    file: Option<String>,
    cause: Option<String>,
    closeness: Option<f64>,
    #[serde(default)]
    figures: Figures,
    #[serde(default)]
    candidates: Tally,
    #[serde(default)]
    warnings: Vec<String>,
    block: String,
    place: u32,
    first_seed: u64,
    retry: u32,
    options: Packed,
    hand_made: Option<HandMade>,
    title: Option<String>,
    sort: Option<String>,
    pool: Option<String>,
    fingerprint: Option<String>,
    #[serde(default)]
    digests: Digests,
}

impl From<FlatEntry> for ManifestEntry {
    fn from(flat: FlatEntry) -> ManifestEntry {
        let FlatEntry { level, status, kind, seed, file, cause, closeness, figures, candidates, warnings, .. } = flat;
        let FlatEntry { block, place, first_seed, retry, options, hand_made, fingerprint, digests, .. } = flat;
        let FlatEntry { title, sort, pool, .. } = flat;
        let result = LevelResult { level, status, kind, seed, file, cause, closeness, figures, candidates, warnings };
        ManifestEntry {
            result,
            block,
            place,
            first_seed,
            retry,
            options,
            hand_made,
            title,
            sort,
            pool,
            fingerprint,
            digests,
        }
    }
}

/// Short digests of the start, its map, the solution, its map and the definition, line ends aside; null if absent.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub(super) struct Digests([Option<String>; 5]);

impl Digests {
    pub fn of(files: &LevelFiles) -> Digests {
        Digests(Part::ALL.map(|part| {
            let digest = |source: Source| Fingerprint::of([source.text().as_bytes()]).to_string()[..16].to_string();
            files.has(part).then(|| files.source(part).map_or("unreadable".to_string(), digest))
        }))
    }

    pub fn get(&self, part: Part) -> Option<&str> {
        self.0[part as usize].as_deref()
    }

    /// Whether the file is the same in both.
    pub fn agree(&self, other: &Digests, part: Part) -> bool {
        self.get(part) == other.get(part)
    }
}

impl ManifestEntry {
    pub fn number(&self) -> u32 {
        self.result.level.unwrap_or(0)
    }

    /// Whether it tells the truth about these files as a first try. An edit or a bad merge may have changed it.
    pub fn describes(&self, kinds: &Kinds, files: &LevelFiles) -> bool {
        let LevelResult { kind, seed, figures, closeness, .. } = &self.result;
        let Ok(Some(record)) = Record::of(files) else { return false };
        *seed == self.first_seed
            && closeness.is_some() == record.near_win.is_some()
            && closeness.is_some() == (self.result.status == Status::Pending)
            && Finding::changed_figures(MANIFEST, figures, &record.figures).is_none()
            && self.fingerprint == fingerprint(kinds, kind, files)
    }

    pub fn job(&self) -> Job {
        Job {
            level: self.number(),
            kind: self.result.kind.clone(),
            block: self.block.clone(),
            place: self.place,
            seed: self.first_seed,
            options: self.options.clone(),
            file: self.result.file.clone(),
            hand_made: self.hand_made.clone(),
            title: self.title.clone(),
            sort: self.sort.clone(),
            pool: self.pool.clone(),
        }
    }
}

pub(super) fn is_shard_manifest(file: &str) -> bool {
    file.starts_with(SHARD_PREFIX) && file.ends_with(".json")
}

impl Manifest {
    /// Reads a manifest, and checks that it lists just the levels that it says it has.
    pub fn read(path: &Path) -> Result<Manifest> {
        let named = |error: Error| error.in_file(path.display());
        let failed = |cause: io::Error| Error::io("read", path, &cause);
        crate::text::check_plain_file(path)?;
        let file = std::fs::File::open(path).map_err(failed)?;
        limits::check("the manifest's size in bytes", file.metadata().map_err(failed)?.len(), MANIFEST_BYTES)
            .map_err(named)?;
        // Streamed, since a syntax tree of a large manifest would be most of a run's memory.
        let manifest: Manifest = serde_json::from_reader(BufReader::new(file.take(MANIFEST_BYTES))).or_else(|_| {
            let source = Source::read(path)?;
            check_format_of(&source).and_then(|()| json::read_written(&source))
        })?;
        check_format(manifest.format_version).and_then(|()| manifest.check()).map_err(named)?;
        Ok(manifest)
    }

    /// The manifest of the pack in a folder, if it has one.
    pub(super) fn of_folder(folder: &Path) -> Result<Option<Manifest>> {
        let path = folder.join(MANIFEST);
        path.symlink_metadata().is_ok().then(|| Manifest::read(&path)).transpose()
    }

    fn check(&self) -> Result<()> {
        limits::check("the number of levels", self.level_count.into(), limits::LEVEL_NUMBER)?;
        if let Some(shard) = self.shard.filter(|shard| !shard.is_valid()) {
            return Err(Error::input(format!("there is no shard {shard}")));
        }
        let expected = (1..=self.level_count).filter(|&number| self.shard.is_none_or(|shard| shard.holds(number)));
        if self.level_count == 0 || !expected.eq(self.levels.iter().map(ManifestEntry::number)) {
            let cause = format!("it does not list its share of {} levels once each and in order", self.level_count);
            return Err(Error::input(cause));
        }
        Ok(())
    }

    /// What became of each level, in order.
    pub fn levels(&self) -> impl Iterator<Item = &LevelResult> {
        self.levels.iter().map(|entry| &entry.result)
    }

    /// A level of a whole pack.
    pub(super) fn entry(&self, number: u32) -> Option<&ManifestEntry> {
        self.levels.get((number as usize).checked_sub(1)?).filter(|entry| entry.number() == number)
    }

    /// All but the levels.
    pub(super) fn head(&self) -> Manifest {
        let Manifest { generator, name, recipe, plan, .. } = self;
        let (generator, name, recipe, plan) = (generator.clone(), name.clone(), recipe.clone(), plan.clone());
        Manifest { generator, name, recipe, plan, levels: Vec::new(), ..*self }
    }

    /// The plan that it was built from.
    pub(super) fn to_plan(&self) -> Plan {
        Plan { head: self.head(), jobs: self.levels.iter().map(ManifestEntry::job).collect(), pools: Pools::default() }
    }

    pub(super) fn file_name(&self) -> String {
        self.shard.map_or(MANIFEST.into(), |Shard { index, count }| format!("{SHARD_PREFIX}{index}-of-{count}.json"))
    }

    /// Writes it into a folder, with the summary if it is of a whole pack.
    pub(super) fn save(&self, folder: &Locked) -> Result<()> {
        if self.shard.is_none() {
            folder.write_with(SUMMARY, |file| self.write_summary(file))?;
        }
        folder.write_with(self.file_name(), |file| self.write(file))
    }

    /// A line for each level, so that a diff of two manifests shows which levels changed.
    pub(super) fn write(&self, file: &mut dyn Write) -> io::Result<()> {
        let head = serde_json::to_string_pretty(&self.head())?;
        file.write_all(head.trim_end_matches([']', '\n', '}']).as_bytes())?;
        for (index, entry) in self.levels.iter().enumerate() {
            write!(file, "{}\n    {}", if index == 0 { "" } else { "," }, serde_json::to_string(entry)?)?;
        }
        file.write_all(b"\n  ]\n}\n")
    }

    pub(super) fn write_summary(&self, file: &mut dyn Write) -> io::Result<()> {
        let mut sheet = Sheet::new(&["level", "status", "kind", "block"]);
        for entry in &self.levels {
            let row = entry.result.row().with("block", &entry.block);
            sheet.push(&entry.title.iter().fold(row, |row, title| row.with("title", title)));
        }
        sheet.write(file)
    }
}
