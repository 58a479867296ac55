//! Blocks with a `sort` or a `pool`: all their candidates are made first, and the chosen ones become plain jobs.
//!
//! A chosen job has its candidate's seed and options. So a manifest records how to make each level alone, and
//! shards, merging and regenerating need know nothing of pools.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::ControlFlow;

use super::choose::{self, Ranked};
use super::job::{Job, Made};
use super::manifest::{Digests, ManifestEntry};
use super::{Plan, Progress, Status, plan};
use crate::level::{Fingerprint, Kind};
use crate::search::{Fitness, in_order};
use crate::{Error, Kinds, Result, seed};

/// Levels in one pool, all of which are in memory until the choice is made.
pub(super) const MOST_POOLED: u64 = 10_000;

/// Further seeds for a candidate that repeats another, where the block has none to spare.
const RETRIES: u64 = 50;

/// Fresh levels that a reroll makes, where it has no spare, in search of one that keeps the block in order.
const REROLL_TRIES: u64 = 16;

#[derive(Clone, Debug)]
pub(super) struct Pool {
    /// The number of the block's first level.
    pub first: u32,
    pub count: u32,
    pub candidates: Vec<Job>,
    pub sort: Option<Fitness>,
    /// By place in the sorted block.
    pub rerolls: BTreeMap<u32, u32>,
    /// Places that hold a hand-made level, with its fingerprint.
    pub pinned: BTreeMap<u32, Option<String>>,
}

/// A plan's pools, with all its jobs: a shard's digest is that of the whole pack.
#[derive(Clone, Debug, Default)]
pub(super) struct Pools {
    pools: Vec<Pool>,
    jobs: Vec<Job>,
}

/// The entries that a folder has for a pool's digest and a place.
pub(super) type EarlierChoices<'a> = BTreeMap<(&'a str, u32), &'a ManifestEntry>;

impl Pools {
    pub fn new(pools: Vec<Pool>, jobs: &[Job]) -> Pools {
        Pools { jobs: if pools.is_empty() { Vec::new() } else { jobs.to_vec() }, pools }
    }

    /// The jobs that earlier choices give, by number; `None` for each level that is yet to be chosen.
    pub fn known(&self, earlier: &EarlierChoices) -> BTreeMap<u32, Option<Job>> {
        let of_pool = |pool: &Pool| match pool.as_before(earlier) {
            Some(jobs) => jobs.into_iter().map(|job| (job.level, Some(job))).collect::<Vec<_>>(),
            None => pool.places().map(|place| (pool.first + place - 1, None)).collect(),
        };
        self.pools.iter().flat_map(of_pool).collect()
    }
}

impl Plan {
    /// The plan with every level chosen, and the levels that choosing has made, by number. `note` hears of each of
    /// those as soon as its block is chosen.
    pub(super) fn chosen(
        &self,
        kinds: &Kinds,
        earlier: &EarlierChoices,
        note: impl Fn(&ManifestEntry) -> Result<()>,
        progress: &(dyn Fn(Progress) + Sync),
    ) -> Result<(Plan, BTreeMap<u32, Made>)> {
        let Pools { pools, jobs } = &self.pools;
        if pools.is_empty() {
            return Ok((self.clone(), BTreeMap::new()));
        }
        let unchosen = pools.iter().filter(|pool| pool.as_before(earlier).is_none());
        progress(Progress::Pooling(unchosen.map(|pool| pool.candidates.len()).sum()));
        let (mut jobs, mut stock) = (jobs.clone(), BTreeMap::new());
        for pool in pools {
            let chosen = match pool.as_before(earlier) {
                Some(known) => known,
                None => pool.choose(kinds, &mut stock, progress)?,
            };
            for job in chosen {
                stock.get(&job.level).map_or(Ok(()), |made| note(&made.entry))?;
                let at = job.level as usize - 1;
                jobs[at] = job;
            }
        }
        let head = super::Manifest { plan: plan::digest(&jobs), shard: None, ..self.head.head() };
        let whole = Plan { head, jobs, pools: Pools::default() };
        Ok((self.head.shard.into_iter().fold(whole, Plan::shard), stock))
    }
}

impl Pool {
    fn places(&self) -> impl Iterator<Item = u32> {
        (1..=self.count).filter(|place| !self.pinned.contains_key(place))
    }

    /// All that the choice depends on. Where the block lies in the pack is no part of that.
    fn digest(&self) -> String {
        let candidates: Vec<Job> = self.candidates.iter().map(|job| Job { level: 0, ..job.clone() }).collect();
        let rest = serde_json::to_vec(&(self.count, &self.rerolls)).unwrap_or_default();
        Fingerprint::of([plan::digest(&candidates).as_bytes(), &rest]).to_string()[..16].to_string()
    }

    fn as_before(&self, earlier: &EarlierChoices) -> Option<Vec<Job>> {
        let digest = self.digest();
        let job = |place: u32| {
            let entry = earlier.get(&(digest.as_str(), place)).filter(|entry| entry.result.status != Status::Failed)?;
            // The recipe says how a level is made. The manifest only says which one was chosen.
            let stored = entry.job();
            let candidate =
                self.candidates.iter().find(|job| job.options == stored.options && job.file == stored.file)?;
            Some(self.placed(Job { seed: stored.seed, ..candidate.clone() }, place, &digest))
        };
        self.places().map(job).collect()
    }

    fn placed(&self, job: Job, place: u32, digest: &str) -> Job {
        Job { level: self.first + place - 1, place, pool: Some(digest.to_string()), ..job }
    }

