//! The pack view's data: every level with what `verify` finds in it, and every hand-made file.

use std::collections::BTreeMap;
use std::path::PathBuf;

use rayon::prelude::*;
use serde::Serialize;

use super::folder::{Item, Listed};
use super::levels::Levels;
use super::playtests::Playtests;
use crate::level::{Code, Finding, Part};
use crate::pack::{self, LevelReport, Location, Verify};
use crate::{Error, Result};

#[derive(Serialize)]
pub(super) struct Overview {
    name: String,
    pub cards: Vec<Card>,
    /// Faults that belong to no level, such as a stale manifest.
    findings: Vec<Finding>,
    /// What could not be read in the playtest logs.
    notes: Vec<String>,
    /// The kinds of which a new level can be started.
    blanks: Vec<&'static str>,
}

/// One level in the list.
#[derive(Clone, Serialize)]
pub(super) struct Card {
    pub key: String,
    /// Whether it is a file by itself, which `verify` has nothing to say about.
    loose: bool,
    #[serde(flatten)]
    report: LevelReport,
    /// The codes of its errors that no approval excuses.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    unexcused: Vec<Code>,
    #[serde(skip_serializing_if = "Option::is_none")]
    playtests: Option<Playtests>,
}

impl Card {
    pub fn new(entry: &Listed, report: LevelReport) -> Card {
        // The folder's real path is of no use to whoever is sent a report.
        let report = LevelReport { name: entry.name.clone(), folder: entry.group.clone(), ..report };
        let stays = |found: &&Finding| found.is_error() && !pack::is_excused(found, report.closeness.is_some());
        let unexcused = report.findings.iter().filter(stays).map(|found| found.code).collect();
        Card { key: entry.key.clone(), loose: matches!(entry.item, Item::File(_)), report, unexcused, playtests: None }
    }

    /// The card of a new level, which has no key until it is saved.
    pub fn unsaved(kind: &str) -> Card {
        let report =
            LevelReport { name: format!("new-{kind}"), kind: Some(kind.into()), ok: true, ..Default::default() };
        Card { key: String::new(), loose: true, report, unexcused: Vec::new(), playtests: None }
    }
}

impl Levels {
    fn unreadable(&self, entry: &Listed, error: &Error) -> Card {
        let file = error.faults().iter().find_map(|fault| fault.file.as_deref()).unwrap_or(&entry.name);
        let mut found = Finding::unreadable(file.rsplit(['/', '\\']).next().unwrap_or(file), error);
        found.message = self.folder.without_root(&found.message);
        Card::new(entry, LevelReport { findings: vec![found], ..LevelReport::default() })
    }

    pub fn overview(&self) -> Result<Overview> {
        let entries = self.folder.list(&self.kinds)?;
        let (mut reports, findings) = self.verify(&entries)?;
        let reports: Vec<_> = entries.iter().map(|entry| reports.remove(entry.key.as_str())).collect();
        let card = |(entry, report): (&Listed, Option<LevelReport>)| match report {
            Some(report) => Some(Card::new(entry, report)),
            None => self.card(entry),
        };
        let (playtests, notes) = self.playtests(&entries);
        let cards = entries.par_iter().zip(reports).map(card).zip(playtests);
        let cards = cards.filter_map(|(card, playtests)| Some(Card { playtests, ..card? })).collect();
        let blanks = self.views.iter().filter_map(|(&kind, view)| view.blank().map(|_| kind)).collect();
        Ok(Overview { name: self.folder.name(), cards, findings, notes, blanks })
    }

    /// An entry as `verify` judges it; `None` for a file in a folder that is not meant as a level.
    pub fn card(&self, entry: &Listed) -> Option<Card> {
        if let Err(error) = self.folder.confine(&entry.item.paths()) {
            return Some(self.unreadable(entry, &error));
        }
        match &entry.item {
            Item::Level(location) => {
                let others = self.folder.others(location);
                Some(Card::new(entry, Verify::default().level_in_pack(&self.kinds, location, &others, None)))
            }
            Item::File(path) => match self.kinds.open(path) {
                Err(error) => {
                    let is_map = ["tmx", "tmj"].iter().any(|end| crate::text::has_extension(path, end));
                    (is_map || self.folder.is_one_file()).then(|| self.unreadable(entry, &error))
                }
                Ok((kind, source)) => {
                    let drawn = kind.draw(&source).map_err(|error| self.unreadable(entry, &error));
                    let mut card =
                        drawn.err().unwrap_or(Card::new(entry, LevelReport { ok: true, ..Default::default() }));
                    card.report.kind = Some(kind.name().to_string());
                    Some(card)
                }
            },
        }
    }

    /// Verifies the levels as packs, for duplicates and manifests too. Reports are by key.
    fn verify<'a>(&self, entries: &'a [Listed]) -> Result<(BTreeMap<&'a str, LevelReport>, Vec<Finding>)> {
        let levels = || entries.iter().filter_map(|entry| Some((entry, entry.item.location()?)));
        let is_safe = |entry: &Listed| self.folder.confine(&entry.item.paths()).is_ok();
        // Verifying a folder reads all that is in it and below it. Where that may not be, levels are named one by one.
        let paths: Vec<PathBuf> = match self.folder.whole()? {
            Some(root) => vec![root],
            None => {
                levels().filter(|(entry, _)| is_safe(entry)).filter_map(|(_, location)| any_file(location)).collect()
            }
        };
        let report = Verify { packs_only: true, ..Verify::default() }.run(&self.kinds, &paths, &|_| ())?;
        let keys: BTreeMap<_, _> = levels()
            .map(|(entry, location)| ((location.folder.clone(), location.name()), entry.key.as_str()))
            .collect();
        let keyed = |level: LevelReport| Some((*keys.get(&(PathBuf::from(&level.folder), level.name.clone()))?, level));
        let of_folder = |folder: LevelReport| {
            let path = PathBuf::from(folder.folder);
            folder
                .findings
                .into_iter()
                // A folder of drafts has no level yet, which is no fault here.
                .filter(|found| !found.file.is_empty())
                .map(move |found| Finding { file: self.folder.relative(&path.join(&found.file)), ..found })
        };
        Ok((
            report.levels.into_iter().filter_map(keyed).collect(),
            report.folders.into_iter().flat_map(of_folder).collect(),
        ))
    }
}

fn any_file(location: &Location) -> Option<PathBuf> {
    Part::ALL.into_iter().map(|part| location.folder.join(location.naming.file(part))).find(|path| path.exists())
}
