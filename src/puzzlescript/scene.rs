//! Positions as scenes, in the game's own sprites.

use rustc_hash::FxHashMap;

use super::files::positions;
use super::language::{Board, Game, Input, ObjectId};
use super::rulebook::Rulebook;
use crate::grid::{Grid, Tile};
use crate::scene::{Artwork, Colour, Object, Scene, Shape, Terrain};

/// Milliseconds for each input of an animation.
pub(super) const INPUT_TIME: u32 = 220;

const SPRITE_SIDE: usize = 5;

/// Each different tile met so far, as pixels.
#[derive(Default)]
pub(super) struct Looks {
    pub pixels: Vec<Vec<Colour>>,
    places: FxHashMap<Vec<ObjectId>, usize>,
}

impl Looks {
    /// For each tile in reading order, its place among the looks.
    pub fn of(&mut self, game: &Game, board: &Board) -> Vec<usize> {
        let place = |(x, y)| {
            *self.places.entry(board.objects(x, y).collect()).or_insert_with_key(|objects| {
                self.pixels.push(stacked(game, objects));
                self.pixels.len() - 1
            })
        };
        super::frame::tiles(board).map(place).collect()
    }

    pub fn into_artwork(self, tiles: Vec<usize>) -> Artwork {
        Artwork { side: SPRITE_SIDE, looks: self.pixels, tiles }
    }
}

fn stacked(game: &Game, objects: &[ObjectId]) -> Vec<Colour> {
    let topmost = |pixel: usize| {
        objects.iter().rev().find_map(|&object| game.objects[object].sprite[pixel / SPRITE_SIDE][pixel % SPRITE_SIDE])
    };
    (0..SPRITE_SIDE * SPRITE_SIDE).map(|pixel| topmost(pixel).unwrap_or(game.prelude.background_color)).collect()
}

/// Beside the artwork it lists the objects by name, for editors.
pub(super) fn of(rules: &Rulebook, board: &Board) -> Scene {
    let game = &rules.game;
    let colour = |object: ObjectId| {
        let pixels = game.objects[object].sprite.as_flattened().iter();
        pixels.flatten().next().copied().unwrap_or(game.prelude.background_color)
    };
    let floor = game.background.first().copied();
    let terrain = Terrain { name: "background", colour: floor.map_or([0; 3], colour), shape: Shape::Fill };
    let mut scene = Scene::new(vec![terrain], Grid::new(board.width() as i32, board.height() as i32, 0));
    for (x, y) in super::frame::tiles(board) {
        scene.objects.extend(board.objects(x, y).filter(|&object| Some(object) != floor).map(|object| {
            let shape = if rules.is_player(object) { Shape::Disc } else { Shape::Square };
            Object::new(&game.objects[object].name, Tile::new(x as i32, y as i32), colour(object), shape)
        }));
    }
    let mut looks = Looks::default();
    let tiles = looks.of(game, board);
    scene.artwork = Some(Box::new(looks.into_artwork(tiles)));
    scene
}

/// The level as the player first sees it, after any rules that run at its start.
pub(super) fn of_start(rules: &Rulebook, board: &Board) -> Scene {
    of(rules, &positions(rules, board, &[]).0[0])
}

/// The start, and the position after each input.
pub(super) fn frames(rules: &Rulebook, board: &Board, inputs: &[Input]) -> Vec<Scene> {
    positions(rules, board, inputs).0.iter().map(|board| Scene { objects: Vec::new(), ..of(rules, board) }).collect()
}

/// The start, with the way that the player takes.
pub(super) fn with_route(rules: &Rulebook, board: &Board, inputs: &[Input]) -> Scene {
    let route = positions(rules, board, inputs).0.iter().filter_map(|board| player_tile(rules, board)).collect();
    Scene { routes: vec![route], ..of_start(rules, board) }
}

pub(super) fn player_tile(rules: &Rulebook, board: &Board) -> Option<Tile> {
    let found = super::frame::tiles(board).find(|&(x, y)| rules.game.player.matches(board, x, y));
    found.map(|(x, y)| Tile::new(x as i32, y as i32))
}
