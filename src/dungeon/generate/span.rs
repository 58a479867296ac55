//! Checking one option, or a minimum and a maximum together.

use std::fmt::Display;
use std::ops::RangeInclusive;

use crate::seed::Stream;
use crate::{Error, Result};

/// The values from a minimum to a maximum, both included.
#[derive(Clone, Copy, Debug)]
pub(super) struct Span<T> {
    pub min: T,
    pub max: T,
}

/// The value of an option, if it is allowed.
pub(super) fn within<T: Copy + PartialOrd + Display>(name: &str, value: T, allowed: RangeInclusive<T>) -> Result<T> {
    if allowed.contains(&value) {
        return Ok(value);
    }
    Err(Error::options(format!("`{name}` is {value}, but must be from {} to {}", allowed.start(), allowed.end())))
}

/// The value of an option that is a share or a chance.
pub(super) fn share(name: &str, given: Option<f64>, usual: f64) -> Result<f64> {
    within(name, given.unwrap_or(usual), 0.0..=1.0)
}

impl<T: Copy + PartialOrd + Display> Span<T> {
    /// From the options `min-NAME` and `max-NAME`. A usual value gives way to the other end where that was given.
    pub fn new(name: &str, given: [Option<T>; 2], usual: [T; 2], allowed: RangeInclusive<T>) -> Result<Span<T>> {
        let checked = |end: &str, value: Option<T>| {
            value.map(|value| within(&format!("{end}-{name}"), value, allowed.clone())).transpose()
        };
        let (min, max) = match (checked("min", given[0])?, checked("max", given[1])?) {
            (Some(min), Some(max)) if min > max => {
                return Err(Error::options(format!("`min-{name}` is {min}, which is above `max-{name}`, {max}")));
            }
            (Some(min), Some(max)) => (min, max),
            (Some(min), None) => (min, if usual[1] < min { min } else { usual[1] }),
            (None, Some(max)) => (if usual[0] > max { max } else { usual[0] }, max),
            (None, None) => (usual[0], if usual[1] < usual[0] { usual[0] } else { usual[1] }),
        };
        Ok(Span { min, max })
    }
}

impl Span<i32> {
    pub fn draw(self, stream: &mut Stream) -> i32 {
        stream.between(self.min..=self.max)
    }

    pub fn mean(self) -> i32 {
        (self.min + self.max + 1) / 2
    }

    /// The part from `min` to `max`, if there is one.
    pub fn limited(self, min: i32, max: i32) -> Option<Span<i32>> {
        Some(Span { min: self.min.max(min), max: self.max.min(max) }).filter(|span| span.min <= span.max)
    }
}

impl Span<f64> {
    pub fn draw(self, stream: &mut Stream) -> f64 {
        self.min + (self.max - self.min) * stream.unit()
    }
}
