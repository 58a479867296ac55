//! Looking into a tick between its swap rounds, to learn why a resource does not move.

use super::Sim;
use super::offer::TradeLink;

/// How near one resource is to crossing an edge one way, as a round begins. Later ones are nearer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum HopStanding {
    /// The giver has none to spare.
    NoSpare,
    /// The taker is not buying it, and no offer pays with it.
    NotWanted,
    /// The taker would buy it, but can spare nothing that the giver has room for.
    NoPayment,
    /// Every offer is too small to leave anything after a red myco's fee.
    BelowFee,
    /// An offer would move it.
    Offered,
}

/// A resource that both cells of an edge have a slot for, and one way across.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Hop {
    pub from: usize,
    pub to: usize,
    pub resource: usize,
}

impl Sim {
    /// Runs one tick. Before each round it reports on every hop of a `watched` resource whose edge is still unused.
    pub(crate) fn tick_watched(&mut self, watched: &[bool], mut report: impl FnMut(Hop, HopStanding)) {
        self.tick_with(|sim| {
            let unused = sim.board.edges.iter().map(|edge| edge.last_swap != sim.board.clock);
            for (link, _) in sim.market.floor.links.iter().zip(unused).filter(|&(_, unused)| unused) {
                for at in 0..link.shared.into() {
                    let resource = sim.board.stocks[link.cells[0] as usize].slot(link.slot(0, at)).resource;
                    for side in (0..2).filter(|_| watched[resource]) {
                        let (from, to) = (link.cells[side] as usize, link.cells[1 - side] as usize);
                        report(Hop { from, to, resource }, sim.standing(link, side, at));
                    }
                }
            }
        });
    }

    /// The standing of the edge's shared resource `at`, going from `side` to the other.
    fn standing(&self, link: &TradeLink, side: usize, at: usize) -> HopStanding {
        // The most that could cross from a side, as a purchase and as a payment; 0 if none could.
        let limits = |side: usize, at: usize| {
            let [from, to] = [side, 1 - side].map(|side| &self.board.stocks[link.cells[side] as usize]);
            let spare = from.spare::<false>(link.slot(side, at)).clamp(0, self.board.engine.max_swap.into());
            let into = link.slot(1 - side, at);
            let limit = |lack: i64| if lack > 0 { spare.min(lack + i64::from(link.fees[side])) } else { 0 };
            (spare, limit(to.want::<false>(into)), limit(to.room::<false>(into)))
        };
        let (spare, bought, paid) = limits(side, at);
        let returns = (0..link.shared.into()).filter(|&other| other != at).map(|other| limits(1 - side, other));
        match returns.map(|(_, buys, pays)| bought.min(pays).max(paid.min(buys))).max().unwrap_or(0) {
            gross if gross >= link.least().into() => HopStanding::Offered,
            1.. => HopStanding::BelowFee,
            _ if bought > 0 => HopStanding::NoPayment,
            _ if spare > 0 => HopStanding::NotWanted,
            _ => HopStanding::NoSpare,
        }
    }
}
