//! `render`: a level as a picture or an animation, or a folder of levels as a contact sheet.

pub mod subject;

use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use levelsmith::dungeon::{Curator, Map};
use levelsmith::level::{Part, Record};
use levelsmith::picture::{self, Picture};
use levelsmith::scene::Scene;
use levelsmith::text::{Source, has_extension};
use levelsmith::{Kinds, store};
use subject::Subject;

use super::output::{self, Answer};

/// Levels on one contact sheet. More would be too small to make out.
const SHEET_LEVELS: usize = 400;

/// Milliseconds for a frame: a push needs time to be followed, and a dungeon's frames differ little.
const PUSH_TIME: u32 = 700;
const DUNGEON_FRAME_TIME: u32 = 60;

/// Pixels across one digit of a label.
const DIGIT: u32 = 8;

#[derive(clap::Args)]
pub struct Args {
    /// A level of any kind; or a folder, for a contact sheet of its levels
    path: PathBuf,
    /// The picture to write, as .png, .bmp or, to animate the solution, .gif [default: the level's name with .png]
    #[arg(short, long, value_name = "FILE", alias = "output")]
    out: Option<PathBuf>,
    /// Pixels along each side of a tile [default: to suit a screen]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=i64::from(picture::LARGEST_SCALE)))]
    scale: Option<u32>,
    /// Show the solution: a dungeon's shortest walk, the routes of ice blocks, or a Cellular level's winning layout
    #[arg(long, visible_alias = "solution")]
    walk: bool,
    /// Replace a picture of the default name. One named by --out is always replaced
    #[arg(long)]
    overwrite: bool,
    /// Cut the map down to its floor and a margin
    #[arg(long, help_heading = "Dungeon")]
    crop: bool,
    /// The tiles of wall that cropping leaves on each side; implies --crop [default: 1]
    #[arg(long, value_name = "N", help_heading = "Dungeon")]
    margin: Option<u32>,
    /// Write each room's number on it
    #[arg(long, help_heading = "Dungeon")]
    number_rooms: bool,
    /// Animate the generator at work on a saved or shipped level, into a .gif
    #[arg(long, help_heading = "Dungeon", conflicts_with_all = ["crop", "margin", "number_rooms"])]
    steps: bool,
}

pub fn run(args: Args) -> Result<Answer> {
    let subjects = Subject::all_at(&args.path)?;
    let extension = if args.steps { "gif" } else { "png" };
    let out = args.out.clone().unwrap_or_else(|| match &subjects[..] {
        [only] => only.file_name(extension).file_name().unwrap_or_default().into(),
        _ => format!("contact-sheet.{extension}").into(),
    });
    let is_animated = has_extension(&out, "gif");
    if !(is_animated || has_extension(&out, "png") || has_extension(&out, "bmp")) {
        bail!("{}: the picture's name must end in .png, .bmp or .gif", out.display());
    } else if args.steps && !is_animated {
        bail!("--steps makes an animation, so the picture's name must end in .gif");
    } else if args.number_rooms && is_animated {
        bail!("--number-rooms is for a still picture, so its name must end in .png or .bmp");
    } else if out.canonicalize().is_ok_and(|out| args.path.canonicalize().is_ok_and(|path| path == out)) {
        bail!("{}: this is the level itself; name another file with --out", out.display());
    }

    let kinds = Kinds::default();
    if let [only] = &subjects[..]
        && (args.crop || args.margin.is_some() || args.number_rooms)
        && only.open(&kinds)?.0.name() != "dungeon"
    {
        bail!("{}: --crop, --margin and --number-rooms are for dungeons", only.path.display());
    }
    let bytes = match &subjects[..] {
        [only] if is_animated => args.animation(&kinds, only)?,
        _ if is_animated => bail!("an animation shows one level, but the folder has {}", subjects.len()),
        [only] => {
            let scene = args.scene(&kinds, only)?;
            encode(&Picture::of(&scene, args.scale_for(&scene)?)?, &out)?
        }
        _ => encode(&args.sheet(&kinds, &subjects)?, &out)?,
    };
    if args.out.is_some() {
        store::write(&out, &bytes)?;
    } else {
        store::write_all(Path::new("."), &[(out.display().to_string(), &bytes)], args.overwrite)?;
    }
    output::print(format_args!("written to {}\n", out.display()))?;
    Ok(Answer::Yes)
}

/// A picture as the file that this name asks for: a BMP, or else a PNG.
pub fn encode(picture: &Picture, path: &Path) -> levelsmith::Result<Vec<u8>> {
    if has_extension(path, "bmp") { picture.bmp() } else { picture.png() }
}

