//! What is asked of a distribution, and what every method finds.

use crate::number::{Enclosure, Quantity, Ratio};

/// The most totals that are listed one by one, and about how many ranges stand for more.
pub(super) const MOST_LISTED: usize = 100_000;
const RANGES: u32 = 400;

#[derive(Clone, Default)]
pub(crate) struct Asked {
    /// Those of the percentiles: above 0, and up to 1.
    pub(crate) shares: Vec<Ratio>,
    pub(crate) at_least: Option<Ratio>,
}

/// The share of all runs that a list which cannot be complete may leave out at each end.
pub(super) fn unlisted() -> Ratio {
    Ratio::new(1, 10_000)
}

/// How much of a distribution its list holds.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Extent {
    Complete,
    /// All totals but the least likely.
    Likely,
    /// Multiples of this width, each for the totals above the one before.
    Ranges(Ratio),
}

/// A total, its chance, and the chance of no more.
pub(crate) type Listed = (Ratio, Quantity, Quantity);

pub(super) struct Found {
    /// By share, bounds on the percentile, as far as there are any.
    pub(super) percentiles: Vec<[Option<Ratio>; 2]>,
    pub(super) at_least: Option<Enclosure>,
    pub(super) totals: Vec<Listed>,
    pub(super) extent: Extent,
}

/// Numbers that are 1, 2 or 5 times a power of ten, ascending from the first that reaches a
/// positive number.
pub(crate) fn round_widths(least: Ratio) -> impl Iterator<Item = Ratio> {
    let (mut power, ten) = (Ratio::ONE, Ratio::from(10));
    while power > least {
        power = power / &ten;
    }
    let powers = std::iter::successors(Some(power), move |power| Some(power * &ten));
    let widths = powers.flat_map(|power| [1, 2, 5].map(|digit| &power * Ratio::from(digit)));
    widths.skip_while(move |width| *width < least)
}

/// A round width of at least `finest`, and its multiples from the last below `low` up to the first
/// that reaches `high`.
pub(super) fn ranges(low: &Ratio, high: &Ratio, finest: Ratio) -> (Ratio, Vec<Ratio>) {
    let least = ((high - low) / Ratio::from(RANGES)).max(finest);
    let least = if least.is_zero() { Ratio::ONE } else { least };
    let width = round_widths(least).next().expect("widths never end");
    let mut edges = vec![-((-low / &width).floor() + Ratio::ONE) * &width];
    while let Some(last) = edges.last().filter(|&last| last < high) {
        edges.push(last + &width);
    }
    (width, edges)
}
