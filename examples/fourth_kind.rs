//! A fourth kind of level from outside the crate: water jugs. Measure an amount with two unmarked jugs.
//!
//! One trait gives it recipes, ramps, manifests, shards, no repeats and verification. Run it with
//! `cargo run --example fourth_kind -- DIR`.

use std::collections::{BTreeSet, VecDeque};
use std::path::{Path, PathBuf};

use levelsmith::grid::Grid;
use levelsmith::level::{
    Build, Checks, Code, Finding, Fingerprint, Kind, Level, LevelFiles, Options, Outcome, Part, Record, Request,
};
use levelsmith::pack::{Builder, Plan, Recipe, Verify};
use levelsmith::scene::{Scene, Shape, Terrain};
use levelsmith::search::{Figures, Search, Trial};
use levelsmith::seed::Stream;
use levelsmith::text::Source;
use levelsmith::{Error, Kinds, Result, json};
use serde::{Deserialize, Serialize};

/// What each of the two jugs holds.
type Water = [u8; 2];

#[derive(Serialize, Deserialize)]
struct Start {
    jugs: Water,
    amount: u8,
}

impl Start {
    fn read(source: &Source) -> Result<Start> {
        Ok(json::read(source)?.value)
    }

    /// Fill a jug, empty one, or pour one into the other.
    fn moves(&self, [a, b]: Water) -> [Water; 6] {
        let (right, left) = (a.min(self.jugs[1] - b), b.min(self.jugs[0] - a));
        [[self.jugs[0], b], [a, self.jugs[1]], [0, b], [a, 0], [a - right, b + right], [a + left, b - left]]
    }

    fn solve(&self) -> Option<Vec<Water>> {
        let (mut queue, mut seen) = (VecDeque::from([([0, 0], Vec::new())]), BTreeSet::new());
        while let Some((water, steps)) = queue.pop_front() {
            if water.contains(&self.amount) {
                return Some(steps);
            }
            let unseen = self.moves(water).into_iter().filter(|&next| seen.insert(next));
            queue.extend(unseen.map(|next| (next, [&steps[..], &[next]].concat())));
        }
        None
    }

    fn is_won_by(&self, steps: &[Water]) -> bool {
        let end = steps.iter().try_fold([0, 0], |water, next| self.moves(water).contains(next).then_some(*next));
        end.is_some_and(|water| water.contains(&self.amount))
    }
}

#[derive(Default, Serialize, Deserialize, schemars::JsonSchema)]
#[serde(default, deny_unknown_fields)]
struct JugOptions {
    /// The moves that the shortest solution must take.
    moves: usize,
}

struct Jugs;

impl Kind for Jugs {
    fn name(&self) -> &'static str {
        "jugs"
    }

    fn options_schema(&self) -> schemars::Schema {
        schemars::schema_for!(JugOptions)
    }

    fn prepare(&self, options: &Options, _folder: &Path) -> Result<Options> {
        match options.typed()? {
            JugOptions { moves: 0 } => Err(Error::options("`moves` must be at least 1")),
            typed => Options::from_typed(&typed),
        }
    }

    fn build(&self, request: &Request) -> Result<Build> {
        let JugOptions { moves } = request.options.typed()?;
        let found = Search::new(10_000).wanted(1).watched(request.watcher).run(|ticket| {
            let mut stream = Stream::new(request.seed, "jugs", ticket.index());
            let [a, b, amount] = [(); 3].map(|()| stream.between(1..=20) as u8);
            let start = Start { jugs: [a, b], amount };
            match start.solve() {
                Some(steps) if steps.len() == moves => Trial::accepted((start, steps), 0.0, Figures::default()),
                Some(_) => Trial::rejected("other-length"),
                None => Trial::rejected("unsolvable"),
            }
        });
        let Some((start, steps)) = found.best.map(|best| best.value) else {
            return Ok(Build::new(Outcome::Failed(format!("no jugs take exactly {moves} moves")), found.tally));
        };
        let record = Record::new(self.name(), request, Figures::from([("difficulty", moves as f64)]));
        let files = LevelFiles::from_texts([
            (Part::Start, json::write(&start)?),
            (Part::Solution, json::write(&steps)?),
            (Part::Definition, json::write(&serde_json::json!({ "levelsmith": record }))?),
        ]);
        // Construction is never proof: the bytes are checked as a player would get them.
        let outcome = match self.verify(&files, &Checks::default()).pop() {
            Some(finding) => Outcome::Failed(finding.message),
            None => Outcome::Accepted(Level::new(files, record, format!("{steps:?}\n"))),
        };
        Ok(Build::new(outcome, found.tally))
    }

    fn recognises(&self, start: &Source) -> bool {
        json::mentions_key(start, "jugs")
    }

    fn verify(&self, files: &LevelFiles, _checks: &Checks) -> Vec<Finding> {
        let mut findings = Vec::new();
        let start = files.parse(Part::Start, &mut findings, Start::read);
        let steps = files.parse(Part::Solution, &mut findings, json::read::<Vec<Water>>);
        if start.zip(steps).is_some_and(|(start, steps)| !start.is_won_by(&steps.value)) {
            findings.push(files.finding(Code::LosesAsPlayed, Part::Solution, "these moves do not measure the amount"));
        }
        findings
    }

    fn fingerprint(&self, start: &Source) -> Result<Fingerprint> {
        let Start { jugs: [a, b], amount } = Start::read(start)?;
        Ok(Fingerprint::of([&[a.min(b), a.max(b), amount][..]]))
    }

    fn draw(&self, source: &Source) -> Result<Scene> {
        let [a, b] = Start::read(source)?.jugs.map(i32::from);
        let terrain = |name, colour| Terrain { name, colour, shape: Shape::Fill };
        let bars = Grid::from_fn(a.max(b), 2, |tile| u8::from(tile.x < [a, b][tile.y as usize]));
        Ok(Scene::new(vec![terrain("table", [240, 240, 240]), terrain("jug", [90, 150, 220])], bars))
    }
}

const RECIPE: &str = r#"
name = "jugs-and-a-dungeon"
seed = 1

[[levels]]
kind = "jugs"
count = 4
moves = { from = 2, to = 8 }

[[levels]]
kind = "dungeon"
count = 1
"#;

fn main() -> std::result::Result<(), Box<dyn std::error::Error>> {
    let folder: PathBuf = std::env::args_os().nth(1).ok_or("name a folder for the pack")?.into();
    let kinds = Kinds::default().with(Jugs);
    let recipe = Recipe::parse(Source::new("recipe.toml", RECIPE), Path::new("."))?;
    let built = Builder::new(&folder).build(&kinds, &Plan::new(&kinds, &recipe, false)?, &|_| ())?;
    let verified = Verify::default().run(&kinds, &[folder], &|_| ())?;
    print!("{built}{verified}");
    if built.ok && verified.ok { Ok(()) } else { Err("a level failed".into()) }
}
