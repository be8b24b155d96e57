//! Solves a turn-based game of chance in which endless play is a draw.
//!
//! The strongly connected parts are solved last first, each by strategy iteration (`improve`). In
//! fractions that is the whole proof. In rounded numbers `certify` proves bounds afterwards, and
//! where they come out too wide the duel is solved again in longer numbers.

mod attract;
mod certify;
mod chain;
mod effort;
mod eliminate;
mod graph;
mod hubs;
mod improve;
mod iterate;
mod part;
mod pass;
mod sure;
#[cfg(test)]
mod tests;
mod value;

use effort::{Effort, Stop};
pub(super) use graph::{DRAW, ENDS, Edge, Graph, Moves};
use pass::{Known, Pass, Question};
use value::{Fixed, Float, Value};

use crate::budget::Budget;
use crate::error::{Error, Result};
use crate::number::{Quantity, Ratio};

/// The work that fractions may take when nobody asked for them, and the most states for which
/// they are then tried: a moment's worth.
const CASUAL_WORK: u64 = 40_000_000;
const CASUAL_STATES: usize = 20_000;
/// The work after which longer numbers are given up: some minutes' worth.
const PATIENT_WORK: u64 = 100_000_000_000;

/// A number that lies within `error` of `middle`.
#[derive(Clone)]
pub(super) struct Estimate {
    middle: Ratio,
    error: f64,
}

impl Estimate {
    pub(super) fn exactly(middle: Ratio) -> Self {
        Self { middle, error: 0.0 }
    }

    /// This plus `factor` times `other`.
    pub(super) fn plus(&self, factor: &Ratio, other: &Self) -> Self {
        let error = match other.error {
            0.0 => self.error,
            error => (self.error + (factor.abs().to_f64_bounds().1 * error).next_up()).next_up(),
        };
        Self { middle: &self.middle + factor * &other.middle, error }
    }

    /// The score, P(win) + P(draw) / 2, that a value of the first side's gives `side`.
    pub(super) fn score(&self, side: usize) -> Self {
        Self::exactly(Ratio::new(1, 2)).plus(&Ratio::new(if side == 0 { 1 } else { -1 }, 2), self)
    }

    pub(super) fn is_exactly(&self, value: &Ratio) -> bool {
        self.error == 0.0 && self.middle == *value
    }

    /// As a quantity that is known to lie between `least` and 1.
    pub(super) fn at_least(&self, least: f64) -> Quantity {
        if self.error == 0.0 {
            return self.middle.clone().into();
        }
        let (low, high) = self.middle.to_f64_bounds();
        Quantity::between(
            (low - self.error).next_down().max(least),
            (high + self.error).next_up().min(1.0),
        )
    }

    pub(super) fn chance(&self) -> Quantity {
        self.at_least(0.0)
    }
}

/// The states' values, in whichever numbers they were found.
trait Values: Send + Sync {
    fn of(&self, state: u32) -> Estimate;
}

impl<N: Value + Send + Sync> Values for Vec<Known<N>> {
    fn of(&self, state: u32) -> Estimate {
        let known = &self[state as usize];
        Estimate { middle: known.value.to_ratio(), error: known.error }
    }
}

/// A value for each state, and strategies that secure it.
pub(super) struct Solved {
    values: Box<dyn Values>,
    /// The label of each state's move.
    pub(super) policy: Vec<u16>,
    may_draw: bool,
    is_exact: bool,
}

type Solver =
    fn(&mut dyn Graph, Question<'_>, &Budget, &'static str, u64) -> Result<Option<Solved>>;

/// One pass, unless these numbers are too coarse or the `work` does not suffice.
fn attempt<N: Value + Send + Sync + 'static>(
    graph: &mut dyn Graph,
    question: Question<'_>,
    budget: &Budget,
    stage: &'static str,
    work: u64,
) -> Result<Option<Solved>> {
    let effort = Effort::new(budget, stage, graph.states() - ENDS as usize, work);
    match Pass::<N>::run(graph, question, effort) {
        Ok(Pass { known, may_draw, .. }) => {
            let policy = known.iter().map(|known| known.label).collect();
            Ok(Some(Solved { values: Box::new(known), policy, may_draw, is_exact: N::IS_EXACT }))
        }
        Err(Stop::GaveUp) => Ok(None),
        Err(Stop::Failed(error)) => Err(error),
    }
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
    let rough = attempt::<Float>(graph, question, budget, stage, 8 * PATIENT_WORK)?;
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
    Err(Error::limit("the fight can last so long that bounds on its score pass the limit on work")
        .cure("make it end sooner: limit healing with `uses`, or let damage grow with the turns"))
}

impl Solved {
    pub(super) fn of(graph: &mut dyn Graph, wants_exact: bool, budget: &Budget) -> Result<Self> {
        answer(
            graph,
            Question { payoffs: [1, -1, 0], policy: None, followed_from: None },
            wants_exact,
            budget,
        )
    }

    /// The first side's P(win) - P(lose) from a state.
    pub(super) fn value(&self, state: u32) -> Estimate {
        self.values.of(state)
    }

    /// The mean value after some edges.
    pub(super) fn mean(&self, graph: &dyn Graph, edges: &[Edge]) -> Estimate {
        let add = |sum: Estimate, edge: &Edge| {
            sum.plus(&graph.chances()[edge.chance as usize], &self.value(edge.to))
        };
        edges.iter().fold(Estimate::exactly(Ratio::ZERO), add)
    }

    /// The chances of a win, a draw and a loss, when both sides keep to the policy from `start`.
    pub(super) fn results(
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
        let may_draw = self.may_draw || start.iter().any(|edge| edge.to == DRAW);
        let decided = if may_draw { chance_of([1, 1, 0])? } else { Estimate::exactly(Ratio::ONE) };
        if decided.is_exactly(&Ratio::ONE) {
            return Ok([value.score(0), Estimate::exactly(Ratio::ZERO), value.score(1)]);
        }
        let draw = Estimate::exactly(Ratio::ONE).plus(&-Ratio::ONE, &decided);
        Ok([chance_of([1, 0, 0])?, draw, chance_of([0, 1, 0])?])
    }
}
