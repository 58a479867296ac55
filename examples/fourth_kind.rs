//! A fourth kind of level from outside the crate: water jugs. Measure an amount with two unmarked jugs.
//!
//! One trait and a `main` of one line give it the whole program: `generate`, `solve`, `explain`, recipes, shards,
//! `verify`, pictures and a view on the page. Try `cargo run --example fourth_kind -- generate jugs --moves 6`.

use std::collections::{BTreeSet, VecDeque};
use std::path::Path;
use std::process::ExitCode;

use levelsmith::grid::Grid;
use levelsmith::level::page::{Asset, Origin, Page, Play, PlayHint, PlayState};
use levelsmith::level::{
    Build, Checks, Code, Finding, Fingerprint, Input, Kind, Level, LevelFiles, Options, Outcome, Part, Record, Report,
    Request, Verbs,
};
use levelsmith::scene::{Scene, Shape, Terrain};
use levelsmith::search::{Figures, Search, Tally, Trial};
use levelsmith::seed::Stream;
use levelsmith::text::Source;
use levelsmith::{Error, Kinds, Result, json};
use serde::{Deserialize, Serialize};

/// What each of the two jugs holds.
type Water = [u8; 2];

const MOVES: [&str; 6] = ["Fill upper", "Fill lower", "Empty upper", "Empty lower", "Pour down", "Pour up"];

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

    fn after(&self, moves: &[usize]) -> Result<Water> {
        let water = moves.iter().try_fold([0, 0], |water, &number| self.moves(water).get(number).copied());
        water.ok_or_else(|| Error::input("there is no such move"))
    }

    fn scene(&self, water: Water) -> Scene {
        let [sizes, water] = [self.jugs, water].map(|pair| pair.map(i32::from));
        let terrain =
            |name, colour| Terrain { name, colour, shape: if name == "table" { Shape::Fill } else { Shape::Square } };
        let below = |x, limit| u8::from(x < limit);
        let bar = |x, y: usize| below(x, sizes[y]) + below(x, water[y]);
        let bars = Grid::from_fn(sizes[0].max(sizes[1]), 2, |tile| bar(tile.x, tile.y as usize));
        let terrains = [("table", [240, 240, 240]), ("jug", [180, 190, 205]), ("water", [60, 120, 210])];
        Scene::new(terrains.map(|(name, colour)| terrain(name, colour)).into(), bars)
    }

    fn solve(&self) -> Option<Vec<Water>> {
        self.solve_from([0, 0])
    }

    fn solve_from(&self, water: Water) -> Option<Vec<Water>> {
        let (mut queue, mut seen) = (VecDeque::from([(water, Vec::new())]), BTreeSet::new());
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

    /// These bytes are verified before they count as a level.
    fn level(&self, steps: &[Water], request: &Request) -> Result<Level> {
        let record = Record::new(Jugs.name(), request, Figures::from([("difficulty", steps.len() as f64)]));
        let files = LevelFiles::from_texts([
            (Part::Start, json::write(self)?),
            (Part::Solution, json::write(steps)?),
            (Part::Definition, json::write(&serde_json::json!({ "levelsmith": record }))?),
        ]);
        Ok(Level::new(files, record, format!("{steps:?}\n")))
    }
}

#[derive(Default, clap::Args, Serialize, Deserialize, schemars::JsonSchema)]
#[serde(default, deny_unknown_fields)]
struct JugOptions {
    /// The moves that the shortest solution must take
    #[arg(long, default_value_t = 4)]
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
        Ok(Build::new(Outcome::Accepted(start.level(&steps, request)?), found.tally))
    }

    fn adopt(&self, source: &Source, request: &Request) -> Result<Build> {
        let start = Start::read(source)?;
        let level = start.solve().map(|steps| start.level(&steps, request)).transpose()?;
        Ok(Build::new(level.map_or(Outcome::Failed("it is unsolvable".into()), Outcome::Accepted), Tally::default()))
    }

    fn verbs(&self) -> Verbs {
        Verbs::default()
            .generate("Measure an amount with two jugs", |flags: JugOptions| Options::from_typed(&flags))
            .solve(solve, |()| Options::from_typed(&JugOptions { moves: 1 }))
            .explain(explain)
            .page(Jugs)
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
        Ok(Start::read(source)?.scene([0, 0]))
    }
}

fn solve(input: &Input, (): ()) -> Result<Report> {
    let start = Start::read(input.source)?;
    let Some(steps) = start.solve() else {
        return Report::new(false, &serde_json::json!({ "steps": null }), "unsolvable\n");
    };
    let level = start.level(&steps, &input.request(&Options::default()))?;
    Ok(Report::new(true, &serde_json::json!({ "steps": steps }), &level.results)?.with_level(Some(level)))
}

fn explain(input: &Input, (): ()) -> Result<Report> {
    let start @ Start { jugs: [a, b], amount } = Start::read(input.source)?;
    let unit = (1..=a.max(b)).rfind(|unit| a % unit == 0 && b % unit == 0).unwrap_or(1);
    let message = format!("these jugs measure the multiples of {unit} up to {}, and {amount} is asked", a.max(b));
    let won = start.solve().is_some();
    Report::new(won, &serde_json::json!({ "won": won, "message": message }), format!("{message}\n"))
}

impl Page for Jugs {
    fn assets(&self) -> &'static [Asset] {
        &[("jugs.js", include_str!("page/jugs.js"))]
    }

    fn open(&self, origin: &Origin) -> Result<String> {
        let start = Start::read(&origin.start)?;
        json::compact(&serde_json::json!({ "steps": start.solve().unwrap_or_default(), "start": start }))
    }

    fn move_name(&self) -> Option<&'static str> {
        Some("move")
    }

    /// The page draws the scene and offers the choices, so Play needs no script.
    fn play(&self, origin: &Origin, play: &Play) -> Result<PlayState> {
        let start = Start::read(&origin.start)?;
        let water = start.after(&play.moves()?)?;
        let state = PlayState::of_scene(start.scene(water), water.contains(&start.amount));
        let state =
            state.with_status(format!("the jugs hold {} and {}; measure {}.", water[0], water[1], start.amount));
        Ok(MOVES.iter().enumerate().fold(state, |state, (number, name)| state.with_choice(number, name, None)))
    }

    fn hint(&self, origin: &Origin, play: &Play) -> Result<PlayHint> {
        let start = Start::read(&origin.start)?;
        let water = start.after(&play.moves()?)?;
        let next = start.solve_from(water).and_then(|steps| steps.first().copied());
        match start.moves(water).iter().position(|&moved| Some(moved) == next) {
            Some(number) => PlayHint::next(&number, MOVES[number]),
            None => Ok(PlayHint::advice("no move helps")),
        }
    }
}

fn main() -> ExitCode {
    levelsmith::cli::main(Kinds::default().with(Jugs))
}
