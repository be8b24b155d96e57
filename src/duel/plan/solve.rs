//! Solves a plan: finds its states, and the best action in each.

use super::compile::{Compiled, Problem, Split};
use super::loops::{refuse_open_totals, why_no_score};
use super::rewards::Rewards;
use crate::budget::Budget;
use crate::decision::{ENDS, Fate, Moves, Planned};
use crate::duel::referee::Event;
use crate::duel::rules::variables_in;
use crate::duel::space::{Explored, Space, explore};
use crate::error::{Error, Result, brief};
use crate::number::{Estimate, Ratio};

/// What is wanted of a solution.
#[derive(Clone, Default)]
pub(super) struct Request {
    pub(super) exact: bool,
    pub(super) worth: bool,
    /// Whether there is a curve, and its variable if that is not the first.
    pub(super) along: Option<Option<String>>,
    pub(super) starts: Option<Vec<i64>>,
}

/// A plan whose every state has its best action, whether or not the start has a score.
pub(super) struct Solved {
    pub(super) compiled: Compiled,
    pub(super) space: Box<dyn Space>,
    pub(super) planned: Planned,
    pub(super) start: u32,
    /// The states that the start reaches are those below this.
    pub(super) reached: u32,
    /// -1 if the total is to be low. The solver's values are so many times the total.
    pub(super) sign: Ratio,
    /// The variable of the curve, and the states that its other values start from.
    pub(super) others: Option<(usize, Vec<(i64, u32)>)>,
}

impl Solved {
    pub(super) fn of(problem: Problem<'_>, request: &Request, budget: &Budget) -> Result<Self> {
        let mut compiled = problem.compile(None)?;
        refuse_open_totals(&compiled, budget)?;
        let along = request.along.as_ref().map(|name| along(&compiled, name.as_deref()));
        let along = along.transpose()?.flatten();
        // A variable that counts in parts of 1 takes the usual curve.
        compiled.setup.others = request
            .starts
            .clone()
            .filter(|_| along.is_some_and(|it| compiled.parts[it] == Ratio::ONE));
        let Explored { mut space, start, reached, others, .. } =
            explore(&compiled.setup, along, budget)?;
        // A plan throws no dice before its first action.
        let others = others.iter().map(|(value, start)| (*value, start[0].target));
        let (start, others) = (start[0].target, along.map(|it| (it, others.collect())));
        let sign = if problem.draft.objective()?.1 { -Ratio::ONE } else { Ratio::ONE };
        let mut rewards = Rewards::new(&mut *space, problem.compile(Some(0))?, 0, sign.clone());
        let planned = Planned::of(&mut rewards, start, request.exact, budget);
        let planned = planned.map_err(|error| space.blame(error))?;
        Ok(Self { compiled, space, planned, start, reached, sign, others })
    }

    /// The budget for work that is done while it is kept.
    pub(super) fn beside(&self, budget: &Budget) -> Budget {
        budget.beside(self.space.bytes() + self.planned.bytes)
    }

    /// By action, whether the score is the same without it: the policy never comes to take it, and
    /// no state has it as its only action, where the plan would be free to wait instead.
    pub(super) fn spare_actions(&mut self, budget: &Budget) -> Result<Vec<bool>> {
        let mut is_spare = vec![true; self.compiled.setup.duel.sides[0].actions.len()];
        let mut note = |label| Event::action(label).map(|action| is_spare[action] = false);
        self.visited(budget)?
            .iter()
            .for_each(|&state| _ = note(self.planned.policy[state as usize]));
        let mut moves = Moves::default();
        for state in ENDS..self.reached {
            if state % (1 << 14) == 0 {
                budget.report(
                    "looking for spare actions",
                    state.into(),
                    Some(self.reached.into()),
                )?;
            }
            self.space.moves(state, None, &mut moves)?;
            if let [(label, _)] = moves.ends[..] {
                note(label);
            }
        }
        Ok(is_spare)
    }

    /// The error for a start without a score, if it has none.
    pub(super) fn refusal(&mut self) -> Result<Option<Error>> {
        let Self { compiled, space, planned, start, .. } = self;
        let has_none = planned.fates[*start as usize] != Fate::Ends;
        has_none.then(|| why_no_score(&mut **space, planned, *start, compiled)).transpose()
    }

    /// What the total has come to in a state, with its rest if that is paid or is always the same.
    pub(super) fn so_far(&self, state: &[i64], has_ended: bool) -> Result<Ratio> {
        let (setup, Split { sum, rest, .. }) = (&self.compiled.setup, &self.compiled.totals[0]);
        let sum = self.compiled.sum(sum, state);
        let is_paid = has_ended || variables_in(rest).next().is_none();
        Ok(if is_paid { sum + setup.value(rest, 0, state, &[])? } else { sum })
    }

    /// The score from the state of this number and these variables, if it has one.
    pub(super) fn score(&self, number: u32, state: &[i64]) -> Result<Option<Estimate>> {
        let so_far = Estimate::exactly(self.so_far(state, number < ENDS)?);
        let may_end = self.planned.fates[number as usize] == Fate::Ends;
        Ok(may_end.then(|| so_far.plus(&self.sign, &self.planned.value(number))))
    }

    /// The states that the policy itself can reach, nearest first.
    pub(super) fn visited(&mut self, budget: &Budget) -> Result<Vec<u32>> {
        let Solved { space, planned, start, .. } = self;
        let (mut is_seen, mut moves) = (vec![false; space.states()], Moves::default());
        is_seen[..ENDS as usize].fill(true);
        let mut is_new = |state: &u32| !std::mem::replace(&mut is_seen[*state as usize], true);
        let (mut visited, mut done) = (Vec::from_iter(Some(*start).filter(&mut is_new)), 0);
        while let Some(&state) = visited.get(done) {
            if done % (1 << 14) == 0 {
                budget.report("following the policy", done as u64, None)?;
            }
            space.moves(state, Some(planned.policy[state as usize]), &mut moves)?;
            visited.extend(moves.edges.iter().map(|edge| edge.target).filter(&mut is_new));
            done += 1;
        }
        Ok(visited)
    }
}

/// The variable of a curve: that of this name, or else the first, if there is one.
fn along(compiled: &Compiled, name: Option<&str>) -> Result<Option<usize>> {
    let duel = &compiled.setup.duel;
    let Some(name) = name else { return Ok(duel.owned_by(Some(0)).next()) };
    let variable = duel.variable_called(name)?;
    if duel.owned_by(Some(0)).all(|other| other != variable) {
        return Err(Error::invalid(format!("no choice depends on `{}`", brief(name)))
            .cure("go along a variable that `until`, a `when` or a table reads"));
    }
    Ok(Some(variable))
}
