//! Dealing a card. Each deal has its own stream, so a game is settled by its seed and its moves.

use super::table::{DealtCell, NEEDS};
use super::{Dealer, Options};
use crate::grid::Tile;
use crate::seed::Stream;

/// Against a weight of 1 for any other resource: a product that the board does not make gains this for each cell
/// there that needs it...
const LACKED: usize = 4;

/// ...and a need gains this if the board makes it.
const MADE: usize = 6;

pub(super) fn deal(
    options: &Options,
    board: &[(DealtCell, Tile)],
    hand: &[DealtCell],
    stream: &mut Stream,
) -> DealtCell {
    if stream.chance(options.myco_chance) && !hand.contains(&DealtCell::RedMyco) {
        return DealtCell::RedMyco;
    }
    let seen = if options.dealer == Dealer::Helpful { board } else { &[] };
    let made = seen.iter().fold(0, |made, (card, _)| made | card.bits().0);
    let needed_by = |bit: u32| seen.iter().filter(|(card, _)| card.bits().1 & bit != 0).count();

    let mut taken = 0;
    let mut draw = |favour: &dyn Fn(u32) -> usize| {
        let weight = |resource: u32| if taken >> resource & 1 == 0 { 1 + favour(1 << resource) } else { 0 };
        let mut lot = stream.below((0..options.resources).map(weight).sum());
        let mut resource = 0;
        while lot >= weight(resource) {
            lot -= weight(resource);
            resource += 1;
        }
        taken |= 1u32 << resource;
        resource as u8
    };
    let product = draw(&|bit| if made & bit == 0 { LACKED * needed_by(bit) } else { 0 });
    let mut needs = [(); NEEDS].map(|()| draw(&|bit| if made & bit == 0 { 0 } else { MADE }));
    needs.sort_unstable();
    DealtCell::Producer { product, needs }
}
