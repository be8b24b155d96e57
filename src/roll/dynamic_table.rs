//! A round table whose weights change between rolls.

use std::fmt;

use super::draws::Draws;
use super::inversion::{passed, scaled};
use super::round_table::check_row;
use super::sums::{MOST_ROWS, check_size};
use super::tree::Tree;
use crate::error::{Error, Result};

#[derive(Clone)]
enum Weights {
    /// While the total has always fitted 32 bits.
    Narrow(Tree<u32, 16>),
    Wide(Tree<u64, 8>),
}

/// Does the same with a tree of either width.
macro_rules! either {
    ($weights:expr, $tree:ident => $work:expr) => {
        match $weights {
            Weights::Narrow($tree) => $work,
            Weights::Wide($tree) => $work,
        }
    };
}

/// A round table of whole weights that can be changed one at a time.
///
/// Changing a weight and rolling each take time in the logarithm of the number of rows. Every
/// roll is the one that a [`RoundTable`](crate::RoundTable) of the present weights would give.
///
/// ```
/// use oddsmith::{DynamicTable, Stream};
///
/// let mut stock = DynamicTable::new([2, 0, 1])?;
/// let item = stock.roll(&mut Stream::new(42));
/// stock.set(item, stock.weight(item).unwrap() - 1)?;
/// assert_eq!(stock.total(), 2);
/// # Ok::<(), oddsmith::Error>(())
/// ```
#[derive(Clone)]
pub struct DynamicTable {
    weights: Weights,
    rows: usize,
    total: u64,
}

impl DynamicTable {
    /// A table with a row for each weight.
    ///
    /// # Errors
    /// If no weight is above 0, if their total passes `u64::MAX`, and past 100 million rows.
    pub fn new(weights: impl IntoIterator<Item = u64>) -> Result<Self> {
        let weights: Vec<u64> = weights.into_iter().take(MOST_ROWS + 1).collect();
        let total = weights.iter().try_fold(0_u64, |sum, &weight| sum.checked_add(weight));
        let (rows, total) = (weights.len(), total.ok_or_else(too_heavy)?);
        check_size(rows, total == 0)?;
        let weights = match u32::try_from(total) {
            Ok(_) => Weights::Narrow(Tree::new(weights)),
            Err(_) => Weights::Wide(Tree::new(weights)),
        };
        Ok(Self { weights, rows, total })
    }

    /// The number of rows, which is at least 1.
    pub fn rows(&self) -> usize {
        self.rows
    }

    /// The sum of the weights, which is at least 1.
    pub fn total(&self) -> u64 {
        self.total
    }

    /// The weight of a row, if there is such a row.
    pub fn weight(&self, index: usize) -> Option<u64> {
        (index < self.rows).then(|| self.weight_of(index))
    }

    /// Changes the weight of a row.
    ///
    /// # Errors
    /// If there is no such row, or the total would be 0 or pass `u64::MAX`. The table then
    /// stays as it was.
    #[inline]
    pub fn set(&mut self, index: usize, weight: u64) -> Result<()> {
        check_row(index, self.rows)?;
        let old = self.weight_of(index);
        let total = (self.total - old).checked_add(weight).ok_or_else(too_heavy)?;
        if total == 0 {
            let message = format!("row {index} is the last with a weight above 0");
            return Err(Error::invalid(message).cure("give another row a weight first"));
        }
        if total > u32::MAX.into() && matches!(self.weights, Weights::Narrow(_)) {
            self.widen();
        }
        self.total = total;
        either!(&mut self.weights, tree => tree.add(index, weight.wrapping_sub(old)));
        Ok(())
    }

    /// Adds a row at the end, and gives its index.
    ///
    /// # Errors
    /// If the total would pass `u64::MAX`, and past 100 million rows. The table then stays as
    /// it was.
    pub fn push(&mut self, weight: u64) -> Result<usize> {
        let index = self.rows;
        check_size(index + 1, false)?;
        self.total.checked_add(weight).ok_or_else(too_heavy)?;
        either!(&mut self.weights, tree => tree.grow(index, self.total));
        self.rows += 1;
        self.set(index, weight).map(|()| index)
    }

    /// The index of the row that holds the next draw.
    #[inline]
    pub fn roll(&self, draws: &mut impl Draws) -> usize {
        let w0 = draws.first_word();
        let (least, greatest) = scaled(w0, self.total);
        let (row, into) = self.row_at(least);
        if into + (greatest - least) < self.weight_of(row) {
            return row;
        }
        let open = row as u64..self.row_at(greatest).0 as u64;
        let end = |row| either!(&self.weights, tree => tree.before(row as usize + 1));
        passed(w0, draws, open, |row| (end(row), self.total)) as usize
    }

    #[inline]
    fn weight_of(&self, row: usize) -> u64 {
        either!(&self.weights, tree => tree.weight(row))
    }

    #[inline]
    fn row_at(&self, point: u64) -> (usize, u64) {
        either!(&self.weights, tree => tree.row_at(point))
    }

    #[cold]
    fn widen(&mut self) {
        let weights = (0..self.rows).map(|row| self.weight_of(row));
        self.weights = Weights::Wide(Tree::new(weights.collect()));
    }
}

impl fmt::Debug for DynamicTable {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("DynamicTable ")?;
        f.debug_list().entries((0..self.rows).map(|row| self.weight_of(row))).finish()
    }
}

#[cold]
fn too_heavy() -> Error {
    Error::limit(format!("the weights would total more than {}", u64::MAX))
        .cure("scale them down, or use a `RoundTable`, which takes weights of any size")
}
