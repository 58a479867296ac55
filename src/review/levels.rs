//! The review page's calls: opening, saving and deciding on the levels of a folder. The rest go to the kinds' views.

use std::collections::BTreeMap;
use std::path::Path;

use serde::de::IgnoredAny;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use serde_json::value::RawValue;

use super::assets::Assets;
use super::folder::{Item, Listed, ReviewedFolder};
use super::overview::Card;
use super::server::Responder;
use crate::level::page::{Origin, Page, answer};
use crate::level::{self, Kind, Level, LevelFiles, Part, Record};
use crate::pack::{self, Decision};
use crate::picture::drawing::Drawing;
use crate::store::{self, Locked};
use crate::text::Source;
use crate::{Error, Kinds, Result, json};

pub(super) struct Levels {
    pub folder: ReviewedFolder,
    pub kinds: Kinds,
    /// By the name of their kind.
    views: BTreeMap<&'static str, Box<dyn Page>>,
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
    /// What its kind's view is made from, under the kind's name.
    #[serde(flatten)]
    view: BTreeMap<&'static str, Box<RawValue>>,
}

#[derive(Deserialize)]
struct Named {
    key: String,
}

#[derive(Deserialize)]
struct Saving {
    key: String,
    /// The design, under the name of its kind.
    draft: BTreeMap<String, Value>,
    #[serde(default)]
    stamp: String,
    /// The name of a copy.
    #[serde(default)]
    name: String,
}

#[derive(Serialize)]
struct SaveResult {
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

impl Responder for Levels {
    fn writes(&self, call: &str) -> bool {
        matches!(call, "save" | "copy" | "decide")
    }

    fn answer(&self, call: &str, body: &[u8]) -> Option<Result<String>> {
        Some(match call {
            "overview" => answer(body, |_: IgnoredAny| self.overview()),
            "thumbnail" => answer(body, |Named { key }| Ok(self.thumbnail(&key))),
            "open" => answer(body, |Named { key }| self.open(&key, None)),
            "download" => answer(body, |saving| self.download(&saving)),
            "save" => answer(body, |saving| self.save(&saving)),
            "copy" => answer(body, |saving| self.copy(&saving)),
            "decide" => answer(body, |deciding| self.decide(&deciding)),
            _ => return self.views.values().find_map(|view| view.call(call, body)),
        })
    }
}

impl Levels {
    pub fn new(mut kinds: Kinds, path: &Path, save_dir: Option<&Path>) -> Result<Levels> {
        let views = kinds.iter().filter_map(|kind| Some((kind.name(), kind.verbs().page?))).collect();
        let folder = ReviewedFolder::new(path, save_dir)?;
        kinds.reading.within = Some(folder.root.clone());
        Ok(Levels { folder, kinds, views })
    }

    pub fn assets(&self) -> Assets {
        Assets::new("review", self.views.iter().map(|(&kind, view)| (kind, view.as_ref())))
    }

    fn view(&self, kind: &str) -> Result<&dyn Page> {
        let none = || Error::input(format!("the page can draw {kind} levels, but not play them"));
        self.views.get(kind).map(Box::as_ref).ok_or_else(none)
    }

    fn draft<'a>(&self, saving: &'a Saving) -> Result<(&dyn Kind, &dyn Page, &'a Value)> {
        let (kind, draft) = saving.draft.first_key_value().ok_or_else(|| Error::input("the request has no draft"))?;
        Ok((self.kinds.named(kind)?, self.view(kind)?, draft))
    }

    fn origin(&self, entry: &Listed, files: LevelFiles) -> Result<(&dyn Kind, Origin)> {
        let (kind, start) = match &entry.item {
            Item::Level(_) => (self.kinds.of_level(&files)?, files.source(Part::Start)?),
            Item::File(path) => self.kinds.open(path)?,
        };
        let record = Record::of(&files).ok().flatten().unwrap_or_default();
        let location = entry.item.location();
        let (number, loose) = (location.and_then(pack::Location::number), location.is_none());
        Ok((kind, Origin { files, start, record, number, loose, report_levels: None }))
    }

    /// A picture of the level, if one can be drawn: of its solution, which shows more than its start.
    pub fn thumbnail(&self, key: &str) -> Option<Drawing> {
        let entry = self.folder.find(key).ok()?;
        let (kind, origin) = self.origin(&entry, entry.item.read().ok()?).ok()?;
        let solution = origin.files.source(Part::Solution).and_then(|solution| kind.draw(&solution));
        solution.or_else(|_| kind.draw(&origin.start)).ok().map(Drawing::from)
    }

