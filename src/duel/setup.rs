//! A duel with all its numbers chosen: each side's stats, and the state at the start.

use std::sync::Arc;

use super::rules::{DuelRules, Expr, Kind, Operand};
use crate::error::Result;
use crate::formula::Reach;
use crate::number::Ratio;
use crate::table::{Scenario, inputs};

/// What a caller has changed.
#[derive(Clone, Default)]
pub(super) struct Choices {
    pub(super) scenario: Option<Scenario>,
    /// A side, one of its stats, the new base and whether that is a percentage. The last counts.
    pub(super) stats: Vec<(usize, usize, Ratio, bool)>,
    /// Starting values by variable.
    pub(super) start: Vec<(usize, i64)>,
}

#[derive(Clone)]
pub(super) struct Setup {
    pub(super) duel: Arc<DuelRules>,
    pub(super) scenarios: [Scenario; 2],
    /// By side, the stats that only it has.
    pub(super) own_stats: [Vec<Ratio>; 2],
    pub(super) start: Vec<i64>,
    /// The starts of a curve, if not some of the values that its variable takes.
    pub(super) others: Option<Vec<i64>>,
    /// By variable, the length of a cooldown.
    pub(super) cooldowns: Vec<i64>,
    /// A side, and an action that it must do without.
    pub(super) banned: Option<(usize, usize)>,
    /// By variable, whether nothing that matters reads it, so that the steps which change it are
    /// left out.
    pub(super) is_ignored: Vec<bool>,
}

impl Setup {
    pub(super) fn new(duel: &Arc<DuelRules>, choices: &Choices) -> Result<Self> {
        let scenario =
            choices.scenario.clone().map_or_else(|| duel.rules.scenario().build(), Ok)?;
        let mut setup = Self {
            duel: duel.clone(),
            scenarios: [scenario.clone(), scenario],
            own_stats: [0, 1].map(|side| vec![Ratio::ZERO; duel.sides[side].own_stats.len()]),
            start: vec![0; duel.variables.len()],
            others: None,
            cooldowns: vec![0; duel.variables.len()],
            banned: None,
            is_ignored: duel.variables.iter().map(|it| it.kind == Kind::Tally).collect(),
        };
        for (side, stat, base, is_percent) in &choices.stats {
            setup.rebase(*side, *stat, base.clone(), *is_percent)?;
        }
        for (side, rules) in duel.sides.iter().enumerate() {
            let is_set = |stat: usize| {
                choices.stats.iter().any(|change| (change.0, change.1) == (side, stat))
            };
            for (stat, formula) in rules.stats.iter().filter(|(stat, _)| !is_set(*stat)) {
                let base = setup.value(formula, side, &[], &[])?;
                setup
                    .rebase(side, *stat, base, formula.reaches_percent(|_| false))
                    .map_err(|error| formula.blame(error))?;
            }
        }
        for (number, variable) in duel.variables.iter().enumerate() {
            if let (Kind::Carried(slot), Some(side)) = (variable.kind, variable.side) {
                setup.start[number] = setup.scenarios[side].0.starts[slot];
            }
            let Some(formula) = &variable.amount else { continue };
            let amount = setup.value(formula, variable.side.unwrap_or(0), &[], &[])?;
            let amount = variable
                .kind
                .whole(&variable.name, &amount)
                .map_err(|error| formula.blame(error))?;
            let is_length = variable.kind == Kind::Cooldown;
            (if is_length { &mut setup.cooldowns } else { &mut setup.start })[number] = amount;
        }
        choices.start.iter().for_each(|&(variable, value)| setup.start[variable] = value);
        Ok(setup)
    }

    fn rebase(&mut self, side: usize, stat: usize, base: Ratio, is_percent: bool) -> Result<()> {
        match stat.checked_sub(self.duel.rules.0.stats.len()) {
            Some(own) => self.own_stats[side][own] = base,
            None => {
                self.scenarios[side] =
                    self.scenarios[side].with_bases([(stat, base, is_percent)])?
            }
        }
        Ok(())
    }

    /// What the formulas of `side` read.
    #[inline]
    pub(super) fn inputs<'a>(
        &'a self,
        side: usize,
        state: &'a [i64],
        locals: &'a [Ratio],
    ) -> impl Fn(Operand) -> Ratio + 'a {
        move |input| match input {
            Operand::Variable(variable) => state[variable].into(),
            Operand::Local(local) => locals[local].clone(),
            Operand::Stat(owner, stat) => {
                let common = &self.scenarios[owner].0.values.stats;
                common
                    .get(stat)
                    .unwrap_or_else(|| &self.own_stats[owner][stat - common.len()])
                    .clone()
            }
            Operand::Base(stat) => self.base(side, stat),
        }
    }

    /// What a formula of `side` can come to, from what the variables and the locals can.
    pub(super) fn reach(
        &self,
        formula: &Expr,
        side: usize,
        state: &[Reach],
        locals: &[Reach],
    ) -> Reach {
        formula.reach(&self.reaches(side, state, locals))
    }

    /// The same for each of its inputs.
    pub(super) fn reaches<'a>(
        &'a self,
        side: usize,
        state: &'a [Reach],
        locals: &'a [Reach],
    ) -> impl Fn(Operand) -> Reach + 'a {
        move |input| match input {
            Operand::Variable(variable) => state[variable].clone(),
            Operand::Local(local) => locals[local].clone(),
            stat => Reach::exactly(self.inputs(side, &[], &[])(stat)),
        }
    }

    /// A stat before buffs. If a buff's `set` has kept its formula from failing, that value.
    fn base(&self, side: usize, stat: usize) -> Ratio {
        let setting = &self.scenarios[side].0;
        let stats = &setting.values.stats;
        let written = || self.duel.rules.0.stats[stat].base.expr.value(&inputs(stats, &[])).ok();
        let chosen = setting.choices.bases[stat].as_ref().map(|(base, _)| base.clone());
        chosen.or_else(written).unwrap_or_else(|| stats[stat].clone())
    }

    #[inline]
    pub(super) fn value(
        &self,
        formula: &Expr,
        side: usize,
        state: &[i64],
        locals: &[Ratio],
    ) -> Result<Ratio> {
        formula.value(&self.inputs(side, state, locals))
    }

    /// Whether a condition is true, if there is one.
    pub(super) fn holds(
        &self,
        condition: &Option<Expr>,
        side: usize,
        state: &[i64],
        locals: &[Ratio],
    ) -> Result<Option<bool>> {
        condition.as_ref().map(|it| Ok(!self.value(it, side, state, locals)?.is_zero())).transpose()
    }
}
