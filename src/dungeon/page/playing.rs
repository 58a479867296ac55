//! Play: walking a map by its rules, and the shortest way on from wherever that has led.

use std::collections::VecDeque;

use rustc_hash::FxHashSet;

use crate::dungeon::Map;
use crate::dungeon::content::{Content, LETTERS};
use crate::dungeon::rules::KeyProgress;
use crate::grid::Direction;
use crate::level::page::{PlayHint, PlayState};
use crate::scene::{Colour, Object, Shape};
use crate::text::counted;
use crate::{Error, Result};

/// The positions that a hint may search: about a second's worth.
const HINT_POSITIONS: usize = 2_000_000;

const PLAYER: Colour = [255, 150, 20];

/// In the order of [`Direction::ALL`].
const KEYS: [&str; 4] = ["ArrowUp", "ArrowLeft", "ArrowRight", "ArrowDown"];

fn walked(map: &Map, steps: &[Direction]) -> Result<KeyProgress> {
    let mut progress = map.begin();
    for (number, &way) in (1..).zip(steps) {
        map.step(&mut progress, way).map_err(|obstacle| Error::input(format!("step {number} {obstacle}")))?;
    }
    Ok(progress)
}

pub(super) fn play(mut map: Map, steps: &[Direction]) -> Result<PlayState> {
    let progress = walked(&map, steps)?;
    let is_legal = |&way: &Direction| map.step(&mut progress.clone(), way).is_ok();
    let ways: Vec<Direction> = Direction::ALL.into_iter().filter(is_legal).collect();
    map.contents.retain(|tile, _| !progress.used.contains(tile));
    let mut scene = super::scene(&map, &[]);
    scene.objects.retain(|object| object.class != "start");
    scene.objects.push(Object { label: "@".into(), ..Object::new("player", progress.tile, PLAYER, Shape::Fill) });

    let letters = (0..LETTERS).filter(|letter| progress.letters >> letter & 1 == 1);
    let small = (progress.small_keys > 0).then(|| counted(progress.small_keys, "small key"));
    let held: Vec<String> = letters.map(|letter| Content::Key(letter).to_string()).chain(small).collect();
    let status = match progress.tile == map.exit {
        true => "you have reached the exit.".to_string(),
        false if held.is_empty() => "walk to the exit, E, with the arrows.".to_string(),
        false => format!("you hold: {}.", held.join(", ")),
    };
    let state = PlayState::of_scene(scene, progress.tile == map.exit).with_status(status).with_focus(progress.tile);
    Ok(ways
        .into_iter()
        .fold(state, |state, way| state.with_choice(way.to_string(), &way.to_string(), Some(KEYS[way as usize]))))
}

/// A breadth-first search by the rules themselves, since the map's own search knows no keys already in hand.
pub(super) fn hint(map: &Map, steps: &[Direction]) -> Result<PlayHint> {
    // Each position comes with the first direction of the walk to it, how long that is kept to, and the walk's length.
    let mut queue = VecDeque::from([(walked(map, steps)?, Direction::Up, 0, 0)]);
    let mut seen = FxHashSet::default();
    while let Some((progress, first, straight, length)) = queue.pop_front() {
        if progress.tile == map.exit {
            return PlayHint::next(&first, format!("go {first}, {}.", counted(straight, "step")));
        } else if seen.len() > HINT_POSITIONS {
            return Ok(PlayHint::advice("the quick search found no way on, which proves nothing either way."));
        }
        for way in Direction::ALL {
            let mut next = progress.clone();
            if map.step(&mut next, way).is_ok() && seen.insert((next.tile, next.used.clone())) {
                let first = if length == 0 { way } else { first };
                queue.push_back((next, first, straight + u32::from(straight == length && way == first), length + 1));
            }
        }
    }
    let advice = if steps.is_empty() {
        "the exit cannot be reached."
    } else {
        "the exit cannot be reached from here; undo or restart."
    };
    Ok(PlayHint::advice(advice))
}
