//! A recipe checked and spelt out: for each level its number, kind, seed, options and hand-made start.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;
use std::str::FromStr;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::batch::has_option;
use super::hand_made;
use super::job::{HandMade, Job, Packed};
use super::manifest::Manifest;
use super::recipe::{BLOCK_KEYS, Block, Files, MOST_FAULTS, Recipe, plain, unknown_key};
use crate::level::{FORMAT_VERSION, Fingerprint, GENERATOR, Kind, Options};
use crate::text::counted;
use crate::{Error, ErrorKind, Fault, Kinds, Result, limits, seed};

const ALLOW_NEAR_WIN: &str = "allow-near-win";

/// One of several parts of a pack, written `I/N`. It takes every Nth level from level I, so ramps are shared evenly.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
pub struct Shard {
    /// Which part, from 1.
    pub(super) index: u32,
    /// Of how many.
    pub(super) count: u32,
}

impl Shard {
    pub(super) fn is_valid(self) -> bool {
        (1..=self.count).contains(&self.index) && u64::from(self.count) <= limits::LEVEL_NUMBER
    }

    pub(super) fn holds(self, number: u32) -> bool {
        number.saturating_sub(1).checked_rem(self.count).is_some_and(|rest| rest + 1 == self.index)
    }
}

impl FromStr for Shard {
    type Err = Error;

    fn from_str(text: &str) -> Result<Shard> {
        let parsed = text.split_once('/').and_then(|(i, n)| Some((i.trim().parse().ok()?, n.trim().parse().ok()?)));
        parsed.map(|(index, count)| Shard { index, count }).filter(|shard| shard.is_valid()).ok_or_else(|| {
            Error::options(format!("a shard is I/N, with I from 1 to N and N at most {}", limits::LEVEL_NUMBER))
        })
    }
}

impl fmt::Display for Shard {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.index, self.count)
    }
}

/// Every level that a recipe asks for. It displays as a line for each.
#[derive(Clone, Debug, Serialize)]
pub struct Plan {
    /// The manifest to be, with no levels yet.
    #[serde(flatten, serialize_with = "name_and_shard")]
    pub(super) head: Manifest,
    #[serde(rename = "levels")]
    pub(super) jobs: Vec<Job>,
}

fn name_and_shard<S: serde::Serializer>(head: &Manifest, serializer: S) -> std::result::Result<S::Ok, S::Error> {
    serde_json::json!({ "name": head.name, "seed": head.seed, "shard": head.shard }).serialize(serializer)
}

impl Plan {
    /// Checks every key and option of a recipe, and reads the files that it names. `allow_near_win` sets that option
    /// for the kinds that have it.
    pub fn new(kinds: &Kinds, recipe: &Recipe, allow_near_win: bool) -> Result<Plan> {
        let asked = recipe.levels.iter().fold(0u64, |sum, block| sum.saturating_add(block.count.unwrap_or(1)));
        let within_limit = |levels: u64| {
            limits::check("the number of levels", levels, limits::LEVEL_NUMBER)
                .map_err(|error| error.in_file(recipe.text.source.name()))
        };
        within_limit(asked)?;
        let (mut jobs, mut faults) = (Vec::new(), Vec::new());
        let (mut names, mut blocks_of_kind) = (BTreeSet::new(), BTreeMap::<&str, u32>::new());
        for (index, block) in recipe.levels.iter().enumerate() {
            let kind = block.kind.as_deref().unwrap_or("file");
            let nth = *blocks_of_kind.entry(kind).and_modify(|nth| *nth += 1).or_insert(1);
            let name = block.name.clone().unwrap_or_else(|| format!("{kind}-{nth}"));
            if name.contains(char::is_control) {
                faults.push(recipe.fault(index, "name", "a name must be one line of plain text"));
            } else if !names.insert(name.clone()) {
                faults.push(recipe.fault(index, "name", format!("another block is named `{name}`")));
            }
            let planner = Planner { kinds, recipe, index, block, name, allow_near_win };
            if let Err(error) = planner.add_jobs(&mut jobs) {
                faults.extend_from_slice(error.faults());
            }
            within_limit(jobs.len() as u64)?;
            if faults.len() >= MOST_FAULTS {
                break;
            }
        }
        if recipe.name.contains(char::is_control) {
            faults.push(recipe.text.source.fault("the pack's `name` must be one line of plain text"));
        }
        if recipe.levels.is_empty() {
            faults.push(recipe.text.source.fault("the recipe has no levels"));
        }
        Error::check(ErrorKind::Options, faults)?;
        let head = Manifest {
            format_version: FORMAT_VERSION,
            generator: GENERATOR.to_string(),
            name: recipe.name.clone(),
            seed: recipe.seed,
            recipe: recipe.text.source.text().to_string(),
            allow_near_win,
            plan: digest(&jobs),
            level_count: jobs.len() as u32,
            shard: None,
            levels: Vec::new(),
        };
        Ok(Plan { head, jobs })
    }

