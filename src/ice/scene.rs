//! A board as something to draw, and back again from an editor.

use clap::ValueEnum;

use super::{Board, Ground, Player, Position, Push, Puzzle, Slide};
use crate::grid::Tile;
use crate::scene::{Colour, Object, Scene, Shape, Terrain, Trail, TrailLeg};
use crate::{Error, ErrorKind, Fault, Result, limits, picture};

const BLOCK: (&str, Colour) = ("block", [24, 104, 200]);
const PLAYER: (&str, Colour) = ("player", [214, 62, 52]);

/// The blocks of a solution take these in turn. They differ from the ground, from the player, and in brightness.
const BLOCK_COLOURS: [Colour; 6] =
    [BLOCK.1, [232, 126, 4], [122, 40, 140], [0, 132, 132], [226, 90, 164], [104, 96, 16]];

/// Long enough to follow a slide with the eye.
const FRAME_MILLISECONDS: u32 = 700;
/// The animation's longer side in pixels: enough for a glance, and quick to encode.
const ANIMATION_SIDE: i32 = 400;

/// In the order of [`Ground::ALL`].
pub(super) fn terrains() -> Vec<Terrain> {
    let terrain = |name, colour, shape| Terrain { name, colour, shape };
    vec![
        terrain("floor", [226, 240, 248], Shape::Fill),
        terrain("stop-block", [62, 72, 88], Shape::Fill),
        terrain("break-block", [186, 140, 84], Shape::Cracked),
        terrain("goal", [32, 150, 84], Shape::Ring),
        terrain("used-goal", [32, 150, 84], Shape::Disc),
        terrain("block-void", [150, 128, 190], Shape::Cross),
        terrain("player-void", [96, 168, 204], Shape::Hatch),
        terrain("void", [18, 20, 28], Shape::Fill),
    ]
}

fn draw(board: &Board, player: Player) -> Scene {
    let mut scene = Scene::new(terrains(), board.ground.map(|&ground| ground as u8));
    scene.objects.extend(board.blocks.iter().map(|&tile| Object::new(BLOCK.0, tile, BLOCK.1, Shape::Square)));
    scene.objects.extend(board.start.map(|tile| Object::new(PLAYER.0, tile, PLAYER.1, Shape::Diamond)));
    scene.properties.insert("player".into(), player.to_string());
    scene
}

fn block_colour(block: usize) -> Colour {
    BLOCK_COLOURS[block % BLOCK_COLOURS.len()]
}

fn leg(number: usize, slide: &Slide) -> TrailLeg {
    TrailLeg { from: slide.push.tile(), to: slide.to, number }
}

impl Puzzle {
    /// The start, with the route that these moves send each block along.
    pub fn scene(&self, moves: &[Push]) -> Result<Scene> {
        let mut routes: Vec<Vec<Tile>> = self.board.blocks.iter().map(|&block| vec![block]).collect();
        let mut scene = draw(&self.board, self.player);
        let mut trails: Vec<Trail> =
            (0..routes.len()).map(|block| Trail { colour: block_colour(block), legs: Vec::new() }).collect();
        for (number, slide) in (1..).zip(Position::new(&self.board, self.player).play(moves)?) {
            trails[slide.block].legs.push(leg(number, &slide));
            routes[slide.block].extend(slide.tiles().skip(1));
        }
        scene.trails = trails.into_iter().filter(|trail| !trail.legs.is_empty()).collect();
        scene.routes = routes.into_iter().filter(|route| route.len() > 1).collect();
        Ok(scene)
    }

    /// The start, and the board after each push with the arrow of its slide.
    pub fn frames(&self, moves: &[Push]) -> Result<Vec<Scene>> {
        if !self.has_room_for_frames(moves) {
            return Err(Error::new(ErrorKind::Limit, "the board is too large to draw after each of so many pushes"));
        }
        let mut position = Position::new(&self.board, self.player);
        let mut left: Vec<usize> = (0..self.board.blocks.len()).collect();
        let coloured = |board: &Board, left: &[usize]| {
            let mut frame = draw(board, self.player);
            frame.objects.iter_mut().zip(left).for_each(|(object, &block)| object.colour = block_colour(block));
            frame
        };
        let mut frames = vec![coloured(&self.board, &left)];
        for (number, &push) in (1..).zip(moves) {
            let slide = position.push(push)?;
            left.retain(|&block| block != slide.block || slide.obstacle().is_some());
            let mut frame = coloured(&Board { start: Some(push.stance()), ..position.board().clone() }, &left);
            frame.routes.push(slide.tiles().collect());
            frame.trails.push(Trail { colour: block_colour(slide.block), legs: vec![leg(number, &slide)] });
            frames.push(frame);
        }
        Ok(frames)
    }

    pub(super) fn animation(&self, moves: &[Push]) -> Result<Vec<u8>> {
        let side = self.board.ground.width().max(self.board.ground.height());
        picture::gif(&self.frames(moves)?, (ANIMATION_SIDE / side).clamp(2, 32) as u32, FRAME_MILLISECONDS)
    }
}

pub(super) fn undraw(scene: &Scene) -> Result<Puzzle> {
    limits::check_board(scene.ground.width() as u64, scene.ground.height() as u64)?;
    if scene.ground.values().is_empty() || scene.ground.values().iter().any(|&at| usize::from(at) >= Ground::ALL.len())
    {
        return Err(Error::input("the map is empty, or has ground that ice does not know"));
    }
    let mut board = Board { ground: scene.ground.map(|&at| Ground::ALL[usize::from(at)]), blocks: vec![], start: None };
    let mut taken = scene.ground.map(|_| false);
    let mut faults = Vec::new();
    for Object { class, tile, .. } in &scene.objects {
        let why = match (board.ground.get(*tile), class.as_str()) {
            (None, _) => "is off the board",
            _ if std::mem::replace(&mut taken[*tile], true) => "shares its tile",
            (Some(ground), "block") if ground.holds_block() => {
                board.blocks.push(*tile);
                continue;
            }
            (Some(Ground::Floor), "player") if board.start.is_none() => {
                board.start = Some(*tile);
                continue;
            }
            (Some(Ground::Floor), "player") => "is the second one",
            (_, "block" | "player") => "must stand on floor",
            _ => "is neither a `block` nor a `player`",
        };
        faults.push(Fault::new(format!("the object `{class}` at {tile} {why}")));
    }
    Error::check(ErrorKind::Input, faults)?;
    let model = scene.properties.get("player").map_or(Ok(Player::Walk), |name| Player::from_str(name.trim(), true));
    Ok(Puzzle::new(board, model.map_err(|_| Error::input("the property `player` must be `walk` or `free`"))?))
}
