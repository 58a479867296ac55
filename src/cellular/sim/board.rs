//! The state that every step of a tick works on: cells, their stocks, and which cells touch.

use std::hint::select_unpredictable;

use super::Entry;
use super::stock::{Stock, mask};
use crate::cellular::fixture::MOST_SLOTS;
use crate::cellular::{Cell, CellKind, Engine, Fixture, Role, Slot};
use crate::grid::Tile;

/// No cell, edge or resource.
pub(super) const NONE: u32 = u32::MAX;

/// The tick of something that has not happened. The first tick is 1.
pub(super) const NEVER: u32 = 0;

/// Each mask of slots, as a 1 or a 0 for each slot.
const BITS: [[i32; MOST_SLOTS]; 16] = {
    let (mut bits, mut mask) = ([[0; MOST_SLOTS]; 16], 0);
    while mask < 16 {
        bits[mask as usize] = [mask & 1, mask >> 1 & 1, mask >> 2 & 1, mask >> 3];
        mask += 1;
    }
    bits
};

/// A cell apart from its stocks. Each mask has a bit for each slot.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct CellState {
    pub kind: CellKind,
    pub slots: u8,
    pub needs: u8,
    /// The slots that a reaction takes from; none if the cell cannot react.
    spends: u8,
    /// The needs that hold nothing, as of the end of the last tick.
    pub empty: u8,
    /// The slots that have ever held something.
    pub fed: u8,
    /// When its glow was last set: by a reaction, or for a red myco by a swap.
    pub lit_at: u32,
    pub strain: u64,
}

impl CellState {
    pub fn is_myco(&self) -> bool {
        self.kind != CellKind::Standard
    }
}

#[derive(Clone, Copy, Debug)]
struct SlotSource {
    cell: u32,
    slot: u8,
    quantity: i32,
    interval: u32,
}

/// Two cells that touch, in reading order.
#[derive(Clone, Copy, Debug)]
pub(super) struct Contact {
    pub cells: [u32; 2],
    pub last_swap: u32,
}

#[derive(Clone, Debug)]
pub(super) struct RunState {
    pub engine: Engine,
    pub clock: u32,
    pub bodies: Vec<CellState>,
    pub stocks: Vec<Stock>,
    /// For each cell: up, left, right and down.
    pub neighbours: Vec<[u32; 4]>,
    /// For each cell, the edges that lead to those neighbours.
    pub edges_of: Vec<[u32; 4]>,
    /// In edge order.
    pub edges: Vec<Contact>,
    /// For each resource, when it last changed hands.
    pub traded_at: Vec<u32>,
    pub swaps: u64,
    pub reactions: u64,
    sources: Vec<SlotSource>,
    red_mycos: Vec<usize>,
    /// What each cell's slots hold in the file.
    loaded: Vec<[i32; MOST_SLOTS]>,
    /// Scratch: the cells in reading order.
    order: Vec<u64>,
}

impl RunState {
    pub fn new() -> RunState {
        RunState {
            engine: Engine::DEFAULT,
            clock: 0,
            bodies: Vec::new(),
            stocks: Vec::new(),
            neighbours: Vec::new(),
            edges_of: Vec::new(),
            edges: Vec::new(),
            traded_at: Vec::new(),
            swaps: 0,
            reactions: 0,
            sources: Vec::new(),
            red_mycos: Vec::new(),
            loaded: Vec::new(),
            order: Vec::new(),
        }
    }

    pub fn bind(&mut self, fixture: &Fixture) {
        self.engine = fixture.engine;
        self.bodies.clear();
        self.stocks.clear();
        self.loaded.clear();
        self.sources.clear();
        self.red_mycos.clear();
        self.traded_at.resize(fixture.resources.len(), NEVER);
        self.bodies.reserve(fixture.cells.len());
        self.stocks.reserve(fixture.cells.len());
        self.loaded.reserve(fixture.cells.len());
        self.sources.reserve(fixture.cells.len());
        for cell in &fixture.cells {
            self.add_cell(cell);
        }
    }

    fn add_cell(&mut self, cell: &Cell) {
        let slots = if cell.is_myco() { &[][..] } else { &cell.slots };
        let stock = Stock::of(slots, &self.engine);
        let needs = mask(&stock.role, |role| role == Role::Need as i32);
        let spends = if needs == 0 { 0 } else { mask(&stock.role, |role| role != Role::AcceptOnly as i32) };
        if cell.kind == CellKind::RedMyco {
            self.red_mycos.push(self.bodies.len());
        }
        for supply in &cell.sources {
            if let Some(slot) = slots.iter().position(|slot| slot.resource == supply.resource) {
                let (cell, interval) = (self.bodies.len() as u32, supply.interval as u32);
                self.sources.push(SlotSource { cell, slot: slot as u8, quantity: supply.quantity, interval });
            }
        }
        self.loaded.push(stock.quantity);
        self.stocks.push(stock);
        self.bodies.push(CellState {
            kind: cell.kind,
            slots: slots.len() as u8,
            needs,
            spends,
            ..CellState::default()
        });
    }

