//! A proof for levels whose cells fall into sets that could never trade with one another.

use super::estimate::{SharedSlots, TradingCell};
use crate::cellular::Fixture;
use crate::cellular::flow::leader;

/// Names two required cells that no chain of swaps could join, even if every cell touched every other.
/// The level must have no myco.
pub(super) fn parted(level: &Fixture, traders: &[TradingCell]) -> Option<String> {
    let mut leaders: Vec<usize> = (0..traders.len()).collect();
    for (one, other) in (0..traders.len()).flat_map(|one| (0..one).map(move |other| (one, other))) {
        if SharedSlots::between(&traders[one], &traders[other]).is_some() {
            let (ours, theirs) = (leader(&mut leaders, one), leader(&mut leaders, other));
            leaders[ours] = theirs;
        }
    }
    let first = *level.required_cells.first()?;
    let group = leader(&mut leaders, first);
    let apart = *level.required_cells.iter().find(|&&cell| leader(&mut leaders, cell) != group)?;
    let [first, apart] = [first, apart].map(|cell| &level.cells[cell].id);
    Some(format!("`{first}` and `{apart}` must be in one circuit, and no chain of swaps could join them in any layout"))
}
