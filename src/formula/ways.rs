//! In how many ways dice make each whole number.
//!
//! The counts are the coefficients of a polynomial. A die's are mostly equal to their neighbours,
//! so each method works on the few places where they change: the die's polynomial times 1 - x.

use std::collections::BTreeMap;

use dashu_base::BitTest;
use dashu_int::{IBig, UBig};

use super::scope::Steps;
use crate::budget::MAX_STEPS;
use crate::error::{Error, Result};

/// The most values in a distribution.
pub(super) const MAX_VALUES: u128 = 2_000_000;

#[cold]
pub(super) fn too_wide() -> Error {
    Error::limit(format!("these dice pass the limit of {MAX_VALUES} values that analysis can list"))
        .cure("use fewer dice or coarser steps; rolling has no such limit")
}

/// Pays for analysing dice within a loop, or for each value of a `let`'s dice.
pub(super) fn pay(steps: Steps, cost: u128) -> Result<()> {
    if steps.afford(cost.try_into().unwrap_or(u64::MAX)) {
        return Ok(());
    }
    Err(Error::limit(format!(
        "these dice pass the limit of {MAX_STEPS} steps to analyse a `let`, a list or a loop"
    ))
    .cure("name fewer dice, or use a term such as 4d6kh3 or 8d10cs>=8; rolling has no such limit"))
}

/// Refuses to list so many counts of so many bits, for dice of so many throws each.
pub(super) fn make_room(values: u128, bits: u128, throws: u32, steps: Steps) -> Result<()> {
    if values > MAX_VALUES || values * bits > 1 << 31 {
        return Err(too_wide());
    }
    pay(steps, values * (u128::from(throws) + bits / 32))
}

/// Refuses too many products of a count for `count` dice with a count for one, before they are made.
fn afford(products: u128, die: &Ways, count: u32, steps: Steps) -> Result<()> {
    const MOST: u128 = 5_000_000_000;
    /// What a product costs apart from its words, and how many words make a step of a loop.
    const OVERHEAD: u128 = 30;
    const STEP: u128 = 100;
    let bits = die.total().bit_len() as u128;
    let words = products * (OVERHEAD + (bits * u128::from(count)).div_ceil(64) * bits.div_ceil(64));
    if words <= MOST {
        return pay(steps, words / STEP);
    }
    Err(Error::limit(format!("these dice pass the limit of {MOST} operations to analyse a term"))
        .cure("use fewer dice or sides, or keep fewer; rolling has no such limit"))
}

/// The ways to make each whole number from `least` up. The first and the last count are not 0.
#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct Ways {
    least: i128,
    counts: Vec<UBig>,
}

/// Adds `factor` times `terms` to `sums`.
fn add_times(sums: &mut [IBig], terms: &[IBig], factor: &IBig) {
    let pairs = sums.iter_mut().zip(terms);
    match i8::try_from(factor) {
        Ok(0) => {}
        Ok(1) => pairs.for_each(|(sum, term)| *sum += term),
        Ok(-1) => pairs.for_each(|(sum, term)| *sum -= term),
        _ => pairs.for_each(|(sum, term)| *sum += term * factor),
    }
}

/// The product of `terms` and the polynomial whose coefficients change by `changes`, the last of
/// which brings them back to 0.
fn product(terms: &[IBig], changes: &[(usize, IBig)]) -> Vec<IBig> {
    let length = terms.len() + changes.last().map_or(0, |(end, _)| end - 1);
    let mut product = vec![IBig::ZERO; length];
    changes.iter().for_each(|(at, change)| add_times(&mut product[*at..], terms, change));
    for at in 1..length {
        let (before, rest) = product.split_at_mut(at);
        rest[0] += &before[at - 1];
    }
    product
}

impl Ways {
    pub(super) fn certain(value: i128) -> Self {
        Self::flat(value, value, UBig::ONE)
    }

    /// So many `ways` for each value from `least` to `most`.
    pub(super) fn flat(least: i128, most: i128, ways: UBig) -> Self {
        Self { least, counts: vec![ways; (most - least) as usize + 1] }
    }

    fn of(least: i128, counts: Vec<IBig>) -> Self {
        Self { least, counts: counts.into_iter().map(|count| count.into_parts().1).collect() }
    }

    pub(super) fn total(&self) -> UBig {
        self.counts.iter().sum()
    }

    /// The values that can be made, ascending, with their ways.
    pub(super) fn into_values(self) -> impl Iterator<Item = (i128, UBig)> {
        (self.least..).zip(self.counts).filter(|(_, ways)| !ways.is_zero())
    }

    pub(super) fn negated(mut self) -> Self {
        self.counts.reverse();
        Self { least: 1 - self.least - self.counts.len() as i128, counts: self.counts }
    }

    /// The ways of both together.
    pub(super) fn or(self, other: Self) -> Self {
        if self.counts.is_empty() {
            return other;
        }
        let (mut low, high) = if self.least <= other.least { (self, other) } else { (other, self) };
        let start = (high.least - low.least) as usize;
        low.counts.resize(low.counts.len().max(start + high.counts.len()), UBig::ZERO);
        low.counts[start..].iter_mut().zip(high.counts).for_each(|(sum, ways)| *sum += ways);
        low
    }

    /// Each place at which the count differs from the one before, and by how much.
    fn changes(&self) -> Vec<(usize, IBig)> {
        let none = UBig::ZERO;
        let count = |at: usize| self.counts.get(at).unwrap_or(&none);
        let places = (0..=self.counts.len()).map(|at| (at, count(at), count(at.wrapping_sub(1))));
        let changing = places.filter(|(_, here, before)| here != before);
        changing.map(|(at, here, before)| (at, IBig::from(here.clone()) - before)).collect()
    }

