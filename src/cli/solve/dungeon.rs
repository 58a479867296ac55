//! `solve` for a dungeon: its shortest walk and its measures.

use anyhow::Result;
use levelsmith::dungeon::{Dungeon, DungeonOptions, Map, Measures};
use levelsmith::grid::Tile;
use levelsmith::level::{Kind, Options, Outcome, Request};
use levelsmith::search::Figures;
use levelsmith::text::Source;
use serde::Serialize;

use super::Common;
use crate::cli::output::{self, Answer};

#[derive(clap::Args)]
#[group(id = "dungeon")]
pub struct Flags {
    /// Score the map by this weighted sum of its measures, such as "distance - 0.2*dead_ends"
    #[arg(long, value_name = "EXPR", allow_hyphen_values = true)]
    fitness: Option<String>,
}

#[derive(Serialize)]
struct Solved {
    status: &'static str,
    distance: u32,
    measures: Figures,
    #[serde(skip_serializing_if = "Option::is_none")]
    score: Option<f64>,
    /// From the start to the exit, both included.
    walk: Vec<Tile>,
}

pub fn run(source: &Source, common: &Common, flags: &Flags) -> Result<Answer> {
    let fitness = flags.fitness.as_deref().map(Measures::fitness).transpose()?;
    let map = output::warned(Map::read(source)?);
    let (measures, walk) = (map.measures(), map.shortest_walk());
    let is_solved = walk.is_some();
    if let Some(folder) = common.save_dir.as_ref().filter(|_| is_solved) {
        let options = flags.options()?;
        let mut request = Request::new(&options, common.seed);
        request.attachments = true;
        match Dungeon.adopt(source, &request)?.outcome {
            Outcome::Accepted(level) => levelsmith::pack::save(&level, folder, common.overwrite)?,
            Outcome::NearWin(_, why) | Outcome::Failed(why) => anyhow::bail!("{why}"),
        }
    }

    let score = fitness.filter(|_| is_solved).map(|fitness| measures.score(&fitness));
    let status = if is_solved { "solved" } else { "unsolvable" };
    let solved = Solved {
        status,
        distance: measures.distance,
        measures: measures.figures(),
        score,
        walk: walk.unwrap_or_default(),
    };
    common.format.print(&solved, || {
        let verdict = map.explain().message;
        let score = score.map(|score| format!("score: {score}\n")).unwrap_or_default();
        format!("{}\n{status}: {verdict}\n{measures}{score}", map.with_walk(&solved.walk))
    })?;
    Ok(is_solved.into())
}

impl Flags {
    /// The kind's options that these flags stand for, when a start is solved into a level.
    pub fn options(&self) -> levelsmith::Result<Options> {
        let mut options = DungeonOptions::default();
        if let Some(fitness) = &self.fitness {
            options.fitness.clone_from(fitness);
        }
        Options::from_typed(&options)
    }
}
