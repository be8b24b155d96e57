//! Makes a duel's rules of its draft, or reports its faults together.

mod faults;
mod memory;
mod scope;
mod stats;
mod variables;

use faults::together;
use scope::{Known, Local};
use stats::{bases, check_own_stats, in_order};
use variables::{Declared, check_name};

use super::draft::{ActionDraft, DuelDraft, MAX_ENTRIES, SideDraft};
use super::rules::{Action, DuelRules, Kind, Roll, Side};
use crate::error::{Error, Result, brief};
use crate::number::Ratio;
use crate::table::{Checked, Rules, Written};

impl DuelDraft {
    pub(crate) fn check(self, rules: &Rules) -> Result<DuelRules> {
        self.check_sizes()?;
        let checked = &*rules.0;
        let like = ["first", "second"]
            .map(|name| SideDraft { name: Written::in_code(name), ..SideDraft::default() });
        let sides = self.two_sides(&like)?;
        let lists = together(sides.iter().map(|side| self.actions_of(side)))?;
        let own_stats = [0, 1].map(|side| {
            let names = sides[side].stats.iter().map(|(name, _)| name.text.clone());
            names.filter(|name| checked.stat_names.get(name).is_none()).collect::<Vec<_>>()
        });
        let mut declared = Declared::default();
        for side in 0..2 {
            declared.side(&self, &sides[side], side, &lists[side], checked)?;
        }
        self.shared
            .iter()
            .for_each(|(name, start)| declared.add(name, None, Kind::State, Some(start)));

        let side_names = [0, 1].map(|side| sides[side].name.text.as_str());
        let (variables, own_stats) = (&declared.variables, &own_stats);
        let known = Known { rules: checked, variables, side_names, own_stats };
        let amounts = declared.variables.iter().zip(&declared.amounts).map(|(variable, amount)| {
            check_name(variable, known)?;
            let mut scope = known.scope(variable.side.unwrap_or(0));
            let role = match variable.kind {
                Kind::Cooldown => "`cooldown`",
                Kind::Uses => "`uses`",
                _ => "a starting value",
            };
            scope.fixed = Some(role);
            amount.map(|amount| scope.formula(amount, role)).transpose()
        });
        let amounts = amounts.collect::<Result<Vec<_>>>()?;
        // The sides share most formulas, so the first side's faults are reported alone.
        let sides = [
            self.side(&sides[0], 0, &lists[0], known)?,
            self.side(&sides[1], 1, &lists[1], known)?,
        ];
        let mut variables = declared.variables;
        variables.iter_mut().zip(amounts).for_each(|(variable, amount)| variable.amount = amount);
        let mut duel = DuelRules { draft: self, rules: rules.clone(), variables, sides };
        check_own_stats(&duel)?;
        memory::follow(&mut duel);
        Ok(duel)
    }

    fn check_sizes(&self) -> Result<()> {
        let of_actions = self.actions.iter().map(|action| action.steps.len());
        let of_sides = self.sides.iter().flat_map(|side| {
            [side.state.len(), side.stats.len(), side.each_turn.as_ref().map_or(0, Vec::len)]
        });
        let own = [self.actions.len(), self.state.len(), self.shared.len(), self.each_turn.len()];
        if own.into_iter().chain(of_actions).chain(of_sides).any(|entries| entries > MAX_ENTRIES) {
            let message = format!(
                "the duel passes the limit of {MAX_ENTRIES} actions, variables or steps in a list"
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
        list: &[usize],
        known: Known<'_>,
    ) -> Result<Side> {
        let win = draft
            .win
            .as_ref()
            .or(self.win.as_ref())
            .map(|win| known.scope(side).formula(win, "`win`"));
        let each_turn =
            known.scope(side).steps(draft.each_turn.as_ref().unwrap_or(&self.each_turn), None);
        let stats = bases(&draft.stats, side, known, Some("a side's stat"))
            .and_then(|stats| in_order(stats, side));
        let actions =
            together(list.iter().map(|&number| self.actions[number].check(number, side, known)));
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
            actions: actions?,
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

    fn check(&self, number: usize, side: usize, known: Known<'_>) -> Result<Action> {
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
        let plain = |written: &Option<Written>, role| {
            written.as_ref().map(|it| known.scope(side).formula(it, role)).transpose()
        };
        let (when, weight) = (plain(&self.when, "`when`")?, plain(&self.weight, "`weight`")?);
        let with = bases(&self.with, side, known, None)?;
        let mut scope = known.scope(side);
        scope.table = table;
        let (steps, again) = scope.steps(&self.steps, self.again.as_ref())?;
        let own = || {
            known.variables.iter().enumerate().filter(|(_, variable)| variable.side == Some(side))
        };
        let counter = |word: &str| {
            own()
                .find(|(_, it)| it.name == format!("{word}.{}", self.name.text))
                .map(|(variable, _)| variable)
        };
        let roll = table.map(|table| {
            let counts = scope.locals.iter().enumerate();
            Roll {
                table,
                with,
                damage: scope.locals.iter().position(|local| *local == Local::Damage),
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
        Ok(Action { number, when, weight, cooldown, uses, roll, steps, again })
    }
}
