//! What a wait is for: a condition on counts of outcomes, or a total of damage.

use super::first_passage::{Goal, first_passage};
use super::horizon::NO_HORIZON;
use super::joint::{Damage, Gain, Joint};
use super::wait::WaitCurve;
use crate::budget::Budget;
use crate::error::{Error, Result, brief};
use crate::formula::{Formula, Names, Query, Reach, horizon};
use crate::number::{Number, Ratio};
use crate::table::Table;

#[derive(Clone, Copy)]
enum Reading {
    Stat(usize),
    /// By its place among the outcomes that the goal counts.
    Got(usize),
}

struct GoalNames<'a> {
    table: &'a Table,
    outcomes: Vec<usize>,
}

impl Names for GoalNames<'_> {
    type Meaning = Reading;

    fn variable(&mut self, name: &str) -> Result<Reading> {
        let rules = self.table.checked();
        rules.stat_names.find("stat", name).map(Reading::Stat).map_err(|error| {
            match rules.outcome_names.get(name) {
                Some(_) => error.cure(format!("to count the outcome, write got({name}) >= 1")),
                None => error,
            }
        })
    }

    fn query(&mut self, query: Query, name: &str) -> Result<Reading> {
        if query == Query::Since {
            return Err(Error::invalid("a goal cannot read `since`")
                .cure("count outcomes with got(OUTCOME)"));
        }
        let outcome = self.table.checked().outcome_in(self.table.number, name)?;
        if !self.outcomes.contains(&outcome) {
            self.outcomes.push(outcome);
        }
        Ok(Reading::Got(self.outcomes.iter().take_while(|&&known| known != outcome).count()))
    }
}

impl Table {
    /// The rolls that it takes for a goal to hold, such as `got(featured) >= 7`, where `got`
    /// counts over all rolls so far. `within` asks for the chance that so many are enough.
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
    /// If the goal is no formula of counts and stats, and as for [`odds`](Self::odds).
    pub fn wait(&self, goal: &str, within: Option<u64>, budget: &Budget) -> Result<WaitCurve> {
        let mut names = GoalNames { table: self, outcomes: Vec::new() };
        let goal = Formula::parse(goal, None, &mut names)?.without_dice("a goal")?;
        if names.outcomes.is_empty() {
            return Err(goal.blame(
                Error::invalid("the goal counts no outcome")
                    .cure("write it like got(OUTCOME) >= 1"),
            ));
        }
        let stats = &self.scenario.0.values.stats;
        let reach = |counted: usize, counts: Reach| {
            let inputs = |reading| match reading {
                Reading::Stat(stat) => Reach::exactly(stats[stat].clone()),
                Reading::Got(place) if place == counted => counts.clone(),
                Reading::Got(_) => Reach::other_counter(),
            };
            goal.reach(&inputs).truth()
        };
        let horizon_of = |place| {
            horizon(|count| reach(place, Reach::counter(count)).varies()).unwrap_or(NO_HORIZON)
        };
        let outcomes: Vec<_> = names.outcomes.into_iter().zip((0..).map(horizon_of)).collect();
        let holds = |gain: &Gain| {
            let inputs = |reading| match reading {
                Reading::Stat(stat) => stats[stat].clone(),
                Reading::Got(place) => gain.counts[place].into(),
            };
            goal.value(&inputs).map(|value: Ratio| !value.is_zero())
        };
        let threshold = match outcomes[..] {
            [(_, least @ 1..)]
                if least != NO_HORIZON && reach(0, Reach::counter_up_to(least - 1)).is_zero() =>
            {
                holds(&Gain { damage: Ratio::ZERO, counts: [least].into() })?.then(|| least.into())
            }
            _ => None,
        };
        let counted = outcomes.iter().map(|&(outcome, horizon)| {
            (format!("got({})", self.checked().outcome_names[outcome]), horizon)
        });
        let target = Goal { counted: counted.collect(), holds: &holds, threshold };
        first_passage(self, &Joint::new(outcomes, Damage::Ignored), &target, within, budget)
    }

    /// The rolls that it takes for their damage to reach `hp`. `within` asks for the chance that
    /// so many are enough.
    ///
    /// # Errors
    /// If `hp` is not above 0, if some damage can be negative, and as for
    /// [`odds`](Self::odds).
    pub fn kill(&self, hp: impl Number, within: Option<u64>, budget: &Budget) -> Result<WaitCurve> {
        let hp = hp.read()?.0;
        if hp <= Ratio::ZERO {
            return Err(Error::invalid(format!("a target cannot have {} hit points", brief(hp)))
                .cure("give more than 0"));
        }
        let target = Goal {
            counted: Vec::new(),
            holds: &|gain| Ok(gain.damage >= hp),
            threshold: Some(hp.clone()),
        };
        let joint = Joint::new(Vec::new(), Damage::UpTo(hp.clone()));
        first_passage(self, &joint, &target, within, budget)
    }
}
