//! A distribution as a list of its totals.

use std::cmp::Ordering;

use dashu_base::BitTest;
use dashu_int::{IBig, UBig};

use super::found::{Asked, Extent, Found, Listed, MOST_LISTED, ranges, unlisted};
use super::moments::Moments;
use super::rewarded::unit;
use crate::markov::passage::LISTED_BITS;
use crate::number::{Arithmetic, EXACT_BITS, Enclosure, ExactQuota, Interval, Quantity, Ratio};

/// A list of more totals has no fraction longer than [`LISTED_BITS`].
const LONG_LIST: usize = 300;

pub(super) struct Listing {
    /// Ascending.
    totals: Vec<Ratio>,
    chances: Chances,
    rest: Rest,
}

/// The running sums start with 0.
enum Chances {
    Weights { by: Vec<UBig>, one: UBig },
    Enclosed { each: Vec<Enclosure>, by: Vec<Enclosure> },
}

/// The runs that end, and are not in a list.
pub(super) enum Rest {
    None,
    /// They have this chance, and totals from this one up, which is above those listed.
    Above(Enclosure, Ratio),
    /// They have at most this chance, and any totals.
    Anywhere(Interval),
}

fn up_to(bound: &Enclosure) -> Enclosure {
    Interval::zero().up_to(bound.interval()).into()
}

fn bounded(whole: &UBig) -> Interval {
    Interval::from_scaled(whole.clone(), whole.clone(), 0)
}

impl Listing {
    /// From distinct totals, ascending, with weights over `one`.
    pub(super) fn weighted(totals: impl IntoIterator<Item = (Ratio, UBig)>, one: UBig) -> Self {
        let mut by = vec![UBig::ZERO];
        let add = |(total, weight): (Ratio, UBig)| {
            by.push(weight + &by[by.len() - 1]);
            total
        };
        let totals = totals.into_iter().map(add).collect();
        Self { totals, chances: Chances::Weights { by, one }, rest: Rest::None }
    }

    pub(super) fn enclosed(totals: Vec<(Ratio, Enclosure)>, rest: Rest) -> Self {
        let (totals, each): (_, Vec<_>) = totals.into_iter().unzip();
        let (mut by, quota) = (vec![Enclosure::ZERO], ExactQuota::default());
        for chance in &each {
            let mut sum = by[by.len() - 1].clone();
            quota.add_product(&mut sum, chance, &Enclosure::ONE);
            by.push(sum);
        }
        Self { totals, chances: Chances::Enclosed { each, by }, rest }
    }

    pub(super) fn is_exact(&self) -> bool {
        matches!(self.chances, Chances::Weights { .. })
    }

    fn is_complete(&self) -> bool {
        matches!(self.rest, Rest::None)
    }

    /// The most that is missing anywhere.
    pub(super) fn lost(&self) -> Option<Interval> {
        if let Rest::Anywhere(lost) = self.rest { Some(lost) } else { None }
    }

    pub(super) fn ends(&self) -> [Option<Ratio>; 2] {
        [self.totals.first().cloned(), self.totals.last().cloned()]
    }

    /// Of the listed totals.
    pub(super) fn moments(&self) -> Moments {
        let quota = ExactQuota::default();
        let (by, one) = match &self.chances {
            Chances::Enclosed { each, .. } => {
                return Moments::of(self.totals.iter().zip(each), &quota);
            }
            Chances::Weights { by, one } => (by, one),
        };
        let weights = by.windows(2).map(|two| &two[1] - &two[0]);
        let Some(unit) = unit(self.totals.iter().cloned()) else {
            let each: Vec<_> = weights.map(|weight| Ratio::from_integer(weight).into()).collect();
            let sums = Moments::of(self.totals.iter().zip(&each), &quota).0;
            return Moments(sums.map(|sum| sum.over(&Ratio::from_integer(one.clone()).into())));
        };
        let mut sums = [by[by.len() - 1].clone().into(), IBig::ZERO, IBig::ZERO];
        for (total, weight) in self.totals.iter().zip(weights) {
            let units = (total / &unit).big().numerator().clone();
            let term = &units * weight;
            sums[2] += &term * units;
            sums[1] += term;
        }
        let [chance, sum, squares] = sums.map(|sum| Ratio::from_parts(sum, one.clone()));
        Moments([chance, sum * &unit, squares * &unit * &unit].map(Into::into))
    }