    /// The plan for one shard of the pack.
    #[must_use]
    pub fn shard(mut self, shard: Shard) -> Plan {
        self.jobs.retain(|job| shard.holds(job.level));
        self.head.shard = Some(shard);
        self
    }

    /// The number of its levels.
    pub fn level_count(&self) -> usize {
        self.jobs.len()
    }
}

pub(super) fn digest(jobs: &[Job]) -> String {
    let each: Vec<String> = jobs.iter().map(Job::digest).collect();
    Fingerprint::of(each.iter().map(String::as_bytes)).to_string()
}

impl fmt::Display for Plan {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.jobs.iter().try_for_each(|job| writeln!(f, "{job}"))?;
        let shard = self.head.shard.map(|shard| format!(" in shard {shard}")).unwrap_or_default();
        writeln!(f, "{}: {} planned{shard}", self.head.name, counted(self.jobs.len(), "level"))
    }
}

/// An option's value over a block.
enum Setting<'a> {
    Fixed(&'a Value),
    Ramp { from: f64, to: f64, whole: bool },
}

impl Setting<'_> {
    fn at(&self, place: u32, count: u32) -> Value {
        match *self {
            Setting::Fixed(value) => value.clone(),
            Setting::Ramp { from, to, whole } => {
                let value = from + (to - from) * f64::from(place - 1) / f64::from((count - 1).max(1));
                // Rounding keeps 0.30000000000000004 out of the files.
                if whole { (value.round() as i64).into() } else { ((value * 1e9).round() / 1e9).into() }
            }
        }
    }
}

/// Turns one block into jobs.
struct Planner<'a> {
    kinds: &'a Kinds,
    recipe: &'a Recipe,
    index: usize,
    block: &'a Block,
    name: String,
    allow_near_win: bool,
}

impl<'a> Planner<'a> {
    fn fault(&self, key: &str, cause: impl Into<String>) -> Fault {
        self.recipe.fault(self.index, key, cause)
    }

    fn add_jobs(&self, jobs: &mut Vec<Job>) -> Result<()> {
        let kind = self.kind()?;
        let settings = kind.map(|kind| self.settings(kind)).transpose()?.unwrap_or_default();
        let (count, files) = self.files()?;
        let rerolls = self.by_place("reroll", &self.block.reroll, count)?;
        let mut last: Option<(&str, Options, Packed)> = None;
        for place in 1..=count {
            let (found, hand_made) = match files.get(&place) {
                Some(file) => hand_made::open(self.kinds, kind, &self.recipe.text.folder, file),
                None => (kind, HandMade::default()),
            };
            let raw = Options(settings.iter().map(|(key, value)| (key.to_string(), value.at(place, count))).collect());
            let options = match (found, &last) {
                (None, _) => Packed::default(),
                (Some(kind), Some((name, known, prepared))) if *name == kind.name() && *known == raw => {
                    prepared.clone()
                }
                (Some(kind), _) => {
                    let prepared = self.prepare(kind, &raw, jobs.len() + 1)?;
                    last.insert((kind.name(), raw, prepared)).2.clone()
                }
            };
            let file = files.get(&place).map(|file| hand_made::shown(file));
            // A hand-made level's seed only steers its solver, and must not move when a glob matches another file.
            let usual = match file {
                Some(_) => self.recipe.seed,
                None => seed::derive(self.recipe.seed, &format!("block {}", self.name), place.into()),
            };
            let reroll = rerolls.get(&place).filter(|&&reroll| reroll > 0);
            jobs.push(Job {
                level: jobs.len() as u32 + 1,
                kind: found.map_or("", Kind::name).to_string(),
                block: self.name.clone(),
                place,
                seed: reroll.map_or(usual, |&reroll| seed::derive(usual, "reroll", reroll.into())),
                options,
                hand_made: file.is_some().then_some(hand_made),
                file,
            });
        }
        Ok(())
    }

