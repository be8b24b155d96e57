//! The rules of a turn: from one state, the states that can follow and their chances.

use std::collections::BTreeSet;

use super::branches::{Branches, Stepper};
use super::rolls::Rolls;
use super::rules::{Action, variables_in};
use super::setup::Setup;
use crate::error::{Error, Result, brief, listed};
use crate::number::Ratio;
use crate::table::Row;

/// Something that happens to a state, for one of the sides.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Event {
    /// It leads to the state itself if the side has won, and else to none.
    Win,
    EachTurn,
    Pass,
    /// What a scripted side does, which may be to pass.
    Script,
    /// It leads to no state if the action is not available.
    Act(usize),
}

impl Event {
    const FIXED: [Self; 4] = [Self::Win, Self::EachTurn, Self::Pass, Self::Script];

    /// Its place among a side's events, which is also its label as a move.
    #[inline]
    pub(super) fn label(self) -> u16 {
        match self {
            Self::Win => 0,
            Self::EachTurn => 1,
            Self::Pass => 2,
            Self::Script => 3,
            Self::Act(action) => 4 + action as u16,
        }
    }

    #[inline]
    pub(super) fn labelled(label: u16) -> Self {
        let label = usize::from(label);
        Self::FIXED.get(label).copied().unwrap_or_else(|| Self::Act(label - Self::FIXED.len()))
    }

    /// The action that a move's label stands for, if it is one.
    #[inline]
    pub(super) fn action(label: u16) -> Option<usize> {
        usize::from(label).checked_sub(Self::FIXED.len())
    }
}

/// Hears of a state that can follow, its chance, and whether the turn ends with it.
type Listener<'a> = &'a mut dyn FnMut(&[i64], Ratio, bool);

pub(super) struct Referee {
    pub(super) setup: Setup,
    pub(super) rolls: Rolls,
    /// By side, the variables that are cooldowns.
    cooldowns: [Vec<usize>; 2],
    /// Whether it is shown the mirror of the state in question, which an error must undo.
    pub(super) is_mirrored: bool,
    stepper: Stepper,
    branches: Branches,
}

impl Referee {
    pub(super) fn new(setup: Setup, rolls: Rolls) -> Self {
        let of = |side: usize| {
            setup.duel.sides[side].actions.iter().filter_map(|action| action.cooldown).collect()
        };
        let (cooldowns, stepper) = ([of(0), of(1)], Stepper::new(rolls.memo_room()));
        Self { setup, rolls, cooldowns, is_mirrored: false, stepper, branches: Branches::default() }
    }

    /// The memory of what it keeps from one event to the next.
    #[inline]
    pub(super) fn bytes(&self) -> usize {
        self.rolls.bytes() + self.stepper.bytes() + self.branches.bytes()
    }

    /// The variables that an event reads or changes. It treats states that agree on them alike.
    pub(super) fn touched(&self, side: usize, event: Event) -> Vec<usize> {
        let rules = &self.setup.duel.sides[side];
        let of_action = |action: &Action| -> Vec<usize> {
            action.formulas().flat_map(variables_in).chain(action.targets()).collect()
        };
        let of_move = match event {
            Event::Win => return rules.win.iter().flat_map(variables_in).collect(),
            Event::EachTurn => {
                let read = rules.each_turn.formulas().flat_map(variables_in);
                return read.chain(rules.each_turn.targets()).collect();
            }
            Event::Pass => Vec::new(),
            Event::Script => rules.actions.iter().flat_map(of_action).collect(),
            Event::Act(action) => of_action(&rules.actions[action]),
        };
        [&of_move[..], &self.cooldowns[side]].concat()
    }

    /// Tells `each` of the states that can follow an event. Some may come more than once.
    pub(super) fn play(
        &mut self,
        side: usize,
        event: Event,
        state: &[i64],
        each: Listener<'_>,
    ) -> Result<()> {
        let rules = &self.setup.duel.sides[side];
        let played = match event {
            Event::Win => self.setup.holds(&rules.win, side, state, &[]).map(|has_won| {
                (has_won == Some(true)).then(|| each(state, Ratio::ONE, false));
            }),
            Event::EachTurn => self.begin_turn(side, state, each),
            Event::Pass => {
                let mut state = state.to_vec();
                cool_down(&self.cooldowns[side], &mut state);
                each(&state, Ratio::ONE, !self.setup.duel.is_plan);
                Ok(())
            }
            Event::Script => {
                let script = self.script(side, state)?;
                if script.is_empty() {
                    return self.play(side, Event::Pass, state, each);
                }
                return script.into_iter().try_for_each(|(action, share)| {
                    let mut scaled =
                        |state: &[i64], chance, ends| each(state, chance * &share, ends);
                    self.play(side, Event::Act(action), state, &mut scaled)
                });
            }
            Event::Act(action) => {
                self.act(side, action, state, |state, _, chance, ends| each(state, chance, ends))
            }
        };
        played.map_err(|error| self.explain(error, side, event, state))
    }

