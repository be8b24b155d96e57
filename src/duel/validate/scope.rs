//! What the names in a duel's formulas and steps mean.

use std::cell::RefCell;
use std::sync::Arc;

use crate::duel::rules::{AMOUNTS, Expr, Operand, Steps, Total, Variable, stat_number};
use crate::error::{Error, Result, brief};
use crate::formula::{Assignment, Formula, List, Names, Query, Target, Targets};
use crate::number::Ratio;
use crate::table::{Checked, DAMAGE, Written};

/// The names of an action's `for`, each with its value.
pub(super) type Values = [(String, Ratio)];

/// What only a plan has.
pub(in crate::duel) struct PlanScope<'a> {
    /// The formulas whose means are wanted, each with what it is.
    pub(in crate::duel) totals: Vec<(&'a Written, &'static str)>,
    /// The outcomes that its actions can roll.
    pub(in crate::duel) outcomes: Vec<usize>,
    /// The outcomes that `distinct`, or else `complete`, asks of a table.
    pub(in crate::duel) collection: &'a dyn Fn(&str, bool) -> Result<Vec<usize>>,
    /// The totals that have been read, which become its last variables.
    pub(in crate::duel) read: RefCell<Vec<Total>>,
}

/// What exists in the whole duel.
#[derive(Clone, Copy)]
pub(super) struct Known<'a> {
    pub(super) rules: &'a Checked,
    pub(super) variables: &'a [Variable],
    pub(super) side_names: [&'a str; 2],
    pub(super) own_stats: &'a [Vec<String>; 2],
    pub(super) plan: Option<&'a PlanScope<'a>>,
}

impl<'a> Known<'a> {
    pub(super) fn stats(self, side: usize) -> impl Iterator<Item = &'a str> {
        self.rules.stat_names.iter().chain(self.own_stats[side].iter().map(String::as_str))
    }

    pub(super) fn stat(self, side: usize, name: &str) -> Option<usize> {
        stat_number(self.rules, &self.own_stats[side], name)
    }

    fn state(self, side: Option<usize>) -> impl Iterator<Item = (usize, &'a str)> {
        let all = self.variables.iter().enumerate();
        let declared = all.filter(move |(_, it)| it.side == side && it.kind.is_declared());
        declared.map(|(variable, it)| (variable, it.name.as_str()))
    }

    fn variable(self, side: Option<usize>, name: &str) -> Option<usize> {
        self.state(side).find(|&(_, known)| known == name).map(|(variable, _)| variable)
    }

    /// Whether a name without a prefix is a variable's.
    pub(super) fn is_bare_variable(self, side: usize, name: &str) -> bool {
        self.variable(self.plan.map(|_| side), name).is_some()
    }

    fn total(self, total: Total) -> Option<Operand> {
        let mut read = self.plan?.read.borrow_mut();
        let place = read.iter().position(|&known| known == total).unwrap_or_else(|| {
            read.push(total);
            read.len() - 1
        });
        Some(Operand::Variable(self.variables.len() + place))
    }

    /// The scope of a formula of `side`'s that reads stats and state.
    pub(super) fn scope(self, side: usize) -> Scope<'a> {
        Scope {
            known: self,
            side,
            values: &[],
            fixed: None,
            replaces: None,
            table: None,
            locals: vec![],
            lifetimes: vec![],
            done: 0,
        }
    }
}

#[derive(PartialEq)]
pub(super) enum Local {
    /// The damage or the value.
    Amount(usize),
    Count(usize),
    Let(String),
}

pub(super) struct Scope<'a> {
    pub(super) known: Known<'a>,
    pub(super) side: usize,
    pub(super) values: &'a Values,
    /// What the formula is, if it is worked out before the fight and so cannot read state.
    pub(super) fixed: Option<&'static str>,
    /// The stat to which the formula gives another base.
    pub(super) replaces: Option<usize>,
    /// The table that has been rolled.
    pub(super) table: Option<usize>,
    pub(super) locals: Vec<Local>,
    lifetimes: Vec<usize>,
    /// The steps so far.
    done: usize,
}

impl<'a> Scope<'a> {
    pub(super) fn with(self, values: &'a Values) -> Self {
        Self { values, ..self }
    }

    /// A formula without dice. `role` says what it is, such as "`when`".
    pub(super) fn formula(&mut self, written: &Written, role: &str) -> Result<Expr> {
        Formula::parse(&written.text, written.place.as_ref(), self)?.without_dice(role)
    }

    /// Steps, and the `again` that is read after them.
    pub(super) fn steps(
        &mut self,
        steps: &[Written],
        again: Option<&Written>,
    ) -> Result<(Steps, Option<Expr>)> {
        let steps = steps.iter().map(|step| {
            self.done += 1;
            Assignment::parse(&step.text, step.place.as_ref(), self)
        });
        let steps = steps.collect::<Result<_>>()?;
        self.done += 1;
        let again = again.map(|again| self.formula(again, "`again`")).transpose()?;
        Ok((Steps { steps, lifetimes: std::mem::take(&mut self.lifetimes) }, again))
    }

