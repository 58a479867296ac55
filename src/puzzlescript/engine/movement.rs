//! Movement: the input's push on the player, the moving of everything after the rules, and rigid groups that fail.

use std::sync::Arc;

use super::bits::{self, Filter};
use super::effects::Feature;
use super::goal::select;
use super::layout::{BitLayout, LayerWords, Presence};
use super::machine::Machine;
use super::program::Program;
use crate::puzzlescript::language::Game;
use crate::puzzlescript::language::rule::Motion;

#[derive(Debug)]
struct MovingLayer {
    words: LayerWords,
    motions: usize,
    /// The bits of its motions in a [`Presence`].
    presence: u64,
}

#[derive(Debug)]
pub struct Movers {
    layers: Vec<MovingLayer>,
    /// For each word, and each direction, the tiles that have a neighbour there.
    open: Vec<[u64; 4]>,
    player: Filter,
    /// For each of the player's objects, the first word of its bitboard and of its layer's motions.
    player_boards: Vec<(usize, usize)>,
    /// What each input sets.
    pushed: [Presence; 5],
}

impl Movers {
    pub fn new(game: &Game, layout: &BitLayout, everywhere: &Arc<[u64]>) -> Movers {
        let mut layers = Vec::new();
        for (layer, words) in layout.layers.iter().enumerate() {
            let bits = Motion::ALL.iter().map(|&motion| layout.presence(Feature::Motion(layer, motion)).motions);
            let presence = bits.fold(0, |all, bit| all | bit);
            layers.extend(words.motions.map(|motions| MovingLayer { words: words.clone(), motions, presence }));
        }
        let (mut player_boards, mut pushed) = (Vec::new(), [Presence::default(); 5]);
        for &object in game.player.objects.iter().filter(|&&object| layout.can_change(Feature::Object(object))) {
            let motions = Motion::ALL.map(|motion| Feature::Motion(game.objects[object].layer, motion));
            player_boards.push((layout.start(Feature::Object(object)), layout.start(motions[0])));
            pushed.iter_mut().zip(motions).for_each(|(presence, motion)| presence.add(layout.presence(motion)));
        }
        let rooms: [Vec<u64>; 4] = std::array::from_fn(|direction| layout.room(Motion::ALL[direction], 2));
        let open = (0..layout.words).map(|word| rooms.each_ref().map(|room| room[word])).collect();
        Movers {
            layers,
            open,
            player: select(layout, everywhere, &[(Some(&game.player), true)]),
            player_boards,
            pushed,
        }
    }
}

/// For each tile and layer, the numbers of the rigid groups that decided its motion, joined bit by bit.
#[derive(Clone, Debug, Default)]
pub struct RigidMarks {
    numbers: Vec<u8>,
    layers: usize,
    marked_tiles: Vec<usize>,
}

impl RigidMarks {
    pub fn new(program: &Program) -> RigidMarks {
        let (layers, tiles) = (program.layout.layers.len(), program.layout.tiles());
        let slots = if program.rigid_groups > 0 { tiles * layers } else { 0 };
        RigidMarks { numbers: vec![0; slots], layers, marked_tiles: Vec::new() }
    }

    /// It rises with every change.
    pub fn count(&self) -> usize {
        self.marked_tiles.len()
    }

    /// Marks these layers of a tile unless all are marked already, and says whether it did.
    pub fn mark(&mut self, tile: usize, layers: &[usize], number: u8) -> bool {
        let numbers = &mut self.numbers[tile * self.layers..][..self.layers];
        let is_new = layers.iter().any(|&layer| numbers[layer] == 0);
        if is_new {
            layers.iter().for_each(|&layer| numbers[layer] |= number);
            self.marked_tiles.push(tile);
        }
        is_new
    }
}

impl Machine {
    /// Gives the player a motion, notes its tiles, and says whether there are any.
    #[inline(always)]
    pub(super) fn push_player<const N: usize>(&mut self, program: &Program, motion: Motion) -> bool {
        let (movers, words) = (&program.movers, program.layout.words_in::<N>());
        let has_player = movers.player.find::<N>(&self.boards, &mut self.player_tiles);
        for &(object, motions) in &movers.player_boards {
            for (word, tiles) in self.player_tiles[..words].iter().enumerate() {
                self.boards[motions + motion as usize * words + word] |= tiles & self.boards[object + word];
            }
        }
        self.present.add(movers.pushed[motion as usize]);
        has_player
    }

