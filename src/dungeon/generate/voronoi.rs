//! `voronoi`: each tile joins its nearest point, borders become walls, and short doorways join the regions.
//!
//! Points are pushed apart by moving each to the middle of its region (Lloyd's method). Comparing every tile with
//! every point would cost their product, so the regions are found a row at a time: along a row the squared distance
//! to a point is a parabola, and the lowest of them all is traced from left to right with a stack.

use super::canvas::paint;
use super::halls::{Halls, NOBODY};
use super::span::{Span, share, within};
use super::{Canvas, Carver, Carving, scaled};
use crate::dungeon::{Area, DungeonOptions, Room};
use crate::grid::{Grid, Tile};
use crate::seed::Stream;
use crate::{Error, Result};

/// The tiles that a point needs for a room of 2 x 2 and its share of the walls.
const TILES_A_POINT: i32 = 9;

/// Points hardly move after a few dozen rounds.
const MOST_ROUNDS: i32 = 100;

/// A slanting border is up to this thick along a row or a column.
const LONGEST_DOORWAY: i32 = 3;

pub(super) struct Voronoi {
    points: Span<i32>,
    rounds: i32,
    solid_chance: Span<f64>,
    loop_chance: f64,
}

impl Voronoi {
    pub fn new(options: &DungeonOptions, inside: Area) -> Result<Voronoi> {
        let few = (inside.size() / 40).clamp(1, 6);
        let usual = [scaled(20, inside).max(few), scaled(100, inside).max(few + few / 2)];
        let points = Span::new("points", [options.min_points, options.max_points], usual, 1..=i32::MAX)?;
        let most = (inside.size() / TILES_A_POINT).max(1);
        let Some(points) = points.limited(1, most) else {
            let (asked, map) = (points.min, inside.grown(1));
            return Err(Error::options(format!(
                "{asked} points cannot fit: a map of {} x {} has room for at most {most} regions",
                map.width, map.height
            )));
        };
        let solid = [options.min_solid_chance, options.max_solid_chance];
        let solid_chance = Span::new("solid-chance", solid, [0.125, 0.25], 0.0..=1.0)?;
        if solid_chance.min == 1.0 {
            return Err(Error::options("`min-solid-chance` is 1, so every region would stay solid"));
        }
        Ok(Voronoi {
            points,
            rounds: within("relax-rounds", options.relax_rounds.unwrap_or(2), 0..=MOST_ROUNDS)?,
            solid_chance,
            loop_chance: share("loop-chance", options.loop_chance, 0.1)?,
        })
    }
}

impl Carver for Voronoi {
    fn carve(&self, canvas: &mut Canvas, stream: &mut Stream) -> Carving {
        let inside = canvas.inside();
        let count = self.points.draw(stream);
        let mut points: Vec<Tile> = (0..count)
            .map(|_| Tile::new(stream.between(1..=inside.width), stream.between(1..=inside.height)))
            .collect();
        (0..self.rounds).for_each(|_| push_apart(&mut points, inside));
        let mut regions = Grid::new(canvas.floor.width(), canvas.floor.height(), NOBODY);
        for_each_run(&points, inside, |point, run| paint(&mut regions, run, point as u32));

        let solid_chance = self.solid_chance.draw(stream);
        let mut owners = Grid::new(regions.width(), regions.height(), NOBODY);
        let mut rooms = Vec::new();
        for (region, &centre) in (0..).zip(&points) {
            let is_only_one_left = rooms.is_empty() && region + 1 == count as u32;
            if (!stream.chance(solid_chance) || is_only_one_left)
                && let Some(area) = hollow(canvas, &regions, region, centre, &mut owners, rooms.len() as u32)
            {
                canvas.note("region", area);
                rooms.push(Room::around(area, centre));
            }
        }
        Halls { longest: LONGEST_DOORWAY, most_rooms: usize::MAX, loop_chance: self.loop_chance }
            .join(canvas, owners, &rooms, stream)
    }
}

