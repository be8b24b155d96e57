//! Exact ratios, quantities with true bounds, and numbers as people type them.

mod quantity;
mod ratio;
mod typed;

pub use quantity::Quantity;
pub use ratio::Ratio;
pub(crate) use ratio::{MAX_BITS, gcd};
pub(crate) use typed::{Typed, Unit, narrow_char, too_many_digits};