impl Args {
    fn scene(&self, kinds: &Kinds, subject: &Subject) -> Result<Scene> {
        let (kind, source) = subject.open(kinds)?;
        let drawn = kind.draw(&source)?;
        match kind.name() {
            "dungeon" => {
                let map = self.dungeon(&source)?;
                let walk = if self.walk || !drawn.routes.is_empty() { walk_of(&map, &source) } else { Vec::new() };
                let mut scene = map.scene(&walk);
                scene.objects.extend(if self.number_rooms { map.room_numbers() } else { Vec::new() });
                Ok(scene)
            }
            _ if !self.walk => Ok(drawn),
            "ice" => {
                let (puzzle, moves) = subject.ice_solution(&source)?;
                Ok(puzzle.scene(&moves)?)
            }
            _ => match &subject.level {
                Some(level) => Ok(kind.draw(&level.read().source(Part::Solution)?)?),
                None => {
                    bail!("{}: no solution is saved beside it; run `levelsmith solve --save-dir` first", source.name())
                }
            },
        }
    }

    /// A label is cut to its tile, and a room's number that is cut short would read as another's.
    fn scale_for(&self, scene: &Scene) -> Result<u32> {
        let numbers = scene.objects.iter().filter(|object| self.number_rooms && object.class == "room");
        let least = numbers.map(|number| number.label.len() as u32 * DIGIT).max();
        match (self.scale, least) {
            (_, None) if self.number_rooms => bail!("this map records no rooms to number"),
            (Some(scale), Some(least)) if scale < least => {
                bail!("the rooms' numbers need a --scale of {least} or more")
            }
            (Some(scale), _) => Ok(scale),
            (None, _) => Ok(picture::fitting_scale(scene).max(least.unwrap_or(1))),
        }
    }

    fn dungeon(&self, source: &Source) -> Result<Map> {
        let map = output::warned(Map::read(source)?);
        Ok(match self.margin.or(self.crop.then_some(1)) {
            Some(margin) => map.cropped(margin)?,
            None => map,
        })
    }

    fn sheet(&self, kinds: &Kinds, subjects: &[Subject]) -> Result<Picture> {
        if subjects.len() > SHEET_LEVELS {
            output::warn(format_args!("the sheet shows the first {SHEET_LEVELS} of {} levels", subjects.len()));
        }
        let entry = |subject: &Subject| Ok((self.scene(kinds, subject)?, subject.name.display().to_string()));
        let entries = subjects.iter().take(SHEET_LEVELS).map(entry).collect::<Result<Vec<(Scene, String)>>>()?;
        Ok(picture::contact_sheet(&entries, self.scale)?)
    }

    fn animation(&self, kinds: &Kinds, subject: &Subject) -> Result<Vec<u8>> {
        let (kind, source) = subject.open(kinds)?;
        let (frames, time) = match kind.name() {
            "dungeon" if self.steps => (making_of(subject, &self.dungeon(&source)?)?, DUNGEON_FRAME_TIME),
            "dungeon" => (self.dungeon(&source)?.walk_frames(), DUNGEON_FRAME_TIME),
            other if self.steps => bail!("--steps is for dungeons, but this level is of the kind {other}"),
            "ice" => {
                let (puzzle, moves) = subject.ice_solution(&source)?;
                (puzzle.frames(&moves)?, PUSH_TIME)
            }
            other => bail!("only ice and dungeon levels can be animated; draw this {other} level as .png"),
        };
        let scale = self.scale.or(frames.first().map(picture::fitting_scale)).unwrap_or(1);
        Ok(picture::gif(&frames, scale, time)?)
    }
}

fn walk_of(map: &Map, source: &Source) -> Vec<levelsmith::grid::Tile> {
    map.shortest_walk().unwrap_or_else(|| {
        output::warn(format_args!("{}: the exit cannot be reached, so no walk is drawn", source.name()));
        Vec::new()
    })
}

/// Generates a level again from its record, to watch it being made.
fn making_of(subject: &Subject, map: &Map) -> Result<Vec<Scene>> {
    let record = subject.level.as_ref().map(|level| Record::of(&level.read())).transpose()?.flatten();
    if let Some(record) = record.filter(|record| !record.options.0.is_empty()) {
        let curator = Curator::new(&record.options.typed()?)?;
        if let Some(winner) = curator.choose(record.seed).winner.ok().filter(|winner| winner.map == *map) {
            return Ok(map.making_frames(&curator.steps(record.seed, winner.index)));
        }
    }
    bail!("{}: --steps needs a generated level as it was saved, with its definition beside it", subject.path.display())
}
