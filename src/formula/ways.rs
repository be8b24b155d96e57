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
use crate::number::binomials;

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
    accumulate(&mut product);
    product
}

/// Divides by 1 - x.
fn accumulate(terms: &mut [IBig]) {
    for at in 1..terms.len() {
        let (before, rest) = terms.split_at_mut(at);
        rest[0] += &before[at - 1];
    }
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
    /// those j have above t, which is the j-th power of the die's part above t.
    pub(super) fn highest_of(&self, count: u32, kept: u32, steps: Steps) -> Result<Self> {
        let (changes, faces) = (self.changes(), self.counts.len());
        let shown = || self.counts.iter().enumerate().filter(|(_, ways)| !ways.is_zero());
        let k = u128::from(kept);
        let products = shown().map(|(t, _)| {
            let (span, passes) = ((faces - 1 - t) as u128, later(&changes, t).len() as u128 + 1);
            span * (k - 1) * (k.saturating_sub(2) * passes + k + 2) / 2 + k * passes + 8 * k
        });
        let products = products.sum();
        let even = faces as u128 * k * (2 * k + 8 + u128::from(count) / 64);
        let is_even = even < products && self.counts.iter().all(UBig::is_one);
        afford(if is_even { even } else { products }, self, count, steps)?;
        let (count, kept) = (count as usize, kept as usize);
        let sums =
            if is_even { highest_of_even(faces, count, kept) } else { self.by_horner(count, kept) };
        Ok(Self::of(self.least * kept as i128, sums))
    }

    /// For each t the ways are a polynomial in the part above t, which Horner's rule evaluates.
    fn by_horner(&self, count: usize, kept: usize) -> Vec<IBig> {
        let (changes, faces) = (self.changes(), self.counts.len());
        let choices: Vec<_> = binomials(count as u64).take(kept).collect();
        let mut sums = vec![IBig::ZERO; (faces - 1) * kept + 1];
        let mut below = UBig::ZERO;
        for (t, equal) in self.counts.iter().enumerate().filter(|(_, ways)| !ways.is_zero()) {
            let mut above: Vec<(usize, IBig)> = Vec::new();
            if let Some(next) = self.counts.get(t + 1).filter(|_| kept > 1) {
                above.push((1, next.clone().into()));
                above.extend(later(&changes, t).iter().map(|(at, it)| (at - t, it.clone())));
            }
            let (mut others, mut terms) =
                (AtMost::new(&below, equal, count - kept), vec![IBig::ZERO]);
            for (j, choices) in choices.iter().enumerate().rev() {
                terms[0] += others.one_more() * choices;
                if j > 0 {
                    terms = product(&terms, &above);
                }
            }
            add_times(&mut sums[t * kept..], &terms, &IBig::ONE);
            below += equal;
        }
        sums
    }
}

/// The changes after the count that follows the t-th.
fn later(changes: &[(usize, IBig)], t: usize) -> &[(usize, IBig)] {
    &changes[changes.partition_point(|(at, _)| *at <= t + 1)..]
}

/// The same sums for a die with one way for each face.
///
/// With s faces above t, that part is x (1 - x^s) / (1 - x). Its numerator's powers have few terms,
/// and its denominator is the same for every t, so one run of Horner's rule serves all.
fn highest_of_even(faces: usize, count: usize, kept: usize) -> Vec<IBig> {
    let mut sums = vec![IBig::ZERO; (faces - 1) * kept + 1];
    let mut others: Vec<_> =
        (0..faces).map(|t| AtMost::new(&t.into(), &UBig::ONE, count - kept)).collect();
    let choices: Vec<_> = binomials(count as u64).take(kept).collect();
    for (j, choices) in choices.iter().enumerate().rev() {
        for (t, others) in others.iter_mut().enumerate() {
            let mut term = others.one_more() * choices;
            // The binomial coefficients of i and of j - i are equal.
            for i in 0..=j / 2 {
                for i in [i, j - i].into_iter().take(if 2 * i == j { 1 } else { 2 }) {
                    match sums.get_mut(t * kept + j + (faces - 1 - t) * i) {
                        Some(sum) if i.is_multiple_of(2) => *sum += &term,
                        Some(sum) => *sum -= &term,
                        None => {}
                    }
                }
                term = term * (j - i) / (i + 1);
            }
        }
        if j > 0 {
            accumulate(&mut sums);
        }
    }
    sums
}

/// Counts the ways for ever more dice to show at most some face, with at most `dropped` below it.
struct AtMost {
    dice: usize,
    dropped: usize,
    /// The ways of one die to show that face, and to show no more.
    equal: UBig,
    at_most: UBig,
    fitting: UBig,
    /// The ways in which one more die would be too many below it.
    spoilt: UBig,
}

impl AtMost {
    /// It starts with just the dropped dice.
    fn new(below: &UBig, equal: &UBig, dropped: usize) -> Self {
        let at_most = below + equal;
        let (fitting, spoilt) = (at_most.pow(dropped), below.pow(dropped + 1));
        Self { dice: dropped, dropped, equal: equal.clone(), at_most, fitting, spoilt }
    }

    fn one_more(&mut self) -> &UBig {
        self.dice += 1;
        self.fitting = &self.fitting * &self.at_most - &self.spoilt;
        self.spoilt = &self.spoilt * &self.equal * self.dice / (self.dice - self.dropped);
        &self.fitting
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn both_ways_to_keep_even_dice_agree() {
        for (faces, count) in [(1, 3), (2, 9), (3, 8), (6, 7), (20, 12), (37, 5), (4, 40)] {
            let die = Ways::flat(1, faces as i128, UBig::ONE);
            for kept in 1..count {
                let sums = highest_of_even(faces, count, kept);
                assert_eq!(sums, die.by_horner(count, kept), "{count}d{faces}kh{kept}");
            }
        }
    }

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
