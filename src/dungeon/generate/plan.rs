//! Options become a [`MapPlan`] once, which is where impossible ones are refused. A plan then makes any number of maps,
//! each from its own random stream: it carves, furnishes if that was asked, and steers towards any requirements.

use super::furnish::{self, Furnishing, Leaning};
use super::span::within;
use super::{Canvas, Carver, Carving, LONGEST, Refusal, Steps, USUAL_SIDE};
use super::{brush, corridors, noise, rooms, size, steer, voronoi};
use crate::dungeon::colours::Colours;
use crate::dungeon::survey::Survey;
use crate::dungeon::{Area, DungeonOptions, Generator, Map, Measures, Room, figures};
use crate::grid::{Grid, Tile};
use crate::level::Options;
use crate::search::{Figures, Fitness, Requirements};
use crate::seed::Stream;
use crate::{Error, Result, limits};

/// Ways of furnishing one carved map that are tried at most: without requirements, and with them.
const FURNISHINGS: (usize, usize) = (4, 12);

/// Small changes that are tried on one map that misses the requirements.
const CHANGES: usize = 32;

/// The share of the rooms that may get a spare loop, where a fitness weighs loops.
const SPARE_LOOPS: f64 = 0.3;

/// Options that are known to be possible.
pub(in crate::dungeon) struct MapPlan {
    carver: Box<dyn Carver>,
    furnishing: Option<Furnishing>,
    pub required: Requirements,
    /// Whether figures beyond the measures are named, and so needed of every candidate.
    names_more: bool,
    /// A level that is grown stays as it was, so it is not steered.
    is_grown: bool,
    pub width: i32,
    pub height: i32,
    fill_unreachable: bool,
    margin: Option<i32>,
    colours: Colours,
}

/// A map as it comes from a generator.
pub(in crate::dungeon) struct MadeMap {
    pub map: Map,
    pub measures: Measures,
    pub figures: Figures,
    /// For an exit that cannot be reached, the distance to it from the nearest tile that can.
    pub gap: Option<u32>,
}

impl MadeMap {
    /// `None` if it has no way out.
    fn of(map: Map) -> Option<MadeMap> {
        let (walk, measures, figures) = map.measured().ok()?;
        (!walk.is_empty()).then_some(MadeMap { map, measures, figures, gap: None })
    }

    /// 0 if each door is seen before its key, and no key lies on the direct way.
    fn key_flaws(&self) -> f64 {
        let figure = |name: &str| self.figures.get(name).unwrap_or_default();
        match figure("locks") + figure("small_keys") > 0.0 {
            true => 1.0 - figure("door_first_share") + f64::from(u8::from(figure("key_detour") == 0.0)),
            false => 0.0,
        }
    }

    fn is_sound(&self) -> bool {
        furnish::is_sound(&self.map).unwrap_or(false)
    }
}

impl MapPlan {
    pub fn new(options: &DungeonOptions, fitness: &Fitness) -> Result<MapPlan> {
        refuse_foreign(options)?;
        let required = Requirements::parse(options.require.as_deref().unwrap_or_default(), &figures::NAMES)?;
        let base = corridors::SavedLevel::of(options)?;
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

        let mut options = options.clone();
        steer::suit_loops(&mut options, &required);
        let mut furnishing = Furnishing::new(&options, inside)?;
        if let Some(furnishing) = &mut furnishing {
            let is_limited = steer::allowed(&required, "loops").1 < i32::MAX;
            furnishing.spare_loops = if is_limited { Some(0.0) } else { fitness.uses("loops").then_some(SPARE_LOOPS) };
        }
        let (is_grown, fill_unreachable) = (base.is_some(), options.fill_unreachable);
        let carver = suited_carver(options, inside, base, &required, furnishing.as_ref())?;
        let mut more = figures::NAMES.iter().skip(Measures::NAMES.len());
        let names_more = more.any(|name| fitness.uses(name) || required.uses(name));
        Ok(MapPlan {
            carver,
            furnishing,
            required,
            names_more,
            is_grown,
            width,
            height,
            fill_unreachable,
            margin,
            colours,
        })
    }

    pub fn fewest_rooms(&self) -> usize {
        self.carver.fewest_rooms()
    }

    pub fn warnings(&self) -> &[String] {
        self.furnishing.as_ref().map_or(&[], |furnishing| &furnishing.warnings)
    }

    /// One candidate.
    pub fn make(&self, seed: u64, index: u64) -> std::result::Result<MadeMap, Refusal> {
        self.make_on(&mut Canvas::new(self.width, self.height), seed, index)
    }

    /// How that candidate is made.
    pub fn steps(&self, seed: u64, index: u64) -> Steps {
        let mut canvas = Canvas::recorded(self.width, self.height);
        // The steps up to a refusal are steps all the same.
        let _ = self.make_on(&mut canvas, seed, index);
        canvas.into_steps()
    }