    /// Whether a tile that had the player now has none of its objects.
    pub(super) fn has_player_left(&self, program: &Program) -> bool {
        self.player_tiles[..program.layout.words].iter().enumerate().any(|(word, &tiles)| {
            program.movers.player_boards.iter().fold(tiles, |left, (object, _)| left & !self.boards[object + word]) != 0
        })
    }

    /// Moves whatever can move and ends all motion. Gives the bits of the rigid groups that were held up.
    #[inline(always)]
    pub(super) fn move_everything<const N: usize>(&mut self, program: &Program) -> u32 {
        for layer in &program.movers.layers {
            while self.present.motions & layer.presence != 0 && self.move_layer::<N>(program, layer) {}
        }
        let failed = if self.rigid.marked_tiles.is_empty() { 0 } else { self.take_rigid_failures(program) };
        let words = program.layout.words_in::<N>();
        for layer in program.movers.layers.iter().filter(|layer| self.present.motions & layer.presence != 0) {
            self.boards[layer.motions..][..Motion::ALL.len() * words].fill(0);
        }
        self.present.motions = 0;
        failed
    }

    /// One sweep, column by column, which settles who gets a tile that two want. Says whether another could help.
    #[inline(always)]
    fn move_layer<const N: usize>(&mut self, program: &Program, layer: &MovingLayer) -> bool {
        let (words, height) = (program.layout.words_in::<N>(), program.layout.height);
        let (boards, LayerWords { changing, fixed, .. }) = (&mut self.boards[..], &layer.words);
        let (mut has_moved, mut is_blocked) = (false, false);
        for (word, open) in program.movers.open[..words].iter().enumerate() {
            let going: [u64; 4] = std::array::from_fn(|way| boards[layer.motions + way * words + word] & open[way]);
            for place in bits::ones(going[0] | going[1] | going[2] | going[3]) {
                let way = ((going[1] | going[3]) >> place & 1 | ((going[2] | going[3]) >> place & 1) << 1) as usize;
                let target = (word * 64 + place).wrapping_add([usize::MAX, 1, height.wrapping_neg(), height][way]);
                let taken = |all: &[u64]| all.chunks_exact(words).fold(0, |taken, board| taken | board[target / 64]);
                if (taken(&boards[changing.clone()]) | taken(&boards[fixed.clone()])) >> (target % 64) & 1 != 0 {
                    is_blocked = true;
                    continue;
                }
                for board in boards[changing.clone()].chunks_exact_mut(words) {
                    let bit = board[word] >> place & 1;
                    board[word] ^= bit << place;
                    board[target / 64] |= bit << (target % 64);
                }
                boards[layer.motions + way * words + word] ^= 1 << place;
                has_moved = true;
            }
        }
        self.is_touched |= has_moved;
        self.work += words as u64;
        has_moved && is_blocked
    }

    /// On each tile, the lowest marked layer that could not move names a group.
    fn take_rigid_failures(&mut self, program: &Program) -> u32 {
        let (layout, mut failed) = (&program.layout, 0);
        for tile in self.rigid.marked_tiles.drain(..) {
            let numbers = &mut self.rigid.numbers[tile * layout.layers.len()..][..layout.layers.len()];
            let is_stuck = |layer: usize| {
                let has =
                    |&motion: &Motion| bits::is_set(&self.boards[layout.start(Feature::Motion(layer, motion))..], tile);
                Motion::ALL[..4].iter().any(has)
            };
            if let Some(layer) = (0..numbers.len()).find(|&layer| numbers[layer] != 0 && is_stuck(layer)) {
                // Two numbers can join into that of no group. PuzzleScript then starts the turn again, once.
                failed |= if numbers[layer] <= program.rigid_groups { 1 << numbers[layer] } else { 1 };
            }
            numbers.fill(0);
        }
        failed
    }
}
