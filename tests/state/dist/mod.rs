//! Whole distributions.

mod commands;
mod figures;
mod large;
mod paths;

use oddsmith::{Quantity, Ratio};

/// Asserts that a quantity is a number, or has bounds around it.
#[track_caller]
fn assert_holds(quantity: &Quantity, exact: &Ratio) {
    match quantity.exact() {
        Some(found) => assert_eq!(found, exact),
        None => {
            let (low, high) = (quantity.low(), quantity.high().unwrap());
            assert!(low <= exact.to_f64() && exact.to_f64() <= high, "{quantity} lacks {exact}");
        }
    }
}