    fn make_on(&self, canvas: &mut Canvas, seed: u64, index: u64) -> std::result::Result<MadeMap, Refusal> {
        let stream = &mut Stream::new(seed, "dungeon", index);
        let carving = self.carver.carve(canvas, stream);
        let has_its_rooms = carving.rooms.len() >= self.fewest_rooms();
        let mut made = match self.furnishing.as_ref().filter(|_| has_its_rooms) {
            Some(furnishing) => self.furnished(furnishing, canvas, carving, stream)?,
            None => self.bare(canvas, carving).ok_or(Refusal::TooLittleFloor)?,
        };
        if has_its_rooms && made.gap.is_none() && !self.is_grown && !self.required.is_empty() {
            made = self.steered(made, stream);
            canvas.note_floor("steer", &made.map.floor);
        }
        made.map.colours = self.colours;
        if let Some(margin) = self.margin {
            let frame = made.map.used_area().grown(margin);
            canvas.note_crop(frame);
            made.map = made.map.framed(frame).map_err(|_| Refusal::TooLittleFloor)?;
        }
        Ok(made)
    }

    /// `None` if it has no two tiles for a start and an exit.
    fn bare(&self, canvas: &mut Canvas, Carving { rooms, corridors, ends, mut contents }: Carving) -> Option<MadeMap> {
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
            contents.retain(|&tile, _| canvas.floor[tile]);
        }
        let map = Map { rooms, corridors, contents, ..Map::bare(canvas.take_floor(), start, exit) };
        if !map.contents.is_empty() {
            return MadeMap::of(map);
        }
        let measures = survey.measures(&map);
        let figures = if self.names_more { map.all_figures(&measures, &[]) } else { measures.figures() };
        let gap = (measures.distance == 0).then(|| survey.reached().map(|tile| tile.distance(exit)).min()).flatten();
        Some(MadeMap { map, measures, figures, gap })
    }

    /// The sound way of furnishing the rooms that comes nearest to the requirements, and then has the best keys.
    fn furnished(
        &self,
        furnishing: &Furnishing,
        canvas: &mut Canvas,
        carving: Carving,
        stream: &mut Stream,
    ) -> std::result::Result<MadeMap, Refusal> {
        let site = furnishing.site(canvas.take_floor(), carving, stream)?;
        canvas.note_floor("reshape", &site.map.floor);
        let (mut best, mut least) = (Err(Refusal::Unsound), (f64::INFINITY, 0.0));
        let lack = |made: &MadeMap| (self.required.shortfall(&made.figures), made.key_flaws());
        for _ in 0..if self.required.is_empty() { FURNISHINGS.0 } else { FURNISHINGS.1 } {
            let leaning = best
                .as_ref()
                .map_or(Leaning::default(), |made: &MadeMap| steer::leaning(&made.figures, &self.required, stream));
            match furnishing.furnish(&site, leaning, stream).and_then(|map| MadeMap::of(map).ok_or(Refusal::Unsound)) {
                Ok(made) if lack(&made) < least && made.is_sound() => (least, best) = (lack(&made), Ok(made)),
                Ok(_) => {}
                Err(refusal) => best = best.or(Err(refusal)),
            }
            if least == (0.0, 0.0) {
                break;
            }
        }
        best.inspect(|made| canvas.note_floor("furnish", &made.map.floor))
    }

    /// Keeps each small change that brings the map nearer to the requirements.
    fn steered(&self, mut made: MadeMap, stream: &mut Stream) -> MadeMap {
        for _ in 0..CHANGES {
            let shortfall = self.required.shortfall(&made.figures);
            if shortfall == 0.0 {
                break;
            }
            let Some(mut map) = steer::changed(&made.map, &made.figures, &self.required, stream) else { continue };
            if self.fill_unreachable {
                Survey::new(&map.floor, map.start).wall_in_the_rest(&mut map.floor);
            }
            let is_better = |next: &MadeMap| self.required.shortfall(&next.figures) < shortfall && next.is_sound();
            made = MadeMap::of(map).filter(is_better).unwrap_or(made);
        }
        made
    }
}

/// The generator, with as many rooms as the requirements and the contents call for, where the options leave that open.
fn suited_carver(
    mut options: DungeonOptions,
    inside: Area,
    base: Option<corridors::SavedLevel>,
    required: &Requirements,
    furnishing: Option<&Furnishing>,
) -> Result<Box<dyn Carver>> {
    let plain = carver(&options, inside, base)?;
    let (least, most) = steer::allowed(required, "rooms");
    let may_shrink_rooms = options.min_room_width.or(options.min_room_height).is_none();
    let comfortable = furnishing.filter(|_| may_shrink_rooms).map_or(0, |asked| asked.comfortable_rooms(inside));
    let given = options.clone();
    steer::suit_rooms(&mut options, (least.max(comfortable.min(most)), most), inside, plain.fewest_rooms() as i32);
    match options == given {
        true => Ok(plain),
        false => carver(&options, inside, None).or_else(|error| if least > 0 { Err(error) } else { Ok(plain) }),
    }
}

fn carver(options: &DungeonOptions, inside: Area, base: Option<corridors::SavedLevel>) -> Result<Box<dyn Carver>> {
    Ok(match options.generator {
        Generator::Noise => Box::new(noise::Noise::new(options)?),
        Generator::Rooms => Box::new(rooms::Rooms::new(options, inside)?),
        Generator::Voronoi => Box::new(voronoi::Voronoi::new(options, inside)?),
        Generator::Brush => Box::new(brush::Brush::new(options, inside)?),
        Generator::Corridors => Box::new(corridors::Corridors::new(options, inside, base)?),
    })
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
