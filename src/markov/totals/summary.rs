//! All that is said of a distribution, whichever method found it.

use std::cmp::Ordering;

use dashu_base::{SquareRoot, UnsignedAbs};
use dashu_int::{IBig, UBig};

use super::found::{Asked, Extent, Found, Listed};
use super::listing::Listing;
use super::moments::Moments;
use crate::number::{Arithmetic, Enclosure, Interval, Quantity, Ratio};

/// Each figure is missing where there is none. A run that never ends has no total.
#[derive(Clone, Debug)]
pub(crate) struct Summary {
    pub(crate) mean: Option<Quantity>,
    pub(crate) sd: Option<Quantity>,
    /// The least and the greatest.
    pub(crate) ends: [Option<Quantity>; 2],
    /// Whether a missing end is proved not to exist.
    #[cfg_attr(not(feature = "report"), allow(dead_code, reason = "only reports say it"))]
    pub(crate) knows_ends: bool,
    /// The chance that a run ends.
    pub(crate) ever: Quantity,
    pub(crate) percentiles: Vec<Option<Quantity>>,
    pub(crate) at_least: Option<Quantity>,
    pub(crate) totals: Vec<Listed>,
    pub(crate) extent: Extent,
}

/// What is known of a total apart from its chances.
pub(super) struct Outline {
    /// Whether a run ends: 1 just if it is sure to.
    pub(super) ever: Enclosure,
    pub(super) mean: Option<Enclosure>,
    pub(super) variance: Option<Enclosure>,
    /// Bounds on the least total, and on the greatest.
    pub(super) ends: [[Option<Ratio>; 2]; 2],
}

impl Outline {
    /// With the least and the greatest total. `moments` count only if runs are sure to end.
    pub(super) fn new(ever: Enclosure, moments: &Moments, ends: [Option<Ratio>; 2]) -> Self {
        let (mean, variance) = match &ends {
            _ if !ever.is_one() => (None, None),
            [Some(least), Some(most)] if least == most => {
                (Some(least.clone().into()), Some(Enclosure::ZERO))
            }
            _ => (Some(moments.mean().clone()), Some(moments.variance())),
        };
        Self { ever, mean, variance, ends: ends.map(|end| [end.clone(), end]) }
    }

    pub(super) fn least(&self) -> Option<&Ratio> {
        self.ends[0][0].as_ref()
    }

    pub(super) fn most(&self) -> Option<&Ratio> {
        self.ends[1][1].as_ref()
    }

    fn is_open(&self, share: &Ratio) -> bool {
        self.ever.order(&Enclosure::of(share)) == Some(Ordering::Greater)
    }

    /// The answer to `at_least`, if the ends settle it.
    fn tail(&self, least: &Ratio) -> Option<Enclosure> {
        if self.least().is_some_and(|end| least <= end) {
            return Some(self.ever.clone());
        }
        self.most().filter(|&end| least > end).map(|_| Enclosure::ZERO)
    }

    /// What only the chances can answer.
    pub(super) fn open(&self, asked: &Asked) -> Asked {
        Asked {
            shares: asked.shares.iter().filter(|share| self.is_open(share)).cloned().collect(),
            at_least: asked.at_least.clone().filter(|least| self.tail(least).is_none()),
        }
    }

    pub(super) fn listed(self, listing: &Listing, asked: &Asked) -> Summary {
        let found = listing.found(&self.open(asked), &self.ever, self.most().is_some());
        self.with(found, asked)
    }

    /// `found` answers what is [`open`](Self::open).
    pub(super) fn with(self, found: Found, asked: &Asked) -> Summary {
        let mut open = found.percentiles.into_iter();
        let percentile = |share: &Ratio| {
            if !self.is_open(share) {
                let is_all = self.ever.exact() == Some(share);
                return between(&self.ends[1]).filter(|_| is_all);
            }
            let [low, high] = open.next()?;
            let high = high.into_iter().chain(self.most().cloned()).min();
            let low = low.max(self.least().cloned());
            let low = low.map(|low| high.iter().fold(low, |low, high| low.min(high.clone())));
            between(&[low, high])
        };
        let percentiles = asked.shares.iter().map(percentile).collect();
        let tail = asked.at_least.as_ref().and_then(|least| self.tail(least));
        let is_known = |end: &&[Option<Ratio>; 2]| end.iter().all(Option::is_some);
        Summary {
            percentiles,
            at_least: tail.or(found.at_least).map(|chance| chance.within_unit().into()),
            ends: self.ends.each_ref().map(|end| Some(end).filter(is_known).and_then(between)),
            knows_ends: true,
            mean: self.mean.map(Into::into),
            sd: self.variance.as_ref().map(|variance| root(variance).into()),
            ever: self.ever.into(),
            totals: found.totals,
            extent: found.extent,
        }
    }
}

impl Summary {
    /// Of distinct totals, ascending, with weights that sum to `one`.
    pub(crate) fn of_weights(totals: Vec<(Ratio, UBig)>, one: UBig, asked: &Asked) -> Self {
        Self::of_all(&Listing::weighted(totals, one), Enclosure::ONE, asked)
    }

    /// Of a list that has all runs that end, which they do with the chance `ever`.
    pub(super) fn of_all(listing: &Listing, ever: Enclosure, asked: &Asked) -> Self {
        Outline::new(ever, &listing.moments(), listing.ends()).listed(listing, asked)
    }
}

fn between([low, high]: &[Option<Ratio>; 2]) -> Option<Quantity> {
    let low = low.as_ref()?;
    Some(match high {
        Some(high) if high == low => low.clone().into(),
        Some(high) => Enclosure::from(Interval::of(low).up_to(Interval::of(high))).into(),
        None => Quantity::between(low.to_f64_bounds().0, f64::INFINITY),
    })
}

/// The square root of a number that is not negative, though its lower bound may be.
fn root(square: &Enclosure) -> Enclosure {
    const PLACES: usize = 1024;
    if let Some(exact) = square.exact() {
        let big = exact.big();
        let root =
            Ratio::from_parts(big.numerator().unsigned_abs().sqrt(), big.denominator().sqrt());
        if &root * &root == *exact {
            return root.into();
        }
    }
    let (low, high) = square.interval().scaled(2 * PLACES);
    let [low, high] = [low, high].map(|end| end.max(IBig::ZERO).unsigned_abs().sqrt());
    Interval::from_scaled(low, high + 1u8, PLACES).into()
}
