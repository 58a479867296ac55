//! The states that a search has met, packed, and the pushes between them. Both searches walk this graph.
//!
//! A state is a run of words: a word for each block, then a word for each break block that is gone, both sorted. The
//! player's region matters only for which sides of the blocks it touches, so each block's word has a bit for each
//! side that is free but out of his reach. That spares most of the walking:
//!
//! - He can follow a block to the side that he pushed, so a known state in which he reaches that side is the same
//!   state, with no walk at all.
//! - If he reached every side before a push, and can still get round the block that moved, he reaches every side.

use hashbrown::HashTable;

use crate::grid::Direction;
use crate::ice::field::{Field, FieldCell, Glide};
use crate::ice::{Board, Player, Push};
use crate::limits;

/// A state's number, in the order of meeting. The start is 0.
pub(super) type Id = u32;

/// A bit for each direction whose push the player cannot walk to.
const BARRED: u32 = 0xf;
/// Singles out one block: see [`Aim`].
const MARK: u32 = 0x10;
const CELL_SHIFT: u32 = 5;

/// The memory allowed for each state of the budget. One with 3 blocks and 8 broken tiles takes about 100 bytes.
const BYTES_A_STATE: u64 = 128;
/// A small budget still has room for some states of many blocks.
const LEAST_BYTES: u64 = 4 << 20;
/// The walking allowed for each state of the budget, in words of 64 tiles. Usual boards take a hundredth of this; it
/// keeps the time in bounds on huge ones, where one walk can cost as much as a thousand states.
const WALKING_A_STATE: u64 = 2000;
/// A state's node, its share of the table while that grows, its place in a queue and its count of ways.
const OVERHEAD_BYTES: u64 = size_of::<SearchNode>() as u64 + 28;

/// What counts as winning.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::ice) enum Aim {
    /// Every block in a goal.
    All,
    /// The same, but a block that has been pushed, and so marked, must reach a goal before another is touched.
    BlockByBlock,
    /// The marked block, of this number, in a goal.
    Only(usize),
}

#[derive(Clone, Copy, Default)]
struct SearchNode {
    offset: u32,
    blocks: u32,
    broken: u32,
    /// Of the blocks and the broken tiles, without the player.
    hash: u32,
    /// The best way here so far: its length, the state before, and the cell and direction of its last push.
    pushes: u32,
    parent: Id,
    push: u32,
}

/// A legal push in the current state.
#[derive(Clone, Copy)]
pub(super) struct LegalPush {
    index: usize,
    direction: Direction,
    pub from: FieldCell,
    pub glide: Glide,
    pub marked: bool,
}

pub(super) struct Space {
    pub field: Field,
    walks: bool,
    /// The start has no player, so its free sides may lie in different regions.
    starts_anywhere: bool,
    aim: Aim,
    nodes: Vec<SearchNode>,
    words: Vec<u32>,
    table: HashTable<Id>,
    /// The state that stands on the field.
    current: Id,
    /// The words of the state that is being looked up.
    key: Vec<u32>,
    sides: Vec<FieldCell>,
}

impl Default for Space {
    fn default() -> Space {
        let (field, nodes, words, table, key, sides) = Default::default();
        Space { field, walks: true, starts_anywhere: false, aim: Aim::All, nodes, words, table, current: 0, key, sides }
    }
}

impl Space {
    /// Forgets every state but this board's start, which becomes the current one.
    pub fn load(&mut self, board: &Board, player: Player, aim: Aim) {
        self.field.load(board);
        self.walks = player == Player::Walk;
        self.starts_anywhere = self.walks && board.start.is_none();
        self.aim = aim;
        self.nodes.clear();
        self.words.clear();
        self.table.clear();
        self.key.clear();
        for (number, &block) in board.blocks.iter().enumerate() {
            let cell = self.field.cell(block);
            self.field.toggle_block(cell);
            self.key.push(cell << CELL_SHIFT | if aim == Aim::Only(number) { MARK } else { 0 });
        }
        self.key.sort_unstable();
        let hash = self.key.iter().fold(0, |hash, &word| hash ^ block_hash(word));
        let blocks = self.key.len();
        if let Some(start) = board.start.filter(|_| self.walks) {
            self.note_reach(self.field.cell(start), blocks, None);
        }
        self.add(SearchNode { blocks: blocks as u32, hash, ..SearchNode::default() });
        if self.starts_anywhere {
            self.table.clear();
        }
        self.current = 0;
    }

    pub fn len(&self) -> usize {
        self.nodes.len()
    }

    /// Whether the states, and `more_bytes` that the search holds besides, are past a budget.
    #[inline]
    pub fn exceeds(&self, max_states: u64, more_bytes: usize) -> bool {
        let states = self.nodes.len() as u64;
        let bytes = states * OVERHEAD_BYTES + self.words.len() as u64 * 4 + more_bytes as u64;
        states > max_states
            || bytes > max_states.saturating_mul(BYTES_A_STATE).clamp(LEAST_BYTES, limits::SOLVER_BYTES)
            || self.field.walked > max_states.saturating_mul(WALKING_A_STATE)
    }

