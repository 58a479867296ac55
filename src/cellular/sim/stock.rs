//! A cell's four slots, with their roles turned into the bounds that trading uses.

use crate::cellular::fixture::MOST_SLOTS;
use crate::cellular::{Engine, Role, Slot};

/// The resource of a slot that a cell does not have.
const ABSENT: u32 = u32::MAX;

/// The ceiling of a slot that takes any payment.
pub(super) const UNLIMITED: i32 = -1;

/// What a myco's slot holds when it is installed, and at most.
const RELAY_QUANTITY: i32 = 250;
pub(super) const RELAY_CAPACITY: i32 = 500;

const ROLES: [Role; 4] = [Role::SourceOutput, Role::Need, Role::AcceptOnly, Role::Catalyst];

/// A field is a row of four, so that one vector instruction covers a cell. Absent slots take no part in anything.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(align(16))]
pub(super) struct Stock {
    pub quantity: [i32; MOST_SLOTS],
    /// What the round in progress has promised from a slot, and to it.
    pub outgoing: [i32; MOST_SLOTS],
    pub incoming: [i32; MOST_SLOTS],
    /// A slot can spare what it holds above this.
    pub keep: [i32; MOST_SLOTS],
    /// It wants what it lacks of this, which is 0 unless it is a need.
    pub target: [i32; MOST_SLOTS],
    /// It has room for what it lacks of this, unless that is [`UNLIMITED`].
    pub ceiling: [i32; MOST_SLOTS],
    pub capacity: [i32; MOST_SLOTS],
    /// Its [`Role`], as a number.
    pub role: [i32; MOST_SLOTS],
    pub resource: [u32; MOST_SLOTS],
}

impl Stock {
    pub const BARE: Stock = Stock {
        quantity: [0; MOST_SLOTS],
        outgoing: [0; MOST_SLOTS],
        incoming: [0; MOST_SLOTS],
        keep: [0; MOST_SLOTS],
        target: [0; MOST_SLOTS],
        ceiling: [0; MOST_SLOTS],
        capacity: [0; MOST_SLOTS],
        role: [Role::AcceptOnly as i32; MOST_SLOTS],
        resource: [ABSENT; MOST_SLOTS],
    };

    /// A standard cell's.
    pub fn of(slots: &[Slot], engine: &Engine) -> Stock {
        let has_need = slots.iter().any(|slot| slot.role == Role::Need);
        let mut stock = Stock::BARE;
        for (at, &Slot { resource, role, quantity, capacity }) in (0..MOST_SLOTS).zip(slots) {
            (stock.keep[at], stock.target[at], stock.ceiling[at]) = match role {
                Role::SourceOutput => (i32::from(has_need), 0, UNLIMITED),
                Role::Need if engine.overflow => (engine.reserve, capacity.min(engine.desired), UNLIMITED),
                Role::Need => (engine.reserve, capacity.min(engine.desired), capacity),
                Role::AcceptOnly | Role::Catalyst => (0, 0, capacity),
            };
            (stock.quantity[at], stock.capacity[at]) = (quantity, capacity);
            (stock.role[at], stock.resource[at]) = (role as i32, resource as u32);
        }
        stock
    }

    /// A myco's, as it is installed.
    pub fn relaying(resources: &[u32]) -> Stock {
        let mut stock = Stock::BARE;
        for (at, &resource) in (0..MOST_SLOTS).zip(resources) {
            (stock.target[at], stock.ceiling[at], stock.capacity[at]) =
                (RELAY_CAPACITY, RELAY_CAPACITY, RELAY_CAPACITY);
            (stock.quantity[at], stock.role[at], stock.resource[at]) = (RELAY_QUANTITY, Role::Need as i32, resource);
        }
        stock
    }

    #[inline]
    pub fn slot(&self, at: usize) -> Slot {
        let (resource, role) = (self.resource[at] as usize, ROLES[self.role[at] as usize % ROLES.len()]);
        Slot { resource, role, quantity: self.quantity[at], capacity: self.capacity[at] }
    }

    /// A bit for each slot that is for this resource.
    #[inline]
    pub fn holding(&self, resource: u32) -> u8 {
        mask(&self.resource, |held| held == resource)
    }

    /// A bit for each slot that holds something.
    #[inline]
    pub fn held(&self) -> u8 {
        mask(&self.quantity, |quantity| quantity > 0)
    }

    /// The rules' *spare*, without its floor of 0. It counts the round's promises if `PROMISED`, as do the next two.
    #[inline]
    pub fn spare<const PROMISED: bool>(&self, at: usize) -> i64 {
        let left = self.quantity[at] - if PROMISED { self.outgoing[at] } else { 0 };
        i64::from(left - self.keep[at])
    }

    #[inline]
    pub fn want<const PROMISED: bool>(&self, at: usize) -> i64 {
        i64::from(self.target[at]) - self.filled::<PROMISED>(at)
    }

    #[inline]
    pub fn room<const PROMISED: bool>(&self, at: usize) -> i64 {
        // Read as unsigned, an unlimited ceiling is more than any swap above the fullest slot.
        i64::from(self.ceiling[at] as u32) - self.filled::<PROMISED>(at)
    }

    #[inline]
    fn filled<const PROMISED: bool>(&self, at: usize) -> i64 {
        i64::from(self.quantity[at] + if PROMISED { self.incoming[at] } else { 0 })
    }

    /// Notes that an amount is on its way. What would pass the capacity is left out: it could change no decision.
    #[inline]
    pub fn expect(&mut self, at: usize, amount: i32) {
        self.incoming[at] += amount.min(self.capacity[at] - self.quantity[at] - self.incoming[at]);
    }

    /// Adds what fits, and says whether some did not.
    #[inline]
    pub fn add(&mut self, at: usize, amount: i32) -> bool {
        let room = self.capacity[at] - self.quantity[at];
        self.quantity[at] += amount.min(room);
        amount > room
    }
}

/// A bit for each slot that passes a test.
#[inline]
pub(super) fn mask<T: Copy>(&[a, b, c, d]: &[T; MOST_SLOTS], test: impl Fn(T) -> bool) -> u8 {
    u8::from(test(a)) | u8::from(test(b)) << 1 | u8::from(test(c)) << 2 | u8::from(test(d)) << 3
}
