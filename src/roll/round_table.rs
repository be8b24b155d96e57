//! Weights in, index out.

use std::fmt;

use super::batch::pick_into;
use super::draws::Draws;
use super::guide_table::GuideTable;
use super::kernel::Kernel;
use super::stream::Stream;
use super::sums::Sums;
use super::tally::{count_picks, share_out};
use crate::error::{Error, Result, brief};
use crate::number::Ratio;

/// Rows that come up in exact proportion to their weights.
///
/// The rows lie along [0, 1) in order, and a roll takes the one that holds the next draw. There
/// is no rounding and no bias, whatever the weights, and a row of weight 0 never comes up. A
/// roll takes constant time on average and cannot fail.
///
/// ```
/// use oddsmith::{Ratio, RoundTable, Stream};
///
/// let table = RoundTable::new([20, 5, 30, 45])?.adjust(0, Ratio::percent(70))?;
/// assert_eq!(table.chance(1), Some(Ratio::new(3, 160)));
///
/// let mut stream = Stream::new(42);
/// assert_eq!(table.roll(&mut stream), 0);
///
/// let mut indices = [0; 1000];
/// table.roll_into(&mut stream, &mut indices);
/// # Ok::<(), oddsmith::Error>(())
/// ```
#[derive(Clone)]
pub struct RoundTable {
    sums: Sums,
    guide: GuideTable,
}

impl RoundTable {
    /// A table with a row for each weight. Weights are integers or [`Ratio`]s, of any size.
    ///
    /// # Errors
    /// If a weight is negative or none is above 0; past 100 million rows; and if the weights
    /// over their common denominator pass 100,000 digits each or 512 MiB in all.
    pub fn new(weights: impl IntoIterator<Item: Into<Ratio>>) -> Result<Self> {
        let sums = Sums::new(weights.into_iter().map(Into::into))?;
        Ok(Self { guide: GuideTable::new(sums.thresholds()), sums })
    }

    /// This table with one row's chance set, and the other rows scaled in proportion.
    ///
    /// # Errors
    /// If there is no such row, if the chance is not from 0 to 1, or if it is below 1 and the
    /// other rows, which would take the rest, all have chance 0.
    pub fn adjust(&self, index: usize, chance: Ratio) -> Result<Self> {
        check_row(index, self.rows())?;
        let rest = Ratio::ONE - &chance;
        if chance.is_negative() || rest.is_negative() {
            let message = format!("row {index} cannot have the chance {}", brief(chance));
            return Err(Error::invalid(message).cure("a chance is from 0 to 1: 70% is 7/10"));
        }
        let others = self.sums.total() - self.sums.weight(index);
        if others.is_zero() {
            let message = format!("row {index} is the only one that can come up");
            let cure = "give another row a weight, so that it can take the rest";
            return if rest.is_zero() {
                Ok(self.clone())
            } else {
                Err(Error::invalid(message).cure(cure))
            };
        }
        let (own, scale) = (chance.numerator() * others, rest.numerator());
        let weight = |row| if row == index { own.clone() } else { self.sums.weight(row) * &scale };
        Self::new((0..self.rows()).map(weight))
    }

    /// The number of rows, which is at least 1.
    pub fn rows(&self) -> usize {
        self.sums.len()
    }

    /// The chance of a row, if there is such a row.
    pub fn chance(&self, index: usize) -> Option<Ratio> {
        (index < self.rows()).then(|| self.sums.weight(index) / self.sums.total())
    }

    /// The chance of each row. They sum to exactly 1.
    pub fn chances(&self) -> impl ExactSizeIterator<Item = Ratio> {
        let total = self.sums.total();
        (0..self.rows()).map(move |row| self.sums.weight(row) / &total)
    }

    /// The index of the row that holds the next draw.
    #[inline]
    pub fn roll(&self, draws: &mut impl Draws) -> usize {
        let w0 = self.guide.first_word(draws);
        self.guide.look_up(w0).unwrap_or_else(|| self.find_exactly(w0, draws))
    }

    /// Fills `indices` with the next rolls: the same as [`roll`](Self::roll) gives one at a
    /// time, and from a [`Stream`] about twice as fast.
    pub fn roll_into(&self, draws: &mut impl Draws, indices: &mut [u32]) {
        match draws.as_stream() {
            Some(stream) => self.roll_with(Kernel::chosen(), stream, indices),
            None => indices.fill_with(|| self.roll(draws) as u32),
        }
    }

    /// How often each row comes up in the next `rolls` rolls. With the feature `threads` a long
    /// tally uses every core, and counts the same rolls.
    ///
    /// ```
    /// use oddsmith::{RoundTable, Stream};
    ///
    /// let table = RoundTable::new([20, 5, 30, 45])?;
    /// assert_eq!(table.tally(&mut Stream::new(42), 20), [1, 1, 8, 10]);
    /// # Ok::<(), oddsmith::Error>(())
    /// ```
    pub fn tally(&self, stream: &mut Stream, rolls: u64) -> Vec<u64> {
        let shares = share_out(stream, rolls, 1, |mut stream, rolls| {
            count_picks(self.rows(), rolls, |indices| self.roll_into(&mut stream, indices))
        });
        let add =
            |sum: Vec<u64>, share: Vec<u64>| sum.iter().zip(share).map(|(a, b)| a + b).collect();
        shares.into_iter().reduce(add).unwrap_or_default()
    }

    pub(super) fn roll_with(&self, kernel: Kernel, stream: &mut Stream, indices: &mut [u32]) {
        pick_into(kernel, &self.guide, stream, indices, &|w0, draws| self.find_exactly(w0, draws));
    }

    #[cold]
    #[inline(never)]
    fn find_exactly(&self, w0: u32, draws: &mut dyn Draws) -> usize {
        self.guide
            .find(w0)
            .unwrap_or_else(|| self.sums.find_exactly(w0, draws, self.guide.tied(w0)))
    }
}

impl fmt::Debug for RoundTable {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("RoundTable ")?;
        f.debug_list().entries(self.chances()).finish()
    }
}

#[inline]
pub(super) fn check_row(index: usize, rows: usize) -> Result<()> {
    if index < rows {
        return Ok(());
    }
    let cure = format!("its rows are numbered from 0 to {}", rows - 1);
    Err(Error::invalid(format!("the table has no row {index}")).cure(cure))
}
