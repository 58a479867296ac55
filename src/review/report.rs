//! The static report: the page, with the answers to every call that it makes when it only looks.

use std::collections::BTreeMap;
use std::path::Path;

use rayon::prelude::*;
use serde::Serialize;

use super::levels::{Levels, Opened};
use super::overview::{Card, Overview};
use crate::picture::drawing::Drawing;
use crate::{Error, Kinds, Result, json};

#[derive(Serialize)]
struct Answers<'a> {
    overview: &'a Overview,
    thumbnail: BTreeMap<&'a str, Option<Drawing>>,
    open: BTreeMap<&'a str, Opened>,
}

/// One HTML file that shows the levels at a path, with their findings and replays, and fetches nothing. The same
/// levels give the same bytes.
pub fn report(kinds: Kinds, path: &Path) -> Result<String> {
    let levels = Levels::new(kinds, path, None)?;
    let overview = levels.overview()?;
    if overview.cards.is_empty() {
        return Err(Error::input("no level is in this folder or below it").in_file(path.display()));
    }
    let keys = || overview.cards.par_iter().map(|card| card.key.as_str());
    let thumbnail = keys().map(|key| (key, levels.thumbnail(key, false))).collect();
    let count = overview.cards.len();
    // What cannot be opened at all has its finding in the overview.
    let open = |card| opened(&levels, card, count);
    let open = overview.cards.par_iter().filter_map(open).collect();
    levels.assets().folded(&json::compact(&Answers { overview: &overview, thumbnail, open })?)
}

fn opened<'a>(levels: &Levels, card: &'a Card, count: usize) -> Option<(&'a str, Opened)> {
    Some((&card.key, levels.open(&card.key, Some((card, count))).ok()?))
}
