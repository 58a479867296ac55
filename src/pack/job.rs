//! One level of a plan, and building it so that it repeats no earlier one.

use std::collections::BTreeMap;
use std::fmt;
use std::sync::Arc;

use schemars::JsonSchema;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::manifest::{Digests, ManifestEntry};
use super::pipeline::{self, Candidates};
use super::{LevelResult, Status, printable};
use crate::level::{Build, Checks, Fingerprint, Kind, Level, LevelFiles, Naming, Options, Outcome, Part};
use crate::level::{Record, Request};
use crate::text::Source;
use crate::{Error, Kinds, Result, seed};

/// Further seeds for a level that repeats another. One that 1% of seeds give is missed once in 150 times.
const RETRIES: u32 = 500;

/// Levels with the same options that may spend all those in vain. Later ones get few, so that a recipe that asks for
/// thousands too many still ends soon.
const FAILURES_TO_EXHAUST: u32 = 3;
const RETRIES_WHEN_EXHAUSTED: u32 = 4;

/// Retries that may end with no level at all. Each of those has spent a whole budget.
const FAILED_RETRIES: u32 = 8;

/// Prepared options as JSON text: a tenth of the memory, which counts in a pack of ten thousand levels.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Packed(Arc<str>);

impl Packed {
    pub fn unpack(&self) -> Options {
        serde_json::from_str(&self.0).unwrap_or_default()
    }

    /// The same with its keys in the order in which a kind writes them, since a tool may have sorted a manifest's.
    pub fn reordered(&self, names: &[String]) -> Packed {
        let mut options: Vec<_> = self.unpack().0.into_iter().collect();
        options.sort_by_key(|(name, _)| names.iter().position(|known| known == name));
        Packed::from(&Options(options.into_iter().collect()))
    }
}

impl From<&Options> for Packed {
    fn from(options: &Options) -> Packed {
        if options.0.is_empty() {
            Packed::default()
        } else {
            Packed(serde_json::to_string(options).unwrap_or_default().into())
        }
    }
}

impl Serialize for Packed {
    fn serialize<S: Serializer>(&self, serializer: S) -> std::result::Result<S::Ok, S::Error> {
        self.unpack().serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Packed {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> std::result::Result<Packed, D::Error> {
        Options::deserialize(deserializer).map(|options| Packed::from(&options))
    }
}

/// A copy of a hand-made start, so that a pack can be regenerated where its recipe is not at hand.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub(super) struct HandMade {
    /// The start.
    pub text: String,
    /// The solution that lay beside it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub solution: Option<String>,
    /// Why it could not be read.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub unreadable: Option<String>,
}

/// All that a level's bytes depend on, besides the levels before it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub(super) struct Job {
    pub level: u32,
    pub kind: String,
    pub block: String,
    pub place: u32,
    /// The seed of its first try.
    pub seed: u64,
    pub options: Packed,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub file: Option<String>,
    #[serde(skip)]
    pub hand_made: Option<HandMade>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub title: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub sort: Option<String>,
    /// The digest of the pool that it was chosen from.
    #[serde(skip)]
    pub pool: Option<String>,
}

/// A try at a job.
#[derive(Clone)]
pub(super) struct Made {
    pub entry: ManifestEntry,
    pub files: Option<LevelFiles>,
}

impl Job {
    pub fn naming(&self) -> Naming {
        Naming::numbered(self.level)
    }

    /// Whether both ask for the same level, whatever the order of their options.
    pub fn is_same_as(&self, other: &Job) -> bool {
        let same_options = self.options == other.options || self.options.unpack() == other.options.unpack();
        same_options && *other == Job { options: other.options.clone(), ..self.clone() }
    }

    pub fn digest(&self) -> String {
        let numbers = [self.level.into(), self.place.into(), self.seed].map(u64::to_le_bytes).concat();
        let hand_made = serde_json::to_string(&(&self.file, &self.hand_made)).unwrap_or_default();
        let texts = [self.kind.as_str(), &self.block, &self.options.0, &hand_made];
        // A job with none of these keeps the digest that released manifests have.
        let curation = [&self.title, &self.sort, &self.pool];
        let curation =
            curation.iter().any(|part| part.is_some()).then(|| serde_json::to_vec(&curation).unwrap_or_default());
        Fingerprint::of(texts.map(str::as_bytes).into_iter().chain([numbers.as_slice()]).chain(curation.as_deref()))
            .to_string()
    }

    /// Builds one try: the first if `retry` is 0.
    pub fn make(&self, kinds: &Kinds, retry: u32, candidates: &mut Candidates) -> Made {
        let seed = if retry == 0 { self.seed } else { seed::derive(self.seed, "retry", retry.into()) };
        let (level, kind, file) = (Some(self.level), self.kind.clone(), self.file.clone());
        let mut result = LevelResult { level, kind, seed, file, ..LevelResult::default() };
        let level = result.note(self.build(kinds, seed, candidates));
        let files = level.map(|Level { mut files, .. }| {
            files.naming = self.naming();
            files
        });
        let entry = ManifestEntry {
            result,
            block: self.block.clone(),
            place: self.place,
            first_seed: self.seed,
            retry,
            options: self.options.clone(),
            hand_made: self.hand_made.clone(),
            title: self.title.clone(),
            sort: self.sort.clone(),
            pool: self.pool.clone(),
            fingerprint: files.as_ref().and_then(|files| fingerprint(kinds, &self.kind, files)),
            digests: files.as_ref().map(Digests::of).unwrap_or_default(),
        };
        Made { entry, files }
    }

