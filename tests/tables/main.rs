//! Tables: files, formulas, rolls, saves, odds, waits and kills.

#![cfg(feature = "cli")]

#[path = "../common/mod.rs"]
mod common;

mod bad_input;
mod budgets;
mod dice;
mod figures;
mod formulas;
mod fuzz;
mod grammar;
mod large;
mod lists;
mod long_runs;
mod marks;
mod model;
mod models;
mod output;
#[cfg(unix)]
mod overwriting;
mod random;
mod saves;
mod scenarios;

use common::table;
use oddsmith::{Budget, Odds, Quantity, Ratio, Table};

#[track_caller]
fn odds(toml: &str) -> Odds {
    table(toml).odds(&Budget::default()).unwrap()
}

/// The exact chances of a table's outcomes, and then of nothing if that can come.
#[track_caller]
fn chances(table: &Table) -> String {
    let odds = table.odds(&Budget::default()).unwrap();
    let nothing = Some(odds.nothing()).filter(|nothing| nothing.exact() != Some(&Ratio::ZERO));
    let chances = odds.outcomes().iter().map(|outcome| outcome.chance()).chain(nothing);
    chances.map(ToString::to_string).collect::<Vec<_>>().join(" ")
}

/// Asserts that a quantity's bounds are at most 1e-9 apart, and hold a value that is known to
/// twelve digits.
#[track_caller]
fn assert_near(quantity: &Quantity, value: f64) {
    let (low, high, slack) = (quantity.low(), quantity.high().unwrap(), 1e-11 * value.abs());
    assert!(low - slack <= value && value <= high + slack, "{low}..{high} does not hold {value}");
    assert!(high - low <= 1e-9_f64.max(1e-14 * value), "{low}..{high} is loose");
}
