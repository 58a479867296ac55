//! Cellular as packs, verification and pictures see it.

use std::path::Path;

use schemars::{Schema, schema_for};

use super::definition::Definition;
use super::fixture_file::FixtureFile;
use super::{Drag, Fixture, files, fingerprint, generate, map, scene, solve, verify};
use crate::level::{Build, Checks, Finding, Fingerprint, Kind, LevelFiles, Options, Request};
use crate::scene::{Scene, Terrain};
use crate::text::Source;
use crate::{Result, json};

/// The Cellular kind of level.
#[derive(Clone, Copy, Debug, Default)]
pub struct Cellular;

impl Kind for Cellular {
    fn name(&self) -> &'static str {
        files::KIND
    }

    fn options_schema(&self) -> Schema {
        schema_for!(generate::Options)
    }

    fn prepare(&self, options: &Options, _folder: &Path) -> Result<Options> {
        generate::prepare(options)
    }

    fn build(&self, request: &Request) -> Result<Build> {
        generate::build(request)
    }

    fn recognises(&self, start: &Source) -> bool {
        if json::is_json(start) {
            ["resources", "cells"].iter().any(|key| json::mentions_key(start, key))
        } else {
            map::is_map(start)
        }
    }

    fn verify(&self, files: &LevelFiles, checks: &Checks) -> Vec<Finding> {
        verify::verify(files, checks)
    }

    fn fingerprint(&self, start: &Source) -> Result<Fingerprint> {
        Ok(fingerprint::of(&Fixture::read(start)?.value))
    }

    fn draw(&self, source: &Source) -> Result<Scene> {
        scene::draw(&Fixture::read(source)?.value)
    }

    fn adopt(&self, start: &Source, request: &Request) -> Result<Build> {
        solve::adopt(start, request)
    }

    fn refresh(&self, files: &LevelFiles, checks: &Checks) -> Result<Option<LevelFiles>> {
        verify::refresh(files, checks)
    }

    fn undraw(&self, scene: &Scene) -> Result<String> {
        scene::undraw(scene)
    }

    fn terrains(&self) -> Vec<Terrain> {
        scene::terrains()
    }

    fn file_schemas(&self) -> Vec<(&'static str, Schema)> {
        vec![
            ("cellular-fixture", schema_for!(FixtureFile)),
            ("cellular-definition", schema_for!(Definition)),
            ("cellular-moves", schema_for!(Vec<Drag>)),
        ]
    }
}
