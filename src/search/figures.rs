//! The named numbers that a kind records about a candidate or a level.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::fmt;

use schemars::JsonSchema;
use serde::ser::SerializeMap;
use serde::{Deserialize, Serialize, Serializer};

/// Finite numbers by name, in the order of their names. They display as `name: value`, one a line.
#[derive(Clone, Debug, Default, PartialEq, Deserialize, JsonSchema)]
#[serde(transparent)]
pub struct Figures(BTreeMap<Cow<'static, str>, f64>);

impl Figures {
    /// Records a figure, rounded to nine decimals so that files stay readable. One that is not finite becomes 0.
    pub fn set(&mut self, name: &'static str, value: f64) {
        let rounded = if value.fract() == 0.0 { value } else { (value * 1e9).round() / 1e9 };
        self.0.insert(Cow::Borrowed(name), if rounded.is_finite() { rounded + 0.0 } else { 0.0 });
    }

    /// The figure of that name.
    pub fn get(&self, name: &str) -> Option<f64> {
        self.0.get(name).copied()
    }

    /// Every figure.
    pub fn iter(&self) -> impl Iterator<Item = (&str, f64)> {
        self.0.iter().map(|(name, &value)| (name.as_ref(), value))
    }

    /// Takes in another set's figures, which win where both have a name.
    pub fn merge(&mut self, other: Figures) {
        self.0.extend(other.0);
    }
}

impl<const N: usize> From<[(&'static str, f64); N]> for Figures {
    fn from(pairs: [(&'static str, f64); N]) -> Figures {
        let mut figures = Figures::default();
        pairs.into_iter().for_each(|(name, value)| figures.set(name, value));
        figures
    }
}

impl Serialize for Figures {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut map = serializer.serialize_map(Some(self.0.len()))?;
        for (name, value) in self.iter() {
            if value as i64 as f64 == value {
                map.serialize_entry(name, &(value as i64))?;
            } else {
                map.serialize_entry(name, &value)?;
            }
        }
        map.end()
    }
}

impl fmt::Display for Figures {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.iter().try_for_each(|(name, value)| writeln!(f, "{name}: {value}"))
    }
}
