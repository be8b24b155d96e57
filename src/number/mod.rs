//! Exact ratios, quantities with true bounds, and numbers as people type them.

mod arithmetic;
mod interval;
mod quantity;
mod ratio;
mod real;
mod thrift;
mod typed;

pub(crate) use arithmetic::{Arithmetic, Scalar};
pub(crate) use interval::Interval;
pub use quantity::Quantity;
pub use ratio::Ratio;
pub(crate) use ratio::{MAX_BITS, gcd};
pub(crate) use real::{EXACT_BITS, Real};
pub(crate) use thrift::Thrift;
pub use typed::Number;
pub(crate) use typed::{Typed, Unit, narrow_char, too_many_digits};
