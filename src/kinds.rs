//! The list of kinds, and which kind a file is.

use std::cmp::Reverse;
use std::path::Path;

use crate::cellular::Cellular;
use crate::dungeon::{Dungeon, Map};
use crate::ice::Ice;
use crate::level::{Evidence, Kind, LevelFiles, Part, Record, Unidentified};
use crate::picture::Picture;
use crate::text::{self, Source};
use crate::{Error, Result, json, tiled};

/// The kinds that packs and verification know. The default is our three.
pub struct Kinds(Vec<Box<dyn Kind>>);

impl Default for Kinds {
    fn default() -> Kinds {
        Kinds(vec![Box::new(Cellular), Box::new(Ice), Box::new(Dungeon)])
    }
}

impl Kinds {
    /// Adds a kind. Where its claim to a file is as strong as another's, it gets the file.
    #[must_use]
    pub fn with(mut self, kind: impl Kind + 'static) -> Kinds {
        self.0.insert(0, Box::new(kind));
        self
    }

    /// Every kind.
    pub fn iter(&self) -> impl Iterator<Item = &dyn Kind> {
        self.0.iter().map(Box::as_ref)
    }

    fn names(&self) -> Vec<&'static str> {
        self.iter().map(Kind::name).collect()
    }

    /// The kind with this name.
    pub fn named(&self, name: &str) -> Result<&dyn Kind> {
        let unknown = || Error::options(format!("unknown kind `{name}`; {}", text::suggestion(name, &self.names())));
        self.iter().find(|kind| kind.name() == name).ok_or_else(unknown)
    }

    /// The kind that a start or a solution is meant as.
    pub fn of(&self, source: &Source) -> Result<&dyn Kind> {
        self.claimant(&Unidentified::new(source)).map(|(kind, _)| kind).ok_or_else(|| self.unclaimed(source))
    }

    /// The kind with the strongest claim; of equals, the first.
    fn claimant(&self, file: &Unidentified) -> Option<(&dyn Kind, Evidence)> {
        let claims = self.iter().filter_map(|kind| Some((kind, kind.claim(file)?)));
        claims.min_by_key(|&(_, evidence)| Reverse(evidence))
    }

    fn unclaimed(&self, source: &Source) -> Error {
        if source.text().trim().is_empty() {
            return source.fault("the file is empty").into();
        }
        // Where the text is damaged, the place of the damage helps more than a list of kinds.
        let damage = json::is_json(source).then(|| json::read::<serde::de::IgnoredAny>(source).err()).flatten();
        damage.unwrap_or_else(|| self.unknown_format(source.name()))
    }

    fn unknown_format(&self, file: &str) -> Error {
        let cause = format!(
            "this is not a level of a known kind ({}); levelsmith reads their text boards and JSON, Aycblok's files, \
             Tiled maps, and PNG or BMP pictures",
            self.names().join(", ")
        );
        Error::input(cause).in_file(file)
    }

    /// The kind of a level: the one that its definition records, else the one that its files look like.
    pub fn of_level(&self, files: &LevelFiles) -> Result<&dyn Kind> {
        if let Ok(Some(record)) = Record::of(files) {
            return self.named(&record.kind);
        }
        let kind_of = |part: Part| files.source(part).and_then(|source| self.of(&source));
        kind_of(Part::Start).or_else(|error| kind_of(Part::Solution).or(kind_of(Part::StartMap)).or(Err(error)))
    }

    /// Opens a file of any kind, as text that the kind's own readers take. A PNG or a BMP opens as a dungeon, and
    /// a Tiled map that we exported as the kind that it was.
    pub fn open(&self, path: &Path) -> Result<(&dyn Kind, Source)> {
        self.decode(&path.display().to_string(), &text::read_bytes(path)?)
    }

    /// As [`Kinds::open`], for a file that is in memory.
    pub fn decode(&self, name: &str, bytes: &[u8]) -> Result<(&dyn Kind, Source)> {
        if Picture::is_encoded(bytes) {
            let map = Picture::decode(bytes).and_then(|picture| Map::of_picture(&picture));
            let start = map.map_err(|error| error.in_file(name))?.to_json()?;
            return Ok((self.named(Dungeon.name())?, Source::new(name, start)));
        }
        // No text in a single-byte encoding has a zero, so advice on how to save it would mislead.
        let is_binary = || bytes.contains(&0) && !bytes.starts_with(b"\xff\xfe") && !bytes.starts_with(b"\xfe\xff");
        let source =
            Source::decode(name, bytes).map_err(|error| if is_binary() { self.unknown_format(name) } else { error })?;
        let file = Unidentified::new(&source);
        let claimant = self.claimant(&file);
        if tiled::is_map(&file) && !claimant.is_some_and(|(kind, _)| file.declares(kind.name())) {
            let map = tiled::Edited::read(&source)?;
            let undrawn =
                self.named(map.kind()).and_then(|kind| Ok((kind, kind.undraw(&map.scene(kind.terrains())?)?)));
            let (kind, start) = undrawn.map_err(|error| error.in_file(name))?;
            return Ok((kind, Source::new(name, start)));
        }
        let (kind, _) = claimant.ok_or_else(|| self.unclaimed(&source))?;
        Ok((kind, source))
    }
}
