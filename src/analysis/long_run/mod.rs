//! The odds of some outcomes over all the memories that a table can reach.
//!
//! The plain way is the chain of whole rolls. The shape of the rules often allows a shorter one.

mod bag;
mod draws;
mod means;
mod solved;
mod stages;

pub(super) use means::{LongRun, Span};
use solved::Solved;
use stages::Stages;

use super::fold::Fold;
use super::slice::Slice;
use super::sums::{Summed, Summing};
use crate::budget::Budget;
use crate::error::Result;
use crate::number::EXACT_BITS;

/// `summed` is `None` for everything, in a slice without memory. `nothing` is right only if the slice
/// keeps all rows that could be a roll's first outcome, and no outcome is summed apart.
pub(super) fn long_run(
    slice: &Slice,
    summed: Option<&Summed>,
    span: Span,
    budget: &Budget,
) -> Result<LongRun> {
    let fold = || Fold::new(slice, Summing::new(summed), budget);
    if span == Span::Next || !slice.remembers() {
        let drawn = summed.map(|summed| draws::sums(slice, summed, budget)).transpose()?.flatten();
        let sums = drawn.map_or_else(|| fold().first_roll(), Ok)?;
        return LongRun::of_every_roll(sums, span, budget);
    }
    if let Some(found) = bag::long_run(slice, summed, span, budget)? {
        return Ok(found);
    }
    let whole = |solved: Solved| -> Result<LongRun> {
        Ok(solved.long_run(span, budget)?.expect("only stages can be too slow"))
    };
    if let Some(stages) = Stages::of(slice).filter(Stages::repeat_much)
        && let Some(solved) = Solved::by_stages(&stages, fold, budget)?
        && let memories = solved.memories()
        && let Some(found) = solved.long_run(span, budget)?
    {
        // Steps make more states than rolls do, whose fractions may last where theirs did not.
        // Each step makes those a bit longer for each memory, if not more.
        if found.is_exact() || memories as u64 * stages.steps() > EXACT_BITS as u64 {
            return Ok(found);
        }
        return match Solved::by_exact_rolls(fold(), memories, budget)? {
            Some(solved) => Ok(found.with_fractions_of(whole(solved)?)),
            None => Ok(found),
        };
    }
    whole(Solved::by_rolls(fold(), budget)?)
}
