//! A cell by its names alone, as maps, definitions and editors give it: the common ground for comparing them.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::fixture::{MOST_SLOTS, SHIPPING_SOURCE_RATE};
use super::{Cell, CellKind, Fixture, Supply};
use crate::grid::Tile;

/// What a cell is, makes and needs.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub(crate) struct Outline {
    pub id: String,
    pub kind: CellKind,
    /// Empty if it makes nothing.
    #[serde(rename = "producedResource")]
    pub product: String,
    /// A myco's are only a hint.
    pub needs: Vec<String>,
}

impl Fixture {
    pub(crate) fn outline(&self, cell: &Cell) -> Outline {
        let name = |resource: usize| self.resources[resource].clone();
        let product = cell.product().map(name).unwrap_or_default();
        Outline { id: cell.id.clone(), kind: cell.kind, product, needs: cell.needs().map(name).collect() }
    }

    pub(crate) fn outlines(&self) -> Vec<Outline> {
        self.cells.iter().map(|cell| self.outline(cell)).collect()
    }
}

impl Outline {
    /// How another outline of the cell differs from this one. The order of needs and a myco's hint do not count.
    pub fn difference(&self, other: &Outline) -> Option<String> {
        let sorted = |needs: &[String]| {
            let mut needs = needs.to_vec();
            needs.sort_unstable();
            needs
        };
        let id = &self.id;
        if self.id != other.id {
            Some(format!("it has `{}` in place of `{id}`", other.id))
        } else if self.kind != other.kind {
            Some(format!("`{id}` is a {:?} there, not a {:?}", other.kind, self.kind))
        } else if self.product != other.product {
            Some(format!("`{id}` produces `{}` there, not `{}`", other.product, self.product))
        } else if self.kind == CellKind::Standard && sorted(&self.needs) != sorted(&other.needs) {
            Some(format!("`{id}` needs {} there, not {}", other.needs.join(","), self.needs.join(",")))
        } else {
            None
        }
    }

    /// What keeps this from being a cell, if anything does.
    pub fn fault(&self) -> Option<String> {
        let names: Vec<&String> = self.resource_names().take(MOST_SLOTS + 1).collect();
        let id = &self.id;
        if id.trim().is_empty() || names.iter().any(|name| name.trim().is_empty()) {
            Some("a name is blank".into())
        } else if self.kind != CellKind::Standard && !self.product.is_empty() {
            Some(format!("`{id}` is a myco, which produces nothing"))
        } else if self.kind == CellKind::Standard && names.is_empty() {
            Some(format!("`{id}` neither produces nor needs anything"))
        } else if names.len() > MOST_SLOTS {
            Some(format!("`{id}` has more than {MOST_SLOTS} slots: one for its product, and one for each need"))
        } else {
            let repeated = (1..names.len()).find(|&place| names[..place].contains(&names[place]));
            repeated.map(|place| format!("`{id}` names `{}` twice", names[place]))
        }
    }

    pub fn resource_names(&self) -> impl Iterator<Item = &String> {
        Some(&self.product).filter(|product| !product.is_empty()).into_iter().chain(&self.needs)
    }

    /// The cell under the shipping settings, for an outline with no fault. `resource` gives a name's index.
    pub fn to_cell(&self, tile: Tile, mut resource: impl FnMut(&str) -> usize) -> Cell {
        let needs: Vec<usize> = self.needs.iter().map(|name| resource(name)).collect();
        if self.kind != CellKind::Standard {
            return Cell::myco(self.id.clone(), self.kind, tile, &needs);
        }
        let product = (!self.product.is_empty()).then(|| resource(&self.product));
        let source = Supply { resource: product.unwrap_or(0), quantity: SHIPPING_SOURCE_RATE, interval: 1 };
        let mut cell = Cell::producer(self.id.clone(), tile, source, &needs);
        if product.is_none() {
            cell.slots.remove(0);
            cell.sources.clear();
        }
        cell
    }
}

/// The first way in which `others` are not the cells `ours`, in whatever order.
pub(crate) fn first_difference(ours: &[Outline], others: &[Outline]) -> Option<String> {
    let mut unmatched: BTreeMap<&str, &Outline> = others.iter().map(|other| (other.id.as_str(), other)).collect();
    if unmatched.len() < others.len() {
        return Some("it lists a cell twice".into());
    }
    let differing = ours.iter().find_map(|cell| match unmatched.remove(cell.id.as_str()) {
        Some(other) => cell.difference(other),
        None => Some(format!("it has no cell `{}`", cell.id)),
    });
    differing.or_else(|| unmatched.keys().next().map(|id| format!("it has a further cell `{id}`")))
}
