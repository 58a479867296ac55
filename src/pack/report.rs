//! The report on a built pack: each level, what the search accepted, how varied the levels are, and the curve's dips.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;
use std::path::Path;

use schemars::JsonSchema;
use serde::Serialize;

use super::manifest::Manifest;
use super::result::rounded;
use super::{Approval, Decision, LevelResult, Location, Shard, Status};
use crate::level::Naming;
use crate::search::Tally;
use crate::text::counted;

/// Dips that the text lists. The JSON has them all.
const DIPS_SHOWN: usize = 10;

/// What a build came to. It displays as text for people.
#[derive(Clone, Debug, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct PackReport {
    /// Whether every level is in the folder as the recipe asks, and fit to ship.
    pub ok: bool,
    /// The pack's name.
    pub name: String,
    /// Which shard was built, if not the whole pack.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub shard: Option<Shard>,
    /// Every level, in order.
    pub levels: Vec<LevelResult>,
    /// How many were already in the folder, and were not built again.
    pub reused: usize,
    /// Files that are not as we wrote them, whose levels were therefore left alone.
    pub edited: Vec<String>,
    /// The near-wins without an approval, closest first.
    pub pending: Vec<u32>,
    /// What became of all the candidates.
    pub candidates: Tally,
    /// How varied the levels are, by kind.
    pub variety: BTreeMap<String, Variety>,
    /// Where the difficulty curve dips.
    pub dips: Vec<Dip>,
}

/// How varied a pack's levels of one kind are.
#[derive(Clone, Debug, Default, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Variety {
    /// Their number.
    pub levels: usize,
    /// How many differ by more than turning, mirroring and renaming.
    pub distinct: usize,
    /// How many took another seed because their first repeated a level. Many mean that the options are running dry.
    pub retried: usize,
    /// The spread of each figure.
    pub figures: BTreeMap<String, Spread>,
}

/// The values that one figure takes.
#[derive(Clone, Copy, Debug, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Spread {
    /// The lowest.
    pub min: f64,
    /// The middle one, or the higher of the middle two.
    pub median: f64,
    /// The highest.
    pub max: f64,
    /// How many differ.
    pub distinct: usize,
}

/// A level that is easier than the one of its kind before it.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Dip {
    /// Its name.
    pub level: String,
    /// Its difficulty.
    pub difficulty: f64,
    /// The name of the level before it.
    pub after: String,
    /// That level's difficulty.
    pub after_difficulty: f64,
}

/// The dips of the levels' curve. Difficulties compare only within a kind.
fn dips<'a>(levels: impl Iterator<Item = &'a LevelResult>) -> Vec<Dip> {
    let mut last = BTreeMap::new();
    let dip = |level: &'a LevelResult| {
        let difficulty = level.figures.get("difficulty")?;
        let (after, after_difficulty) = last.insert(&level.kind, (level.name(), difficulty))?;
        (difficulty < after_difficulty).then(|| Dip { level: level.name(), difficulty, after, after_difficulty })
    };
    levels.filter_map(dip).collect()
}

fn variety(manifest: &Manifest, kind: &str) -> Variety {
    let (mut variety, mut fingerprints) = (Variety::default(), BTreeSet::new());
    let mut values: BTreeMap<&str, Vec<f64>> = BTreeMap::new();
    for entry in
        manifest.levels.iter().filter(|entry| entry.result.kind == kind && entry.result.status != Status::Failed)
    {
        variety.levels += 1;
        variety.retried += usize::from(entry.retry > 0);
        fingerprints.insert(&entry.fingerprint);
        entry.result.figures.iter().for_each(|(name, value)| values.entry(name).or_default().push(value));
    }
    for (name, mut values) in values {
        values.sort_by(f64::total_cmp);
        let (min, median, max) = (values[0], values[values.len() / 2], values[values.len() - 1]);
        values.dedup();
        variety.figures.insert(name.to_string(), Spread { min, median, max, distinct: values.len() });
    }
    Variety { distinct: fingerprints.len(), ..variety }
}

impl PackReport {
    pub(super) fn new(manifest: Manifest, folder: &Path, edited: Vec<String>, reused: usize) -> PackReport {
        let shipped = || manifest.levels().filter(|level| level.status != Status::Failed);
        let kinds: BTreeSet<&str> = shipped().map(|level| level.kind.as_str()).collect();
        let variety = kinds.into_iter().map(|kind| (kind.to_string(), variety(&manifest, kind))).collect();
        let dips = dips(shipped());
        let mut candidates = Tally::default();
        manifest.levels().for_each(|level| candidates.add(&level.candidates));

        let approved = |number: u32| {
            let location = Location::new(folder, Naming::numbered(number));
            let approval = Approval::read(&location).ok().flatten();
            approval.is_some_and(|found| found.decision == Decision::Approved && found.covers(&location.read()))
        };
        let mut near_wins: Vec<&LevelResult> = shipped().filter(|level| level.status == Status::Pending).collect();
        near_wins.sort_by(|a, b| b.closeness.unwrap_or(0.0).total_cmp(&a.closeness.unwrap_or(0.0)));
        let pending: Vec<u32> = near_wins.iter().filter_map(|level| level.level).filter(|&n| !approved(n)).collect();

        let ok = shipped().count() == manifest.levels.len() && pending.is_empty() && edited.is_empty();
        let Manifest { name, shard, levels, .. } = manifest;
        let levels = levels.into_iter().map(|entry| entry.result).collect();
        PackReport { ok, name, shard, levels, reused, edited, pending, candidates, variety, dips }
    }

