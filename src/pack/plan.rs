//! A recipe checked and spelt out: for each level its number, kind, seed, options and hand-made start.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;
use std::str::FromStr;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::block::BlockPlanner;
use super::job::Job;
use super::manifest::Manifest;
use super::pool::Pools;
use super::recipe::{MOST_FAULTS, Recipe};
use crate::level::{FORMAT_VERSION, Fingerprint, GENERATOR};
use crate::text::counted;
use crate::{Error, ErrorKind, Kinds, Result, limits};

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
    /// The blocks whose levels are chosen when they are built. Until then, their jobs only hold their places.
    #[serde(skip)]
    pub(super) pools: Pools,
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
        let (mut jobs, mut pools, mut faults) = (Vec::new(), Vec::new(), Vec::new());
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
            let planner = BlockPlanner { kinds, recipe, index, block, name, allow_near_win };
            match planner.add_jobs(&mut jobs) {
                Ok(pool) => pools.extend(pool),
                Err(error) => faults.extend_from_slice(error.faults()),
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
        Ok(Plan { head, pools: Pools::new(pools, &jobs), jobs })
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
