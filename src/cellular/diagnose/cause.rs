//! From a lack to its cause: follow the route back from the starving cell to the hop that fails.

use rustc_hash::FxHashMap;

use super::ledger::{Account, Ledger, Rival};
use super::report::{Cause, Starving, listed};
use super::route::Routes;
use super::run::Run;
use crate::cellular::Role;
use crate::cellular::sim::{Hop, HopStanding};

/// Lacks that get a route. Each can cost a pass over the level, and the game's largest has under 300 needs.
const MOST_ROUTES: usize = 2000;

/// One lack, explained.
pub(super) struct Case {
    pub report: Starving,
    /// The hop whose offers fail, if the cause is on one.
    pub failing: Option<Hop>,
}

/// What is wrong at one place on a route.
struct Blockage {
    cause: Cause,
    message: String,
    stops_at: Option<usize>,
    failing: Option<Hop>,
}

impl Blockage {
    fn at(cell: usize, cause: Cause, message: String) -> Blockage {
        Blockage { cause, message, stops_at: Some(cell), failing: None }
    }
}

pub(super) struct Inquiry<'a> {
    run: &'a Run<'a>,
    ledger: &'a Ledger,
}

impl<'a> Inquiry<'a> {
    pub fn new(run: &'a Run<'a>, ledger: &'a Ledger) -> Inquiry<'a> {
        Inquiry { run, ledger }
    }

    pub fn cases(&self) -> Vec<Case> {
        let (run, mut reaches) = (self.run, FxHashMap::default());
        let case = |(nth, &(cell, resource)): (usize, &(usize, usize))| {
            let reach = reaches.entry(resource).or_insert_with(|| Routes::of(run, self.ledger, resource));
            let (route, Blockage { cause, message, stops_at, failing }) = self.trace(reach, cell, resource, nth);
            let report = Starving {
                cell_id: run.id(cell).into(),
                resource: run.name(resource).into(),
                cause,
                message,
                route: route.iter().filter(|_| nth < MOST_ROUTES).map(|&cell| run.id(cell).into()).collect(),
                stops_at: stops_at.map(|cell| run.id(cell).into()),
            };
            Case { report, failing }
        };
        run.lacks.iter().enumerate().map(case).collect()
    }

    fn trace(&self, reach: &Routes, cell: usize, resource: usize, nth: usize) -> (Vec<usize>, Blockage) {
        let (run, name, id) = (self.run, self.run.name(resource), self.run.id(cell));
        let unplaced = |cause, message| (Vec::new(), Blockage { cause, message, stops_at: None, failing: None });
        if run.producers[resource].is_empty() {
            return unplaced(Cause::NoProducer, format!("no cell has a source of {name}"));
        }
        if reach.includes(cell) {
            let route = reach.route_to(cell);
            let blockage = self.follow_back(&route, resource);
            return (route, blockage);
        }
        if nth >= MOST_ROUTES {
            return unplaced(Cause::NoRoute, format!("no chain of cells with a slot for {name} leads to {id}"));
        }
        let Some(bridge) = reach.bridge_to(run, cell) else {
            let distance = |&other: &usize| run.fixture.cells[other].tile.distance(run.fixture.cells[cell].tile);
            let producer = run.producers[resource].iter().copied().min_by_key(distance).unwrap_or(cell);
            let message = format!("no chain of touching cells joins {id} to {}, which makes {name}", run.id(producer));
            return (vec![producer, cell], Blockage::at(producer, Cause::NoRoute, message));
        };
        let gaps: Vec<usize> = bridge[1..].iter().copied().filter(|&at| run.slot(at, resource).is_none()).collect();
        let message = match gaps[..] {
            [] => format!("the mycos beyond {} never relay {name} at the same time", run.id(bridge[0])),
            [myco] if run.fixture.cells[myco].is_myco() => {
                let pick = listed(run.end.slots(myco).map(|slot| run.name(slot.resource)));
                format!("{name} would have to pass {}, which relays {pick}", run.id(myco))
            }
            [gap] => format!("{name} would have to pass {}, which has no slot for it", run.id(gap)),
            _ => format!("{name} would have to pass {}, which have no slot for it", run.ids(&gaps)),
        };
        let mut route = reach.route_to(bridge[0]);
        route.extend(&bridge[1..]);
        (route, Blockage::at(bridge[0], Cause::NoRoute, message))
    }

    /// Goes upstream for as long as the giver on a hop is itself going short.
    fn follow_back(&self, route: &[usize], resource: usize) -> Blockage {
        for (nth, pair) in route.windows(2).rev().enumerate() {
            let hop = Hop { from: pair[0], to: pair[1], resource };
            let Some(account) = self.ledger.account(hop.from, hop.to, resource) else { continue };
            if let Some(blockage) = self.obstacle(hop, account) {
                return blockage;
            }
            let is_satisfied = account.crossed + account.failed(HopStanding::NotWanted) > account.open / 2;
            if is_satisfied && nth > 0 {
                return self.used_up(hop.to, resource);
            }
            if let Some(blockage) = self.hoarding(hop.from, resource).filter(|_| account.crossed == 0) {
                return blockage;
            }
        }
        self.used_up(route[0], resource)
    }

    /// What stops a hop on most of the ticks on which there is something to send and reason to send it.
    fn obstacle(&self, hop: Hop, account: &Account) -> Option<Blockage> {
        let (run, Hop { from, to, resource }) = (self.run, hop);
        let (giver, taker, name) = (run.id(from), run.id(to), run.name(resource));
        if account.open <= run.span() / 2 && account.crossed < run.span() / 4 {
            let myco = if run.fixture.cells[to].is_myco() { taker } else { giver };
            let message = format!("{myco} relays {name} only {}", run.how_often(account.open));
            return Some(Blockage::at(from, Cause::NoRoute, message));
        }
        let buys = run.slot(to, resource).is_none_or(|slot| slot.role == Role::Need);
        let standings = [HopStanding::NotWanted, HopStanding::NoPayment, HopStanding::BelowFee, HopStanding::Offered];
        let failures = standings[usize::from(buys)..].iter().map(|&standing| (account.failed(standing), standing));
        if failures.clone().map(|(ticks, _)| ticks).sum::<u32>() <= account.crossed {
            return None;
        }
        let (ticks, standing) = failures.max()?;
        let often = run.how_often(ticks);
        let (cause, message) = match standing {
            HopStanding::Offered => (Cause::Outbid, self.outbidding(hop, account)),
            HopStanding::BelowFee => (
                Cause::BelowFee,
                format!("{giver} and {taker} can swap only 1 {often}, and a swap with a red myco must be 2 or more"),
            ),
            HopStanding::NoPayment => {
                (Cause::NothingToPayWith, format!("{giver} can spare {name} {often}, but {}", self.poverty(hop)))
            }
            _ => (
                Cause::NoRoute,
                format!("{taker} takes {name} only as payment, and {giver} has no purchase to make from it {often}"),
            ),
        };
        Some(Blockage { cause, message, stops_at: Some(from), failing: Some(hop) })
    }

    fn outbidding(&self, Hop { from, to, resource }: Hop, account: &Account) -> String {
        let run = self.run;
        let (giver, taker, name) = (run.id(from), run.id(to), run.name(resource));
        let often = run.how_often(account.failed(HopStanding::Offered));
        let lost = format!("the offer that would bring {name} from {giver} to {taker} loses {often}");
        match account.rival().map(|(rival, _)| rival) {
            Some(Rival::Buyer(other)) => format!("{lost}: {} gets it first", run.id(other)),
            Some(Rival::Edge([gave, got])) => {
                format!("{lost}: their one swap a tick goes to {} for {}", run.name(gave), run.name(got))
            }
            Some(Rival::Payment(other)) => format!("{lost}: {taker} spends its payment on {} first", run.id(other)),
            Some(Rival::Room(other)) => format!("{lost}: {giver} deals with {} first", run.id(other)),
            None => lost,
        }
    }

    /// Why the taker cannot pay the giver.
    fn poverty(&self, Hop { from, to, resource }: Hop) -> String {
        let run = self.run;
        let (giver, taker) = (run.id(from), run.id(to));
        let taken = || run.end.slots(from).filter(|slot| slot.resource != resource);
        let (full, open): (Vec<_>, Vec<_>) =
            taken().filter(|slot| run.slot(to, slot.resource).is_some()).partition(|slot| {
                let is_unlimited = match slot.role {
                    Role::Need => run.fixture.engine.overflow && !run.fixture.cells[from].is_myco(),
                    role => role == Role::SourceOutput,
                };
                !is_unlimited && slot.quantity == slot.capacity
            });
        let [full_names, open_names] = [&full, &open].map(|slots| listed(slots.iter().map(|s| run.name(s.resource))));
        match (full.is_empty(), open.is_empty()) {
            (true, true) if taken().next().is_none() => "takes nothing else in return".into(),
            (true, true) => {
                format!("takes only {}, for which {taker} has no slot", listed(taken().map(|s| run.name(s.resource))))
            }
            (true, false) => format!("{taker} could pay only with {open_names}, and has none to spare"),
            (false, true) => format!("{taker} could pay only with {full_names}, and {giver} has no room for more"),
            (false, false) => format!("has no room for more {full_names}, and {taker} has no {open_names} to spare"),
        }
    }

    /// A relay that holds all it buys up to, and still has nothing above its reserve.
    fn hoarding(&self, cell: usize, resource: usize) -> Option<Blockage> {
        let (run, engine) = (self.run, &self.run.fixture.engine);
        let slot = run.slot(cell, resource).filter(|slot| slot.role == Role::Need && slot.quantity > 0)?;
        let most = slot.capacity.min(engine.desired);
        (most <= engine.reserve && !run.fixture.cells[cell].is_myco()).then(|| {
            let (id, name, reserve) = (run.id(cell), run.name(resource), engine.reserve);
            let message = format!("{id} buys {name} only up to {most}, and keeps {reserve} back (needOfferReserve)");
            Blockage::at(cell, Cause::HeldInReserve, message)
        })
    }

    /// A cell that makes or gets the resource, but too little to pass on.
    fn used_up(&self, cell: usize, resource: usize) -> Blockage {
        let (run, ledger) = (self.run, self.ledger);
        let (id, name) = (run.id(cell), run.name(resource));
        let supply = if run.makes(cell, resource) {
            let capacity = run.slot(cell, resource).map_or(0, |slot| slot.capacity);
            format!("{id} makes {name} at {} and holds at most {capacity}", run.output(&[cell], resource))
        } else {
            let got: u64 = run.end.neighbours(cell).map(|other| ledger.amount(other, cell, resource)).sum();
            format!("{id} gets {got} {name}")
        };
        let shares = run.end.neighbours(cell).map(|other| (ledger.amount(cell, other, resource), run.id(other)));
        let shares = listed(shares.filter(|&(amount, _)| amount > 0).map(|(amount, id)| format!("{amount} to {id}")));
        let message =
            format!("{supply}, which is too little: since tick {} it has passed on {shares}", run.halfway.clock());
        Blockage::at(cell, Cause::ShortSupply, message)
    }
}
