//! The steps that a plan adds to its actions, to keep its counts.

use crate::analysis::Horizon;
use crate::duel::rules::{Action, Operand, Total};
use crate::error::Result;
use crate::formula::{Assignment, Names, Query, Target, Targets};
use crate::number::Ratio;
use crate::table::Checked;

/// In such a step `amount` is what it adds, other names are its numbers, and any other is its target.
struct Words<'a> {
    target: Operand,
    amount: Option<Operand>,
    numbers: &'a [(&'a str, Ratio)],
}

impl Names for Words<'_> {
    type Meaning = Operand;

    fn variable(&mut self, name: &str) -> Result<Operand> {
        Ok(self.amount.filter(|_| name == "amount").unwrap_or(self.target))
    }

    fn query(&mut self, _: Query, _: &str) -> Result<Operand> {
        unreachable!("no such step has a query")
    }

    fn constant(&self, name: &str) -> Option<Ratio> {
        self.numbers.iter().find(|number| number.0 == name).map(|number| number.1.clone())
    }
}

impl Targets for Words<'_> {
    fn declare(&mut self, _: &str) -> Result<usize> {
        unreachable!("no such step has a `let`")
    }

    fn target(&mut self, _: &str) -> Result<Target> {
        Ok(match self.target {
            Operand::Local(local) => Target::Local(local),
            Operand::Variable(variable) => Target::Variable(variable),
            Operand::Stat(..) | Operand::Base(_) => unreachable!("no step changes a stat"),
        })
    }
}

impl Action {
    fn append(&mut self, text: &str, mut words: Words<'_>) -> Result<()> {
        self.steps.steps.push(Assignment::parse(text, None, &mut words)?);
        if let Some(Operand::Local(local)) = words.amount {
            self.steps.lifetimes[local] = self.steps.steps.len();
        }
        Ok(())
    }

    /// A local that outlasts the steps, unless a later one is its last reader.
    pub(super) fn add_local(&mut self) -> usize {
        self.steps.lifetimes.push(usize::MAX);
        self.steps.lifetimes.len() - 1
    }

    /// The local in which it gives to a total, which its roll is told to fill.
    fn local_of(&mut self, total: Total, rules: &Checked) -> Option<usize> {
        let next = self.steps.lifetimes.len();
        let local = match (total, &mut self.roll) {
            (Total::Amount(which), None) => self.amounts[which]?,
            (Total::Amount(which), Some(roll)) => {
                *[&mut roll.damage, &mut roll.value][which] =
                    Some(*self.amounts[which].get_or_insert(next));
                self.amounts[which]?
            }
            (Total::Got(outcome), Some(roll))
                if rules.outcomes_of(roll.table).contains(&outcome) =>
            {
                let known = roll.counts.iter().find(|count| count.0 == outcome).copied();
                roll.counts.extend(known.is_none().then_some((outcome, next)));
                known.map_or(next, |count| count.1)
            }
            _ => return None,
        };
        Some(if local == next { self.add_local() } else { local })
    }

    /// Adds to `target` so many times what it gives to a total.
    pub(super) fn count(
        &mut self,
        total: Total,
        target: Operand,
        times: &Ratio,
        rules: &Checked,
    ) -> Result<()> {
        match self.local_of(total, rules) {
            Some(local) => self.add(Operand::Local(local), target, times),
            None if total == Total::Rolls => {
                let numbers = &[("times", times.clone())];
                self.append("total += times", Words { target, amount: None, numbers })
            }
            None => Ok(()),
        }
    }

    pub(super) fn add(&mut self, amount: Operand, target: Operand, times: &Ratio) -> Result<()> {
        let numbers = &[("times", times.clone())];
        self.append("total += amount * times", Words { target, amount: Some(amount), numbers })
    }

    /// Takes a variable back to its least like value. Only such steps may follow.
    pub(super) fn merge(&mut self, variable: usize, horizon: Horizon) -> Result<()> {
        self.merges.push((variable, horizon));
        let numbers = &[("from", horizon.at.into()), ("period", horizon.period.into())];
        let words = Words { target: Operand::Variable(variable), amount: None, numbers };
        self.append("total = if(total > from, from + mod(total - from, period), total)", words)
    }

    pub(super) fn reset(&mut self, variable: usize) -> Result<()> {
        self.append(
            "total = 0",
            Words { target: Operand::Variable(variable), amount: None, numbers: &[] },
        )
    }
}