    /// The length of the best known way to a state.
    #[inline]
    pub fn pushes(&self, id: Id) -> u32 {
        self.nodes[id as usize].pushes
    }

    /// The current state's blocks, each with whether it is marked.
    #[inline]
    pub fn blocks(&self) -> impl ExactSizeIterator<Item = (FieldCell, bool)> {
        self.block_words().iter().map(|&word| (word >> CELL_SHIFT, word & MARK != 0))
    }

    /// The cells of a state's blocks.
    pub fn cells_of(&self, id: Id) -> impl Iterator<Item = FieldCell> {
        let node = &self.nodes[id as usize];
        self.words[node.offset as usize..][..node.blocks as usize].iter().map(|word| word >> CELL_SHIFT)
    }

    #[inline]
    fn block_words(&self) -> &[u32] {
        let node = &self.nodes[self.current as usize];
        &self.words[node.offset as usize..][..node.blocks as usize]
    }

    /// Makes a state the current one.
    pub fn enter(&mut self, id: Id) {
        let parts = |id: Id| {
            let node = self.nodes[id as usize];
            let (blocks, rest) = self.words[node.offset as usize..].split_at(node.blocks as usize);
            (blocks, &rest[..node.broken as usize])
        };
        let ((old_blocks, old_broken), (blocks, broken)) = (parts(self.current), parts(id));
        // A block may rest where a break block was, so blocks come off first and go on last.
        old_blocks.iter().for_each(|word| self.field.toggle_block(word >> CELL_SHIFT));
        let shared = old_broken.iter().zip(broken).take_while(|(old, new)| old == new).count();
        old_broken[shared..].iter().chain(&broken[shared..]).for_each(|&cell| self.field.toggle_break(cell));
        blocks.iter().for_each(|word| self.field.toggle_block(word >> CELL_SHIFT));
        self.current = id;
    }

    /// The current state's legal pushes, less those that end on a cell that is not `wanted`. They are listed at the
    /// front of `buffer`.
    #[inline]
    pub fn moves(&self, buffer: &mut Vec<LegalPush>, wanted: impl Fn(FieldCell) -> bool) -> usize {
        let blocks = self.block_words();
        let committed = self.aim == Aim::BlockByBlock && blocks.iter().any(|word| word & MARK != 0);
        if buffer.len() < blocks.len() * 4 {
            let glide = Glide { to: 0, sinks: false, breaks: false };
            buffer.resize(
                blocks.len() * 4,
                LegalPush { index: 0, direction: Direction::Up, from: 0, glide, marked: false },
            );
        }
        let mut count = 0;
        for (index, &word) in blocks.iter().enumerate().filter(|&(_, word)| !committed || word & MARK != 0) {
            let (from, marked) = (word >> CELL_SHIFT, word & MARK != 0);
            // Which pushes are legal is as good as random, so each is written down and counted without a branch.
            for direction in Direction::ALL {
                let glide = self.field.glide(from, direction);
                let can_push = (word & (1 << direction as u32) == 0)
                    & self.field.can_stand(self.field.step(from, direction.opposite()));
                buffer[count] = LegalPush { index, direction, from, glide, marked };
                count += usize::from(can_push & (glide.to != from) & wanted(glide.to));
            }
        }
        count
    }

    #[inline]
    pub fn wins(&self, step: &LegalPush) -> bool {
        step.glide.sinks && if let Aim::Only(_) = self.aim { step.marked } else { self.block_words().len() == 1 }
    }

    /// The state that a push leads to, and whether this is the shortest way to it yet.
    pub fn follow(&mut self, step: &LegalPush) -> (Id, bool) {
        let (child, moved) = self.pack(step);
        let blocks = child.blocks as usize;
        let player = self.field.follow(step.from, step.direction, step.glide.to);
        let side = moved
            .filter(|_| self.field.step(player, step.direction) == step.glide.to)
            .map(|index| (index, 1 << step.direction as u32));
        let known = if self.walks && side.is_none() {
            self.walk_after(step, player, blocks, moved);
            self.find(&child, |stored, key| stored.iter().zip(key).all(|(a, b)| a == b))
        } else {
            let (index, bit) = side.unwrap_or((0, 0));
            let alike = |(stored, word): (&u32, &u32)| stored & !BARRED == *word;
            self.find(&child, |stored, key| stored[index] & bit == 0 && stored.iter().zip(key).all(alike))
        };
        if let Some(id) = known {
            let node = &mut self.nodes[id as usize];
            let shorter = child.pushes < node.pushes;
            if shorter {
                *node = SearchNode { offset: node.offset, ..child };
            }
            return (id, shorter);
        }
        if self.walks && side.is_some() {
            self.walk_after(step, player, blocks, moved);
        }
        (self.add(child), true)
    }

