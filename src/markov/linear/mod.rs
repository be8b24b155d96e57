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
//! - `iterate_visits` must prove its own bounds, and gives each state its digits however rare it is.
//!   `iterate_values` need prove nothing. Both take their steps from `krylov`.
//! - `hubs` only divides a system between `iterate_values` and `eliminate_values`.

mod eliminate_values;
mod eliminate_visits;
mod equations;
mod hubs;
mod iterate_values;
mod iterate_visits;
mod krylov;

use eliminate_values::Elimination;
use eliminate_visits::Aim;
pub(super) use eliminate_visits::of_one_state;
pub(crate) use equations::System;
use equations::too_tangled;
pub(super) use equations::{Class, SMALLER};
pub(super) use iterate_visits::bytes as iteration_bytes;

use super::effort::{Effort, Stop, unless_given_up};
use crate::budget::Budget;
use crate::error::{Error, Result};
use crate::number::{Enclosure, ExactQuota, Rounding, Unreduced};

/// The most steps of an elimination of values in rounded numbers.
const MAX_STEPS: u64 = 1 << 29;

/// A class with so few moves is eliminated, whether or not that is exact.
const FEW_MOVES: usize = 1000;
/// With no more than these, elimination is worth trying for visits too small for floats.
const MODEST_MOVES: usize = 50_000;
/// The sweeps that iteration gets before elimination has its turn.
const FIRST_SWEEPS: u64 = 1000;

/// The mean visits to each state or, in a closed class, numbers in proportion to them.
pub(super) fn visits(
    class: &Class<'_>,
    quota: &ExactQuota,
    budget: &Budget,
) -> Result<Vec<Enclosure>> {
    Ok(unreduced_visits(class, quota, budget)?.into_iter().map(Unreduced::reduced).collect())
}

/// The same, for a caller that only adds them up.
pub(super) fn unreduced_visits(
    class: &Class<'_>,
    quota: &ExactQuota,
    budget: &Budget,
) -> Result<Vec<Unreduced>> {
    let (count, moves) = (class.len(), class.moves.len());
    let eliminate = |aim| eliminate_visits::visits(class, aim, quota, budget);
    let iterate = |steps| {
        budget.fit(iteration_bytes(count, moves), || too_tangled(count))?;
        let mut effort = Effort::new(budget, "solving", count, steps);
        unless_given_up(iterate_visits::visits(class, &mut effort))
    };
    let mut vague = None;
    if moves > FEW_MOVES {
        if eliminate_visits::is_hopeless(class, quota, budget)? {
            quota.spend_all();
        } else if let Some(exact) = eliminate(Aim::Fractions)? {
            return Ok(exact);
        }
        match iterate(FIRST_SWEEPS * iterate_visits::steps_for_a_sweep(class))? {
            Some(found) if found.is_sharp || moves > MODEST_MOVES && !class.is_closed() => {
                return Ok(found.visits);
            }
            found => vague = found,
        }
    }
    if let Some(visits) = eliminate(Aim::Bounds)? {
        return Ok(visits);
    }
    let found = if vague.is_some() { vague } else { iterate(budget.affords(1))? };
    found.map(|found| found.visits).ok_or_else(|| {
        Error::limit(format!("{count} states that all lead to each other take too long to solve"))
            .cure_or_raise(SMALLER, "max_work")
    })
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
