//! Sweeps, paths and plots.

#![cfg(feature = "cli")]

mod caps;
#[path = "../common/mod.rs"]
mod common;
mod extremes;
mod files;
mod library;
mod page;
mod paths;
mod plots;
mod remarks;
mod sweeps;
mod tuning;

use common::table;