    fn build(&self, kinds: &Kinds, seed: u64, candidates: &mut Candidates) -> Result<Build> {
        if let Some(cause) = self.hand_made.as_ref().and_then(|start| start.unreadable.as_ref()) {
            return Err(Error::input(cause));
        }
        let (kind, options) = (kinds.named(&self.kind)?, self.options.unpack());
        let (title, sort) = (self.title.as_deref(), self.sort.as_deref());
        let request = Request { number: Some(self.level), title, sort, ..Request::new(&options, seed) };
        let Some(hand_made) = &self.hand_made else {
            return pipeline::build(kind, None, &request, candidates);
        };
        let start = Source::new(self.file.as_deref().unwrap_or_default(), &hand_made.text);
        let request = Request { solution: hand_made.solution.as_deref(), ..request };
        let mut build = pipeline::build(kind, Some(&start), &request, candidates)?;
        if !matches!(build.outcome, Outcome::Accepted(_))
            && let Some(level) = hand_made.solution.as_ref().and_then(|known| self.proven(kind, &start, known))
        {
            build.outcome = Outcome::Accepted(level);
        }
        Ok(build)
    }

    /// The level that a start and a known solution make, if it verifies. A solver working blind may give up on a
    /// level that was generated from its solution.
    fn proven(&self, kind: &dyn Kind, start: &Source, solution: &str) -> Option<Level> {
        let mut files = LevelFiles::from_texts([(Part::Start, start.text().into()), (Part::Solution, solution.into())]);
        files.naming = self.naming();
        let ticks = self.options.unpack().0.get("solution-ticks").and_then(|ticks| ticks.as_u64()?.try_into().ok());
        let files = kind.refresh(&files, &Checks { solution_ticks: ticks, ..Checks::default() }).ok()??;
        let record = Record::of(&files).ok()??;
        if self.options.unpack().unmet(kind, &record.figures).is_some() {
            return None;
        }
        Some(Level::new(files, record, String::new())).filter(|level| level.objection(kind).is_none())
    }
}

/// A level's fingerprint, as a manifest has it.
pub(super) fn fingerprint(kinds: &Kinds, kind: &str, files: &LevelFiles) -> Option<String> {
    Some(kinds.named(kind).ok()?.fingerprint(&files.source(Part::Start).ok()?).ok()?.to_string())
}

impl fmt::Display for Job {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "level-{:03}  {}  {} #{}  ", self.level, self.kind, self.block, self.place)?;
        if let Some(file) = &self.file {
            let unreadable = self.hand_made.as_ref().and_then(|start| start.unreadable.as_ref());
            let unreadable = unreadable.map(|cause| format!(" ({cause})")).unwrap_or_default();
            return f.write_str(&printable(&format!("from {file}{unreadable}")));
        }
        match self.sort.is_some() || self.pool.is_some() {
            true => f.write_str("chosen when built ")?,
            false => write!(f, "seed {} ", self.seed)?,
        }
        // An option may hold a whole file.
        let brief = |value: String| if value.len() > 40 { "...".to_string() } else { value };
        self.options.unpack().0.iter().try_for_each(|(key, value)| write!(f, " {key}={}", brief(value.to_string())))
    }
}

/// The levels so far, by which the next is judged a repeat. It must see a pack's levels in order.
#[derive(Default)]
pub(super) struct Repeats {
    /// Numbers, by kind and fingerprint.
    seen: BTreeMap<(String, String), u32>,
    /// Levels that found nothing new, by kind and options.
    failures: BTreeMap<(String, Packed), u32>,
}

impl Repeats {
    /// The job's first try that repeats no earlier level, or else a failure that says so.
    pub fn settle(&mut self, kinds: &Kinds, job: &Job, mut made: Made, candidates: &mut Candidates) -> Made {
        let Some(original) = self.admit(&made.entry) else { return made };
        let family = (job.kind.clone(), job.options.clone());
        let retries = match job.hand_made {
            Some(_) => 0,
            None if self.failures.get(&family) >= Some(&FAILURES_TO_EXHAUST) => RETRIES_WHEN_EXHAUSTED,
            None => RETRIES,
        };
        let mut failures = 0;
        while made.entry.retry < retries && failures < FAILED_RETRIES {
            let earlier = made.entry.result.candidates;
            made = job.make(kinds, made.entry.retry + 1, candidates);
            made.entry.result.candidates.add(&earlier);
            if made.files.is_none() {
                failures += 1;
            } else if self.admit(&made.entry).is_none() {
                return made;
            }
        }
        let mut cause = format!("it repeats level-{original:03}, up to turning, mirroring and renaming");
        if job.hand_made.is_none() {
            cause += &format!(
                ", and {} more seeds gave no new level: the recipe asks for more distinct levels than these options \
                 seem to have; lower `count`, or vary the options",
                made.entry.retry
            );
            *self.failures.entry(family).or_default() += 1;
        }
        made.entry.result.note(Err(Error::input(cause)));
        (made.entry.fingerprint, made.entry.digests) = Default::default();
        Made { files: None, ..made }
    }

    /// Remembers a level, unless it repeats one; then it returns that one's number.
    fn admit(&mut self, entry: &ManifestEntry) -> Option<u32> {
        let fingerprint = entry.fingerprint.clone().filter(|_| entry.result.status != Status::Failed)?;
        let first = *self.seen.entry((entry.result.kind.clone(), fingerprint)).or_insert(entry.number());
        (first != entry.number()).then_some(first)
    }
}
