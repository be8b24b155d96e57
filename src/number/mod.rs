//! Exact ratios, quantities with true bounds, and numbers as people type them.

mod arithmetic;
pub(crate) mod digits;
mod enclosure;
mod estimate;
mod fraction64;
mod interval;
pub(crate) mod limbs;
mod percent;
mod phasor;
mod quantity;
mod quota;
mod ratio;
mod rounding;
mod scaled;
mod traced;
mod typed;
mod unreduced;
mod wide;

pub(crate) use arithmetic::{Arithmetic, Scalar};
pub(crate) use enclosure::{EXACT_BITS, Enclosure};
pub(crate) use estimate::Estimate;
pub(crate) use fraction64::Fraction64;
pub(crate) use interval::Interval;
pub(crate) use percent::Percent;
pub(crate) use phasor::{Phasor, Roots, fixed_product};
pub use quantity::Quantity;
pub(crate) use quota::{ExactQuota, Pace};
pub use ratio::Ratio;
pub(crate) use ratio::{MAX_BITS, gcd};
pub(crate) use rounding::{Fixed, Rounding};
pub(crate) use scaled::ScaledBounds;
pub(crate) use traced::{Trace, Traced};
pub use typed::Number;
pub(crate) use typed::{Typed, Unit, narrow_char, too_many_digits};
pub(crate) use unreduced::Unreduced;
pub(crate) use wide::Wide;