    /// The chance of the totals in these places, as a fraction of at most so many bits or as bounds.
    fn chance(&self, from: usize, to: usize, bits: usize) -> Enclosure {
        let chance = match &self.chances {
            _ if from == to => Enclosure::ZERO,
            Chances::Weights { by, one } => match &by[to] - &by[from] {
                all if all == *one => Enclosure::ONE,
                weight if one.bit_len() <= bits => Ratio::from_parts(weight, one.clone()).into(),
                weight => bounded(&weight).over(&bounded(one)).into(),
            },
            Chances::Enclosed { by, .. } if from == 0 => by[to].clone(),
            // A difference of bounds would lose a far tail.
            Chances::Enclosed { each, by } if by[to].exact().is_none() || to == from + 1 => {
                Enclosure::total(&each[from..to])
            }
            Chances::Enclosed { by, .. } => by[to].minus(&by[from]),
        };
        match self.lost() {
            Some(lost) => chance.plus(&up_to(&lost.into())),
            None if chance.exact().is_some_and(|it| it.bits() > bits) => chance.interval().into(),
            None => chance,
        }
        .within_unit()
    }

    /// How the chance of the first so many totals compares with a share.
    fn compare(&self, count: usize, share: &Ratio) -> Option<Ordering> {
        let Chances::Weights { by, one } = &self.chances else {
            return self.chance(0, count, usize::MAX).order(&Enclosure::of(share));
        };
        let share = share.big();
        Some(IBig::from(&by[count] * share.denominator()).cmp(&(share.numerator() * one)))
    }

    fn percentile(&self, share: &Ratio) -> [Option<Ratio>; 2] {
        let first = |holds: &dyn Fn(usize) -> bool| {
            let (mut low, mut high) = (0, self.totals.len() + 1);
            while low < high {
                let middle = low.midpoint(high);
                if holds(middle) { high = middle } else { low = middle + 1 }
            }
            low
        };
        let may_reach = first(&|count| self.compare(count, share) != Some(Ordering::Less));
        // Bounds whose low end is just the share compare as unknown.
        let reaches = first(&|count| match self.compare(count, share) {
            Some(order) => order.is_ge(),
            None => {
                let low = self.chance(0, count, usize::MAX).interval().ends().0;
                low.order(&Interval::of(share)).is_some_and(Ordering::is_ge)
            }
        });
        let total = |count: usize| self.totals.get(count.checked_sub(1)?).cloned();
        [total(may_reach.min(self.totals.len())), total(reaches)]
    }

    fn at_least(&self, least: &Ratio) -> Enclosure {
        let first = self.totals.partition_point(|total| total < least);
        let listed = self.chance(first, self.totals.len(), EXACT_BITS);
        match &self.rest {
            Rest::Above(chance, from) if least <= from => listed.plus(chance),
            Rest::Above(chance, _) => listed.plus(&up_to(chance)),
            Rest::None | Rest::Anywhere(_) => listed,
        }
    }

    /// `ever` is the chance that a run ends.
    pub(super) fn found(&self, asked: &Asked, ever: &Enclosure, is_bounded: bool) -> Found {
        let percentiles = asked.shares.iter().map(|share| self.percentile(share)).collect();
        let at_least = asked.at_least.as_ref().map(|least| self.at_least(least));
        let (totals, extent) = self.listed(ever, is_bounded);
        Found { percentiles, at_least, totals, extent }
    }

    fn listed(&self, ever: &Enclosure, is_bounded: bool) -> (Vec<Listed>, Extent) {
        let ever = Ratio::try_from(ever.roughly()).unwrap_or_default();
        let place = |share: Ratio| {
            let high = self.percentile(&(share * &ever))[1].clone();
            high.map_or(self.totals.len(), |high| self.totals.partition_point(|it| *it <= high))
        };
        let likely = || place(Ratio::ONE - unlisted());
        let count = if is_bounded || self.is_complete() { self.totals.len() } else { likely() };
        let bits = if count > LONG_LIST { LISTED_BITS } else { EXACT_BITS };
        let row = |total: &Ratio, from, to| {
            let [chance, by] = [from, 0].map(|from| Quantity::from(self.chance(from, to, bits)));
            (total.clone(), chance, by)
        };
        if count <= MOST_LISTED {
            let totals = self.totals[..count].iter().enumerate();
            let extent = if self.is_complete() { Extent::Complete } else { Extent::Likely };
            return (totals.map(|(at, total)| row(total, at, at + 1)).collect(), extent);
        }
        let [low, high] = [place(unlisted()), likely()].map(|count| &self.totals[count - 1]);
        let (width, mut edges) = ranges(low, high, Ratio::ZERO);
        if let Rest::Above(_, from) = &self.rest {
            edges.retain(|edge| edge < from);
        }
        let count = |edge: &Ratio| self.totals.partition_point(|total| total <= edge);
        let rows = edges.windows(2).map(|two| row(&two[1], count(&two[0]), count(&two[1])));
        (rows.collect(), Extent::Ranges(width))
    }
}
