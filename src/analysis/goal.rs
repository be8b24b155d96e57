//! What a wait is for: a condition on the state and on what the rolls have given, or a total of
//! damage.

use std::sync::Arc;

use dashu_int::UBig;

use super::first_passage::{Goal, first_passage};
use super::horizon::NO_HORIZON;
use super::joint::{Gain, Joint, Total};
use super::needs::Links;
use super::wait::WaitCurve;
use crate::budget::Budget;
use crate::error::{Error, Result, brief};
use crate::formula::{Formula, List, Names, Query, Reach, horizon};
use crate::markov::Wanted;
use crate::number::digits::exactly;
use crate::number::{Number, Ratio};
use crate::table::{DAMAGE, Expr, Operand, Table, VALUE};

/// In place of an outcome, for the count of the rolls themselves.
pub(super) const ROLLS: usize = usize::MAX;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Reading {
    Stat(usize),
    Variable(usize),
    /// By its place among the outcomes that the goal counts.
    Got(usize),
    /// The [`DAMAGE`] or the [`VALUE`] so far.
    Amount(usize),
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
            Reading::Amount(which) => [&gain.damage, &gain.value][which].clone(),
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

    /// The total that its only subject must reach, if it asks for no more than that.
    fn threshold(&self, subject: Reading) -> Option<Ratio> {
        let least = Ratio::from(self.horizon(subject).filter(|&least| least > 0)?);
        // An amount may be a fraction, and bounds on a formula tell no finer ones apart than this.
        let finest = || Ratio::from_parts(UBig::ONE, UBig::ONE << 4000);
        let below = &least - if let Reading::Got(_) = subject { Ratio::ONE } else { finest() };
        let is_met = self.reach(subject, &Reach::exactly(least.clone())).is_at_least(&Ratio::ONE);
        let before = self.reach(subject, &Reach::moving(Some(Ratio::ZERO), Some(below)));
        (is_met && before.is_zero()).then_some(least)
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

impl Table {
    /// The rolls that it takes for a goal to hold, such as `got(featured) >= 7`, where `got`
    /// counts over all rolls so far. A goal may also read the variables, and the `damage`, `value`
    /// and `rolls` so far, `distinct(TABLE)` and `complete(TABLE)`. `within` asks for the chance
    /// that so many are enough.
    ///
    /// ```
    /// use oddsmith::{Budget, Ratio, Rules};
    ///
    /// let rules = Rules::from_toml(r#"tables.coin.rows = [{ outcome = "heads", chance = 0.5 }]"#)?;
    /// let coin = rules.scenario().build()?.table("coin")?;
    /// let curve = coin.wait("got(heads) >= 2", Some(3), &Budget::default())?;
    /// assert_eq!(curve.wait().mean().unwrap().exact(), Some(&Ratio::from(4)));
    /// assert_eq!(curve.within().unwrap().exact(), Some(&Ratio::new(1, 2)));
    /// # Ok::<(), oddsmith::Error>(())
    /// ```
    ///
    /// # Errors
    /// If the goal is no formula of those and of stats, and as for [`odds`](Self::odds).
    pub fn wait(&self, goal: &str, within: Option<u64>, budget: &Budget) -> Result<WaitCurve> {
        self.wait_for(goal, Wanted::curve(within), budget)
    }

    pub(crate) fn wait_for(
        &self,
        goal: &str,
        wanted: Wanted<'_>,
        budget: &Budget,
    ) -> Result<WaitCurve> {
        let mut names = GoalNames { table: self, outcomes: Vec::new(), budget };
        let condition = names.goal(goal)?;
        let mut subjects = condition.formula.inputs();
        subjects.retain(|reading| !matches!(reading, Reading::Stat(_)));
        let first = subjects[0];
        let horizon_of = |place| condition.horizon(Reading::Got(place)).unwrap_or(NO_HORIZON);
        let outcomes: Vec<_> = names.outcomes.into_iter().zip((0..).map(horizon_of)).collect();
        let [(damage, is_damage_open), (value, is_value_open)] =
            [DAMAGE, VALUE].map(|it| condition.total(self, it));
        let rolls = outcomes.iter().position(|counted| counted.0 == ROLLS);
        let only_rises = match first {
            Reading::Amount(which) => matches!([&damage, &value][which], Total::UpTo(_)),
            _ => rolls.is_none() && !outcomes.is_empty(),
        };
        let is_simple = only_rises && subjects.iter().all(|&subject| subject == first);
        let called = |outcome| match outcome {
            ROLLS => "rolls".into(),
            _ => format!("got({})", self.checked().outcome_names[outcome]),
        };
        let variable =
            |subject: &Reading| if let Reading::Variable(it) = *subject { Some(it) } else { None };
        let target = Goal {
            counted: outcomes
                .iter()
                .map(|&(outcome, horizon)| (called(outcome), horizon))
                .collect(),
            rolls,
            variables: subjects.iter().filter_map(variable).collect(),
            observer: &|variable, values| condition.reach(Reading::Variable(variable), values),
            is_open: [is_damage_open, is_value_open],
            holds: &|gain, variables| condition.holds(gain, variables),
            threshold: is_simple.then(|| condition.threshold(first)).flatten(),
        };
        first_passage(
            self,
            &Joint::new(outcomes, damage).with_value(value),
            &target,
            wanted,
            budget,
        )
    }

    /// The rolls that it takes for their damage to reach `hp`. `within` asks for the chance that
    /// so many are enough.
    ///
    /// # Errors
    /// If `hp` is not above 0, if some damage can be negative, and as for
    /// [`odds`](Self::odds).
    pub fn kill(&self, hp: impl Number, within: Option<u64>, budget: &Budget) -> Result<WaitCurve> {
        self.kill_for(&hp.read()?.0, Wanted::curve(within), budget)
    }

    pub(crate) fn kill_for(
        &self,
        hp: &Ratio,
        wanted: Wanted<'_>,
        budget: &Budget,
    ) -> Result<WaitCurve> {
        if *hp <= Ratio::ZERO {
            let hp = brief(exactly(hp));
            return Err(Error::invalid(format!("a target cannot have {hp} hit points"))
                .cure("give more than 0"));
        }
        let target = Goal {
            counted: Vec::new(),
            rolls: None,
            variables: Vec::new(),
            observer: &|_, _| Reach::exactly(Ratio::ZERO),
            is_open: [[false; 2]; 2],
            holds: &|gain, _| Ok(gain.damage >= *hp),
            threshold: Some(hp.clone()),
        };
        let joint = Joint::new(Vec::new(), Total::UpTo(hp.clone()));
        first_passage(self, &joint, &target, wanted, budget)
    }
}
