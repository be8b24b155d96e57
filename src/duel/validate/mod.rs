//! Makes a duel's rules of its draft, or reports its faults together.

mod faults;
mod memory;
mod ranges;
mod scope;
mod stats;
mod variables;

use std::sync::Arc;

use faults::together;
pub(super) use memory::{follow, variables_needed};
use ranges::Instance;
pub(super) use scope::PlanScope;
use scope::{Known, Local};
use stats::{bases, check_own_stats, in_order};
use variables::{Declared, check_name};

use super::draft::{ActionDraft, DuelDraft, MAX_ENTRIES, SideDraft};
use super::rules::{Action, DuelRules, Expr, Kind, Roll, Side};
use super::setup::{Choices, Setup};
use crate::error::{Error, Result, brief};
use crate::number::Ratio;
use crate::table::{Checked, DAMAGE, Rules, Scenario, VALUE, Written};

impl DuelDraft {
    pub(crate) fn check(self, rules: &Rules) -> Result<DuelRules> {
        let mut duel = self.read_in(rules, None, None)?;
        check_own_stats(&duel)?;
        follow(&mut duel, &[]);
        Ok(duel)
    }

    /// Reads it, and again if it has a `for`, whose ranges need the stats of a scenario. Without
    /// one they are the file's own.
    pub(super) fn read_in(
        self,
        rules: &Rules,
        scenario: Option<&Scenario>,
        plan: Option<&PlanScope<'_>>,
    ) -> Result<DuelRules> {
        let duel = self.read(rules, None, plan)?;
        if !duel.draft.has_ranges() {
            return Ok(duel);
        }
        let choices = Choices { scenario: scenario.cloned(), ..Choices::default() };
        duel.draft.clone().read(rules, Some(&Setup::new(&Arc::new(duel), &choices)?), plan)
    }

    /// Checks it again, with the ranges of `for` as the stats of a setup make them.
    pub(super) fn fitted(self, setup: &Setup) -> Result<DuelRules> {
        let mut duel = self.read(&setup.duel.rules, Some(setup), None)?;
        follow(&mut duel, &[]);
        Ok(duel)
    }

    pub(super) fn has_ranges(&self) -> bool {
        self.actions.iter().any(|action| !action.ranges.is_empty())
    }

    /// Rules whose variables are yet to be [followed](follow). Without the `stats` of an earlier
    /// reading, the actions with a `for` are left out.
    fn read(
        self,
        rules: &Rules,
        stats: Option<&Setup>,
        plan: Option<&PlanScope<'_>>,
    ) -> Result<DuelRules> {
        self.check_sizes(plan.is_some())?;
        let checked = &*rules.0;
        let like = ["first", "second"]
            .map(|name| SideDraft { name: Written::in_code(name), ..SideDraft::default() });
        let sides = self.two_sides(&like)?;
        let lists = together((0..2).map(|side| {
            ranges::instances(&self, &self.actions_of(&sides[side])?, side, stats, plan)
        }))?;
        let own_stats = [0, 1].map(|side| {
            let names = sides[side].stats.iter().map(|(name, _)| name.text.clone());
            names.filter(|name| checked.stat_names.get(name).is_none()).collect::<Vec<_>>()
        });
        let mut declared = Declared::default();
        for side in 0..if plan.is_some() { 1 } else { 2 } {
            declared.side(&self, &sides[side], side, &lists[side], checked)?;
        }
        self.shared
            .iter()
            .for_each(|(name, start)| declared.add(name, None, Kind::State, Some(start)));

        let side_names = [0, 1].map(|side| sides[side].name.text.as_str());
        let (variables, own_stats) = (&declared.variables, &own_stats);
        let known = Known { rules: checked, variables, side_names, own_stats, plan };
        let amounts = declared.variables.iter().zip(&declared.amounts).map(|(variable, amount)| {
            check_name(variable, known)?;
            let mut scope = known.scope(variable.side.unwrap_or(0));
            let role = match variable.kind {
                Kind::Cooldown => "`cooldown`",
                Kind::Uses => "`uses`",
                _ => "a starting value",
            };
            scope.fixed = Some(role);
            let Some((amount, values)) = amount else { return Ok(None) };
            scope.values = values;
            scope.formula(amount, role).map(Some)
        });
        let amounts = amounts.collect::<Result<Vec<_>>>()?;
        // The sides share most formulas, so the first side's faults are reported alone.
        let mut sides = [
            self.side(&sides[0], 0, &lists[0], known)?,
            self.side(&sides[1], 1, &lists[1], known)?,
        ];
        let totals = plan.iter().flat_map(|plan| &plan.totals);
        let totals = totals.map(|(total, role)| known.scope(0).formula(total, role));
        sides[0].apart.extend(together(totals)?);
        for total in plan.iter().flat_map(|plan| plan.read.take()) {
            let name = Written { text: total.name(checked), place: self.place.clone() };
            declared.add(&name, Some(0), Kind::Total(total), None);
        }
        let mut variables = declared.variables;
        variables.iter_mut().zip(amounts).for_each(|(variable, amount)| variable.amount = amount);
        let (rules, is_plan) = (rules.clone(), plan.is_some());
        Ok(DuelRules { draft: self, rules, variables, sides, is_plan, summed: Vec::new() })
    }

