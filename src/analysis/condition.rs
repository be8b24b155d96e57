//! A goal as it is written: a condition on the state and on what the rolls have given.

use std::sync::Arc;

use dashu_int::UBig;

use super::goal::{ROLLS, Subject, Threshold};
use super::horizon::NO_HORIZON;
use super::joint::{Gain, Total};
use super::needs::Links;
use crate::budget::Budget;
use crate::error::{Error, Result, brief};
use crate::formula::{Formula, Gate, List, Names, Query, Reach, horizon};
use crate::number::Ratio;
use crate::table::{DAMAGE, Expr, Operand, Row, Step, Table, VALUE};

/// A goal that counts no more outcomes is studied for each of them.
pub(super) const FEW_COUNTS: usize = 16;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Reading {
    Stat(usize),
    Variable(usize),
    /// By its place among the outcomes that the goal counts.
    Got(usize),
    /// The [`DAMAGE`] or the [`VALUE`] so far.
    Amount(usize),
}

impl Reading {
    /// For one that rolls add up.
    pub(super) fn subject(self) -> Subject {
        match self {
            Self::Got(place) => Subject::Count(place),
            Self::Amount(which) => Subject::Amount(which),
            Self::Variable(variable) => Subject::Variable(variable),
            Self::Stat(_) => unreachable!("no roll adds to a stat"),
        }
    }

    pub(super) fn variable(self) -> Option<usize> {
        if let Self::Variable(variable) = self { Some(variable) } else { None }
    }

    /// Its place among these outcomes, if it counts one of them and not the rolls.
    pub(super) fn item(self, outcomes: &[usize]) -> Option<usize> {
        match self {
            Self::Got(place) if outcomes[place] != ROLLS => Some(place),
            _ => None,
        }
    }
}

pub(super) struct GoalNames<'a> {
    pub(super) table: &'a Table,
    pub(super) outcomes: Vec<usize>,
    pub(super) budget: &'a Budget,
}

impl<'a> GoalNames<'a> {
    pub(super) fn goal(&mut self, text: &str) -> Result<Condition<'a>> {
        let formula = Formula::parse(text, None, self)?.without_dice("a goal")?;
        if formula.inputs().iter().all(|reading| matches!(reading, Reading::Stat(_))) {
            return Err(formula.blame(
                Error::invalid("the goal counts no outcome")
                    .cure("write it like got(OUTCOME) >= 1"),
            ));
        }
        Ok(Condition { formula, stats: &self.table.scenario.0.values.stats })
    }

    fn count(&mut self, outcome: usize) -> Reading {
        if !self.outcomes.contains(&outcome) {
            self.outcomes.push(outcome);
        }
        Reading::Got(self.outcomes.iter().take_while(|&&known| known != outcome).count())
    }
}

impl Names for GoalNames<'_> {
    type Meaning = Reading;

    fn list(&mut self, name: &str) -> Option<Arc<List<Reading>>> {
        let List { name, keys, items } = &**self.table.checked().list(name)?;
        let items = items.iter().filter_map(|item| item.stat()).map(Reading::Stat).collect();
        Some(Arc::new(List { name: name.clone(), keys: keys.clone(), items }))
    }

    fn variable(&mut self, name: &str) -> Result<Reading> {
        let rules = self.table.checked();
        let variable = || rules.variable_names.get(name).map(Reading::Variable);
        if let Some(own) = rules.stat_names.get(name).map(Reading::Stat).or_else(variable) {
            return Ok(own);
        }
        let unknown = |kind| {
            let known = rules.stat_names.iter().chain(rules.variable_names.iter());
            Error::unknown(format!("there is no {kind} `{}`", brief(name)), name, known)
        };
        match name {
            _ if rules.outcome_names.get(name).is_some() => {
                Err(unknown("stat").cure(format!("to count the outcome, write got({name}) >= 1")))
            }
            "damage" => Ok(Reading::Amount(DAMAGE)),
            "value" => Ok(Reading::Amount(VALUE)),
            "rolls" => Ok(self.count(ROLLS)),
            _ if rules.variables.is_empty() => {
                rules.stat_names.find("stat", name).map(Reading::Stat)
            }
            _ => Err(unknown("stat or variable")),
        }
    }

    fn query(&mut self, query: Query, name: &str) -> Result<Reading> {
        if query == Query::Since {
            return Err(Error::invalid("a goal cannot read `since`")
                .cure("count outcomes with got(OUTCOME)"));
        }
        Ok(self.count(self.table.checked().outcome_in(self.table.number, name)?))
    }

    fn collection(&mut self, table: &str, is_complete: bool) -> Result<Vec<Reading>> {
        let outcomes = self.table.collection(table, is_complete, self.budget)?;
        Ok(outcomes.into_iter().map(|outcome| self.count(outcome)).collect())
    }
}

/// A goal's formula, with the stats that it reads.
pub(super) struct Condition<'a> {
    pub(super) formula: Formula<Reading>,
    stats: &'a [Ratio],
}

