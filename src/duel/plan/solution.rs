//! The answer to a plan: its score, the first actions, each action's worth and the whole policy.

use std::fmt;

use super::compile::{Compiled, Problem};
use super::rewards::Rewards;
use super::solve::{Request, Solved};
use crate::budget::Budget;
use crate::decision::{ENDS, Fate, Moves, RewardGraph};
use crate::duel::referee::Event;
use crate::error::{Result, brief};
use crate::number::{Estimate, Quantity, Ratio};

/// The score from a start, if it has one, and that of each first action.
pub(crate) type Start = (Option<Quantity>, Vec<PlanAction>);

impl Solved {
    /// What each action is worth, where the start has this `score`.
    fn worth(
        &mut self,
        problem: Problem<'_>,
        score: &Estimate,
        exact: bool,
        budget: &Budget,
    ) -> Result<Vec<PlanWorth>> {
        let (is_spare, budget) = (self.spare_actions(budget)?, &self.beside(budget));
        let (setup, request) = (&self.compiled.setup, &Request { exact, ..Request::default() });
        let loss = |name: &str| {
            let other = Self::of(Problem { without: Some(name), ..problem }, request, budget)
                .map_err(|error| error.during(format_args!("if there is no `{}`", brief(name))))?;
            Result::<_>::Ok(other.score(other.start, &setup.start)?.map(|without| {
                let loss = Estimate::exactly(Ratio::ZERO).plus(&self.sign, score);
                [other.quantity(&without), unbounded(&loss.plus(&-&self.sign, &without))]
            }))
        };
        let worth = setup.duel.sides[0].actions.iter().zip(is_spare).map(|(action, is_spare)| {
            // A policy that bounds cannot tell from the best may fall short of it.
            let shortfall = Estimate { middle: Ratio::ZERO, error: 2.0 * score.error };
            let loss = match is_spare {
                true => Some([self.quantity(score), shortfall.within(0.0, f64::INFINITY)]),
                false => loss(&action.name)?,
            };
            Ok(PlanWorth { action: action.name.clone(), loss })
        });
        worth.collect()
    }

    fn quantity(&self, score: &Estimate) -> Quantity {
        if self.compiled.totals[0].is_chance { score.chance() } else { unbounded(score) }
    }

    /// The score of each action that is available in each of some states, with their variables.
    fn starts(&mut self, problem: Problem<'_>, starts: &[(u32, Vec<i64>)]) -> Result<Vec<Start>> {
        let (compiled, sign) = (problem.compile(Some(0))?, self.sign.clone());
        let mut rewards = Rewards::new(&mut *self.space, compiled, 0, sign);
        let (mut moves, mut all) = (Moves::default(), Vec::new());
        for &(number, _) in starts {
            let mut values = Vec::new();
            if number >= ENDS {
                rewards.space.moves(number, None, &mut moves)?;
                for (label, edges) in moves.iter() {
                    let may_end = edges.iter().any(|edge| edge.target < ENDS);
                    let reward = Estimate::exactly(rewards.reward(number, label, may_end)?);
                    let value = edges.iter().try_fold(reward, |sum, edge| {
                        let chance = &rewards.space.chances()[edge.chance as usize];
                        (self.planned.fates[edge.target as usize] == Fate::Ends)
                            .then(|| sum.plus(chance, &self.planned.value(edge.target)))
                    });
                    values.push((label, value));
                }
            }
            all.push(values);
        }
        let start = |((number, state), values): (&(u32, Vec<i64>), Vec<(_, Option<_>)>)| {
            let score = self.score(*number, state)?.map(|score| self.quantity(&score));
            let so_far = Estimate::exactly(self.so_far(state, false)?);
            let actions = values.into_iter().filter_map(|(label, value)| {
                let is_best = score.is_some() && label == self.planned.policy[*number as usize];
                let own = value.map(|value| self.quantity(&so_far.plus(&self.sign, &value)));
                let score = if is_best { score.clone() } else { own };
                let action = self.compiled.setup.duel.action_name(0, Event::action(label)?).into();
                Some(PlanAction { action, score, is_best })
            });
            let actions = actions.collect();
            Ok((score, actions))
        };
        starts.iter().zip(all).map(start).collect()
    }

    fn columns(&self) -> impl Iterator<Item = usize> {
        self.compiled.setup.duel.owned_by(Some(0))
    }
}

fn unbounded(estimate: &Estimate) -> Quantity {
    estimate.within(f64::NEG_INFINITY, f64::INFINITY)
}

/// What the best play makes of a [`Plan`](crate::Plan).
///
/// The reported policy is sure to end, and attains the score or lies within its bounds.
pub struct PlanSolution {
    score: Quantity,
    actions: Vec<PlanAction>,
    worth: Vec<PlanWorth>,
    /// The variable's name, and the start with other values of it, ascending.
    #[cfg_attr(not(feature = "report"), expect(dead_code))]
    pub(crate) curve: Option<(String, Vec<(Ratio, Start)>)>,
    solved: Solved,
}

/// The score after one first action, with the best play from then on.
#[derive(Clone, Debug)]
pub struct PlanAction {
    action: String,
    score: Option<Quantity>,
    is_best: bool,
}

/// What a plan loses if it must do without an action.
#[derive(Clone, Debug)]
pub struct PlanWorth {
    action: String,
    /// The score without it, and how much worse that is.
    loss: Option<[Quantity; 2]>,
}

/// A state of a plan, and the action that the reported policy takes there.
#[derive(Clone, Debug)]
pub struct PlanDecision<'a> {
    solution: &'a PlanSolution,
    number: u32,
    state: Vec<i64>,
}

