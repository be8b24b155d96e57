//! Solves a turn-based game of chance in which endless play is a draw.
//!
//! The strongly connected parts are solved last first, each by strategy iteration (`improve`), unless
//! it is large and `sweeps` settle it. In fractions that is the whole proof. In rounded numbers
//! bounds are proved afterwards, and where they come out too wide the graph is solved again in
//! longer numbers.

use rustc_hash::FxHashSet;

use super::graph::{Chooser, DRAW, ENDS, Graph, Moves, Obstacle};
use super::limits::{CASUAL_STATES, CASUAL_WORK, PATIENT_WORK};
use super::pass::{Outcome, Pass, Question};
use crate::budget::Budget;
use crate::error::Result;
use crate::markov::{Edge, Effort, unless_given_up};
use crate::number::{Estimate, Fixed, Ratio, Rounding};

/// The states whose values are wanted.
#[derive(Clone, Copy)]
pub(crate) struct Task<'a> {
    /// They are those that these edges reach, or else all,
    pub(crate) from: Option<&'a [Edge]>,
    /// and at most so many.
    pub(crate) states: usize,
    pub(crate) wants_exact: bool,
    /// The label of the move to try first in each.
    pub(crate) hint: Option<&'a [u16]>,
}

/// How many states some edges reach, if they are few enough to get fractions unasked.
pub(crate) fn count_if_small(graph: &mut dyn Graph, from: &[Edge]) -> Result<Option<usize>> {
    let (mut seen, mut open) = (FxHashSet::default(), Vec::new());
    let mut moves = Moves { edges: from.to_vec(), ..Moves::default() };
    loop {
        let targets = moves.edges.iter().map(|edge| edge.target);
        open.extend(targets.filter(|&target| target >= ENDS && seen.insert(target)));
        match open.pop() {
            _ if !is_small(seen.len()) => return Ok(None),
            Some(state) => graph.moves(state, None, &mut moves)?,
            None => return Ok(Some(seen.len())),
        }
    }
}

fn is_small(states: usize) -> bool {
    states + ENDS as usize <= CASUAL_STATES
}

/// A value for each state, and strategies that secure it.
pub(crate) struct Solved {
    /// It hides the numbers in which they were found.
    values: Box<dyn Fn(u32) -> Estimate + Send + Sync>,
    /// The label of each state's move.
    pub(crate) policy: Vec<u16>,
    may_draw: bool,
    is_exact: bool,
    states: usize,
    /// The memory that it takes.
    pub(crate) bytes: usize,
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
    let states = question.states.min(graph.states() - ENDS as usize);
    let effort = Effort::new(budget, stage, states, work).limited();
    let pass = unless_given_up(Pass::<N>::run(graph, question, effort));
    let Outcome { known, fold, may_draw, heap_bytes } = match pass {
        Ok(Some(outcome)) => outcome,
        Err(error) if error.names("max_bytes") && graph.shed() => {
            return attempt::<N>(graph, question, budget, stage, work);
        }
        ended => return ended.map(|_| None),
    };
    let policy: Vec<_> = (0..graph.states()).map(|state| known[state >> fold].label).collect();
    let bytes = size_of_val(&known[..]) + size_of_val(&policy[..]) + heap_bytes;
    let values = Box::new(move |state: u32| {
        let known = &known[(state >> fold) as usize];
        let middle = known.value.to_ratio();
        Estimate { middle: if state & fold == 0 { middle } else { -middle }, error: known.error }
    });
    Ok(Some(Solved { values, policy, may_draw, is_exact: N::IS_EXACT, states, bytes }))
}

/// Answers in fractions if they are `wanted` or cheap, and otherwise within bounds.
fn answer(
    graph: &mut dyn Graph,
    question: Question<'_>,
    is_wanted: bool,
    budget: &Budget,
) -> Result<Solved> {
    let stage = if question.is_followed { "counting draws" } else { "solving" };
    let rough = attempt::<f64>(graph, question, budget, stage, 8 * PATIENT_WORK)?;
    if is_wanted || is_small(question.states) {
        let found = rough.as_ref().filter(|_| !question.is_followed);
        let policy = found.map(|rough| &rough.policy[..]).or(question.policy);
        let work = if is_wanted { PATIENT_WORK } else { CASUAL_WORK };
        let beside = budget.beside(rough.as_ref().map_or(0, |rough| rough.bytes));
        let question = Question { policy, ..question };
        match attempt::<Ratio>(graph, question, &beside, "finding fractions", work) {
            Ok(Some(solved)) => return Ok(solved),
            // Fractions that fill the usual memory give way to bounds, as those that are slow do.
            Err(error) if is_wanted && error.names("max_bytes") => {
                if budget.is_lowered_for(&error) {
                    return Err(error);
                }
            }
            ended => _ = ended?,
        }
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
    pub(crate) fn of(graph: &mut dyn Graph, task: Task<'_>, budget: &Budget) -> Result<Self> {
        let Task { from, states, wants_exact, hint } = task;
        let question = Question { from, states, policy: hint, ..Question::BEST_PLAY };
        answer(graph, question, wants_exact, budget)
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
        let (value, budget) = (self.mean(graph, start), &budget.beside(self.bytes));
        let (policy, from, states) = (Some(&self.policy[..]), Some(start), self.states);
        let followed = Question { policy, from, states, is_followed: true, ..Question::BEST_PLAY };
        let mut chance_of = |payoffs| {
            let question = Question { payoffs, ..followed };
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
