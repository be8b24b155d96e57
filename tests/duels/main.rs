//! Duels: their rules, their solver and the command.

#![cfg(feature = "cli")]

#[path = "../common/mod.rs"]
mod common;

mod brute_force;
mod command;
mod figures;
mod fuzz;
mod long_fights;
mod plans;
mod played;
mod ranges;
mod refusals;
mod rules;
mod size;

use oddsmith::{Budget, Duel, DuelSolution, Loader, Quantity};

#[track_caller]
fn duel(text: &str) -> Duel {
    Loader::new()
        .load_bytes("duel.toml", text.as_bytes())
        .and_then(|document| document.duel())
        .unwrap()
}

#[track_caller]
fn solve(text: &str) -> DuelSolution {
    duel(text).solve(&Budget::default()).unwrap()
}

/// The fraction of a quantity that must have one.
#[track_caller]
fn exact(quantity: &Quantity) -> String {
    quantity.exact().unwrap_or_else(|| panic!("{quantity} is not exact")).to_string()
}

/// Asserts that the bounds are close, and hold a figure that is known to within `accuracy`.
#[track_caller]
fn assert_holds(quantity: &Quantity, figure: f64, accuracy: f64) {
    let (low, high) = (quantity.low(), quantity.high().unwrap());
    assert!(
        high - low <= 1e-9 && low - accuracy <= figure && figure <= high + accuracy,
        "{quantity} and {figure}"
    );
}