    fn write_search(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Tally { tried, accepted, rejected, .. } = &self.candidates;
        if *tried == 0 {
            return Ok(());
        }
        let share = |count: u64| 100.0 * count as f64 / *tried as f64;
        writeln!(f, "\ncandidates: {tried} tried, {accepted} accepted ({:.1}%)", share(*accepted))?;
        let mut reasons: Vec<(&String, &u64)> = rejected.iter().collect();
        reasons.sort_by_key(|&(_, count)| std::cmp::Reverse(count));
        reasons
            .into_iter()
            .try_for_each(|(why, &count)| writeln!(f, "  {count} rejected as {why} ({:.1}%)", share(count)))
    }

    fn write_variety(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (kind, Variety { levels, distinct, retried, figures }) in &self.variety {
            let levels = counted(*levels, "level");
            writeln!(f, "\nvariety of {kind}: {levels}, {distinct} distinct, {retried} retried to avoid a repeat")?;
            let width = figures.keys().map(String::len).max().unwrap_or(0);
            writeln!(f, "  {:width$} {:>10} {:>10} {:>10} {:>7}", "", "lowest", "median", "highest", "values")?;
            for (name, spread) in figures {
                let [min, median, max] = [spread.min, spread.median, spread.max].map(rounded);
                writeln!(f, "  {name:width$} {min:>10} {median:>10} {max:>10} {:>7}", spread.distinct)?;
            }
        }
        Ok(())
    }

    fn write_dips(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let depth = |dip: &Dip| (dip.after_difficulty - dip.difficulty) / dip.after_difficulty.abs();
        let mut deepest: Vec<&Dip> = self.dips.iter().collect();
        deepest.sort_by(|a, b| depth(b).total_cmp(&depth(a)));
        writeln!(
            f,
            "\ndifficulty curve: {}{}",
            counted(deepest.len(), "dip"),
            if deepest.len() > 1 { ", deepest first" } else { "" }
        )?;
        deepest.into_iter().take(DIPS_SHOWN).try_for_each(|dip| {
            let (now, before) = (rounded(dip.difficulty), rounded(dip.after_difficulty));
            writeln!(f, "  {} ({now}) is easier than {} ({before})", dip.level, dip.after)
        })
    }

    fn write_verdict(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let count = |status: Status| self.levels.iter().filter(|level| level.status == status).count();
        write!(f, "\n{}{}: ", self.name, self.shard.map(|shard| format!(", shard {shard}")).unwrap_or_default())?;
        write!(f, "{} of {} passed, {} failed", count(Status::Passed), self.levels.len(), count(Status::Failed))?;
        let others = [
            (count(Status::Pending), "near-win"),
            (self.edited.len(), "left as edited"),
            (self.reused, "already built"),
        ];
        others.iter().filter(|(count, _)| *count > 0).try_for_each(|(count, what)| write!(f, ", {count} {what}"))?;
        writeln!(f)?;
        self.levels
            .iter()
            .filter(|level| level.status == Status::Failed)
            .try_for_each(|level| writeln!(f, "  {level}"))?;
        let find = |number: u32| self.levels.binary_search_by_key(&Some(number), |level| level.level).ok();
        for file in &self.edited {
            let number = Location::of_file(Path::new(file)).and_then(|level| level.number());
            let advice = match number.filter(|&number| find(number).is_some()) {
                Some(number) => format!("keep it with `pack --adopt {number}`, or pass --overwrite"),
                None => "the recipe no longer has it, so move or delete its files".to_string(),
            };
            writeln!(f, "  {file} was edited by hand, so its level was left alone; {advice}")?;
        }
        if !self.pending.is_empty() {
            writeln!(f, "near-wins with no approval (see `levelsmith approve`), closest first:")?;
        }
        self.pending.iter().filter_map(|&number| find(number)).try_for_each(|at| writeln!(f, "  {}", self.levels[at]))
    }
}

impl fmt::Display for PackReport {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for level in self.levels.iter().filter(|level| level.status != Status::Failed) {
            let others = level.figures.iter().filter(|&(name, _)| name != "difficulty");
            let others: Vec<String> = others.map(|(name, value)| format!("{name}={}", rounded(value))).collect();
            writeln!(f, "{level}\n    {}", others.join(" "))?;
        }
        self.write_search(f)?;
        self.write_variety(f)?;
        self.write_dips(f)?;
        self.write_verdict(f)
    }
}
