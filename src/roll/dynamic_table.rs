//! A round table whose weights change between rolls.

use std::fmt;

use super::draws::Draws;
use super::round_table::check_row;
use super::settle::{passed, scaled};
use super::sums::{MOST_ROWS, check_size};
use crate::error::{Error, Result};

/// The children of a node, whose sums fill one cache line.
const FAN: usize = 8;

/// For each child, the weight under it and the children before it.
#[derive(Clone, Copy, Default)]
#[repr(align(64))]
struct Node([u64; FAN]);

impl Node {
    #[inline]
    fn before(&self, child: usize) -> u64 {
        // Masking, where a branch would be a guess.
        self.0[child.wrapping_sub(1) % FAN] & u64::from(child != 0).wrapping_neg()
    }

    /// Adds to a child's weight, modulo 2^64.
    #[inline]
    fn add(&mut self, child: usize, change: u64) {
        const MASKS: [[u64; FAN]; 2] = [[0; FAN], [u64::MAX; FAN]];
        for (sum, mask) in self.0.iter_mut().zip(&MASKS.as_flattened()[FAN - child..]) {
            *sum = sum.wrapping_add(change & mask);
        }
    }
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
    /// From the nodes whose children are rows, up to a level that holds only the root.
    levels: Vec<Vec<Node>>,
    rows: usize,
    total: u64,
}

impl DynamicTable {
    /// A table with a row for each weight.
    ///
    /// # Errors
    /// If no weight is above 0, if their total passes `u64::MAX`, and past 100 million rows.
    pub fn new(weights: impl IntoIterator<Item = u64>) -> Result<Self> {
        let mut weights: Vec<u64> = weights.into_iter().take(MOST_ROWS + 1).collect();
        let total = weights.iter().try_fold(0_u64, |sum, &weight| sum.checked_add(weight));
        let (rows, total) = (weights.len(), total.ok_or_else(too_heavy)?);
        check_size(rows, total == 0)?;
        let mut levels = Vec::new();
        while levels.is_empty() || weights.len() > 1 {
            let nodes = weights.chunks(FAN).map(|children| {
                let mut sum = 0;
                Node(std::array::from_fn(|child| {
                    sum += children.get(child).unwrap_or(&0);
                    sum
                }))
            });
            let level: Vec<Node> = nodes.collect();
            weights = level.iter().map(|node| node.0[FAN - 1]).collect();
            levels.push(level);
        }
        Ok(Self { levels, rows, total })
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
        self.total = total;
        let mut child = index;
        for level in &mut self.levels {
            level[child / FAN].add(child % FAN, weight.wrapping_sub(old));
            child /= FAN;
        }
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
        let mut node = index;
        for level in &mut self.levels {
            node /= FAN;
            level.resize(node + 1, Node::default());
        }
        if node > 0 {
            self.levels.push(vec![Node([self.total; FAN])]);
        }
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
        passed(w0, draws, open, |row| (self.before(row as usize + 1), self.total)) as usize
    }

    #[inline]
    fn weight_of(&self, row: usize) -> u64 {
        let node = &self.levels[0][row / FAN];
        node.0[row % FAN] - node.before(row % FAN)
    }

    /// The row that holds a point below the total, and how far into the row the point lies.
    #[inline]
    fn row_at(&self, point: u64) -> (usize, u64) {
        self.levels.iter().rev().fold((0, point), |(index, point), level| {
            let node = &level[index];
            let child = node.0[..FAN - 1].iter().filter(|&&sum| sum <= point).count();
            (FAN * index + child, point - node.before(child))
        })
    }

    /// The weight of the rows before this one.
    fn before(&self, row: usize) -> u64 {
        let path = std::iter::successors(Some(row), |child| Some(child / FAN));
        self.levels
            .iter()
            .zip(path)
            .map(|(level, child)| level[child / FAN].before(child % FAN))
            .sum()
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