impl PlanSolution {
    pub(super) fn new(problem: Problem<'_>, request: &Request, budget: &Budget) -> Result<Self> {
        let mut solved = Solved::of(problem, request, budget)?;
        solved.refusal()?.map_or(Ok(()), Err)?;
        let (first, others) = (solved.compiled.setup.start.clone(), solved.others.take());
        let mut starts = vec![(solved.start, first.clone())];
        if let Some((variable, others)) = &others {
            for &(value, number) in others {
                let mut state = first.clone();
                state[*variable] = value;
                starts.push((number, state));
            }
        }
        let mut starts = solved.starts(problem, &starts)?;
        let (_, actions) = starts.remove(0);
        let curve = others.map(|(variable, others)| {
            let Compiled { setup, parts, .. } = &solved.compiled;
            let values = others.iter().map(|it| Ratio::from(it.0) / &parts[variable]);
            (setup.duel.name_for(0, variable), values.zip(starts).collect())
        });
        let score = solved.score(solved.start, &first)?.expect("the start has a score");
        let worth = request.worth.then(|| solved.worth(problem, &score, request.exact, budget));
        let worth = worth.transpose()?.unwrap_or_default();
        Ok(Self { score: solved.quantity(&score), actions, worth, curve, solved })
    }

    /// The mean of the plan's total at the end.
    pub fn score(&self) -> &Quantity {
        &self.score
    }

    /// How many states some play can reach before it ends.
    pub fn states(&self) -> u64 {
        (self.solved.reached - ENDS).into()
    }

    /// The actions that are available at the start, in the file's order.
    pub fn actions(&self) -> &[PlanAction] {
        &self.actions
    }

    /// Each action. It is empty without [`with_worth`](crate::Plan::with_worth).
    pub fn worth(&self) -> &[PlanWorth] {
        &self.worth
    }

    /// The names of all that makes up a state: the variables that are no tallies,
    /// `cooldown.ACTION`, `uses.ACTION`, the tables' memory as in a duel, and the totals that are
    /// told apart, such as `rolls` and `got(crit)`.
    pub fn variables(&self) -> Vec<String> {
        self.solved.columns().map(|it| self.solved.compiled.setup.duel.name_for(0, it)).collect()
    }

    /// Every state that some play can reach, nearest to the start first.
    pub fn policy(&self) -> impl Iterator<Item = PlanDecision<'_>> {
        (ENDS..self.solved.reached).map(|number| self.decision(number))
    }

    pub(crate) fn decision(&self, number: u32) -> PlanDecision<'_> {
        let mut state = Vec::new();
        self.solved.space.unpack(number, &mut state);
        PlanDecision { solution: self, number, state }
    }

    /// Whether the score is the mean of something between 0 and 1.
    pub(crate) fn is_chance(&self) -> bool {
        self.solved.compiled.totals[0].is_chance
    }

    #[cfg(feature = "report")]
    pub(crate) fn action_names(&self) -> Vec<&str> {
        self.solved.compiled.setup.duel.sides[0].actions.iter().map(|it| &*it.name).collect()
    }

    #[cfg(feature = "report")]
    pub(crate) fn visited(&mut self, budget: &Budget) -> Result<Vec<u32>> {
        self.solved.visited(budget)
    }
}

impl fmt::Debug for PlanSolution {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("PlanSolution")
            .field("score", &self.score)
            .field("states", &self.states())
            .finish_non_exhaustive()
    }
}

impl PlanAction {
    /// The action's name, with the values of its `for`.
    pub fn action(&self) -> &str {
        &self.action
    }

    /// The score if play begins with this action, unless it is then not sure to end.
    pub fn score(&self) -> Option<&Quantity> {
        self.score.as_ref()
    }

    /// Whether the reported policy begins with it. Of equal scores, that takes the action that
    /// can end play soonest, and then the first.
    pub fn is_best(&self) -> bool {
        self.is_best
    }
}

impl PlanWorth {
    /// The action's name.
    pub fn action(&self) -> &str {
        &self.action
    }

    /// The score without the action, unless no play is then sure to end.
    pub fn without(&self) -> Option<&Quantity> {
        self.loss.as_ref().map(|loss| &loss[0])
    }

    /// How much better the score is with it: lower if it is minimized, and else higher.
    pub fn worth(&self) -> Option<&Quantity> {
        self.loss.as_ref().map(|loss| &loss[1])
    }
}

impl<'a> PlanDecision<'a> {
    /// The state, in the order of [`PlanSolution::variables`]. Only `damage` and `value` can be
    /// fractions.
    pub fn values(&self) -> impl Iterator<Item = Ratio> {
        let solved = &self.solution.solved;
        solved.columns().map(|it| Ratio::from(self.state[it]) / &solved.compiled.parts[it])
    }

    /// The best action, unless the state has no score, or none is available and the plan waits.
    pub fn action(&self) -> Option<&'a str> {
        Some(self.solution.solved.compiled.setup.duel.action_name(0, self.number_of_action()?))
    }

    pub(crate) fn number_of_action(&self) -> Option<usize> {
        let (planned, number) = (&self.solution.solved.planned, self.number as usize);
        Event::action(planned.policy[number]).filter(|_| planned.fates[number] == Fate::Ends)
    }

    /// The score of a plan that started in this state, if it would have one. The best play never
    /// comes to a state that has none.
    pub fn score(&self) -> Option<Quantity> {
        let solved = &self.solution.solved;
        // What could fail here was evaluated for the start.
        Some(solved.quantity(&solved.score(self.number, &self.state).ok()??))
    }
}
