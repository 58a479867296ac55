//! The state that every step of a tick works on: cells, their stocks, and which cells touch.

use super::Entry;
use crate::cellular::fixture::MOST_SLOTS;
use crate::cellular::{Cell, CellKind, Engine, Fixture, Role, Slot};
use crate::grid::Tile;

/// No cell, edge or resource.
pub(super) const NONE: u32 = u32::MAX;

/// The tick of something that has not happened. The first tick is 1.
pub(super) const NEVER: u32 = 0;

/// The ceiling of a slot that takes any payment: far above what four edges can bring in a round.
const UNLIMITED: i64 = 1 << 40;

/// What a myco's slot holds when it is installed, and at most.
const RELAY_QUANTITY: i32 = 250;
pub(super) const RELAY_CAPACITY: i32 = 500;

/// A slot, with its role turned into the bounds that trading uses.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Stock {
    pub quantity: i32,
    /// It can spare what it holds above this.
    pub keep: i32,
    /// It wants what it lacks of this. Negative unless it is a need.
    pub target: i32,
    pub capacity: i32,
    /// It has room for what it lacks of this.
    pub ceiling: i64,
    /// What the round in progress has promised to it, and from it.
    pub incoming: i64,
    pub outgoing: i32,
    pub resource: u32,
    pub role: Role,
}

impl Stock {
    /// Pads a cell to four slots, and takes no part in anything.
    const ABSENT: Stock = Stock {
        quantity: 0,
        keep: 0,
        target: -1,
        capacity: 0,
        ceiling: 0,
        incoming: 0,
        outgoing: 0,
        resource: NONE,
        role: Role::AcceptOnly,
    };

    fn of(slot: &Slot, reacts: bool, engine: &Engine) -> Stock {
        let capacity = i64::from(slot.capacity);
        let (keep, target, ceiling) = match slot.role {
            Role::SourceOutput => (i32::from(reacts), -1, UNLIMITED),
            Role::Need => {
                (engine.reserve, slot.capacity.min(engine.desired), if engine.overflow { UNLIMITED } else { capacity })
            }
            Role::AcceptOnly | Role::Catalyst => (0, -1, capacity),
        };
        let Slot { quantity, capacity, role, resource } = *slot;
        Stock { quantity, keep, target, capacity, ceiling, resource: resource as u32, role, ..Stock::ABSENT }
    }

    fn relay(resource: u32) -> Stock {
        Stock {
            quantity: RELAY_QUANTITY,
            target: RELAY_CAPACITY,
            capacity: RELAY_CAPACITY,
            ceiling: RELAY_CAPACITY.into(),
            resource,
            role: Role::Need,
            ..Stock::ABSENT
        }
    }

    /// Adds what fits, and says whether some did not.
    #[inline]
    pub fn add(&mut self, amount: i32) -> bool {
        let room = self.capacity - self.quantity;
        self.quantity += amount.min(room);
        amount > room
    }
}

/// A cell apart from its stocks. Each mask has a bit for each slot.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Body {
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

impl Body {
    pub fn is_myco(&self) -> bool {
        self.kind != CellKind::Standard
    }
}