    /// Goes back to tick 0, with every myco bare.
    pub fn start(&mut self, entry: Entry) {
        (self.clock, self.swaps, self.reactions) = (0, 0, 0);
        self.traded_at.fill(NEVER);
        for ((body, stock), &loaded) in self.bodies.iter_mut().zip(&mut self.stocks).zip(&self.loaded) {
            if body.is_myco() {
                (body.slots, body.needs, *stock) = (0, 0, Stock::BARE);
            }
            stock.quantity = if entry == Entry::Loaded { loaded } else { [0; MOST_SLOTS] };
            let held = stock.held();
            *body = CellState { empty: body.needs & !held, fed: held, lit_at: NEVER, strain: 0, ..*body };
        }
        self.edges.iter_mut().for_each(|edge| edge.last_swap = NEVER);
    }

    /// Finds the edges by sorting the cells, so that the board's area costs nothing. Each is packed below its tile.
    pub fn connect(&mut self, layout: &[Tile]) {
        const COLUMN: u64 = 1 << 24;
        const ROW: u64 = 1 << 44;
        let RunState { order, neighbours, edges_of, edges, .. } = self;
        order.clear();
        order.extend((0..).zip(layout).map(|(cell, tile)| tile.y as u64 * ROW + tile.x as u64 * COLUMN + cell));
        order.sort_unstable();
        order.push(u64::MAX);
        for table in [&mut *neighbours, &mut *edges_of] {
            table.clear();
            table.resize(layout.len(), [NONE; 4]);
        }
        edges.clear();
        edges.reserve(2 * layout.len());
        let mut below = 0;
        for pair in order.windows(2) {
            let (tile, cell) = (pair[0] & !(COLUMN - 1), (pair[0] % COLUMN) as usize);
            while order[below] < tile + ROW {
                below += 1;
            }
            for (direction, found, wanted) in [(2, pair[1], tile + COLUMN), (3, order[below], tile + ROW)] {
                if found & !(COLUMN - 1) == wanted {
                    let (other, edge) = ((found % COLUMN) as usize, edges.len() as u32);
                    (neighbours[cell][direction], edges_of[cell][direction]) = (other as u32, edge);
                    (neighbours[other][3 - direction], edges_of[other][3 - direction]) = (cell as u32, edge);
                    edges.push(Contact { cells: [cell as u32, other as u32], last_swap: NEVER });
                }
            }
        }
    }

    /// The cells that touch this one, in neighbour order.
    pub fn around(&self, cell: usize) -> impl Iterator<Item = usize> + use<> {
        self.neighbours[cell].into_iter().filter(|&other| other != NONE).map(|other| other as usize)
    }

    /// The resources of a cell's slots.
    #[inline]
    pub fn resources(&self, cell: usize) -> &[u32] {
        &self.stocks[cell].resource[..self.bodies[cell].slots.into()]
    }

    #[inline]
    pub fn slots(&self, cell: usize) -> impl Iterator<Item = Slot> {
        let stock = &self.stocks[cell];
        (0..self.resources(cell).len()).map(|at| stock.slot(at))
    }

    /// Gives a myco fresh slots for these resources, and says whether that changed anything.
    pub fn install(&mut self, cell: usize, pick: &[u32]) -> bool {
        let stock = Stock::relaying(pick);
        let body = &mut self.bodies[cell];
        (body.slots, body.needs, body.empty) = (pick.len() as u8, (1 << pick.len()) - 1, 0);
        std::mem::replace(&mut self.stocks[cell], stock) != stock
    }

    pub fn sources_repeat_after(&self, ticks: u32) -> bool {
        self.sources.iter().all(|source| ticks.is_multiple_of(source.interval))
    }

    pub fn produce(&mut self) {
        for source in &self.sources {
            if source.interval == 1 || self.clock.is_multiple_of(source.interval) {
                let cell = source.cell as usize;
                let spilt = self.stocks[cell].add(usize::from(source.slot) % MOST_SLOTS, source.quantity);
                self.bodies[cell].strain += 2 * u64::from(spilt);
            }
        }
    }

    /// Reactions, strain and the glow of red mycos.
    ///
    /// Glow needs no fading, as it is reckoned from the tick on which it was set.
    pub fn react(&mut self) {
        let (clock, mut reactions) = (self.clock, 0);
        for (body, stock) in self.bodies.iter_mut().zip(&mut self.stocks) {
            let held = stock.held();
            let lacking = body.spends & !held;
            let spent = select_unpredictable(lacking == 0, body.spends, 0);
            let amounts = &BITS[usize::from(spent) % BITS.len()];
            stock.quantity = std::array::from_fn(|at| stock.quantity[at] - amounts[at]);
            body.lit_at = select_unpredictable(spent != 0, clock, body.lit_at);
            body.strain += u64::from((lacking & body.needs).count_ones());
            (body.fed, body.empty) = (body.fed | held, body.needs & !stock.held());
            reactions += u64::from(spent != 0);
        }
        self.reactions += reactions;
        for &myco in &self.red_mycos {
            let edges = self.edges_of[myco].iter().filter_map(|&edge| self.edges.get(edge as usize));
            self.bodies[myco].lit_at = edges.fold(NEVER, |last, edge| last.max(edge.last_swap));
        }
    }

    /// What is left of a cell's glow.
    pub fn glow(&self, body: &CellState) -> u32 {
        if body.lit_at == NEVER { 0 } else { (self.engine.glow_ttl as u32).saturating_sub(self.clock - body.lit_at) }
    }

    pub fn is_glowing(&self, body: &CellState) -> bool {
        body.kind == CellKind::WhiteMyco || self.glow(body) > 0
    }

    /// The first tick whose swaps are still recent.
    pub fn horizon(&self) -> u32 {
        self.clock.saturating_sub(self.engine.window as u32).max(NEVER + 1)
    }
}
