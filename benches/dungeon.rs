//! Dungeons: maps a second, how time and memory grow, what curating gains, and a sweep of seeds and sizes.

mod support;

use std::time::Instant;

use levelsmith::dungeon::{Curator, DungeonOptions, Generator, Map};
use levelsmith::seed::Stream;
use support::{chosen, fastest, levelsmith, median, scratch};

fn main() {
    let sections: [(&str, fn()); 5] =
        [("speed", speed), ("keys", keys), ("memory", memory), ("curating", curating), ("sweep", sweep)];
    for (name, section) in sections.into_iter().filter(|(name, _)| chosen(name)) {
        println!("== {name}");
        section();
    }
}

fn options(generator: Generator, width: i32, height: i32) -> DungeonOptions {
    let mut options = DungeonOptions::default();
    (options.generator, options.width, options.height) = (generator, Some(width), Some(height));
    options
}

fn speed() {
    let one_thread = rayon::ThreadPoolBuilder::new().num_threads(1).build().expect("a thread");
    for generator in Generator::ALL {
        let [usual, tenfold] =
            [100, 316].map(|side| Curator::new(&options(generator, side, side)).expect("the defaults"));
        let [alone, large] = [&usual, &tenfold].map(|curator| one_thread.install(|| fastest(|| curator.choose(1))));
        println!(
            "{generator}: 64 candidates of 100 x 100 in {:.1} ms on one thread ({:.0} maps/s) and {:.1} ms on all; \
             ten times the tiles takes {:.1} times as long",
            alone * 1e3,
            64.0 / alone,
            fastest(|| usual.choose(1)) * 1e3,
            large / alone,
        );
    }
}

fn keys() {
    for generator in [Generator::Corridors, Generator::Rooms, Generator::Voronoi] {
        let [usual, tenfold] = [(64, 48), (202, 152)].map(|(width, height)| {
            let mut options = options(generator, width, height);
            (options.locks, options.small_keys, options.one_ways) = (Some(2), Some(2), Some(1));
            (options.loops, options.treasures, options.boss) = (Some(1), Some(3), true);
            Curator::new(&options).expect("possible options")
        });
        let (mut made, mut times) = (0, Vec::new());
        for seed in 0..200 {
            let began = Instant::now();
            made += u32::from(usual.choose(seed).winner.is_ok());
            times.push(began.elapsed().as_secs_f64());
        }
        let [small, large] = [&usual, &tenfold]
            .map(|curator| median(&(0..5).map(|seed| fastest(|| curator.choose(seed))).collect::<Vec<f64>>()));
        println!(
            "{generator}: {made} of 200 seeds give a floor of 64 x 48, in a median {:.1} ms; ten times the tiles takes \
             {:.1} times as long",
            median(&times) * 1e3,
            large / small,
        );
    }
}

fn memory() {
    let folder = scratch();
    for candidates in [64, 640, 64_000] {
        let line =
            format!("generate dungeon --candidates {candidates} --percentile 90 --fitness 'distance - 0.013*floor'");
        println!("{candidates} candidates, whole process: {}", levelsmith(folder.path(), &line));
    }
}

fn curating() {
    let mut options = options(Generator::Noise, 100, 100);
    options.fill_unreachable = true;
    let curator = Curator::new(&options).expect("the defaults");
    let spreads: Vec<_> = (0..100).filter_map(|seed| curator.choose(seed).spread).collect();
    let (best, middle): (Vec<f64>, Vec<f64>) = spreads.iter().map(|spread| (spread.highest, spread.median)).unzip();
    println!(
        "noise, 64 candidates: {} of 100 seeds give a map; the winner's walk is typically {} steps, and that of the \
         median candidate with a way out {}",
        spreads.len(),
        median(&best),
        median(&middle),
    );
}

fn sweep() {
    for generator in Generator::ALL {
        let (mut delivered, mut wrong) = (0, 0);
        for seed in 0..2000 {
            let mut stream = Stream::new(seed, "sweep", 0);
            let longest = [12, 40, 101][seed as usize % 3];
            let (width, height) = (stream.between(5..=longest), stream.between(5..=longest));
            let mut options = options(generator, width, height);
            options.candidates = if generator == Generator::Noise { 64 } else { 2 };
            if generator.own_options().contains(&"n-rooms") {
                options.n_rooms = Some(stream.between(1..=((width - 1) / 6 * ((height - 1) / 6)).max(1)));
                options.border_noise = Some(f64::from(stream.between(0..=2)) / 2.0);
            }
            let Ok(winner) = Curator::new(&options).expect("possible options").choose(seed).winner else { continue };
            let map = winner.map;
            let has_rooms = options.n_rooms.is_none_or(|rooms| rooms as usize == map.rooms().len());
            delivered += 1;
            wrong += u32::from(
                !(has_rooms && (map.floor().width(), map.floor().height()) == (width, height) && is_joined(&map)),
            );
        }
        println!("{generator}: {delivered} of 2000 seeds deliver a map, of which {wrong} are not what was asked");
        assert_eq!(wrong, 0);
    }
}

/// Whether a flood from the start, which shares nothing with the library's, reaches the exit and every room.
fn is_joined(map: &Map) -> bool {
    let (mut dry, mut stack) = (map.floor().clone(), vec![map.start()]);
    while let Some(tile) = stack.pop() {
        if dry.get_mut(tile).is_some_and(std::mem::take) {
            stack.extend(tile.neighbours());
        }
    }
    map.rooms().iter().map(|room| room.centre).chain([map.exit()]).all(|tile| map.floor()[tile] && !dry[tile])
}