    pub fn open(&self, key: &str, report_levels: Option<usize>) -> Result<Opened> {
        let entry = self.folder.find(key)?;
        // First, so that a change made while the rest is read shows as one.
        let stamp = entry.item.stamp().unwrap_or_default();
        let card = self.card(&entry).ok_or_else(|| Error::input(format!("`{key}` is not a level of a known kind")))?;
        let files = entry.item.read();
        let view = files.and_then(|files| self.origin(&entry, files)).and_then(|(kind, origin)| {
            let view = self.view(kind.name())?.open(&Origin { report_levels, ..origin })?;
            let view =
                RawValue::from_string(view).map_err(|why| Error::input(format!("the view is not JSON: {why}")))?;
            Ok(BTreeMap::from([(kind.name(), view)]))
        });
        let error = view.as_ref().err().map(|error| self.folder.describe(error));
        Ok(Opened { card, stamp, takes_copies: self.folder.takes_copies(), error, view: view.unwrap_or_default() })
    }

    fn origin_of(&self, entry: &Listed) -> Result<(&dyn Kind, Origin)> {
        self.origin(entry, entry.item.read()?)
    }

    /// The design as one file, with all that the author put into the origin's start.
    fn text(&self, saving: &Saving, origin: &Origin) -> Result<String> {
        let (kind, view, draft) = self.draft(saving)?;
        let text = view.text(draft, origin)?;
        if view.refusal(origin).is_some() {
            return Ok(text);
        }
        // A file by itself may hold moves too, which an edit makes stale.
        let edited = level::edited(kind, Part::Solution, &origin.start, &Source::new("the design", text))?;
        Ok(edited.unwrap_or_else(|| origin.start.verbatim().to_string()))
    }

    fn download(&self, saving: &Saving) -> Result<Download> {
        let text = self.text(saving, &self.origin_of(&self.folder.find(&saving.key)?)?.1)?;
        let extension = if json::is_json(&Source::new("", text.as_str())) { "json" } else { "txt" };
        Ok(Download { name: format!("{}.{extension}", saving.name), text })
    }

    fn save(&self, saving: &Saving) -> Result<SaveResult> {
        let entry = self.folder.find(&saving.key)?;
        let warnings = self.folder.change(&entry, &saving.stamp, || {
            let locked = Locked::folder(match &entry.item {
                Item::Level(location) => &location.folder,
                Item::File(path) => store::folder_of(path),
            })?;
            // Another program may have written while this one waited for the lock.
            entry.check_unchanged(&saving.stamp)?;
            self.save_over(&locked, &entry, saving)
        })?;
        Ok(SaveResult { key: Some(entry.key), place: entry.name, warnings })
    }

    /// Returns the warnings about what was saved.
    fn save_over(&self, locked: &Locked, entry: &Listed, saving: &Saving) -> Result<Vec<String>> {
        let ((kind, view, draft), (stored_kind, origin)) = (self.draft(saving)?, self.origin_of(entry)?);
        let refuse = |cause: &str| Err(Error::options(format!("{cause}; save a copy")));
        let was_converted = origin.files.source(Part::Start).map_or(true, |file| file.text() != origin.start.text());
        if was_converted || kind.name() != stored_kind.name() {
            return refuse("the page does not write this file's format");
        } else if let Some(cause) = view.refusal(&origin) {
            return refuse(cause);
        }
        let Item::File(path) = &entry.item else {
            self.folder.confine(&[locked.path().join("manifest.json")])?;
            let level = view.level(draft, &origin)?;
            let level = Level { files: level.files.written_over(kind, &origin.files)?, ..level };
            return pack::replace(locked, &origin.files, &level).map(|()| warnings(kind, level));
        };
        let text = self.text(saving, &origin)?;
        if json::is_json(&origin.start) != json::is_json(&Source::new("", text.as_str())) {
            return refuse("a drawn board cannot hold all of this design");
        } else if text != origin.start.verbatim() {
            locked.write_with(path.file_name().unwrap_or_default(), |file| file.write_all(text.as_bytes()))?;
        }
        Ok(Vec::new())
    }

    fn copy(&self, saving: &Saving) -> Result<SaveResult> {
        // A copy is the way out when the original has been damaged or removed in the meantime.
        let origin = self.folder.find(&saving.key).and_then(|entry| self.origin_of(&entry)).map_or_else(
            |_| {
                let (files, record) = Default::default();
                Origin { files, start: Source::new("", ""), record, number: None, loose: true, report_levels: None }
            },
            |(_, origin)| origin,
        );
        let (kind, view, draft) = self.draft(saving)?;
        let level = view.level(draft, &origin)?;
        let (place, key) = self.folder.copy(&saving.name, &level)?;
        Ok(SaveResult { key, place, warnings: warnings(kind, level) })
    }

    fn decide(&self, deciding: &Deciding) -> Result<pack::Approval> {
        let entry = self.folder.find(&deciding.key)?;
        let loose = || Error::options("a file by itself cannot be approved; save a copy, which is a whole level");
        let location = entry.item.location().ok_or_else(loose)?;
        let decide = || pack::decide(&self.kinds, location, deciding.decision, &deciding.by, &deciding.reason);
        self.folder.change(&entry, &deciding.stamp, decide)
    }
}

/// A design may be saved unfinished, but never as if it passed.
fn warnings(kind: &dyn Kind, level: Level) -> Vec<String> {
    let objection = level.objection(kind);
    level.warnings.into_iter().chain(objection).collect()
}
