//! Sweeps, paths and plots.

#![cfg(feature = "cli")]

mod caps;
#[path = "../common/mod.rs"]
mod common;
mod files;
mod library;
mod paths;
mod plots;
mod sweeps;

use oddsmith::{Rules, Table};

#[track_caller]
fn table(toml: &str) -> Table {
    Rules::from_toml(toml).unwrap().scenario().build().unwrap().main_table().unwrap()
}

/// The seeds of a property test: so many, or `ODDSMITH_CASES` for a longer run.
fn seeds(usual: u64) -> std::ops::Range<u64> {
    0..std::env::var("ODDSMITH_CASES").map_or(usual, |cases| cases.parse().unwrap())
}
