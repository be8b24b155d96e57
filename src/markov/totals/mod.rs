//! The distribution of a total that the moves of a chain add up.
//!
//! Moments and extremes need no distribution. The chances come from the first method that is quick
//! enough: `levels` and `steps` list every total, and `transform` inverts the generating function.

mod extremes;
mod found;
mod general;
mod levels;
mod linear;
mod links;
mod listing;
mod moments;
mod rewarded;
mod steps;
mod summary;
#[cfg(test)]
mod tests;
mod transform;
mod visits;

#[cfg(feature = "report")]
pub(crate) use found::round_widths;
pub(crate) use found::{Asked, Extent};
pub(crate) use general::{Ends, General};
pub(crate) use rewarded::Rewarded;
#[cfg(feature = "report")]
pub(crate) use rewarded::unit;
pub(crate) use summary::Summary;
