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

use common::table;
