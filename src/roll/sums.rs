//! A table's weights, as running sums of whole numbers.

use std::ops::Range;

use dashu_base::{BitTest, Gcd, UnsignedAbs};
use dashu_int::UBig;

use super::draws::Draws;
use super::inversion::{Boundary, passed};
use crate::budget::MAX_DIGITS;
use crate::error::{Error, Result, brief};
use crate::number::{MAX_BITS, Ratio};

/// The rows of a table that is built in code.
pub(super) const MOST_ROWS: usize = 100_000_000;
/// The bits of all the sums of one table: 512 MiB.
const MOST_BITS: u64 = 1 << 32;

/// Where each row ends, on a common scale. The last is the total, which is above 0.
#[derive(Clone)]
pub(super) enum Sums {
    Small(Vec<u64>),
    Big(Vec<UBig>),
}

impl Sums {
    pub fn new(weights: impl Iterator<Item = Ratio>) -> Result<Self> {
        let mut weights = weights.take(MOST_ROWS + 1);
        let mut sums = Vec::with_capacity(weights.size_hint().0);
        let mut total = 0_u64;
        while let Some(weight) = weights.next() {
            let whole = weight.to_i64().and_then(|whole| u64::try_from(whole).ok());
            let Some(sum) = whole.and_then(|whole| total.checked_add(whole)) else {
                let earlier = Self::Small(sums);
                let earlier = (0..earlier.len()).map(|row| earlier.weight(row));
                return Self::of_fractions(
                    &earlier.chain([weight]).chain(weights).collect::<Vec<_>>(),
                );
            };
            total = sum;
            sums.push(sum);
        }
        check_size(sums.len(), total == 0)?;
        Ok(Self::Small(sums))
    }

    fn of_fractions(weights: &[Ratio]) -> Result<Self> {
        if let Some(row) = weights.iter().position(Ratio::is_negative) {
            let message = format!("row {row} has the negative weight {}", brief(&weights[row]));
            return Err(Error::invalid(message).cure("give 0 to a row that must never come up"));
        }
        check_size(weights.len(), weights.iter().all(Ratio::is_zero))?;
        let (mut common, mut factor) = (UBig::ONE, UBig::ZERO);
        let mut longest = 0;
        for weight in weights.iter().filter(|weight| !weight.is_zero()) {
            let (numerator, denominator) = parts(weight);
            longest = longest.max(numerator.bit_len());
            if !factor.is_one() {
                factor = factor.gcd(numerator);
            }
            common *= &denominator / (&common).gcd(&denominator);
            check_bits(weights.len(), longest, common.bit_len())?;
        }
        let sums = weights.iter().scan(UBig::ZERO, |sum, weight| {
            let (numerator, denominator) = parts(weight);
            *sum += numerator / &factor * (&common / denominator);
            Some(sum.clone())
        });
        let sums: Vec<UBig> = sums.collect();
        let small: Option<Vec<u64>> = sums.iter().map(|sum| sum.try_into().ok()).collect();
        Ok(small.map_or(Self::Big(sums), Self::Small))
    }

    pub fn len(&self) -> usize {
        match self {
            Self::Small(sums) => sums.len(),
            Self::Big(sums) => sums.len(),
        }
    }

    /// The sum of the weights of the first `rows` rows.
    fn before(&self, rows: usize) -> Ratio {
        match (self, rows.checked_sub(1)) {
            (_, None) => Ratio::ZERO,
            (Self::Small(sums), Some(last)) => sums[last].into(),
            (Self::Big(sums), Some(last)) => Ratio::from_integer(sums[last].clone()),
        }
    }

    pub fn weight(&self, row: usize) -> Ratio {
        self.before(row + 1) - self.before(row)
    }

    pub fn total(&self) -> Ratio {
        self.before(self.len())
    }

    /// The first words of the inner boundaries that lie below 1. No draw reaches the others.
    pub fn thresholds(&self) -> Vec<u32> {
        match self {
            Self::Small(sums) => {
                let (inner, total) = inner_and_total(sums);
                inner.iter().map(|&sum| (sum, *total).word(0).0).collect()
            }
            Self::Big(sums) => {
                let (inner, total) = inner_and_total(sums);
                inner.iter().map(|sum| (sum.clone(), total).word(0).0).collect()
            }
        }
    }

    /// The row of a draw whose first word is that of the `tied` boundaries.
    pub fn find_exactly(&self, w0: u32, draws: &mut dyn Draws, tied: Range<usize>) -> usize {
        let (tied, last) = (tied.start as u64..tied.end as u64, self.len() - 1);
        let row = match self {
            Self::Small(sums) => passed(w0, draws, tied, |row| (sums[row as usize], sums[last])),
            Self::Big(sums) => {
                passed(w0, draws, tied, |row| (sums[row as usize].clone(), &sums[last]))
            }
        };
        row as usize
    }
}

fn inner_and_total<T: Ord>(sums: &[T]) -> (&[T], &T) {
    let total = &sums[sums.len() - 1];
    (&sums[..sums.partition_point(|sum| sum < total)], total)
}

/// The numerator and the denominator of a weight.
fn parts(weight: &Ratio) -> (UBig, UBig) {
    match weight.small() {
        Some((numerator, denominator)) => {
            (numerator.unsigned_abs().into(), denominator.unsigned_abs().into())
        }
        None => (weight.big().numerator().unsigned_abs(), weight.big().denominator().clone()),
    }
}

pub(super) fn check_size(rows: usize, all_zero: bool) -> Result<()> {
    match rows {
        0 => Err(Error::invalid("the table has no rows").cure("give it at least one weight")),
        _ if rows > MOST_ROWS => {
            Err(Error::limit(format!("the table has more than {MOST_ROWS} rows"))
                .cure("split it, and pick among the parts with another table"))
        }
        _ if all_zero => {
            Err(Error::invalid("the weights are all 0").cure("at least one must be above 0"))
        }
        _ => Ok(()),
    }
}

fn check_bits(rows: usize, numerator: usize, denominator: usize) -> Result<()> {
    let message = if numerator.max(denominator) > MAX_BITS {
        format!("the weights, or their common denominator, have more than {MAX_DIGITS} digits")
    } else if rows as u64 * (numerator + denominator) as u64 > MOST_BITS {
        "over their common denominator, the weights would take more than 512 MiB".to_owned()
    } else {
        return Ok(());
    };
    Err(Error::limit(message).cure("round them to whole numbers on one scale"))
}
