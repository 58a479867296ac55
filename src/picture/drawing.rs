//! A scene as the page takes it.

use serde::Serialize;

use crate::grid::Tile;
use crate::scene::{Artwork, Colour, Scene, Shape, Terrain};

#[derive(Serialize)]
pub(crate) struct Drawing {
    width: i32,
    height: i32,
    terrains: Vec<Terrain>,
    /// The ground in reading order, as a terrain and then the length of its run, in turn.
    runs: Vec<usize>,
    things: Vec<DrawnObject>,
    routes: Vec<Vec<[i32; 2]>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    artwork: Option<Box<Artwork>>,
}

#[derive(Serialize)]
struct DrawnObject {
    x: i32,
    y: i32,
    label: String,
    colour: Colour,
    shape: Shape,
    /// Whether it must be found at a glance, however small its tile.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    landmark: bool,
}

impl From<Scene> for Drawing {
    fn from(Scene { terrains, ground, objects, routes, artwork, .. }: Scene) -> Drawing {
        let runs = ground.values().chunk_by(|a, b| a == b).flat_map(|run| [run[0].into(), run.len()]).collect();
        let things = objects.into_iter().filter(|_| artwork.is_none()).map(|object| {
            let Tile { x, y } = object.tile;
            let landmark = object.shape == Shape::Fill && ["start", "exit", "player"].contains(&&*object.class);
            DrawnObject { x, y, label: object.label, colour: object.colour, shape: object.shape, landmark }
        });
        let routes = routes.iter().map(|route| route.iter().map(|tile| [tile.x, tile.y]).collect()).collect();
        Drawing {
            width: ground.width(),
            height: ground.height(),
            terrains,
            runs,
            things: things.collect(),
            routes,
            artwork,
        }
    }
}