    /// The same for an action of a plan, with the locals that each state comes with.
    pub(super) fn ways(
        &mut self,
        action: usize,
        state: &[i64],
        mut each: impl FnMut(&[i64], &[Ratio], Ratio),
    ) -> Result<()> {
        self.act(0, action, state, |state, locals, chance, _| each(state, locals, chance))
            .map_err(|error| self.explain(error, 0, Event::Act(action), state))
    }

    /// Whether an action of a plan is available.
    pub(super) fn allows(&self, action: usize, state: &[i64]) -> Result<bool> {
        self.is_available(0, action, state)
            .map_err(|error| self.explain(error, 0, Event::Act(action), state))
    }

    /// The states that follow an action of a plan, if it is available, before its merges.
    pub(super) fn unmerged(
        &mut self,
        action: usize,
        state: &[i64],
        mut each: impl FnMut(&[i64], Ratio),
    ) -> Result<()> {
        let steps = self.setup.duel.sides[0].actions[action].unmerged().len();
        self.take((0, action), steps, state, |state, _, chance, _| each(state, chance))
    }

    /// The variables to which an action of a plan only adds, before its merges. Nothing that it
    /// does depends on them, though whether it is available may.
    pub(super) fn only_added_to(&self, action: usize) -> Vec<usize> {
        let (duel, mut added, mut others) = (&self.setup.duel, BTreeSet::new(), BTreeSet::new());
        let (action, rules) = (&duel.sides[0].actions[action], &*duel.rules.0);
        for step in action.unmerged() {
            (if step.tallied().is_some() { &mut added } else { &mut others })
                .extend(step.variable());
            others.extend(variables_in(&step.formula));
        }
        if let Some(roll) = &action.roll {
            others.extend(action.with().flat_map(variables_in));
            // A plan's first variables are the file's, so the tables know them by the same numbers.
            let is_variable = |slot: &usize| *slot < rules.variables.len();
            for table in rules.reached(roll.table).into_iter().map(|it| &rules.tables[it]) {
                let read = table.rows.iter().flat_map(Row::inputs);
                others.extend(read.filter_map(|it| table.slot_of(it)).filter(is_variable));
                for step in table.rows.iter().flat_map(Row::assignments) {
                    let is_plain = step.tallied().is_some_and(|slot| {
                        !self.rolls.has_horizon(0, slot, true)
                            && !self.rolls.has_horizon(0, slot, false)
                    });
                    (if is_plain { &mut added } else { &mut others }).extend(step.variable());
                }
            }
        }
        added.difference(&others).copied().filter(|&it| !self.setup.is_ignored[it]).collect()
    }

    /// The last values of the locals in each way in which an action leads from one state to another,
    /// and ends the turn or not. It gives none if the action has very many ways.
    pub(super) fn locals_between(
        &mut self,
        (side, action): (usize, usize),
        [before, after]: [&[i64]; 2],
        ends_turn: bool,
    ) -> Vec<Vec<Ratio>> {
        let mut found = Vec::new();
        self.branches.keeps_locals = true;
        _ = self.act(side, action, before, |state, locals, _, ends| {
            found.extend(((state, ends) == (after, ends_turn)).then(|| locals.to_vec()));
        });
        self.branches.keeps_locals = false;
        found
    }

    /// Adds to an error what was happening, and in which state.
    #[cold]
    fn explain(&self, error: Error, side: usize, event: Event, state: &[i64]) -> Error {
        const LISTED: usize = 24;
        let duel = &self.setup.duel;
        let name = match duel.is_plan {
            true => "the plan".to_owned(),
            false => {
                format!("`{}`", brief(&duel.sides[side ^ usize::from(self.is_mirrored)].name.text))
            }
        };
        let doing = match event {
            Event::Act(action) => format!("takes `{}`", brief(duel.action_name(side, action))),
            Event::EachTurn => "begins a turn".to_owned(),
            _ if duel.is_plan => "tests `until`".to_owned(),
            _ => "is tested for a win".to_owned(),
        };
        let is_idle = |variable: usize| {
            !duel.variables[variable].kind.is_declared()
                && state[variable] == self.setup.start[variable]
        };
        let shown = duel.listed_for(side).filter(|&variable| !is_idle(variable));
        let value = |variable| format!("{} = {}", duel.name_for(side, variable), state[variable]);
        let values = listed(shown.map(value), LISTED);
        let with = if values.is_empty() { "" } else { " with " };
        error.during(format_args!("when {name} {doing}{with}{values}"))
    }

