//! The linear equations of a chain, in their two forms.
//!
//! - *Visits* flow forward from one start. Analysis wants them once, exactly or in intervals.
//! - *Values* flow back from the exits to every state. A decision wants them again for each policy
//!   that it tries, in rounded numbers, and proves their bounds itself.
//!
//! Both forms are eliminated while the rows stay sparse, and iterated otherwise. An elimination
//! finds the chance of moving on from a state as a sum, and never as 1 less the chance of staying
//! (Grassmann, Taksar and Heyman), so a rare exit loses no digits.
//!
//! The five methods stay apart because the two forms pay for different things.
//!
//! - `eliminate_visits` searches for the order with the least fill, which is worth its maps when
//!   each product is a long fraction. `eliminate_values` runs for every policy on every part,
//!   mostly in floats, where that search would cost more than the products that it saves.
//! - `iterate_visits` must prove its own bounds, so it sweeps in intervals. `iterate_values` need
//!   prove nothing, so it can take Krylov steps in floats, whose subtractions intervals cannot bear.
//! - `hubs` only divides a system between `iterate_values` and `eliminate_values`.

mod eliminate_values;
mod eliminate_visits;
mod equations;
mod hubs;
mod iterate_values;
mod iterate_visits;

use eliminate_values::Elimination;
pub(super) use equations::Class;
pub(crate) use equations::System;

use super::effort::{Effort, Stop};
use crate::budget::Budget;
use crate::error::Result;
use crate::number::{Enclosure, ExactQuota, Rounding};

/// The most steps of an elimination of values in rounded numbers.
const MAX_STEPS: u64 = 1 << 29;

/// The mean visits to each state or, in a closed class, numbers in proportion to them.
pub(super) fn visits(
    class: &Class<'_>,
    quota: &ExactQuota,
    budget: &Budget,
) -> Result<Vec<Enclosure>> {
    eliminate_visits::visits(class, quota, budget)?
        .map_or_else(|| iterate_visits::visits(class, budget), Ok)
}

/// Finds the values of one system after another.
#[derive(Default)]
pub(crate) struct Solver<N> {
    elimination: Elimination<N>,
    /// Whether play was once too long for iteration, which is then assumed of later systems too.
    is_long: bool,
}

impl<N: Rounding> Solver<N> {
    /// Replaces `values`, which are a first guess.
    pub(crate) fn solve(
        &mut self,
        system: &System<N>,
        chances: &[N],
        values: &mut [N],
        effort: &mut Effort<'_>,
    ) -> Result<(), Stop> {
        let modest = if N::IS_EXACT { u64::MAX } else { 16 * system.edges.len() as u64 + 100_000 };
        if self.elimination.solve(system, chances, modest, values, effort)? {
            return Ok(());
        }
        if N::IS_EXACT {
            return Err(Stop::GaveUp);
        }
        self.is_long = self.is_long || !iterate_values::iterate(system, chances, values, effort)?;
        let is_solved = !self.is_long
            || hubs::solve_around_hubs(system, chances, values, effort)?
            || self.elimination.solve(system, chances, MAX_STEPS, values, effort)?;
        if is_solved { Ok(()) } else { Err(Stop::GaveUp) }
    }
}
