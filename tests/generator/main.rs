//! `generate cellular`, checked from the files that it writes.

#[path = "../common/mod.rs"]
mod common;

mod classic;
mod difficulty;
mod myco;
mod options;
mod written;