    fn check_sizes(&self, is_plan: bool) -> Result<()> {
        let of_actions =
            self.actions.iter().map(|action| action.steps.len().max(action.ranges.len()));
        let of_sides = self.sides.iter().flat_map(|side| {
            [side.state.len(), side.stats.len(), side.each_turn.as_ref().map_or(0, Vec::len)]
        });
        let own = [self.actions.len(), self.state.len(), self.shared.len(), self.each_turn.len()];
        if own.into_iter().chain(of_actions).chain(of_sides).any(|entries| entries > MAX_ENTRIES) {
            let message = format!(
                "the {} passes the limit of {MAX_ENTRIES} actions, variables or steps in a list",
                if is_plan { "plan" } else { "duel" }
            );
            return Err(Error::limit(message).cure("make it smaller").at(&self.place));
        }
        Ok(())
    }

    fn two_sides<'a>(&'a self, like: &'a [SideDraft]) -> Result<&'a [SideDraft]> {
        let sides = if self.sides.is_empty() { like } else { &self.sides };
        if sides.len() != 2 {
            let last = &sides[sides.len().min(3) - 1];
            return Err(Error::invalid(format!(
                "a duel has two sides, and this one has {}",
                sides.len()
            ))
            .cure("write [duel.sides.NAME] twice, first mover first; one of them may be empty")
            .at(&last.name.place));
        }
        if let Some(side) =
            [(0, "foe"), (1, "me")].into_iter().find(|&(side, word)| sides[side].name.text == word)
        {
            return Err(Error::invalid(format!("this side cannot be called `{}`", side.1))
                .cure("rename it: outside the file, `me` is the first mover and `foe` the second")
                .at(&sides[side.0].name.place));
        }
        if self.win.is_none() && sides.iter().all(|side| side.win.is_none()) {
            return Err(Error::invalid("the duel does not say who wins")
                .cure("add a line such as win = \"foe.hp <= 0\"")
                .at(&self.place));
        }
        Ok(sides)
    }

    /// A side's actions, by their indices.
    fn actions_of(&self, side: &SideDraft) -> Result<Vec<usize>> {
        let Some(names) = &side.actions else { return Ok((0..self.actions.len()).collect()) };
        let known = || self.actions.iter().map(|action| action.name.text.as_str());
        together(names.iter().enumerate().map(|(index, name)| {
            let shown = brief(&name.text);
            let Some(number) = known().position(|known| known == name.text) else {
                let error =
                    Error::unknown(format!("there is no action `{shown}`"), &name.text, known());
                let error = if error.hint().is_none() {
                    error.cure(format!("add [duel.actions.{shown}]"))
                } else {
                    error
                };
                return Err(error.at(&name.place));
            };
            if names[..index].iter().any(|earlier| earlier.text == name.text) {
                return Err(Error::invalid(format!("the action `{shown}` is listed twice"))
                    .cure("list it once; to make a scripted side favour it, give it a `weight`")
                    .at(&name.place));
            }
            Ok(number)
        }))
    }