    /// Writes the state after a push into `key`, with no side barred. Returns its node, and the moved block's place.
    #[inline]
    fn pack(&mut self, step: &LegalPush) -> (SearchNode, Option<usize>) {
        let parent = self.nodes[self.current as usize];
        let (blocks, rest) = self.words[parent.offset as usize..].split_at(parent.blocks as usize);
        let push = step.from << 2 | step.direction as u32;
        let mut child = SearchNode { pushes: parent.pushes + 1, parent: self.current, push, ..parent };
        child.hash ^= block_hash(blocks[step.index]);
        self.key.clear();
        for (index, word) in blocks.iter().enumerate() {
            if index != step.index {
                self.key.push(word & !BARRED);
            }
        }
        let mut moved = None;
        if step.glide.sinks {
            child.blocks -= 1;
        } else {
            let word =
                step.glide.to << CELL_SHIFT | if step.marked || self.aim == Aim::BlockByBlock { MARK } else { 0 };
            child.hash ^= block_hash(word);
            moved = Some(insert_sorted(&mut self.key, 0, word));
        }
        self.key.extend_from_slice(&rest[..parent.broken as usize]);
        if step.glide.breaks {
            let cell = self.field.step(step.glide.to, step.direction);
            child.hash ^= mix(!cell);
            child.broken += 1;
            insert_sorted(&mut self.key, child.blocks as usize, cell);
        }
        (child, moved)
    }

    /// The state with the broken tiles of `key`, whose blocks `same` accepts.
    #[inline]
    fn find(&self, child: &SearchNode, same: impl Fn(&[u32], &[u32]) -> bool) -> Option<Id> {
        let (blocks, broken) = self.key.split_at(child.blocks as usize);
        let matches = |&id: &Id| {
            let node = &self.nodes[id as usize];
            (node.hash, node.blocks, node.broken) == (child.hash, child.blocks, child.broken) && {
                let (stored, rest) = self.words[node.offset as usize..].split_at(blocks.len());
                same(stored, blocks) && rest.iter().zip(broken).all(|(a, b)| a == b)
            }
        };
        self.table.find(widen(child.hash), matches).copied()
    }

    fn add(&mut self, node: SearchNode) -> Id {
        let id = self.nodes.len() as Id;
        self.nodes.push(SearchNode { offset: self.words.len() as u32, ..node });
        self.words.extend_from_slice(&self.key);
        self.table.insert_unique(widen(node.hash), id, |&id| widen(self.nodes[id as usize].hash));
        id
    }

    /// Bars in `key` the sides that the player cannot reach after a push.
    fn walk_after(&mut self, step: &LegalPush, player: FieldCell, blocks: usize, moved: Option<usize>) {
        let reached_all =
            !(self.starts_anywhere && self.current == 0) && self.block_words().iter().all(|word| word & BARRED == 0);
        if reached_all && step.glide.sinks {
            return;
        }
        self.field.toggle_glide_for_player(step.from, step.direction, step.glide);
        let is_beside = self.field.step(player, step.direction) == step.glide.to;
        if !(reached_all && is_beside && self.field.is_walked_round(step.glide.to)) {
            self.note_reach(player, blocks, moved.filter(|_| reached_all));
        }
        self.field.toggle_glide_for_player(step.from, step.direction, step.glide);
    }

    /// Bars in `key` the sides out of reach from `player`. If he gets round the block `suspect`, none is.
    fn note_reach(&mut self, player: FieldCell, blocks: usize, suspect: Option<usize>) {
        let field = &mut self.field;
        self.sides.clear();
        for word in &self.key[suspect.map_or(0..blocks, |index| index..index + 1)] {
            for direction in Direction::ALL {
                let side = field.step(word >> CELL_SHIFT, direction);
                if field.can_stand(side) {
                    self.sides.push(side);
                }
            }
        }
        if field.flood(player, &self.sides) {
            return;
        }
        for word in &mut self.key[..blocks] {
            for direction in Direction::ALL {
                let stance = field.step(*word >> CELL_SHIFT, direction.opposite());
                *word |= u32::from(field.can_stand(stance) && !field.is_reached(stance)) << direction as u32;
            }
        }
    }

    /// The best known way to the current state, and then one more push.
    pub fn way_through(&self, last: &LegalPush) -> Vec<Push> {
        let mut pushes = vec![Push::new(self.field.tile(last.from), last.direction)];
        let mut id = self.current;
        while id != 0 {
            let node = self.nodes[id as usize];
            pushes.push(Push::new(self.field.tile(node.push >> 2), Direction::ALL[node.push as usize & 3]));
            id = node.parent;
        }
        pushes.reverse();
        pushes
    }
}

/// Inserts a word into the sorted words from `first` on, and returns its place.
#[inline]
fn insert_sorted(words: &mut Vec<u32>, first: usize, word: u32) -> usize {
    let mut place = words.len();
    words.push(word);
    while place > first && words[place - 1] > word {
        words.swap(place - 1, place);
        place -= 1;
    }
    place
}

#[inline]
fn block_hash(word: u32) -> u32 {
    mix(word & !BARRED)
}

/// Scatters a word's bits, so that the exclusive or of several is a fair hash of their set.
#[inline]
fn mix(word: u32) -> u32 {
    let product = widen(word);
    (widen((product >> 32) as u32 ^ product as u32) >> 32) as u32
}

#[inline]
fn widen(hash: u32) -> u64 {
    u64::from(hash).wrapping_mul(0x9e37_79b9_7f4a_7c15)
}