    /// Makes the candidates, and returns the chosen jobs. Their levels go into `stock` where they need no remaking.
    fn choose(
        &self,
        kinds: &Kinds,
        stock: &mut BTreeMap<u32, Made>,
        progress: &(dyn Fn(Progress) + Sync),
    ) -> Result<Vec<Job>> {
        let kind = kinds.named(&self.candidates[0].kind)?;
        let (made, unfit) = self.make_all(kinds, progress)?;
        self.check_measured(&made)?;
        let all: Vec<Ranked> = made.iter().map(|made| self.ranked(kind, made)).collect();
        if let Some(sort) = &self.candidates[0].sort
            && all.len() > 1
            && all.iter().all(|level| level.value == all[0].value)
        {
            let (block, value) = (&self.candidates[0].block, all[0].value);
            kinds.warn(format_args!("block `{block}` is sorted by `{sort}`, which is {value} for all of its levels"));
        }
        let order = choose::spread(&all, self.count as usize, self.sort.is_some());
        // A level that was adopted stays at its place, and must not come again at another.
        let is_adopted = |at: usize| self.pinned.values().any(|pinned| *pinned == made[at].entry.fingerprint);
        let at_place = |place: usize| {
            let (own, reroll) = (order[place], self.rerolls.get(&(place as u32 + 1)).map_or(0, |&nth| nth as usize));
            if self.pinned.contains_key(&(place as u32 + 1)) || (reroll == 0 && !is_adopted(own)) {
                return made[own].clone();
            }
            let alternatives = std::iter::once(own).chain(choose::spares(&all, &order, place));
            let misfit = |fresh: &Made| choose::misfit(&all, &order, place, self.ranked(kind, fresh).value);
            match alternatives.filter(|&at| !is_adopted(at)).nth(reroll) {
                Some(spare) => made[spare].clone(),
                None => remade(kinds, &made[own], reroll as u64, misfit),
            }
        };

        // If too few came out, the last places go to those that did not, so that the report says why.
        let chosen = (0..order.len()).map(at_place).chain(unfit);
        let (digest, mut jobs) = (self.digest(), Vec::new());
        let open = (1..=self.count).zip(chosen).filter(|(place, _)| !self.pinned.contains_key(place));
        for (place, Made { entry, files }) in open {
            let job = self.placed(entry.job(), place, &digest);
            let renumbered = files.as_ref().and_then(|files| kind.renumber(files, job.level));
            if renumbered.is_some() || files.is_none() {
                let mut made =
                    Made { entry: ManifestEntry { place, pool: job.pool.clone(), ..entry }, files: renumbered };
                made.entry.result.level = Some(job.level);
                made.files.iter_mut().for_each(|files| files.naming = job.naming());
                made.entry.digests = made.files.as_ref().map(Digests::of).unwrap_or_default();
                stock.insert(job.level, made);
            }
            jobs.push(job);
        }
        Ok(jobs)
    }

    fn ranked(&self, kind: &dyn Kind, made: &Made) -> Ranked {
        Ranked::new(&made.entry.result.figures, self.sort.as_ref(), kind.figures())
    }

    /// The distinct levels; and the candidates that failed, are near-wins or repeat another.
    fn make_all(&self, kinds: &Kinds, progress: &(dyn Fn(Progress) + Sync)) -> Result<(Vec<Made>, Vec<Made>)> {
        let (mut fit, mut unfit, mut seen) = (Vec::new(), Vec::new(), BTreeSet::new());
        let has_spares = self.candidates.len() > self.count as usize;
        let mut has_run_dry = false;
        in_order(
            &self.candidates,
            |job| job.make(kinds, 0, &mut None),
            |job, mut made| {
                let is_repeat = |made: &Made| seen.contains(&made.entry.fingerprint);
                for retry in (1..=RETRIES).filter(|_| !has_spares && !has_run_dry && job.hand_made.is_none()) {
                    if is_repeat(&made) {
                        made = reseeded(&made, "retry", retry).make(kinds, 0, &mut None);
                    }
                }
                has_run_dry |= is_repeat(&made);
                let is_fit = made.entry.result.status == Status::Passed && seen.insert(made.entry.fingerprint.clone());
                if is_fit { &mut fit } else { &mut unfit }.push(made);
                progress(Progress::Pooled);
                Ok(ControlFlow::Continue(()))
            },
        )?;
        Ok((fit, unfit))
    }

    /// A figure that no level records would sort nothing, in silence.
    fn check_measured(&self, made: &[Made]) -> Result<()> {
        let is_absent =
            |name: &&str| !made.is_empty() && made.iter().all(|one| one.entry.result.figures.get(name).is_none());
        let absent = self.sort.iter().flat_map(Fitness::names).find(is_absent);
        let block = &self.candidates[0].block;
        absent.map_or(Ok(()), |name| {
            Err(Error::options(format!("block `{block}` is sorted by `{name}`, which none of its levels has")))
        })
    }
}

/// Another level from the same options: the first with no `misfit`, or else the one with the least.
fn remade(kinds: &Kinds, made: &Made, reroll: u64, misfit: impl Fn(&Made) -> f64) -> Made {
    let attempt = |number: u64| {
        let fresh = reseeded(made, "reroll", reroll * REROLL_TRIES + number).make(kinds, 0, &mut None);
        (if fresh.entry.result.status == Status::Passed { misfit(&fresh) } else { f64::INFINITY }, fresh)
    };
    let mut best = attempt(0);
    for number in 1..REROLL_TRIES {
        if best.0 == 0.0 {
            break;
        }
        best = std::cmp::min_by(best, attempt(number), |a, b| a.0.total_cmp(&b.0));
    }
    best.1
}

fn reseeded(made: &Made, purpose: &str, number: u64) -> Job {
    let job = made.entry.job();
    Job { seed: seed::derive(job.seed, purpose, number), ..job }
}