    fn side(
        &self,
        draft: &SideDraft,
        side: usize,
        list: &[Instance],
        known: Known<'_>,
    ) -> Result<Side> {
        let win =
            draft.win.as_ref().or(self.win.as_ref()).map(|win| {
                known.scope(side).formula(win, known.plan.map_or("`win`", |_| "`until`"))
            });
        let each_turn =
            known.scope(side).steps(draft.each_turn.as_ref().unwrap_or(&self.each_turn), None);
        let stats = bases(&draft.stats, || known.scope(side), Some("a side's stat"))
            .and_then(|stats| in_order(stats, side));
        // The values of a `for` share their faults, so each key stops at its first.
        let mut apart = Vec::new();
        let actions = together(list.chunk_by(|a, b| a.number == b.number).map(|alike| {
            let check = |it: &Instance| self.actions[it.number].check(it, side, known, &mut apart);
            alike.iter().map(check).collect::<Result<Vec<_>>>()
        }));
        let win = win.transpose();
        let faults = [win.as_ref().err(), each_turn.as_ref().err(), stats.as_ref().err()];
        Error::all(faults.into_iter().flatten().chain(actions.as_ref().err()).cloned().collect())?;
        Ok(Side {
            name: draft.name.clone(),
            is_scripted: draft.scripted,
            own_stats: known.own_stats[side].clone(),
            stats: stats?,
            each_turn: each_turn?.0,
            win: win?,
            actions: actions?.into_iter().flatten().collect(),
            apart,
        })
    }
}

impl ActionDraft {
    fn table(&self, rules: &Checked) -> Result<Option<usize>> {
        let find = |roll: &Written| {
            rules.table_names.find("table", &roll.text).map_err(|error| error.at(&roll.place))
        };
        self.roll.as_ref().map(find).transpose()
    }

    /// The ranges that stats alone decide are added to `fixed`.
    fn check(
        &self,
        instance: &Instance,
        side: usize,
        known: Known<'_>,
        fixed: &mut Vec<Expr>,
    ) -> Result<Action> {
        let table = self.table(known.rules)?;
        if self.name.text.trim().is_empty() {
            return Err(Error::invalid("the action's name is empty")
                .cure("give it a name")
                .at(&self.name.place));
        }
        if let (None, Some((stat, _))) = (table, self.with.first()) {
            return Err(Error::invalid("`with` gives stats to a roll, and this action has none")
                .cure("add `roll`, or use a `let` in its steps")
                .at(&stat.place));
        }
        if let Some(weight) = self
            .weight
            .as_ref()
            .filter(|weight| weight.text.parse::<Ratio>().is_ok_and(|it| it.is_negative()))
        {
            return Err(Error::invalid("a weight cannot be below 0")
                .cure("write 0 for never")
                .at(&weight.place));
        }
        let in_range = instance.conditions(self, known.scope(side), fixed)?;
        let scope = || known.scope(side).with(&instance.values);
        let plain = |written: &Option<Written>, role| {
            written.as_ref().map(|it| scope().formula(it, role)).transpose()
        };
        let (when, weight) = (plain(&self.when, "`when`")?, plain(&self.weight, "`weight`")?);
        let with = bases(&self.with, scope, None)?;
        let mut scope = scope();
        scope.table = table;
        let (steps, again) = scope.steps(&self.steps, self.again.as_ref())?;
        let own = || {
            known.variables.iter().enumerate().filter(|(_, variable)| variable.side == Some(side))
        };
        let counter = |word: &str| {
            own()
                .find(|(_, it)| it.name == format!("{word}.{}", instance.name))
                .map(|(variable, _)| variable)
        };
        let amounts =
            [0, 1].map(|it| scope.locals.iter().position(|local| *local == Local::Amount(it)));
        let roll = table.map(|table| {
            let counts = scope.locals.iter().enumerate();
            Roll {
                table,
                with,
                damage: amounts[DAMAGE],
                value: amounts[VALUE],
                counts: counts
                    .filter_map(|(local, it)| {
                        if let Local::Count(outcome) = it { Some((*outcome, local)) } else { None }
                    })
                    .collect(),
                memory: Vec::new(),
                refilled: Vec::new(),
            }
        });
        let (cooldown, uses) = (counter("cooldown"), counter("uses"));
        let (number, name) = (instance.number, instance.name.clone());
        Ok(Action {
            number,
            name,
            in_range,
            when,
            weight,
            cooldown,
            uses,
            roll,
            steps,
            merges: Vec::new(),
            amounts,
            again,
        })
    }
}
