//! Solves a turn-based game of chance in which endless play is a draw.
//!
//! The strongly connected parts are solved last first, each by strategy iteration (`improve`). In
//! fractions that is the whole proof. In rounded numbers `certify` proves bounds afterwards, and
//! where they come out too wide the graph is solved again in longer numbers.

use super::graph::{Chooser, DRAW, ENDS, Graph, Obstacle};
use super::pass::{Pass, Question};
use crate::budget::Budget;
use crate::error::Result;
use crate::markov::{Edge, Effort, unless_given_up};
use crate::number::{Estimate, Fixed, Ratio, Rounding};

/// The work that fractions may take when nobody asked for them, and the most states for which
/// they are then tried: a moment's worth.
pub(super) const CASUAL_WORK: u64 = 40_000_000;
pub(super) const CASUAL_STATES: usize = 20_000;
/// The work after which longer numbers are given up: some minutes' worth.
pub(super) const PATIENT_WORK: u64 = 100_000_000_000;

/// A value for each state, and strategies that secure it.
pub(crate) struct Solved {
    /// It hides the numbers in which they were found.
    values: Box<dyn Fn(u32) -> Estimate + Send + Sync>,
    /// The label of each state's move.
    pub(crate) policy: Vec<u16>,
    may_draw: bool,
    is_exact: bool,
}

type Solver =
    fn(&mut dyn Graph, Question<'_>, &Budget, &'static str, u64) -> Result<Option<Solved>>;

/// One pass, unless these numbers are too coarse or the `work` does not suffice.
fn attempt<N: Rounding + Send + Sync + 'static>(
    graph: &mut dyn Graph,
    question: Question<'_>,
    budget: &Budget,
    stage: &'static str,
    work: u64,
) -> Result<Option<Solved>> {
    let effort = Effort::new(budget, stage, graph.states() - ENDS as usize, work);
    let Some(pass) = unless_given_up(Pass::<N>::run(graph, question, effort))? else {
        return Ok(None);
    };
    let Pass { known, may_draw, .. } = pass;
    let policy = known.iter().map(|known| known.label).collect();
    let values = Box::new(move |state: u32| {
        let known = &known[state as usize];
        Estimate { middle: known.value.to_ratio(), error: known.error }
    });
    Ok(Some(Solved { values, policy, may_draw, is_exact: N::IS_EXACT }))
}

/// Answers in fractions if they are `wanted` or cheap, and otherwise within bounds.
fn answer(
    graph: &mut dyn Graph,
    question: Question<'_>,
    is_wanted: bool,
    budget: &Budget,
) -> Result<Solved> {
    let (is_followed, states) = (question.followed_from.is_some(), graph.states());
    let stage = if is_followed { "counting draws" } else { "solving" };
    let rough = attempt::<f64>(graph, question, budget, stage, 8 * PATIENT_WORK)?;
    let mut exactly = |policy: Option<&[u16]>, work| {
        attempt::<Ratio>(graph, Question { policy, ..question }, budget, "finding fractions", work)
    };
    let hint = question.policy.or(rough.as_ref().map(|rough| &rough.policy[..]));
    let is_small = states <= CASUAL_STATES;
    if (is_wanted || is_small)
        && let Some(solved) = exactly(hint, if is_wanted { PATIENT_WORK } else { CASUAL_WORK })?
    {
        return Ok(solved);
    }
    if let Some(solved) = rough {
        return Ok(solved);
    }
    let longer: [Solver; 4] =
        [attempt::<Fixed<96>>, attempt::<Fixed<224>>, attempt::<Fixed<960>>, attempt::<Ratio>];
    for attempt in longer {
        if let Some(solved) =
            attempt(graph, question, budget, "solving with more digits", PATIENT_WORK / 4)?
        {
            return Ok(solved);
        }
    }
    Err(graph.refusal(Obstacle::LongPlay))
}

impl Solved {
    pub(crate) fn of(graph: &mut dyn Graph, wants_exact: bool, budget: &Budget) -> Result<Self> {
        answer(graph, Question::BEST_PLAY, wants_exact, budget)
    }

    /// Max's P(win) - P(lose) from a state.
    pub(crate) fn value(&self, state: u32) -> Estimate {
        (self.values)(state)
    }

    /// The mean value after some edges.
    pub(crate) fn mean(&self, graph: &dyn Graph, edges: &[Edge]) -> Estimate {
        let add = |sum: Estimate, edge: &Edge| {
            sum.plus(&graph.chances()[edge.chance as usize], &self.value(edge.target))
        };
        edges.iter().fold(Estimate::exactly(Ratio::ZERO), add)
    }

    /// The chances of Max's win, a draw and Min's win, when both keep to the policy from `start`.
    pub(crate) fn results(
        &self,
        graph: &mut dyn Graph,
        start: &[Edge],
        budget: &Budget,
    ) -> Result<[Estimate; 3]> {
        let value = self.mean(graph, start);
        let mut chance_of = |payoffs| {
            let question =
                Question { payoffs, policy: Some(&self.policy), followed_from: Some(start) };
            answer(graph, question, self.is_exact, budget).map(|solved| solved.mean(graph, start))
        };
        let may_draw = self.may_draw || start.iter().any(|edge| edge.target == DRAW);
        let decided = if may_draw { chance_of([1, 1, 0])? } else { Estimate::exactly(Ratio::ONE) };
        if decided.is_exactly(&Ratio::ONE) {
            let [win, loss] = Chooser::BOTH.map(|chooser| chooser.score(&value));
            return Ok([win, Estimate::exactly(Ratio::ZERO), loss]);
        }
        let draw = Estimate::exactly(Ratio::ONE).plus(&-Ratio::ONE, &decided);
        Ok([chance_of([1, 0, 0])?, draw, chance_of([0, 1, 0])?])
    }
}

#[cfg(test)]
mod tests;
