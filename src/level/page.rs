//! A kind's view on the review page: its scripts, and the answers to their calls.
//!
//! The page's shell lists levels, shows their findings, and saves. A view draws one level and edits it. It holds the
//! design as a *draft*, which it sends with each call, so nothing is kept between calls.

use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

use super::{Level, LevelFiles, Options, Record, Request};
use crate::text::Source;
use crate::{Error, Result, json, limits};

/// A script or a style sheet: its file name, and its text.
pub type Asset = (&'static str, &'static str);

/// The view of one kind.
pub trait Page: Send + Sync {
    /// Its files, which are served beside the shell's. The default export of the first is the class of the view, as
    /// `Editor` in the shell's `level.js` describes it.
    fn assets(&self) -> &'static [Asset];

    /// The JSON that the view is constructed from.
    fn open(&self, origin: &Origin) -> Result<String>;

    /// The JSON that answers one of the view's own calls; `None` if it has no call of that name.
    fn call(&self, _name: &str, _body: &[u8]) -> Option<Result<String>> {
        None
    }

    /// The level that a draft makes.
    fn level(&self, _draft: &Value, _origin: &Origin) -> Result<Level> {
        Err(Error::input("levels of this kind cannot be saved from the page"))
    }

    /// A draft as one file, in the form of the origin's start where it can be.
    fn text(&self, draft: &Value, origin: &Origin) -> Result<String> {
        Ok(self.level(draft, origin)?.files.source(super::Part::Start)?.text().to_string())
    }

    /// Why no draft may be saved over the origin, if none may.
    fn refusal(&self, _origin: &Origin) -> Option<&'static str> {
        None
    }
}

/// What is known of a level before its kind has read it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Origin {
    /// Its files.
    pub files: LevelFiles,
    /// Its start, as text that the kind's readers take.
    pub start: Source,
    /// Empty for a file by itself, or a level that another tool wrote.
    pub record: Record,
    /// Its number in its pack.
    pub number: Option<u32>,
    /// Whether it is a file by itself.
    pub loose: bool,
    /// In a static report, which answers no calls, the number of levels that share its size.
    pub report_levels: Option<usize>,
}

impl Origin {
    /// A request for an edited level that takes this one's place.
    pub fn request<'a>(&self, options: &'a Options, seed: u64) -> Request<'a> {
        Request { number: self.number, attachments: true, ..Request::new(options, seed) }
    }
}

/// Reads a call's body, does the job and writes its answer.
pub fn answer<Q: DeserializeOwned, A: Serialize>(body: &[u8], job: impl FnOnce(Q) -> Result<A>) -> Result<String> {
    json::compact(&job(serde_json::from_slice(body).map_err(malformed)?)?)
}

/// A draft as a kind's own type.
pub fn typed<T: DeserializeOwned>(draft: &Value) -> Result<T> {
    T::deserialize(draft).map_err(malformed)
}

fn malformed(why: serde_json::Error) -> Error {
    Error::input(format!("the request is malformed: {why}"))
}

/// Refuses work that would keep the page waiting, though the command line would take it on.
pub(crate) fn check_work(what: &str, amount: u64, limit: u64) -> Result<()> {
    limits::check(what, amount, limit)
        .map_err(|error| Error::new(error.kind(), format!("{error} for the page; the command line can go further")))
}

/// A seed from the page, which sends it as text because its numbers hold only 53 bits.
pub(crate) fn seed(text: &str) -> Result<u64> {
    text.trim().parse().map_err(|_| Error::options(format!("the seed must be a whole number from 0 to {}", u64::MAX)))
}

/// The files of these names beside the calling source file.
macro_rules! assets {
    ($($name:literal),* $(,)?) => { &[$(($name, include_str!($name))),*] };
}
pub(crate) use assets;
