//! Tables that remember: variables, steps, lists and rows without repeats.

#![cfg(feature = "cli")]

#[path = "../common/mod.rs"]
mod common;

mod dist;
mod duels;
mod figures;
mod guards;
mod horizons;
mod labels;
mod model;
mod paths;
mod pools;
mod random;
mod rolls;
mod saves;
mod starts;

use oddsmith::Quantity;

/// Asserts that a quantity has tight bounds, near a value that is known to about ten digits.
#[track_caller]
fn assert_near(quantity: &Quantity, value: f64) {
    let (low, high) = (quantity.low(), quantity.high().unwrap());
    let slack = 1e-9 * value.abs().max(1.0);
    assert!(low - slack <= value && value <= high + slack, "{low}..{high} does not hold {value}");
    assert!(high - low <= slack, "{low}..{high} is loose");
}
