//! What a wait is for: a condition on the state and on what the rolls have given, or a total of
//! damage.

use std::sync::Arc;

use dashu_int::UBig;

use super::first_passage::first_passage;
use super::horizon::NO_HORIZON;
use super::joint::{Gain, Total};
use super::needs::Links;
use super::target::{Goal, Subject, Threshold};
use super::wait::WaitCurve;
use crate::budget::Budget;
use crate::error::{Error, Result, brief};
use crate::formula::{Formula, Gate, List, Names, Query, Reach, horizon};
use crate::markov::Wanted;
use crate::number::digits::exactly;
use crate::number::{Number, Ratio};
use crate::table::{DAMAGE, Expr, Operand, Row, Step, Table, VALUE};

/// In place of an outcome, for the count of the rolls themselves.
pub(super) const ROLLS: usize = usize::MAX;

/// A goal that counts no more outcomes is studied for each of them.
const FEW_COUNTS: usize = 16;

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

    /// The mark from which a subject makes it hold, if below that it makes no difference.
    fn threshold(&self, subject: Subject, start: i64) -> Option<Threshold> {
        let reading = match subject {
            Subject::Count(place) => Reading::Got(place),
            Subject::Amount(which) => Reading::Amount(which),
            Subject::Variable(variable) => Reading::Variable(variable),
        };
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
    pub(super) fn counts(&self, outcomes: &[usize]) -> (Gate<usize>, Vec<u64>) {
        let gate = self.formula.gate(
            &|it| {
                if let Reading::Got(it) = it { (outcomes[it] != ROLLS).then_some(it) } else { None }
            },
            &|it| if let Reading::Stat(stat) = it { Some(self.stats[stat].clone()) } else { None },
        );
        // Each search for a horizon evaluates the whole goal, so many marks are taken as they are.
        let is_many = outcomes.len() > FEW_COUNTS;
        let mut marks: Vec<_> =
            outcomes.iter().map(|&it| (is_many && it != ROLLS).then_some(0)).collect();
        gate.visit(&mut |part| match *part {
            Gate::Item(place, mark) => marks[place] = marks[place].map(|known| mark.max(known)),
            Gate::Read(place) => marks[place] = None,
            Gate::Of(..) | Gate::Other(_) => {}
        });
        let horizon = |(mark, place): (Option<u64>, usize)| {
            mark.or_else(|| self.horizon(Reading::Got(place))).unwrap_or(NO_HORIZON)
        };
        (gate, marks.into_iter().zip(0..).map(horizon).collect())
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

impl Table {
    pub(super) fn count_called(&self, outcome: usize) -> String {
        match outcome {
            ROLLS => "rolls".into(),
            _ => format!("got({})", self.checked().outcome_names[outcome]),
        }
    }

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
        let outcomes = names.outcomes;
        let (gate, horizons) = condition.counts(&outcomes);
        let totals = [DAMAGE, VALUE].map(|it| condition.total(self, it));
        let variable =
            |subject: &Reading| if let Reading::Variable(it) = *subject { Some(it) } else { None };
        let threshold = |subject: &Reading| match *subject {
            Reading::Got(place) if outcomes[place] != ROLLS && outcomes.len() <= FEW_COUNTS => {
                condition.threshold(Subject::Count(place), 0)
            }
            Reading::Amount(which) if matches!(totals[which].0, Total::UpTo(_)) => {
                condition.threshold(Subject::Amount(which), 0)
            }
            Reading::Variable(it) if is_tally(self, it) => {
                condition.threshold(Subject::Variable(it), self.start()[it].cast_signed())
            }
            _ => None,
        };
        let goal = Goal {
            counted: outcomes.iter().map(|&it| self.count_called(it)).zip(horizons).collect(),
            rolls: outcomes.iter().position(|&outcome| outcome == ROLLS),
            variables: subjects.iter().filter_map(variable).collect(),
            observer: &|variable, values| condition.reach(Reading::Variable(variable), values),
            holds: &|gain, variables| condition.holds(gain, variables),
            // The farthest has the most totals, which a renewal takes in its stride.
            threshold: subjects.iter().filter_map(threshold).max_by(|a, b| a.rise.cmp(&b.rise)),
            outcomes,
            gate,
            totals,
        };
        first_passage(self, &goal, wanted, budget).map(WaitCurve::of)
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
        let goal = Goal {
            outcomes: Vec::new(),
            counted: Vec::new(),
            rolls: None,
            gate: Gate::Other(Vec::new()),
            variables: Vec::new(),
            observer: &|_, _| Reach::exactly(Ratio::ZERO),
            totals: [(Total::UpTo(hp.clone()), [false; 2]), Default::default()],
            holds: &|gain, _| Ok(gain.damage >= *hp),
            threshold: Some(Threshold {
                subject: Subject::Amount(DAMAGE),
                rise: hp.clone(),
                is_alone: true,
            }),
        };
        first_passage(self, &goal, wanted, budget).map(WaitCurve::of)
    }
}
