//! The five generators, and what they share. Options become a [`Plan`] once, which is where impossible ones are
//! refused; a plan then makes any number of maps, each from its own random stream.

mod borders;
mod brush;
mod canvas;
mod corridors;
mod halls;
mod noise;
mod rooms;
mod span;
mod voronoi;

use canvas::Canvas;
pub use canvas::{Step, Steps};
use span::within;

use super::colours::Colours;
use super::survey::Survey;
use super::{Area, Corridor, DungeonOptions, Generator, Map, Measures, Room};
use crate::grid::{Grid, Tile};
use crate::level::Options;
use crate::seed::Stream;
use crate::{Error, Result, limits};

/// The side of a map for which no size is given, and for which the typical values are stated.
const USUAL_SIDE: i32 = 100;

/// No length in tiles need be greater, and sums of a few such cannot overflow.
const LONGEST: i32 = limits::BOARD_SIDE as i32;

/// One generator, with all its parameters settled.
trait Method: Send + Sync {
    /// Carves a map out of a canvas that is all wall.
    fn carve(&self, canvas: &mut Canvas, stream: &mut Stream) -> Draft;

    /// A map with fewer rooms than this is not what was asked.
    fn fewest_rooms(&self) -> usize {
        0
    }
}

/// What a generator knows of its map besides the tiles.
#[derive(Default)]
struct Draft {
    rooms: Vec<Room>,
    corridors: Vec<Corridor>,
    /// The start and the exit, unless they are to go in two rooms that lie far apart.
    ends: Option<(Tile, Tile)>,
}

/// Options that are known to be possible.
pub(super) struct Plan {
    method: Box<dyn Method>,
    pub width: i32,
    pub height: i32,
    fill_unreachable: bool,
    margin: Option<i32>,
    colours: Colours,
}

/// A map as it comes from a generator.
pub(super) struct Made {
    pub map: Map,
    pub measures: Measures,
    /// For an exit that cannot be reached, the distance to it from the nearest tile that can.
    pub gap: Option<u32>,
}

impl Plan {
    pub fn new(options: &DungeonOptions) -> Result<Plan> {
        refuse_foreign(options)?;
        let base = corridors::Base::of(options)?;
        let (width, height) = match &base {
            Some(base) => (base.map.floor.width(), base.map.floor.height()),
            None => size(options, (USUAL_SIDE, USUAL_SIDE))?,
        };
        let inside = Area::new(0, 0, width, height).grown(-1);
        if options.generator == Generator::Noise && width * height < 2 {
            return Err(Error::options("a map of 1 x 1 cannot hold both a start and an exit"));
        } else if options.generator != Generator::Noise && (inside.width < 1 || inside.size() < 2) {
            let cause = format!("a map of {width} x {height} cannot hold a start and an exit inside its outer wall");
            return Err(Error::options(cause));
        }

        let margin = options.margin.or(options.crop.then_some(1)).map(|margin| within("margin", margin, 0..=LONGEST));
        let margin = margin.transpose()?;
        let beyond = 2 * (margin.unwrap_or(0) - i32::from(options.generator != Generator::Noise && base.is_none()));
        limits::check_board((width + beyond) as u64, (height + beyond) as u64)?;
        let colours = base.as_ref().map_or_else(Colours::default, |base| base.map.colours);
        let colours = colours.with(options.background_color.as_deref(), options.foreground_color.as_deref());
        let colours = colours.map_err(Error::options)?;
        let method: Box<dyn Method> = match options.generator {
            Generator::Noise => Box::new(noise::Noise::new(options)?),
            Generator::Rooms => Box::new(rooms::Rooms::new(options, inside)?),
            Generator::Voronoi => Box::new(voronoi::Voronoi::new(options, inside)?),
            Generator::Brush => Box::new(brush::Brush::new(options, inside)?),
            Generator::Corridors => Box::new(corridors::Corridors::new(options, inside, base)?),
        };
        Ok(Plan { method, width, height, fill_unreachable: options.fill_unreachable, margin, colours })
    }

