//! A total that grows until it reaches a goal, such as the damage of a kill.
//!
//! What a move adds may depend on a *phase*, the memory, but never on the total. States then
//! differ only by a shift, and no moves are stored. Amounts that are evenly spaced and equally
//! likely form a run, which costs one product however long it is.

mod mean;
mod moves;
mod process;
mod spectrum;
mod tails;

pub(crate) use moves::{Increment, Renewal};
use spectrum::Spectrum;

use super::curve::exact_start;
use super::explore::too_many_states;
use super::passage::{Passage, Wanted, follow, too_long};
use super::walk::Outline;
use crate::budget::Budget;
use crate::error::Result;
use crate::number::{EXACT_BITS, Enclosure, Ratio};

/// A walk of so many products is quick enough, and has the narrower bounds.
const SHORT_WALK: f64 = 3e7;

impl Renewal {
    /// `None` if the goal is not sure, or if neither a walk nor a spectrum fits. `growing` is what
    /// the total is called.
    pub(crate) fn passage(
        &self,
        wanted: Wanted<'_>,
        growing: &str,
        budget: &Budget,
    ) -> Result<Option<Passage>> {
        let Some(equations) = self.equations() else { return Ok(None) };
        let (states, (cost, bytes)) = (self.goal.saturating_mul(self.len() as u64), self.cost());
        // A lower budget must not choose another method, whose answer might be less exact.
        let usual = Budget::default();
        let fits = states <= budget.max_states.max(usual.max_states).min(u64::from(u32::MAX) / 2);
        let work = budget.affords(10).max(usual.affords(10)) as f64;
        let spectrum = match fits && cost < SHORT_WALK {
            true => None,
            false => Spectrum::new(self, if fits { cost.min(work) } else { work }, budget)?,
        };
        if spectrum.is_none() && !fits {
            return Ok(None);
        }
        let can_walk = || match () {
            () if states > budget.max_states => Err(too_many_states(budget, growing)),
            () if cost > budget.affords(1) as f64 => Err(too_long()),
            () => budget.fit(bytes as usize, || {
                (format!("the totals that {growing} can stand at"), "use coarser amounts")
            }),
        };
        if spectrum.is_none() {
            can_walk()?;
        }
        let (longest, even) = (self.longest(budget)?, self.even_odds());
        let exact = if fits { self.exact_mean(&equations, longest, budget)? } else { None };
        if let Some(mut spectrum) = spectrum {
            let fewest = self.goal.div_ceil(self.most());
            let may_be_exact = fits && fewest <= (EXACT_BITS / self.bits_of_a_move()) as u64;
            let known = if may_be_exact { exact_start(self, wanted) } else { Default::default() };
            let mean = exact.clone().unwrap_or_else(|| spectrum.mean());
            let curve = &mut |moves| {
                Ok(match known.get(&moves) {
                    _ if moves < fewest => Enclosure::ZERO,
                    _ if even == Some(moves) => Ratio::new(1, 2).into(),
                    Some(exact) => exact.clone(),
                    None => spectrum.arrived(moves).into(),
                })
            };
            let passage = Passage::read(curve, mean, longest, wanted, budget)?;
            if passage.is_some() || !fits {
                return Ok(passage);
            }
            can_walk()?;
        }
        let moves =
            exact.map_or_else(|| self.bounded_mean(&equations, (longest, cost), budget), Ok)?;
        let reach = wanted.marks().iter().map(|mark| Some(Ratio::ONE.cmp(mark))).collect();
        let (outline, limbs) =
            (Outline { moves, ever: None, longest, even }, 1 + usize::from(cost <= 1e7));
        follow(self, &outline, reach, wanted, limbs, budget).map(Some)
    }
}