    fn is_available(&self, side: usize, action: usize, state: &[i64]) -> Result<bool> {
        let rules = &self.setup.duel.sides[side].actions[action];
        for in_range in &rules.in_range {
            if self.setup.value(in_range, side, state, &[])?.is_zero() {
                return Ok(false);
            }
        }
        Ok(self.setup.banned != Some((side, action))
            && rules.cooldown.is_none_or(|cooldown| state[cooldown] == 0)
            && rules.uses.is_none_or(|uses| state[uses] > 0)
            && self.setup.holds(&rules.when, side, state, &[])? != Some(false))
    }

    /// The actions that a scripted side may take, with their chances: the first that is available
    /// or, if that has a weight, all available ones that have one.
    pub(super) fn script(&self, side: usize, state: &[i64]) -> Result<Vec<(usize, Ratio)>> {
        let mut weighted = Vec::new();
        for (action, rules) in self.setup.duel.sides[side].actions.iter().enumerate() {
            let explain = |error| self.explain(error, side, Event::Act(action), state);
            if (rules.weight.is_none() && !weighted.is_empty())
                || !self.is_available(side, action, state).map_err(explain)?
            {
                continue;
            }
            let Some(weight) = &rules.weight else { return Ok(vec![(action, Ratio::ONE)]) };
            let weight = self.setup.value(weight, side, state, &[]).map_err(explain)?;
            if weight > Ratio::ZERO {
                weighted.push((action, weight));
            }
        }
        let total: Ratio = weighted.iter().map(|(_, weight)| weight).sum();
        Ok(weighted.into_iter().map(|(action, weight)| (action, weight / &total)).collect())
    }

    fn begin_turn(&mut self, side: usize, state: &[i64], each: Listener<'_>) -> Result<()> {
        let Self { setup, stepper, branches, .. } = self;
        let steps = &setup.duel.sides[side].each_turn;
        branches.reset(state.len(), steps.lifetimes.len());
        branches.push(state, &[], Ratio::ONE)?;
        stepper.take(steps, steps.steps.len(), setup, side, branches)?;
        for (branch, chance) in branches.chances.iter().enumerate() {
            each(branches.get(branch).0, chance.clone(), false);
        }
        Ok(())
    }

    fn act(
        &mut self,
        side: usize,
        action: usize,
        state: &[i64],
        each: impl FnMut(&[i64], &[Ratio], Ratio, bool),
    ) -> Result<()> {
        if !self.is_available(side, action, state)? {
            return Ok(());
        }
        let steps = self.setup.duel.sides[side].actions[action].steps.steps.len();
        self.take((side, action), steps, state, each)
    }

    /// Takes a side's action, with so many of its steps.
    fn take(
        &mut self,
        (side, action): (usize, usize),
        steps: usize,
        state: &[i64],
        mut each: impl FnMut(&[i64], &[Ratio], Ratio, bool),
    ) -> Result<()> {
        let Self { setup, rolls, stepper, branches, .. } = self;
        let rules = &setup.duel.sides[side].actions[action];
        branches.reset(state.len(), rules.steps.lifetimes.len());
        match &rules.roll {
            Some(roll) => rolls.roll(setup, (side, action), roll, state, branches)?,
            None => _ = branches.push(state, &[], Ratio::ONE)?,
        }
        stepper.take(&rules.steps, steps, setup, side, branches)?;
        for branch in 0..branches.len() {
            let chance = std::mem::take(&mut branches.chances[branch]);
            let (state, locals) = branches.get_mut(branch);
            let ends_turn = setup.holds(&rules.again, side, state, locals)? != Some(true);
            rules.uses.into_iter().for_each(|uses| state[uses] -= 1);
            // The rest of this turn is waited too, and is counted off when it ends.
            if let Some(cooldown) = rules.cooldown.filter(|&it| setup.cooldowns[it] > 0) {
                state[cooldown] = setup.cooldowns[cooldown] + 1;
            }
            if ends_turn {
                cool_down(&self.cooldowns[side], state);
            }
            each(state, locals, chance, ends_turn && !setup.duel.is_plan);
        }
        Ok(())
    }
}

#[inline]
fn cool_down(cooldowns: &[usize], state: &mut [i64]) {
    cooldowns.iter().for_each(|&cooldown| state[cooldown] = (state[cooldown] - 1).max(0));
}
