//! What all kinds share: seeded streams, the search driver, fitness expressions and the readers.

mod driver;
mod fitness;
mod json;
mod requirements;
mod seed;
mod text;