    fn kind(&self) -> Result<Option<&'a dyn Kind>> {
        let Some(name) = &self.block.kind else {
            if matches!(self.block.file, Some(Files::Pattern(_))) && self.block.options.0.is_empty() {
                return Ok(None);
            }
            let is_near = |key: &&String| BLOCK_KEYS.iter().any(|known| strsim::damerau_levenshtein(key, known) <= 2);
            let misspelt = self.block.options.0.keys().find(is_near);
            return Err(match misspelt {
                Some(key) => self.fault(key, unknown_key(key, &BLOCK_KEYS)).into(),
                None => self.fault("kind", "this block needs a `kind`").into(),
            });
        };
        self.kinds.named(name).map(Some).map_err(|error| self.fault("kind", error.to_string()).into())
    }

    fn settings(&self, kind: &dyn Kind) -> Result<Vec<(&'a str, Setting<'a>)>> {
        let schema = kind.options_schema();
        let properties = schema.get("properties").and_then(Value::as_object).cloned().unwrap_or_default();
        let known: Vec<&str> = BLOCK_KEYS.into_iter().chain(properties.keys().map(String::as_str)).collect();
        let (mut settings, mut faults) = (Vec::new(), Vec::new());
        for (key, value) in &self.block.options.0 {
            let read = properties.get(key).ok_or_else(|| unknown_key(key, &known));
            match read.and_then(|property| setting(value, property).map_err(|cause| format!("`{key}`: {cause}"))) {
                Ok(setting) => settings.push((key.as_str(), setting)),
                Err(cause) if faults.len() < MOST_FAULTS => faults.push(self.fault(key, cause)),
                Err(_) => break,
            }
        }
        faults.sort_by_key(|fault| fault.place);
        Error::check(ErrorKind::Options, faults).map(|()| settings)
    }

    /// The number of the block's levels, and the hand-made ones by place.
    fn files(&self) -> Result<(u32, BTreeMap<u32, String>)> {
        let count = self.block.count.unwrap_or(1) as u32;
        let folder = &self.recipe.text.folder;
        match &self.block.file {
            _ if count == 0 => Err(self.fault("count", "`count` must be at least 1").into()),
            None => Ok((count, BTreeMap::new())),
            Some(Files::ByPlace(files)) => match files.values().find(|file| !folder.join(file).is_file()) {
                Some(file) => Err(self.fault("file", format!("there is no file `{file}`")).into()),
                None => Ok((count, self.by_place("file", files, count)?)),
            },
            Some(Files::Pattern(pattern)) => {
                let files =
                    hand_made::matching(self.kinds, folder, pattern).map_err(|cause| self.fault("file", cause))?;
                if self.block.count.is_some() && count as usize != files.len() {
                    let cause = format!("`count` is {count}, but `file` matches {}", counted(files.len(), "file"));
                    return Err(self.fault("count", cause).into());
                }
                Ok((files.len() as u32, (1..).zip(files).collect()))
            }
        }
    }

    fn by_place<T: Clone>(&self, key: &str, table: &BTreeMap<String, T>, count: u32) -> Result<BTreeMap<u32, T>> {
        let entry = |(place, value): (&String, &T)| match place.parse() {
            Ok(place) if (1..=count).contains(&place) => Ok((place, value.clone())),
            _ => Err(self
                .fault(key, format!("`{key}`: `{place}` is no place in this block, which has 1 to {count}"))
                .into()),
        };
        table.iter().map(entry).collect()
    }

    fn prepare(&self, kind: &dyn Kind, raw: &Options, number: usize) -> Result<Packed> {
        let mut options = raw.clone();
        if self.allow_near_win && has_option(kind, ALLOW_NEAR_WIN) {
            options.0.insert(ALLOW_NEAR_WIN.to_string(), true.into());
        }
        kind.prepare(&options, &self.recipe.text.folder).map(|options| Packed::from(&options)).map_err(|error| {
            // The kind knows no lines, so the key that its message names first takes the blame.
            let cause = plain(&error.to_string()).replace('\n', "; ");
            let mut words = cause.split(|c: char| !c.is_alphanumeric() && c != '-').map(|word| word.trim_matches('-'));
            let key = words.find(|word| raw.0.contains_key(*word)).unwrap_or_default();
            self.fault(key, format!("level {number}: {cause}")).into()
        })
    }
}

/// Reads a value as fixed or as a ramp. `property` is the option's schema.
fn setting<'a>(value: &'a Value, property: &Value) -> std::result::Result<Setting<'a>, String> {
    let table = match value {
        Value::Null => return Err("this is not a finite number".into()),
        Value::Object(table) => table,
        _ => return Ok(Setting::Fixed(value)),
    };
    let shape = "a ramp is { from = NUMBER, to = NUMBER }";
    if let Some(key) = table.keys().find(|key| !["from", "to"].contains(&key.as_str())) {
        return Err(format!("{} ({shape})", unknown_key(key, &["from", "to"])));
    }
    let end = |key: &str| table.get(key).and_then(Value::as_f64).filter(|end| end.abs() < 1e15).ok_or(shape);
    let (from, to) = (end("from")?, end("to")?);
    let fractional = property.get("type").is_some_and(|types| types.to_string().contains("number"));
    Ok(Setting::Ramp { from, to, whole: !fractional && from.fract() == 0.0 && to.fract() == 0.0 })
}
