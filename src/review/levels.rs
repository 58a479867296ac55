//! The desk of the review page: opening, trying, saving and deciding on the levels of a shelf.

use serde::de::IgnoredAny;
use serde::{Deserialize, Serialize};

use super::desk::{Desk, handle};
use super::drawing::Drawing;
use super::overview::Card;
use super::shelf::{Entry, Item, Shelf};
use super::{cellular, dungeon, ice, keep};
use crate::level::{Kind, Level, LevelFiles, Options, Part, Record, Request};
use crate::pack::{self, Decision};
use crate::text::Source;
use crate::{Error, Kinds, Result, json, store};

pub(super) struct Levels {
    pub shelf: Shelf,
    pub kinds: Kinds,
}

/// What is known of a level before its kind has read it.
pub(super) struct Origin {
    pub files: LevelFiles,
    pub start: Source,
    /// Empty for a file by itself, or a level that another tool wrote.
    pub record: Record,
    /// Its number in its pack.
    pub number: Option<u32>,
    /// Whether it is a file by itself.
    pub loose: bool,
}

impl Origin {
    /// A request for an edited level that takes this one's place.
    pub fn request<'a>(&self, options: &'a Options, seed: u64) -> Request<'a> {
        Request { number: self.number, attachments: true, ..Request::new(options, seed) }
    }
}

/// A level as the page opens it.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Opened {
    card: Card,
    stamp: String,
    takes_copies: bool,
    /// Why it cannot be played, if it cannot.
    #[serde(skip_serializing_if = "Option::is_none")]
    error: Option<String>,
    #[serde(flatten)]
    view: Option<View>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
enum View {
    Cellular(Box<cellular::View>),
    Ice(Box<ice::View>),
    Dungeon(Box<dungeon::Opened>),
}

/// A design as the page has edited it.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
enum Draft {
    Cellular(cellular::Draft),
    Ice(ice::Draft),
    Dungeon(dungeon::Draft),
}

impl Draft {
    fn level(&self, origin: &Origin) -> Result<Level> {
        match self {
            Draft::Cellular(draft) => draft.level(origin),
            Draft::Ice(draft) => draft.level(origin),
            Draft::Dungeon(draft) => draft.level(origin),
        }
    }

    /// The design as one file, JSON or drawn as `like` is.
    fn text(&self, like: &Source) -> Result<String> {
        let text = match self {
            Draft::Cellular(draft) => draft.text(),
            Draft::Ice(draft) => draft.text(like),
            Draft::Dungeon(draft) => draft.text(json::is_json(like)),
        };
        Ok(keep::line_ends(like, text?))
    }

    /// The level that takes the place of a stored one, with the keys that were added to its files.
    fn level_over(&self, origin: &Origin) -> Result<Level> {
        let mut level = self.level(origin)?;
        for part in [Part::Start, Part::Solution, Part::Definition] {
            if let Ok(old) = origin.files.source(part) {
                level.files.set(part, keep::further_keys(&old, level.files.source(part)?.verbatim())?);
            }
        }
        Ok(level)
    }

    /// The text that takes the place of a file by itself.
    fn text_over(&self, old: &Source) -> Result<String> {
        if matches!(self, Draft::Dungeon(_)) {
            return Err(keep::refusal("a preview is a new map, and nothing could make this file's own again"));
        }
        self.text(old)
    }
}

#[derive(Deserialize)]
struct Named {
    key: String,
}

#[derive(Deserialize)]
struct Saving {
    key: String,
    draft: Draft,
    #[serde(default)]
    stamp: String,
    /// The name of a copy.
    #[serde(default)]
    name: String,
}

#[derive(Serialize)]
struct Saved {
    /// Where the page finds what was saved, unless that is outside the folder.
    key: Option<String>,
    place: String,
    warnings: Vec<String>,
}

#[derive(Serialize)]
struct Download {
    name: String,
    text: String,
}

#[derive(Deserialize)]
struct Deciding {
    key: String,
    stamp: String,
    decision: Decision,
    by: String,
    reason: String,
}

impl Desk for Levels {
    fn page(&self) -> &'static str {
        "review"
    }

    fn writes(&self, call: &str) -> bool {
        matches!(call, "save" | "copy" | "decide")
    }

    fn answer(&self, call: &str, body: &[u8]) -> Option<Result<String>> {
        Some(match call {
            "overview" => handle(body, |_: IgnoredAny| self.overview()),
            "thumbnail" => handle(body, |Named { key }| Ok(self.thumbnail(&key))),
            "open" => handle(body, |Named { key }| self.open(&key, cellular::Detail::LIVE)),
            "cellular" => handle(body, cellular::edit),
            "cellular-suggest" => handle(body, cellular::suggest),
            "ice" => handle(body, ice::play),
            "dungeon" => handle(body, dungeon::preview),
            "download" => handle(body, |saving| self.download(&saving)),
            "save" => handle(body, |saving| self.save(&saving)),
            "copy" => handle(body, |saving| self.copy(&saving)),
            "decide" => handle(body, |deciding| self.decide(&deciding)),
            _ => return None,
        })
    }
}

