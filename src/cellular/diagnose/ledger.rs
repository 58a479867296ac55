//! What became of each chance for a resource to cross an edge, over the second half of a run.

use rustc_hash::FxHashMap;

use super::run::Run;
use crate::cellular::sim::{Hop, HopStanding, Swap};

/// What beat an offer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Rival {
    /// This cell got the resource instead.
    Buyer(usize),
    /// The edge's one swap of the tick was for these two resources.
    Edge([usize; 2]),
    /// The taker spent its means on a swap with this cell.
    Payment(usize),
    /// The giver's room for the payment was filled by this cell.
    Room(usize),
}

/// One hop's ticks, by how far it got on each.
#[derive(Clone, Debug, Default)]
pub(super) struct Account {
    /// Ticks on which both cells had a slot for the resource; fewer than all if a myco changed its pick.
    pub open: u32,
    pub crossed: u32,
    /// What arrived, after fees.
    pub amount: u64,
    /// The other ticks, by their nearest standing.
    failed: [u32; HopStanding::Offered as usize + 1],
    rivals: Vec<(Rival, u32)>,
    /// The nearest standing in the tick in progress.
    today: Option<HopStanding>,
}

impl Account {
    pub fn failed(&self, standing: HopStanding) -> u32 {
        self.failed[standing as usize]
    }

    /// What beat its offers most often, and how often.
    pub fn rival(&self) -> Option<(Rival, u32)> {
        self.rivals.iter().copied().max_by_key(|&(_, count)| count)
    }

    fn lose_to(&mut self, rival: Rival) {
        match self.rivals.iter_mut().find(|(known, _)| *known == rival) {
            Some((_, count)) => *count += 1,
            None => self.rivals.push((rival, 1)),
        }
    }
}

/// Accounts for the resources that some cell lacks, and those that several make.
#[derive(Default)]
pub(super) struct Ledger(FxHashMap<Hop, Account>);

/// A swap, as one of its cells sees it.
#[derive(Clone, Copy)]
struct Dealing {
    with: usize,
    gave: usize,
    got: usize,
    gross: i32,
}

impl Ledger {
    pub fn keep(run: &Run) -> Ledger {
        let mut ledger = Ledger::default();
        if run.lacks.is_empty() {
            return ledger;
        }
        let mut watched: Vec<bool> = run.producers.iter().map(|producers| producers.len() > 1).collect();
        run.lacks.iter().for_each(|&(_, resource)| watched[resource] = true);
        let (mut sim, mut hops) = (run.halfway.clone(), Vec::new());
        let mut dealings = vec![Vec::new(); run.fixture.cells.len()];
        while sim.clock() < run.end.clock() {
            sim.tick_watched(&watched, |hop, standing| {
                let today = &mut ledger.0.entry(hop).or_default().today;
                hops.extend(today.is_none().then_some(hop));
                *today = Some(standing).max(*today);
            });
            dealings.iter_mut().for_each(Vec::clear);
            for Swap { buyer, seller, bought, paid, gross } in sim.swaps() {
                dealings[buyer].push(Dealing { with: seller, gave: paid, got: bought, gross });
                dealings[seller].push(Dealing { with: buyer, gave: bought, got: paid, gross });
            }
            hops.drain(..).for_each(|hop| ledger.close_tick(run, hop, &dealings));
        }
        ledger
    }

    fn close_tick(&mut self, run: &Run, hop: Hop, dealings: &[Vec<Dealing>]) {
        let Some(account) = self.0.get_mut(&hop) else { return };
        let Some(standing) = account.today.take() else { return };
        account.open += 1;
        let (giver, taker) = (&dealings[hop.from], &dealings[hop.to]);
        let on_edge = giver.iter().find(|dealing| dealing.with == hop.to);
        if let Some(dealing) = on_edge.filter(|dealing| dealing.gave == hop.resource) {
            account.crossed += 1;
            account.amount += (dealing.gross - i32::from(run.is_red(hop.from))) as u64;
            return;
        }
        // A taker that got the resource elsewhere has lost nothing.
        let is_served = standing == HopStanding::Offered && taker.iter().any(|dealing| dealing.got == hop.resource);
        let standing = if is_served { HopStanding::NotWanted } else { standing };
        account.failed[standing as usize] += 1;
        if standing == HopStanding::Offered {
            let takes = |resource: usize| run.slot(hop.from, resource).is_some();
            let rival = (on_edge.map(|dealing| Rival::Edge([dealing.gave, dealing.got])))
                .or_else(|| giver.iter().find(|d| d.gave == hop.resource).map(|d| Rival::Buyer(d.with)))
                .or_else(|| taker.iter().find(|d| takes(d.gave)).map(|d| Rival::Payment(d.with)))
                .or_else(|| giver.first().map(|dealing| Rival::Room(dealing.with)));
            rival.into_iter().for_each(|rival| account.lose_to(rival));
        }
    }

    /// `None` if the two cells never both had a slot for the resource.
    pub fn account(&self, from: usize, to: usize, resource: usize) -> Option<&Account> {
        self.0.get(&Hop { from, to, resource })
    }

    /// What arrived over a hop.
    pub fn amount(&self, from: usize, to: usize, resource: usize) -> u64 {
        self.account(from, to, resource).map_or(0, |account| account.amount)
    }
}
