//! How many rolls a goal or a kill takes, and the reports on that.

use super::condition::{FEW_COUNTS, GoalNames, Reading, is_tally};
use super::first_passage::first_passage;
use super::goal::{Goal, ROLLS, Subject, Threshold, counted};
use super::joint::Total;
use crate::budget::Budget;
use crate::error::{Error, Result, brief};
use crate::formula::{Gate, Reach};
use crate::markov::{Passage, Wanted};
use crate::number::digits::exactly;
use crate::number::{Number, Quantity, Ratio};
use crate::table::{DAMAGE, Table, VALUE};

/// How many rolls something takes, up to and including the one that brings it.
///
/// Counts are whole numbers. They are [`Ratio`]s because a rare enough outcome takes more rolls
/// than 64 bits can count.
#[derive(Clone, Debug)]
pub struct Wait {
    mean: Option<Quantity>,
    percentiles: [Option<Ratio>; 3],
    max: Option<Ratio>,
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
        let subjects = condition.formula.inputs();
        let outcomes = names.outcomes;
        let (gate, horizons) = condition.counts(&outcomes);
        let totals = [DAMAGE, VALUE].map(|it| condition.total(self, it));
        let threshold = |&subject: &Reading| {
            let start = match subject {
                Reading::Got(place) if outcomes[place] != ROLLS && outcomes.len() <= FEW_COUNTS => {
                    0
                }
                Reading::Amount(which) if matches!(totals[which].0, Total::UpTo(_)) => 0,
                Reading::Variable(it) if is_tally(self, it) => self.start()[it].cast_signed(),
                _ => return None,
            };
            condition.threshold(subject, start)
        };
        let goal = Goal {
            counted: counted(self, &outcomes, horizons),
            variables: subjects.iter().filter_map(|it| it.variable()).collect(),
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

impl Wait {
    pub(super) fn of(passage: &Passage) -> Self {
        Self {
            mean: passage.mean.clone().map(Into::into),
            percentiles: passage.percentiles.clone(),
            max: passage.most.clone(),
        }
    }

    /// The mean, unless it may never come.
    pub fn mean(&self) -> Option<&Quantity> {
        self.mean.as_ref()
    }

    /// The fewest rolls that bring it with a chance of 50% or more, if any do. Percentiles are
    /// also missing when the mean passes about 10^150, and when only bounds are known on the chance
    /// that it ever comes, and 50% lies between them.
    pub fn p50(&self) -> Option<&Ratio> {
        self.percentiles[0].as_ref()
    }

    /// The same for 90%.
    pub fn p90(&self) -> Option<&Ratio> {
        self.percentiles[1].as_ref()
    }

    /// The same for 99%.
    pub fn p99(&self) -> Option<&Ratio> {
        self.percentiles[2].as_ref()
    }

    /// The most that it can take, if there is a guarantee.
    pub fn max(&self) -> Option<&Ratio> {
        self.max.as_ref()
    }
}

/// The rolls that a goal or a kill takes, count by count.
#[derive(Clone, Debug)]
pub struct WaitCurve {
    wait: Wait,
    ever: Quantity,
    within: Option<Quantity>,
    percentiles: Vec<Option<Ratio>>,
    points: Vec<WaitPoint>,
    is_complete: bool,
}

/// One count of rolls on a [`WaitCurve`].
#[derive(Clone, Debug)]
pub struct WaitPoint {
    rolls: Ratio,
    chance: Quantity,
    by: Quantity,
}

impl WaitCurve {
    pub(super) fn of(passage: Passage) -> Self {
        let wait = Wait::of(&passage);
        let points = passage
            .list
            .into_iter()
            .map(|(rolls, chance, by)| WaitPoint { rolls, chance, by })
            .collect();
        Self {
            wait,
            ever: passage.ever.into(),
            within: passage.within.map(Into::into),
            percentiles: passage.asked,
            points,
            is_complete: passage.is_complete,
        }
    }

    /// The mean, the percentiles and the guarantee.
    pub fn wait(&self) -> &Wait {
        &self.wait
    }

    /// The chance that the goal comes at all.
    pub fn ever(&self) -> &Quantity {
        &self.ever
    }

    /// The chance that it comes within the number of rolls that was asked about.
    pub fn within(&self) -> Option<&Quantity> {
        self.within.as_ref()
    }

    /// Those that were asked for, in that order. They are missing where [`Wait::p50`] would be.
    #[cfg_attr(not(feature = "report"), allow(dead_code))]
    pub(crate) fn percentiles(&self) -> &[Option<Ratio>] {
        &self.percentiles
    }

    /// The counts from 1 until the goal has come, or no longer can, in 99.99% of all runs.
    pub fn points(&self) -> &[WaitPoint] {
        &self.points
    }

    /// Whether every such count is listed. Above a mean of 100,000 rolls only evenly spaced ones
    /// are, and no list passes a million.
    pub fn is_complete(&self) -> bool {
        self.is_complete
    }
}

impl WaitPoint {
    /// The count.
    pub fn rolls(&self) -> &Ratio {
        &self.rolls
    }

    /// The chance that it takes just so many.
    pub fn chance(&self) -> &Quantity {
        &self.chance
    }

    /// The chance that it takes so many or fewer.
    pub fn by(&self) -> &Quantity {
        &self.by
    }
}