impl Levels {
    fn origin(&self, entry: &Entry, files: LevelFiles) -> Result<(&dyn Kind, Origin)> {
        let (kind, start) = match &entry.item {
            Item::Level(_) => (self.kinds.of_level(&files)?, files.source(Part::Start)?),
            Item::File(path) => self.kinds.open(path)?,
        };
        let record = Record::of(&files).ok().flatten().unwrap_or_default();
        let location = entry.item.location();
        let (number, loose) = (location.and_then(pack::Location::number), location.is_none());
        Ok((kind, Origin { files, start, record, number, loose }))
    }

    /// A picture of the level, if one can be drawn: of a Cellular solution, whose start is only a scatter.
    pub fn thumbnail(&self, key: &str) -> Option<Drawing> {
        let entry = self.shelf.find(key).ok()?;
        let (kind, origin) = self.origin(&entry, entry.item.read().ok()?).ok()?;
        let solution = origin.files.source(Part::Solution).and_then(|solution| kind.draw(&solution));
        solution.or_else(|_| kind.draw(&origin.start)).ok().map(Drawing::from)
    }

    pub fn open(&self, key: &str, detail: cellular::Detail) -> Result<Opened> {
        let entry = self.shelf.find(key)?;
        // First, so that a change made while the rest is read shows as one.
        let stamp = entry.item.stamp().unwrap_or_default();
        let card = self.card(&entry).ok_or_else(|| Error::input(format!("`{key}` is not a level of a known kind")))?;
        let files = entry.item.read();
        let view = files.and_then(|files| self.origin(&entry, files)).and_then(|(kind, origin)| match kind.name() {
            "cellular" => Ok(View::Cellular(cellular::open(&origin, detail)?.into())),
            "ice" => Ok(View::Ice(ice::open(&origin)?.into())),
            "dungeon" => Ok(View::Dungeon(dungeon::open(&origin, detail.is_live())?.into())),
            other => Err(Error::input(format!("the page can draw {other} levels, but not play them"))),
        });
        let error = view.as_ref().err().map(|error| self.shelf.describe(error));
        Ok(Opened { card, stamp, takes_copies: self.shelf.takes_copies(), error, view: view.ok() })
    }

    fn origin_of(&self, saving: &Saving) -> Result<(Entry, Origin)> {
        let entry = self.shelf.find(&saving.key)?;
        let (_, origin) = self.origin(&entry, entry.item.read()?)?;
        Ok((entry, origin))
    }

    fn download(&self, saving: &Saving) -> Result<Download> {
        let text = saving.draft.text(&self.origin_of(saving)?.1.start)?;
        let extension = if json::is_json(&Source::new("", text.as_str())) { "json" } else { "txt" };
        Ok(Download { name: format!("{}.{extension}", saving.name), text })
    }

    fn save(&self, saving: &Saving) -> Result<Saved> {
        let entry = self.shelf.find(&saving.key)?;
        let warnings = self.shelf.change(&entry, &saving.stamp, || {
            let (_, origin) = self.origin(&entry, entry.item.read()?)?;
            check_replaceable(&origin)?;
            match &entry.item {
                Item::Level(location) => {
                    self.shelf.confine(&[location.folder.join("manifest.json")])?;
                    let level = saving.draft.level_over(&origin)?;
                    pack::replace(location, &level).map(|()| level.warnings)
                }
                Item::File(path) => {
                    let text = saving.draft.text_over(&origin.start)?;
                    if json::is_json(&origin.start) != json::is_json(&Source::new("", text.as_str())) {
                        return Err(keep::refusal("a drawn board cannot hold all of this design"));
                    }
                    store::write(path, text.as_bytes()).map(|()| Vec::new())
                }
            }
        })?;
        Ok(Saved { key: Some(entry.key), place: entry.name, warnings })
    }

    fn copy(&self, saving: &Saving) -> Result<Saved> {
        // A copy is the way out when the original has been damaged or removed in the meantime.
        let origin = self.origin_of(saving).map_or_else(
            |_| {
                let (files, record) = Default::default();
                Origin { files, start: Source::new("", ""), record, number: None, loose: true }
            },
            |(_, origin)| origin,
        );
        let level = saving.draft.level(&origin)?;
        let (place, key) = self.shelf.copy(&saving.name, &level)?;
        Ok(Saved { key, place, warnings: level.warnings })
    }

    fn decide(&self, deciding: &Deciding) -> Result<pack::Approval> {
        let entry = self.shelf.find(&deciding.key)?;
        let loose = || Error::options("a file by itself cannot be approved; save a copy, which is a whole level");
        let location = entry.item.location().ok_or_else(loose)?;
        let decide = || pack::decide(&self.kinds, location, deciding.decision, &deciding.by, &deciding.reason);
        self.shelf.change(&entry, &deciding.stamp, decide)
    }
}

/// Refuses to put our files in the place of another program's, or of ones with comments.
fn check_replaceable(origin: &Origin) -> Result<()> {
    let was_converted = origin.files.source(Part::Start).map_or(true, |stored| stored.text() != origin.start.text());
    if was_converted || crate::ice::is_aycblok(&origin.start) {
        return Err(keep::refusal("the page does not write this file's format"));
    }
    keep::check_no_comment(&origin.start)?;
    Part::ALL.into_iter().flat_map(|part| origin.files.source(part)).try_for_each(|old| keep::check_no_comment(&old))
}