    fn add(&mut self, local: Local) -> usize {
        self.locals.push(local);
        self.lifetimes.push(0);
        self.locals.len() - 1
    }

    /// Reads a local, which is added if it is new.
    fn read(&mut self, local: Local) -> Operand {
        let known = self.locals.iter().rposition(|known| *known == local);
        let index = known.unwrap_or_else(|| self.add(local));
        self.lifetimes[index] = self.done;
        Operand::Local(index)
    }

    fn stat(&self, owner: usize, stat: usize) -> Operand {
        if owner == self.side && self.replaces == Some(stat) {
            Operand::Base(stat)
        } else {
            Operand::Stat(owner, stat)
        }
    }

    fn find(&mut self, name: &str) -> Option<Operand> {
        let (known, side) = (self.known, self.side);
        if self.lets().any(|known| known == name) {
            return Some(self.read(Local::Let(name.into())));
        }
        if name == "damage" && self.table.is_some() {
            return Some(self.read(Local::Amount(DAMAGE)));
        }
        let stat = |owner: usize, name: &str| Some(self.stat(owner, known.stat(owner, name)?));
        let owned = [("me.", side), ("foe.", 1 - side)].into_iter().find_map(|(prefix, owner)| {
            let name = name.strip_prefix(prefix)?;
            known.variable(Some(owner), name).map(Operand::Variable).or_else(|| stat(owner, name))
        });
        let bare = known.variable(known.plan.map(|_| side), name).map(Operand::Variable);
        let owned = owned.filter(|_| known.plan.is_none() || name.starts_with("me."));
        owned.or(bare).or_else(|| stat(side, name)).or_else(|| self.word(name))
    }

    /// Whether these are the steps of an action that has a damage and a value.
    fn has_amounts(&self) -> bool {
        self.table.is_some() || self.known.plan.is_some() && self.done > 0
    }

    /// A built-in word, which gives way to the file's own names.
    fn word(&mut self, name: &str) -> Option<Operand> {
        match AMOUNTS.iter().position(|&amount| amount == name) {
            _ if self.known.rules.list(name).is_some() => None,
            Some(which) if self.has_amounts() => Some(self.read(Local::Amount(which))),
            Some(which) => self.known.total(Total::Amount(which)),
            None => (name == "rolls").then(|| self.known.total(Total::Rolls))?,
        }
    }

    /// The plan, if its totals can be read here: in play, and outside the steps.
    fn plan_with_totals(&self) -> Option<&'a PlanScope<'a>> {
        self.known.plan.filter(|_| self.done == 0 && self.fixed.is_none())
    }

    fn lets(&self) -> impl Iterator<Item = &str> {
        self.locals
            .iter()
            .filter_map(|it| if let Local::Let(name) = it { Some(&**name) } else { None })
    }

    fn unknown_in_plan(&self, name: &str) -> Error {
        let (known, shown) = (self.known, brief(name));
        let names = known.rules.variable_names.iter().chain(self.lets()).chain(known.stats(0));
        let names = names.chain(self.values.iter().map(|it| &*it.0)).chain(AMOUNTS);
        let message = format!("there is no variable or stat `{shown}`");
        let error = Error::unknown(message, name, names.chain(["rolls"]));
        if known.rules.outcome_names.get(name).is_some() {
            error.cure(format!("to count the outcome, write got({shown})"))
        } else if error.hint().is_some_and(|hint| hint.starts_with("did")) {
            error
        } else {
            error.cure("declare it under [state] or [stats]")
        }
    }

    fn unknown(&self, name: &str) -> Error {
        let (known, side, shown) = (self.known, self.side, brief(name));
        let mut names: Vec<String> = Vec::new();
        for (prefix, owner) in [("me.", Some(side)), ("foe.", Some(1 - side)), ("", None)] {
            names.extend(known.state(owner).map(|(_, name)| format!("{prefix}{name}")));
        }
        names.extend(self.lets().map(str::to_owned));
        names.extend(self.table.map(|_| "damage".to_owned()));
        names.extend(known.stats(side).map(str::to_owned));
        let (prefix, bare) = name.split_once('.').unwrap_or(("", name));
        let has = |owner: usize| known.variable(Some(owner), bare).is_some();
        let lacking = [("me", side), ("foe", 1 - side)]
            .into_iter()
            .find(|&(word, owner)| word == prefix && has(1 - owner));
        if let Some((_, owner)) = lacking {
            let (owner, reader) = (known.side_names[owner], known.side_names[side]);
            return Error::invalid(format!(
                "`{owner}` has no variable `{}`, which `{shown}` means for `{reader}`",
                brief(bare)
            ))
            .cure("add it to the duel's `state`, or list each side's own `actions`");
        }
        let error = Error::unknown(
            format!("there is no variable or stat `{shown}`"),
            name,
            names.iter().map(String::as_str),
        );
        if has(0) || has(1) {
            error.cure(format!("write `me.{bare}` or `foe.{bare}`"))
        } else if known.variable(None, bare).is_some() {
            error.cure(format!("it is shared: write `{bare}`"))
        } else if name == "damage" {
            error.cure("only the steps and the `again` of an action with a `roll` have a damage")
        } else if known.stat(1 - side, name).is_some() {
            error.cure(format!(
                "only `{}` has it; give it a value under [stats]",
                known.side_names[1 - side]
            ))
        } else if error.hint().is_none() {
            error.cure("declare it in the duel's `state` or `shared`, or under [stats]")
        } else {
            error
        }
    }
}

