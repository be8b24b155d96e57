//! The whole distribution of a total, or of a formula's dice.

mod dice;
mod question;
mod result;

pub use result::{Dist, DistOptions, DistPoint};