#[derive(Clone, Copy, Debug)]
struct Source {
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
pub(super) struct Board {
    pub engine: Engine,
    pub clock: u32,
    pub bodies: Vec<Body>,
    pub stocks: Vec<[Stock; MOST_SLOTS]>,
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
    sources: Vec<Source>,
    /// What each cell's slots hold in the file.
    loaded: Vec<[i32; MOST_SLOTS]>,
    /// Scratch: the cells in reading order, each below its tile.
    order: Vec<u64>,
}

impl Board {
    pub fn new() -> Board {
        Board {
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
        self.traded_at.resize(fixture.resources.len(), NEVER);
        self.bodies.reserve(fixture.cells.len());
        self.stocks.reserve(fixture.cells.len());
        for cell in &fixture.cells {
            self.add_cell(cell);
        }
    }

    fn add_cell(&mut self, cell: &Cell) {
        let slots = if cell.is_myco() { &[][..] } else { &cell.slots };
        let needs = mask(slots.iter().map(|slot| slot.role == Role::Need));
        let spends = if needs == 0 { 0 } else { mask(slots.iter().map(|slot| slot.role != Role::AcceptOnly)) };
        let mut stocks = [Stock::ABSENT; MOST_SLOTS];
        for (stock, slot) in stocks.iter_mut().zip(slots) {
            *stock = Stock::of(slot, needs != 0, &self.engine);
        }
        for supply in &cell.sources {
            if let Some(slot) = slots.iter().position(|slot| slot.resource == supply.resource) {
                let (cell, interval) = (self.bodies.len() as u32, supply.interval as u32);
                self.sources.push(Source { cell, slot: slot as u8, quantity: supply.quantity, interval });
            }
        }
        self.loaded.push(stocks.map(|stock| stock.quantity));
        self.stocks.push(stocks);
        self.bodies.push(Body { kind: cell.kind, slots: slots.len() as u8, needs, spends, ..Body::default() });
    }

    /// Goes back to tick 0, with every myco bare.
    pub fn start(&mut self, layout: &[Tile], entry: Entry) {
        (self.clock, self.swaps, self.reactions) = (0, 0, 0);
        self.traded_at.fill(NEVER);
        for ((body, stocks), loaded) in self.bodies.iter_mut().zip(&mut self.stocks).zip(&self.loaded) {
            if body.is_myco() {
                (body.slots, body.needs, *stocks) = (0, 0, [Stock::ABSENT; MOST_SLOTS]);
            }
            for (stock, &quantity) in stocks.iter_mut().zip(loaded) {
                stock.quantity = if entry == Entry::Loaded { quantity } else { 0 };
            }
            let held = held(stocks);
            *body = Body { empty: body.needs & !held, fed: held, lit_at: NEVER, strain: 0, ..*body };
        }
        self.connect(layout);
    }

    /// Finds the edges by sorting the cells, so that the board's area costs nothing.
    fn connect(&mut self, layout: &[Tile]) {
        const COLUMN: u64 = 1 << 24;
        const ROW: u64 = 1 << 44;
        let Board { order, neighbours, edges_of, edges, .. } = self;
        order.clear();
        order.extend((0..).zip(layout).map(|(cell, tile)| tile.y as u64 * ROW + tile.x as u64 * COLUMN + cell));
        order.sort_unstable();
        order.push(u64::MAX);
        for table in [&mut *neighbours, &mut *edges_of] {
            table.clear();
            table.resize(layout.len(), [NONE; 4]);
        }
        edges.clear();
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

    /// The slots that a cell has, without the padding.
    pub fn slots(&self, cell: usize) -> &[Stock] {
        &self.stocks[cell][..self.bodies[cell].slots.into()]
    }

    /// Gives a myco fresh slots for these resources, and says whether that changed anything.
    pub fn install(&mut self, cell: usize, pick: &[u32]) -> bool {
        let stocks = std::array::from_fn(|slot| pick.get(slot).map_or(Stock::ABSENT, |&picked| Stock::relay(picked)));
        let body = &mut self.bodies[cell];
        (body.slots, body.needs, body.empty) = (pick.len() as u8, (1 << pick.len()) - 1, 0);
        std::mem::replace(&mut self.stocks[cell], stocks) != stocks
    }

    pub fn produce(&mut self) {
        for source in &self.sources {
            if source.interval == 1 || self.clock.is_multiple_of(source.interval) {
                let cell = source.cell as usize;
                let spilt = self.stocks[cell][usize::from(source.slot) % MOST_SLOTS].add(source.quantity);
                self.bodies[cell].strain += 2 * u64::from(spilt);
            }
        }
    }

    /// Reactions and strain. Glow needs no fading, as it is reckoned from the tick on which it was set.
    pub fn react(&mut self) {
        for (body, stocks) in self.bodies.iter_mut().zip(&mut self.stocks) {
            let before = held(stocks);
            body.fed |= before;
            if body.spends != 0 && body.spends & !before == 0 {
                for (slot, stock) in stocks.iter_mut().enumerate() {
                    stock.quantity -= i32::from(body.spends >> slot & 1);
                }
                body.lit_at = self.clock;
                self.reactions += 1;
            } else {
                body.strain += u64::from((body.needs & body.spends & !before).count_ones());
            }
            body.empty = body.needs & !held(stocks);
        }
    }

    /// What is left of a cell's glow.
    pub fn glow(&self, body: &Body) -> u32 {
        if body.lit_at == NEVER { 0 } else { (self.engine.glow_ttl as u32).saturating_sub(self.clock - body.lit_at) }
    }

    pub fn is_glowing(&self, body: &Body) -> bool {
        body.kind == CellKind::WhiteMyco || self.glow(body) > 0
    }

    /// The first tick whose swaps are still recent.
    pub fn horizon(&self) -> u32 {
        self.clock.saturating_sub(self.engine.window as u32).max(NEVER + 1)
    }
}

fn mask(bits: impl Iterator<Item = bool>) -> u8 {
    bits.enumerate().fold(0, |mask, (slot, bit)| mask | u8::from(bit) << slot)
}

/// The slots that hold something.
#[inline]
fn held(stocks: &[Stock; MOST_SLOTS]) -> u8 {
    mask(stocks.iter().map(|stock| stock.quantity > 0))
}