impl Condition<'_> {
    pub(super) fn holds(&self, gain: &Gain, variables: &[i64]) -> Result<bool> {
        let inputs = |reading| match reading {
            Reading::Stat(stat) => self.stats[stat].clone(),
            Reading::Variable(variable) => variables[variable].into(),
            Reading::Got(place) => gain.counts[place].into(),
            Reading::Amount(which) => gain.amount(which).clone(),
        };
        self.formula.value(&inputs).map(|value: Ratio| !value.is_zero())
    }

    /// Its truth, when one thing that it reads has these values.
    pub(super) fn reach(&self, subject: Reading, values: &Reach) -> Reach {
        let inputs = |reading| match reading {
            _ if reading == subject => values.clone(),
            Reading::Stat(stat) => Reach::exactly(self.stats[stat].clone()),
            Reading::Got(_) => Reach::other_counter(),
            Reading::Variable(_) | Reading::Amount(_) => Reach::between(None, None),
        };
        self.formula.reach(&inputs).truth()
    }

    /// The whole number from which something that never falls makes no difference.
    pub(super) fn horizon(&self, subject: Reading) -> Option<u64> {
        let from = if let Reading::Amount(_) = subject { Reach::total } else { Reach::counter };
        horizon(|least| self.reach(subject, &from(least)).varies())
    }

    /// The mark from which a subject makes it hold, if below that it makes no difference.
    pub(super) fn threshold(&self, reading: Reading, start: i64) -> Option<Threshold> {
        let subject = reading.subject();
        let (mark, start) = (Ratio::from(self.horizon(reading)?), Ratio::from(start));
        let rise = Some(&mark - &start).filter(|rise| *rise > Ratio::ZERO)?;
        // An amount may be a fraction, and bounds on a formula tell no finer ones apart than this.
        let finest = || Ratio::from_parts(UBig::ONE, UBig::ONE << 4000);
        let below = match subject {
            Subject::Amount(_) => Reach::total(0).clamped(Some(&mark - finest())),
            _ => Reach::moving(Some(start), Some(&mark - Ratio::ONE)),
        };
        let is_met = self.reach(reading, &Reach::exactly(mark)).is_at_least(&Ratio::ONE);
        let before = self.reach(reading, &below);
        (is_met && !before.varies()).then(|| Threshold {
            subject,
            rise,
            is_alone: before.is_zero(),
        })
    }

    /// How it reads the counts of these outcomes, and the horizon of each.
    pub(super) fn counts(&self, outcomes: &[usize]) -> (Gate, Vec<u64>) {
        let stat =
            |it| if let Reading::Stat(stat) = it { Some(self.stats[stat].clone()) } else { None };
        let gate = self.formula.gate(&|it| it.item(outcomes), &stat);
        // Each search for a horizon evaluates the whole goal, so many marks are taken as they are.
        let horizon = |(place, mark): (usize, Option<u64>)| {
            let mark = mark.filter(|_| outcomes.len() > FEW_COUNTS && outcomes[place] != ROLLS);
            mark.or_else(|| self.horizon(Reading::Got(place))).unwrap_or(NO_HORIZON)
        };
        let horizons = gate.marks(outcomes.len()).into_iter().enumerate().map(horizon).collect();
        (gate, horizons)
    }

    /// How the damage or the value is measured, and whether it may run on upwards, and downwards.
    pub(super) fn total(&self, table: &Table, which: usize) -> (Total, [bool; 2]) {
        let subject = Reading::Amount(which);
        if !self.formula.inputs().contains(&subject) {
            return (Total::Ignored, [false; 2]);
        }
        let inputs = |input: Operand| match input {
            Operand::Stat(stat) => Reach::exactly(self.stats[stat].clone()),
            Operand::Since(_) => Reach::other_counter(),
            _ => Reach::between(None, None),
        };
        let is_never_negative = |amount: &Expr| amount.reach(&inputs).is_at_least(&Ratio::ZERO);
        let links = Links::new(table);
        let never_falls =
            links.rows().filter_map(|(_, row)| row.amounts()[which]).all(is_never_negative);
        if let Some(most) = self.horizon(subject).filter(|_| never_falls) {
            return (Total::UpTo(most.into()), [false; 2]);
        }
        let is_met =
            |far: i64| self.reach(subject, &Reach::exactly(far.into())).is_at_least(&Ratio::ONE);
        (Total::Summed, [!is_met(i64::MAX), !is_met(-i64::MAX)])
    }
}

/// Whether the tables that one can roll only add to a variable, and never read it.
pub(super) fn is_tally(table: &Table, variable: usize) -> bool {
    let only_adds = |((number, _), row): ((usize, usize), &Row)| {
        let own = &table.checked().tables[number];
        let mut steps = row.steps.iter().filter_map(Step::assignment);
        steps.all(|step| step.variable() != Some(variable) || step.tallied().is_some())
            && row.inputs().all(|input| own.slot_of(input) != Some(variable))
    };
    Links::new(table).rows().all(only_adds)
}