fn push_apart(points: &mut [Tile], inside: Area) {
    // For each region: its tiles, and twice the sums of their coordinates.
    let mut sums = vec![[0i64; 3]; points.len()];
    for_each_run(points, inside, |point, run| {
        let [tiles, xs, ys] = &mut sums[point];
        let length = i64::from(run.width);
        *tiles += length;
        *xs += length * i64::from(run.x + run.right() - 1);
        *ys += length * i64::from(2 * run.y);
    });
    for (point, [tiles, xs, ys]) in points.iter_mut().zip(sums).filter(|(_, sums)| sums[0] > 0) {
        *point = Tile::new(((xs + tiles) / (2 * tiles)) as i32, ((ys + tiles) / (2 * tiles)) as i32);
    }
}

/// Parts each row of an area into runs, and gives each run with the point that is nearest to its tiles.
fn for_each_run(points: &[Tile], inside: Area, mut visit: impl FnMut(usize, Area)) {
    let mut sorted: Vec<usize> = (0..points.len()).collect();
    sorted.sort_unstable_by_key(|&point| (points[point].x, points[point].y, point));
    // Of each column's points, those not yet left behind; the first is the nearest to the current row.
    let mut columns: Vec<&[usize]> = sorted.chunk_by(|&a, &b| points[a].x == points[b].x).collect();
    // For each parabola that is lowest somewhere: its point, its value at x = 0, and where it becomes the lowest.
    let mut lowest: Vec<(usize, i32, i32)> = Vec::new();
    // No tile of the row is farther than this from a point, so the many points beyond it need no parabola.
    let mut reach = inside.height;
    for y in inside.y..inside.bottom() {
        lowest.clear();
        for column in &mut columns {
            while column.len() > 1 && (points[column[1]].y - y).abs() <= (points[column[0]].y - y).abs() {
                *column = &column[1..];
            }
            let (point, Tile { x, y: row }) = (column[0], points[column[0]]);
            if (row - y).abs() > reach {
                continue;
            }
            let height = x * x + (row - y) * (row - y);
            let mut from = inside.x;
            while let Some(&(rival, its_height, its_from)) = lowest.last() {
                let (lead, slope) = (height - its_height, 2 * (x - points[rival].x));
                if lead >= slope * its_from {
                    from = lead / slope + 1;
                    break;
                }
                lowest.pop();
            }
            if from < inside.right() {
                lowest.push((point, height, from));
            }
        }
        let mut farthest = 0;
        for (place, &(point, height, from)) in lowest.iter().enumerate() {
            let to = lowest.get(place + 1).map_or(inside.right(), |&(_, _, next)| next);
            visit(point, Area::new(from, y, to - from, 1));
            let squared = |x: i32| height + x * (x - 2 * points[point].x);
            farthest = farthest.max(squared(from)).max(squared(to - 1));
        }
        reach = farthest.isqrt() + 1;
    }
}

/// Opens a region from its centre outwards, leaving wall wherever another region lies to the right or below. A region
/// is convex, so each row has one run; a tip that would hang on by a corner stays wall. Returns the bounds of the room.
fn hollow(
    canvas: &mut Canvas,
    regions: &Grid<u32>,
    region: u32,
    centre: Tile,
    owners: &mut Grid<u32>,
    owner: u32,
) -> Option<Area> {
    let (stride, regions) = (regions.width(), regions.values());
    let is_open = |x: i32, y: i32| {
        let (place, stride) = ((y * stride + x) as usize, stride as usize);
        let is_friendly = |offset: usize| regions[place + offset] == region || regions[place + offset] == NOBODY;
        regions[place] == region && [1, stride - 1, stride, stride + 1].into_iter().all(is_friendly)
    };
    let run_through = |x: i32, y: i32| {
        let left = (0..x).rev().find(|&x| !is_open(x, y)).map_or(0, |wall| wall + 1);
        let right = (x + 1..stride).find(|&x| !is_open(x, y)).unwrap_or(stride);
        Area::new(left, y, right - left, 1)
    };
    let middle = is_open(centre.x, centre.y).then(|| run_through(centre.x, centre.y))?;
    let next = |run: &Area, dy: i32| {
        (run.x..run.right()).find(|&x| is_open(x, run.y + dy)).map(|x| run_through(x, run.y + dy))
    };
    let upwards = std::iter::successors(Some(middle), |run| next(run, -1));
    let downwards = std::iter::successors(next(&middle, 1), |run| next(run, 1));
    let mut bounds = middle;
    for run in upwards.chain(downwards) {
        paint(&mut canvas.floor, run, true);
        paint(owners, run, owner);
        bounds = bounds.joined(run);
    }
    Some(bounds)
}
