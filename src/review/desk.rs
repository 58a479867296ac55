//! What stands behind the server: something that answers the page's calls, each a name and a JSON body.

use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::{Error, Result};

/// Answers one page.
pub(super) trait Desk: Send + Sync {
    /// Which page it answers: `review` or `arcade`.
    fn page(&self) -> &'static str;

    /// Whether a call changes anything, and so needs the token.
    fn writes(&self, call: &str) -> bool;

    /// The answer, as JSON; `None` if there is no such call.
    fn answer(&self, call: &str, body: &[u8]) -> Option<Result<String>>;
}

/// Reads a request, does the job and writes its answer.
pub(super) fn handle<Q: DeserializeOwned, A: Serialize>(
    body: &[u8],
    job: impl FnOnce(Q) -> Result<A>,
) -> Result<String> {
    let request =
        serde_json::from_slice(body).map_err(|why| Error::input(format!("the request is malformed: {why}")))?;
    compact(&job(request)?)
}

pub(super) fn compact(value: &impl Serialize) -> Result<String> {
    serde_json::to_string(value).map_err(|why| Error::input(format!("cannot write JSON: {why}")))
}

/// Refuses work that would keep the page waiting, though the command line would take it on.
pub(super) fn check_work(what: &str, amount: u64, limit: u64) -> Result<()> {
    crate::limits::check(what, amount, limit)
        .map_err(|error| Error::new(error.kind(), format!("{error} for the page; the command line can go further")))
}

/// A seed from the page, which sends it as text because its numbers hold only 53 bits.
pub(super) fn seed(text: &str) -> Result<u64> {
    text.trim().parse().map_err(|_| Error::options(format!("the seed must be a whole number from 0 to {}", u64::MAX)))
}
