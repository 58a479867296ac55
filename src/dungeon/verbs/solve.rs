//! `solve` for a dungeon: its shortest walk and its measures.

use crate::dungeon::{Dungeon, DungeonOptions, Map, Measures};
use crate::grid::Tile;
use crate::level::{Kind, Options, Outcome};
use crate::search::Figures;
use serde::Serialize;

use crate::level::{Input, Report};
use crate::{Error, Result};

#[derive(clap::Args)]
pub(super) struct DungeonSolveFlags {
    /// Score the map by this weighted sum of its measures, such as "distance - 0.2*dead_ends"
    #[arg(long, value_name = "EXPR", allow_hyphen_values = true)]
    fitness: Option<String>,
}

#[derive(Serialize)]
struct SolvedMap {
    status: &'static str,
    distance: u32,
    measures: Figures,
    #[serde(skip_serializing_if = "Option::is_none")]
    score: Option<f64>,
    /// From the start to the exit, both included.
    walk: Vec<Tile>,
}

pub(super) fn run(input: &Input, flags: DungeonSolveFlags) -> Result<Report> {
    let fitness = flags.fitness.as_deref().map(Measures::fitness).transpose()?;
    let map = input.warned(Map::read(input.source)?);
    let (measures, walk) = (map.measures(), map.shortest_walk());
    let is_solved = walk.is_some();
    let level = || match Dungeon.adopt(input.source, &input.request(&flags.options()?))?.outcome {
        Outcome::Accepted(level) => Ok(level),
        Outcome::NearWin(_, why) | Outcome::Failed(why) => Err(Error::input(why)),
    };
    let level = (input.saving && is_solved).then(level).transpose()?;

    let score = fitness.filter(|_| is_solved).map(|fitness| measures.score(&fitness));
    let status = if is_solved { "solved" } else { "unsolvable" };
    let solved = SolvedMap {
        status,
        distance: measures.distance,
        measures: measures.figures(),
        score,
        walk: walk.unwrap_or_default(),
    };
    let verdict = map.explain().message;
    let score = score.map(|score| format!("score: {score}\n")).unwrap_or_default();
    let text = format!("{}\n{status}: {verdict}\n{measures}{score}", map.with_walk(&solved.walk));
    Ok(Report::new(is_solved, &solved, text)?.with_level(level))
}

impl DungeonSolveFlags {
    /// The kind's options that these flags stand for, when a start is solved into a level.
    pub fn options(&self) -> Result<Options> {
        let mut options = DungeonOptions::default();
        if let Some(fitness) = &self.fitness {
            options.fitness.clone_from(fitness);
        }
        Options::from_typed(&options)
    }
}
