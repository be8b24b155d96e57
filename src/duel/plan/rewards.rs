//! What each move of a plan earns.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::compile::{Compiled, Earned};
use crate::decision::{Graph, RewardGraph};
use crate::duel::referee::{Event, Referee};
use crate::duel::rules::{Action, Expr, Operand, variables_in};
use crate::duel::setup::Setup;
use crate::duel::space::Space;
use crate::error::{Error, Result};
use crate::number::Ratio;

/// The rewards at which all that are kept are forgotten.
const MAX_KEPT: usize = 1 << 18;

struct Reward {
    /// By sum.
    earned: Vec<Earned>,
    /// The variables on which its reward depends.
    read: Vec<usize>,
}

/// A plan's graph, with rules that also work out one total.
pub(super) struct Rewards<'a> {
    pub(super) space: &'a mut dyn Space,
    referee: Referee,
    by_action: Vec<Reward>,
    /// How many sums the total has.
    sums: usize,
    /// What is paid at the end, unless that is always the same.
    rest: Option<Rc<Expr>>,
    /// -1 if the total is to be low.
    sign: Ratio,
    /// The state that was unpacked last.
    state: (u32, Vec<i64>),
    /// The mean rewards, by an action and the values that its reward reads.
    means: FxHashMap<Box<[i64]>, Ratio>,
    key: Vec<i64>,
}

/// The variables on which a local depends, once an action's steps are done.
fn read_for(action: &Action, local: usize) -> Vec<usize> {
    let mut read = vec![Operand::Local(local)];
    for step in action.steps.steps.iter().rev() {
        let target = step.variable().map(Operand::Variable).or(step.local().map(Operand::Local));
        if target.is_some_and(|target| read.contains(&target)) {
            read.extend(step.formula.inputs());
        }
    }
    if let Some(roll) = &action.roll {
        let memory = || action.memory().map(Operand::Variable);
        let locals = roll.counts.iter().map(|it| it.1).chain(roll.damage).chain(roll.value);
        if locals.map(Operand::Local).chain(memory()).any(|given| read.contains(&given)) {
            read.extend(memory().chain(action.with().flat_map(Expr::inputs)));
        }
    }

    let mut read: Vec<_> = read.into_iter().filter_map(Operand::variable).collect();
    read.sort_unstable();
    read.dedup();
    read
}

impl<'a> Rewards<'a> {
    /// `compiled` earns the total of this number, and has the states of `space`.
    pub(super) fn new(
        space: &'a mut dyn Space,
        mut compiled: Compiled,
        total: usize,
        sign: Ratio,
    ) -> Self {
        let duel = compiled.setup.duel.clone();
        let reward = |(number, earned): (usize, Vec<Earned>)| {
            let mut read = read_for(&duel.sides[0].actions[number], earned[0].0);
            let added = space.referee().only_added_to(number);
            read.retain(|variable| !duel.summed.contains(variable) && !added.contains(variable));
            Reward { read, earned }
        };
        let by_action = compiled.earned.into_iter().enumerate().map(reward).collect();
        let total = compiled.totals.swap_remove(total);
        let (sums, rest) = (total.sums().count(), Some(Rc::new(total.rest)));
        let rest = rest.filter(|rest| variables_in(rest).next().is_some());
        let referee = Referee::new(compiled.setup, space.referee().rolls.afresh());
        let (state, means, key) = Default::default();
        Self { space, referee, by_action, sums, rest, sign, state, means, key }
    }

    fn unpack(&mut self, state: u32) {
        if std::mem::replace(&mut self.state.0, state) != state {
            self.space.unpack(state, &mut self.state.1);
        }
    }

    /// Tells `each` of the ways in which a move can go: the next state, what is added to each
    /// sum, and the chance.
    pub(super) fn ways(
        &mut self,
        state: u32,
        label: u16,
        mut each: impl FnMut(&Setup, &[i64], &[Ratio], Ratio) -> Result<()>,
    ) -> Result<()> {
        self.unpack(state);
        let Self { space, referee, by_action, state: (_, state), .. } = self;
        let (mut amounts, mut result) = (vec![Ratio::ZERO; self.sums], Ok(()));
        let mut tell = |next: &[i64], amounts: &[Ratio], chance| {
            if result.is_ok() {
                result = each(&space.referee().setup, next, amounts, chance);
            }
        };
        let Some(action) = Event::action(label) else {
            referee
                .play(0, Event::Pass, state, &mut |next, chance, _| tell(next, &amounts, chance))?;
            return result;
        };
        referee.ways(action, state, |next, locals, chance| {
            for (amount, (local, before)) in amounts.iter_mut().zip(&by_action[action].earned) {
                let before = before.iter().map(|(it, weight)| weight * Ratio::from(state[*it]));
                *amount = before.fold(locals[*local].clone(), |amount, term| amount - term);
            }
            tell(next, &amounts, chance);
        })?;
        result
    }

    /// What a move earns, and what is paid if it `may_end`.
    fn mean(&mut self, state: u32, label: u16, may_end: bool) -> Result<Ratio> {
        let (mut mean, rest) = (Ratio::ZERO, self.rest.clone().filter(|_| may_end));
        self.ways(state, label, |setup, next, amounts, chance| {
            mean += &amounts[0] * &chance;
            if let Some(rest) = &rest
                && setup.holds(&setup.duel.sides[0].win, 0, next, &[])? == Some(true)
            {
                let at_end = |error: Error| {
                    error.during(format_args!("at the end{}", setup.called(", with ", next)))
                };
                mean += setup.value(rest, 0, next, &[]).map_err(at_end)? * chance;
            }
            Ok(())
        })?;
        Ok(mean * &self.sign)
    }
}

impl RewardGraph for Rewards<'_> {
    fn graph(&mut self) -> &mut dyn Graph {
        self.space
    }

    fn reward(&mut self, state: u32, label: u16, may_end: bool) -> Result<Ratio> {
        if may_end && self.rest.is_some() {
            return self.mean(state, label, true);
        }
        let Some(action) = Event::action(label) else { return Ok(Ratio::ZERO) };
        if !self.by_action[action].read.is_empty() {
            self.unpack(state);
        }
        self.key.clear();
        self.key.push(action as i64);
        self.key.extend(self.by_action[action].read.iter().map(|&it| self.state.1[it]));
        if let Some(mean) = self.means.get(&self.key[..]) {
            return Ok(mean.clone());
        }
        let mean = self.mean(state, label, false)?;
        if self.means.len() == MAX_KEPT {
            self.means.clear();
        }
        self.means.insert(self.key[..].into(), mean.clone());
        Ok(mean)
    }
}