impl Names for Scope<'_> {
    type Meaning = Operand;

    fn constant(&self, name: &str) -> Option<Ratio> {
        self.values.iter().rfind(|value| value.0 == name).map(|value| value.1.clone())
    }

    fn list(&mut self, name: &str) -> Option<Arc<List<Operand>>> {
        let owners = [("", self.side), ("me.", self.side), ("foe.", 1 - self.side)];
        let (list, owner) = owners.into_iter().find_map(|(prefix, owner)| {
            Some((self.known.rules.list(name.strip_prefix(prefix)?)?, owner))
        })?;
        let items = list.items.iter().filter_map(|item| Some(self.stat(owner, item.stat()?)));
        let own = List { name: name.into(), keys: list.keys.clone(), items: items.collect() };
        self.find(name).is_none().then(|| own.into())
    }

    fn variable(&mut self, name: &str) -> Result<Operand> {
        match (self.find(name), self.fixed) {
            (Some(Operand::Variable(_)), Some(role)) => {
                Err(Error::invalid(format!("{role} cannot read the variable `{}`", brief(name)))
                    .cure("it is fixed before play begins; use numbers and stats"))
            }
            (Some(input), _) => Ok(input),
            (None, _) if self.known.plan.is_some() => Err(self.unknown_in_plan(name)),
            (None, _) => Err(self.unknown(name)),
        }
    }

    fn collection(&mut self, table: &str, is_complete: bool) -> Result<Vec<Operand>> {
        let Some(plan) = self.plan_with_totals() else {
            let name = if is_complete { "complete" } else { "distinct" };
            return Err(Error::invalid(format!(
                "`{name}` belongs in a plan's goal, total or `when`"
            ))
            .cure("here, count what is owned in a variable"));
        };
        let outcomes = (plan.collection)(table, is_complete)?;
        Ok(outcomes.into_iter().filter_map(|it| self.known.total(Total::Got(it))).collect())
    }

    fn query(&mut self, query: Query, outcome: &str) -> Result<Operand> {
        match (query, self.table) {
            (Query::Got, Some(table)) => {
                Ok(self.read(Local::Count(self.known.rules.outcome_in(table, outcome)?)))
            }
            (Query::Got, None) => {
                if let Some(plan) = self.plan_with_totals() {
                    let names = &self.known.rules.outcome_names;
                    let number = names.get(outcome).filter(|it| plan.outcomes.contains(it));
                    return number.and_then(|it| self.known.total(Total::Got(it))).ok_or_else(
                        || {
                            let message =
                                format!("no action rolls an outcome `{}`", brief(outcome));
                            Error::unknown(
                                message,
                                outcome,
                                plan.outcomes.iter().map(|&it| &*names[it]),
                            )
                        },
                    );
                }
                Err(Error::invalid("nothing has been rolled here, so `got` has nothing to count")
                    .cure("use it in the steps or the `again` of an action with a `roll`"))
            }
            (Query::Since, _) => {
                Err(Error::invalid("only a table's own formulas can read `since`").cure(match self
                    .known
                    .plan
                {
                    Some(_) => "count in a variable under [state]",
                    None => "count in a variable of the duel's `state`",
                }))
            }
        }
    }
}

impl Targets for Scope<'_> {
    fn declare(&mut self, name: &str) -> Result<usize> {
        if name.contains('.')
            || self.known.is_bare_variable(self.side, name)
            || self.constant(name).is_some()
        {
            return Err(Error::invalid(format!("`let` cannot name `{}`", brief(name))).cure(
                "to change state, leave out `let`; for a new name, choose one without a dot",
            ));
        }
        Ok(self.add(Local::Let(name.into())))
    }

    fn target(&mut self, name: &str) -> Result<Target> {
        let fixed = |cure: &str| {
            Err(Error::invalid(format!("a step cannot change `{}`", brief(name))).cure(cure))
        };
        if self.constant(name).is_some() {
            return fixed("it is a value of `for`; copy it with `let`");
        }
        match self.variable(name)? {
            Operand::Variable(total) if total >= self.known.variables.len() => {
                fixed("it counts the actions; count anything else in a variable under [state]")
            }
            Operand::Variable(variable) => Ok(Target::Variable(variable)),
            Operand::Local(local) => Ok(Target::Local(local)),
            Operand::Stat(..) | Operand::Base(_) => {
                let cure = match self.known.plan {
                    Some(_) => "keep what changes under [state]",
                    None => {
                        "keep what changes in `state` or `shared`, and give it to a roll through `with`"
                    }
                };
                Err(Error::invalid(format!("the stat `{}` cannot change", brief(name))).cure(cure))
            }
        }
    }
}