    pub fn fewest_rooms(&self) -> usize {
        self.method.fewest_rooms()
    }

    /// One candidate; `None` if it has no two tiles for a start and an exit.
    pub fn make(&self, seed: u64, index: u64) -> Option<Made> {
        self.make_on(&mut Canvas::new(self.width, self.height), seed, index)
    }

    /// How that candidate is made.
    pub fn steps(&self, seed: u64, index: u64) -> Steps {
        let mut canvas = Canvas::recorded(self.width, self.height);
        self.make_on(&mut canvas, seed, index);
        canvas.into_steps()
    }

    fn make_on(&self, canvas: &mut Canvas, seed: u64, index: u64) -> Option<Made> {
        let Draft { rooms, corridors, ends } = self.method.carve(canvas, &mut Stream::new(seed, "dungeon", index));
        let (start, survey, exit) = match ends {
            Some((start, exit)) => (start, Survey::new(&canvas.floor, start), exit),
            None => far_ends(&canvas.floor, &rooms)?,
        };
        if start == exit {
            return None;
        }
        if self.fill_unreachable {
            survey.wall_in_the_rest(&mut canvas.floor);
            canvas.floor[exit] = true;
            canvas.note("fill", canvas.whole());
        }
        let floor = std::mem::replace(&mut canvas.floor, Grid::new(0, 0, false));
        let mut map = Map { rooms, corridors, colours: self.colours, ..Map::bare(floor, start, exit) };
        let measures = survey.measures(&map);
        let gap = (measures.distance == 0).then(|| survey.reached().map(|tile| tile.distance(exit)).min()).flatten();
        if let Some(margin) = self.margin {
            let frame = map.used_area().grown(margin);
            canvas.note_crop(frame);
            map = map.framed(frame).ok()?;
        }
        Some(Made { map, measures, gap })
    }
}

/// The width and height asked for, within the limits.
fn size(options: &DungeonOptions, usual: (i32, i32)) -> Result<(i32, i32)> {
    let (width, height) = (options.width.unwrap_or(usual.0), options.height.unwrap_or(usual.1));
    limits::check_board(width.max(0) as u64, height.max(0) as u64)?;
    Ok((within("width", width, 1..=LONGEST)?, within("height", height, 1..=LONGEST)?))
}

/// A count that is typical of the usual map, scaled to the inside of this one.
fn scaled(typical: i32, inside: Area) -> i32 {
    let usual = i64::from(USUAL_SIDE - 2).pow(2);
    ((i64::from(typical) * i64::from(inside.size()) + usual / 2) / usual) as i32
}

/// An option of another generator would have no effect, which is never what was meant.
fn refuse_foreign(options: &DungeonOptions) -> Result<()> {
    for name in Options::from_typed(options)?.0.keys() {
        let takes = |generator: &Generator| generator.own_options().contains(&name.as_str());
        let owners: Vec<String> = Generator::ALL.into_iter().filter(takes).map(|owner| format!("`{owner}`")).collect();
        if !owners.is_empty() && !takes(&options.generator) {
            let (owners, chosen) = (owners.join(" or "), options.generator);
            return Err(Error::options(format!("`{name}` is for the generator {owners}, not for `{chosen}`")));
        }
    }
    Ok(())
}

/// A start, the survey from it and an exit: the centres of two rooms far apart, or the far ends of the only room.
fn far_ends(floor: &Grid<bool>, rooms: &[Room]) -> Option<(Tile, Survey, Tile)> {
    let farthest = |survey: &Survey| match rooms {
        [_] => Some(survey.farthest()),
        _ => rooms.iter().map(|room| room.centre).max_by_key(|&centre| survey.distance(centre)),
    };
    let start = farthest(&Survey::new(floor, rooms.first()?.centre))?;
    let survey = Survey::new(floor, start);
    let exit = farthest(&survey)?;
    Some((start, survey, exit))
}
