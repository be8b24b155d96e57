//! The most that one chooser can earn on its way to an end, where only play that is sure to end
//! counts.
//!
//! As for two choosers, the strongly connected parts are solved last first (`pass`), each by policy
//! iteration (`improve`), and `certify` proves the bounds of rounded numbers.

mod improve;
mod pass;

use pass::Pass;
pub(crate) use pass::{Fate, RewardGraph};

use super::graph::{ENDS, Obstacle};
use super::limits::{CASUAL_STATES, CASUAL_WORK, PATIENT_WORK};
use crate::budget::Budget;
use crate::error::Result;
use crate::markov::{Effort, unless_given_up};
use crate::number::{Estimate, Fixed, Ratio, Rounding};

/// The widest error that is wanted at the start. In a large graph it is this share of the value,
/// if that is more, which floats can prove.
const WANTED_ERROR: f64 = 4e-10;

/// What is still to be earned from each state, and a policy that earns it and is sure to end.
pub(crate) struct Planned {
    /// It hides the numbers in which they were found.
    values: Box<dyn Fn(u32) -> Estimate + Send + Sync>,
    pub(crate) fates: Vec<Fate>,
    /// The label of each state's move. Where there is no bound, it leads to a loop that gains.
    pub(crate) policy: Vec<u16>,
    /// The memory that it takes.
    pub(crate) bytes: usize,
}

type Solver =
    fn(&mut dyn RewardGraph, Option<&[u16]>, &Budget, &'static str, u64) -> Result<Option<Planned>>;

/// One pass, unless these numbers are too coarse or the `work` does not suffice.
fn attempt<N: Rounding + Send + Sync + 'static>(
    graph: &mut dyn RewardGraph,
    hint: Option<&[u16]>,
    budget: &Budget,
    stage: &'static str,
    work: u64,
) -> Result<Option<Planned>> {
    let states = graph.graph().states() - ENDS as usize;
    let effort = Effort::new(budget, stage, states, work).limited();
    let known = match unless_given_up(Pass::<N>::run(graph, hint, effort)) {
        Ok(Some(known)) => known,
        Err(error) if error.names("max_bytes") && graph.graph().shed() => {
            return attempt::<N>(graph, hint, budget, stage, work);
        }
        ended => return ended.map(|_| None),
    };
    let heap_bytes: usize = known.iter().map(|known| known.value.heap_bytes()).sum();
    Ok(Some(Planned {
        fates: known.iter().map(|known| known.fate).collect(),
        policy: known.iter().map(|known| known.label).collect(),
        bytes: size_of_val(&known[..]) + 3 * known.len() + heap_bytes,
        values: Box::new(move |state| {
            let known = &known[state as usize];
            Estimate { middle: known.value.to_ratio(), error: known.error }
        }),
    }))
}

impl Planned {
    /// Answers in fractions if they are wanted or cheap, and otherwise within bounds, which are
    /// close at `start`.
    pub(crate) fn of(
        graph: &mut dyn RewardGraph,
        start: u32,
        wants_exact: bool,
        budget: &Budget,
    ) -> Result<Self> {
        let is_small = graph.graph().states() <= CASUAL_STATES;
        let mut best = attempt::<f64>(graph, None, budget, "solving", 8 * PATIENT_WORK)?;
        if let Some(hopeless) = best.take_if(|it| it.fates[start as usize] != Fate::Ends) {
            return Ok(hopeless);
        }
        let hint = best.as_ref().map(|rough| rough.policy.clone());
        // What would refine an answer gives way to it if it fills the usual memory.
        let mut refine = |attempt: Solver, stage, work, best: Option<&Self>| {
            let beside = budget.beside(best.map_or(0, |best| best.bytes));
            match attempt(graph, hint.as_deref(), &beside, stage, work) {
                Err(error) if best.is_some() && error.names("max_bytes") => {
                    if budget.is_lowered_for(&error) { Err(error) } else { Ok(None) }
                }
                ended => ended,
            }
        };
        let work = if wants_exact { PATIENT_WORK } else { CASUAL_WORK };
        if (wants_exact || is_small)
            && let Some(exact) = refine(attempt::<Ratio>, "finding fractions", work, best.as_ref())?
        {
            return Ok(exact);
        }
        let is_close = |planned: &Self| {
            let Estimate { middle, error } = planned.value(start);
            error <= WANTED_ERROR * if is_small { 1.0 } else { middle.to_f64().abs().max(1.0) }
        };
        let longer: [Solver; 4] =
            [attempt::<Fixed<96>>, attempt::<Fixed<224>>, attempt::<Fixed<960>>, attempt::<Ratio>];
        for attempt in longer {
            if !best.as_ref().is_some_and(is_close) {
                let stage = "solving with more digits";
                best = refine(attempt, stage, PATIENT_WORK / 4, best.as_ref())?.or(best);
            }
        }
        best.ok_or_else(|| graph.graph().refusal(Obstacle::LongPlay))
    }

    /// For a state whose fate is to end.
    pub(crate) fn value(&self, state: u32) -> Estimate {
        (self.values)(state)
    }
}
