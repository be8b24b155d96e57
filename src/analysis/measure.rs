//! What a question measures of a roll, which is all that the fold needs to know of it.

use super::needs::At;
use crate::error::Result;
use crate::formula::Formula;
use crate::number::{Enclosure, Ratio};
use crate::table::{Expr, Operand, Row};

pub(crate) type Inputs<'a> = &'a dyn Fn(Operand) -> Ratio;
pub(crate) type Amounts<'a> = [Option<&'a Expr>; 2];

/// What is measured of a set of ways in which a roll, or a part of one, can go.
pub(crate) trait Measure {
    type Mass: Clone;

    /// Nothing happens, with this chance.
    fn idle(&self, chance: Enclosure) -> Self::Mass;
    /// Adds other ways, which are taken with this chance.
    fn add(&self, sum: &mut Self::Mass, chance: &Enclosure, mass: &Self::Mass) -> Result<()>;
    /// One thing and then another.
    fn then(&self, first: Self::Mass, second: &Self::Mass) -> Result<Self::Mass>;
    /// One repeat of a row, with this damage and value, and without its `then`.
    fn once(
        &self,
        at: At,
        row: &Row,
        amounts: Amounts<'_>,
        inputs: Inputs<'_>,
    ) -> Result<Self::Mass>;

    /// All repeats of a row without a `then`, if that needs no list of the counts.
    fn repeated(
        &self,
        _once: &Self::Mass,
        _count: &Formula<Operand>,
        _inputs: Inputs<'_>,
    ) -> Result<Option<Self::Mass>> {
        Ok(None)
    }

    /// Learns that in these ways a row was taken with a count above 0. It is not told of those
    /// that [`repeated`](Self::repeated) gives.
    fn counted(&self, _at: At, _mass: &mut Self::Mass) {}

    /// About the bytes that a mass keeps on the heap.
    fn bytes(&self, _mass: &Self::Mass) -> usize {
        0
    }

    /// About the bytes that it has gathered itself.
    fn own_bytes(&self) -> usize {
        0
    }

    /// Learns what the fold is at.
    fn visit(&self, _visit: Visit<'_>) {}

    /// Learns that these are all the ways, which bounds may have blurred.
    fn complete(&self, _mass: &mut Self::Mass) {}
}

/// A table that is about to be opened, its pick from these values of its frame, or a row that is
/// about to be evaluated.
pub(crate) enum Visit<'a> {
    Table(usize),
    Pick(usize, &'a [u64]),
    Row(At),
}