    /// The ways of the sum of this and `other`, whose counts should seldom change.
    pub(super) fn plus(&self, other: &Self) -> Self {
        let terms: Vec<IBig> = self.counts.iter().cloned().map(IBig::from).collect();
        Self::of(self.least + other.least, product(&terms, &other.changes()))
    }

    /// The ways of the sum of `count` such dice.
    ///
    /// With h for the changes, these are the coefficients of f = (h / (1 - x))^n. Comparing
    /// coefficients in (1 - x) h f' = n ((1 - x) h' + h) f gives each from a few earlier ones.
    pub(super) fn sum_of(self, count: u32, steps: Steps) -> Result<Self> {
        if count == 1 {
            return Ok(self);
        }
        // The coefficient `back` places before the k-th counts with the factor fixed - k * slope.
        let mut factors = BTreeMap::<usize, (IBig, IBig)>::new();
        for (at, change) in self.changes() {
            let (n, i) = (i128::from(count), at as i128);
            for (back, fixed, slope) in [(at, (n + 1) * i, 1), (at + 1, n - 1 - (n + 1) * i, -1)] {
                let factor = factors.entry(back).or_default();
                factor.0 += &change * fixed;
                factor.1 += &change * slope;
            }
        }
        factors.remove(&0);
        let last = (self.counts.len() - 1) * count as usize;
        afford(last as u128 * factors.len() as u128, &self, count, steps)?;
        let mut sums = vec![IBig::from(self.counts[0].pow(count as usize))];
        for k in 1..=last {
            let terms = factors.range(..=k);
            let sum: IBig =
                terms.map(|(back, (fixed, slope))| &sums[k - back] * (fixed - slope * k)).sum();
            sums.push(sum / (&self.counts[0] * k));
        }
        Ok(Self::of(self.least * i128::from(count), sums))
    }

    /// The ways of the sum of the `kept` highest among `count` such dice.
    ///
    /// Say that the lowest kept die shows t, and j dice show more. Then the sum is kept * t and what
    /// those j have above t, which is the j-th power of the die's part above t. So for each t the ways
    /// are a polynomial in that part, and Horner's rule evaluates it.
    pub(super) fn highest_of(&self, count: u32, kept: u32, steps: Steps) -> Result<Self> {
        let (changes, faces) = (self.changes(), self.counts.len());
        let later = |t: usize| &changes[changes.partition_point(|(at, _)| *at <= t + 1)..];
        let shown = || self.counts.iter().enumerate().filter(|(_, ways)| !ways.is_zero());
        let k = u128::from(kept);
        let products = shown().map(|(t, _)| {
            let (span, passes) = ((faces - 1 - t) as u128, later(t).len() as u128 + 1);
            span * (k - 1) * (k.saturating_sub(2) * passes + k + 2) / 2 + k * passes + 8 * k
        });
        afford(products.sum(), self, count, steps)?;

        let (count, kept) = (count as usize, kept as usize);
        let dropped = count - kept;
        let mut sums = vec![IBig::ZERO; (faces - 1) * kept + 1];
        let first_choices = (1..kept).fold(UBig::ONE, |ways, j| ways * (count + 1 - j) / j);
        let mut below = UBig::ZERO;
        for (t, equal) in shown() {
            let mut above: Vec<(usize, IBig)> = Vec::new();
            if let Some(next) = self.counts.get(t + 1).filter(|_| kept > 1) {
                above.push((1, next.clone().into()));
                above.extend(later(t).iter().map(|(at, change)| (at - t, change.clone())));
            }
            let at_most = &below + equal;
            // The ways for m dice to show at most t with at most `dropped` of them below it; the ways
            // in which one more die would be too many below it; and the choices of the other j dice.
            let mut fitting = at_most.pow(dropped);
            let mut spoilt = below.pow(dropped + 1);
            let mut choices = first_choices.clone();
            let mut terms = vec![IBig::ZERO];
            for m in dropped + 1..=count {
                fitting = fitting * &at_most - &spoilt;
                spoilt = spoilt * equal * m / (m - dropped);
                if m > dropped + 1 {
                    terms = product(&terms, &above);
                }
                terms[0] += &fitting * &choices;
                choices = choices * (count - m) / (m + 1);
            }
            add_times(&mut sums[t * kept..], &terms, &IBig::ONE);
            below = at_most;
        }
        Ok(Self::of(self.least * kept as i128, sums))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_recurrence_equals_adding_one_die_at_a_time() {
        let even = (1..8).map(|sides| vec![1; sides]);
        for counts in even.chain([vec![2, 2, 8, 8], vec![9, 0, 3, 3, 0, 0, 1], vec![5]]) {
            let die = Ways { least: -1, counts: counts.iter().map(|&c: &u8| c.into()).collect() };
            let mut plain = vec![UBig::ONE];
            for count in 0..12 {
                let sum = Ways { least: -i128::from(count), counts: plain.clone() };
                assert_eq!(
                    die.clone().sum_of(count, Steps(None)).unwrap(),
                    sum,
                    "{count} of {counts:?}"
                );
                plain = vec![UBig::ZERO; plain.len() + counts.len() - 1];
                for (at, ways) in sum.counts.iter().enumerate() {
                    plain[at..].iter_mut().zip(&die.counts).for_each(|(to, by)| *to += ways * by);
                }
            }
        }
    }
}
