//! The odds as one stat moves, and the caps.

mod caps;
mod prober;
mod search;
mod shared;
mod support;

pub use caps::{Cap, CapKind};
use prober::Prober;
use search::Search;

use super::long_run::Span;
use super::odds::Odds;
use crate::budget::Budget;
use crate::error::{Error, Result, brief};
use crate::number::digits::decimal;
use crate::number::{Number, Ratio};
use crate::table::Table;

const MAX_STEPS: u32 = 100_000;
/// The work of finding and keeping one outcome's odds at one value of the stat.
const STEPS_FOR_A_CHANCE: u64 = 4000;

/// A table's odds over a range of one stat, and the caps in that range.
#[derive(Clone, Debug)]
pub struct Sweep {
    table: Table,
    stat: usize,
    is_next: bool,
    points: Vec<SweepPoint>,
    caps: Vec<Cap>,
    doubt: Option<String>,
}

/// The odds at one value of a [`Sweep`]'s stat.
#[derive(Clone, Debug)]
pub struct SweepPoint {
    at: Ratio,
    odds: Odds,
}

impl Table {
    /// The odds as a stat's base goes from `from` to `to` in so many equal steps, and every value
    /// in that range, on a step or not, at which an outcome's chance reaches or leaves 0.
    ///
    /// ```
    /// use oddsmith::{Budget, Ratio, Rules};
    ///
    /// let rules = Rules::from_toml(
    ///     r#"
    ///     stats = { crit = "30%" }
    ///     [tables.attack]
    ///     rows = [
    ///       { outcome = "miss", chance = "27%" },
    ///       { outcome = "crit", chance = "crit" },
    ///       { outcome = "hit", chance = "rest" },
    ///     ]
    ///     "#,
    /// )?;
    /// let attack = rules.scenario().build()?.main_table()?;
    /// let sweep = attack.sweep("crit", "10%", "100%", 9, &Budget::default())?;
    /// assert_eq!(sweep.caps()[0].outcome(), "hit");
    /// assert_eq!(sweep.caps()[0].at().exact(), Some(&Ratio::percent(73)));
    /// assert!(sweep.caps_complete());
    /// # Ok::<(), oddsmith::Error>(())
    /// ```
    ///
    /// # Errors
    /// For an unknown stat, a range that runs backwards, no steps or more than 100,000, and if the
    /// odds at one of the steps fail.
    pub fn sweep(
        &self,
        stat: &str,
        from: impl Number,
        to: impl Number,
        steps: u32,
        budget: &Budget,
    ) -> Result<Sweep> {
        self.sweep_of(false, stat, from, to, steps, budget)
    }

    /// The same, of the coming roll or else of the long run.
    pub(crate) fn sweep_of(
        &self,
        is_next: bool,
        stat: &str,
        from: impl Number,
        to: impl Number,
        steps: u32,
        budget: &Budget,
    ) -> Result<Sweep> {
        let stat = self.checked().stat(stat)?;
        let ((from, starts_as_percent), (to, ends_as_percent)) = (from.read()?, to.read()?);
        if from > to {
            let (from, to) = (brief(&from), brief(&to));
            return Err(Error::invalid(format!("the sweep runs backwards, from {from} to {to}"))
                .cure("put the lower end first, and mind that 20 is not 20%"));
        }
        check_size(self, steps, budget)?;
        // Refuses percentages where the table has a unit of its own.
        let base = (stat, from.clone(), starts_as_percent || ends_as_percent);
        let at_start =
            self.scenario.with_bases([base]).map_err(|error| at(error, self, stat, &from))?;
        let table = self.in_scenario(at_start);
        let is_next = is_next && self.has_memory();
        let mut sweep =
            Sweep { table, stat, is_next, points: Vec::new(), caps: Vec::new(), doubt: None };
        let (stride, steps) = (Ratio::new(&to - &from, steps), if from == to { 0 } else { steps });
        let mut held = 0;
        for step in 0..=steps {
            budget.report("sweeping", step.into(), Some(steps.into()))?;
            let point = sweep.point(&from + &stride * Ratio::from(step), &budget.beside(held))?;
            held += point.odds.bytes();
            sweep.points.push(point);
            let all = (held / sweep.points.len()).saturating_mul(steps as usize + 1);
            budget.fit(all, || (format!("the odds at {steps} steps"), "take fewer steps"))?;
        }
        let budget = &budget.beside(held);
        let span = if is_next { Span::Next } else { Span::LongRun };
        let search =
            Search::run(Prober::new(&sweep.table, stat, span, budget), &from, &to, budget)?;
        let (caps, doubt) = (caps::caps(self, &search.breakpoints), search.doubt);
        Ok(Sweep { caps, doubt, ..sweep })
    }
}

pub(crate) fn check_steps(steps: u32) -> Result<()> {
    if !(1..=MAX_STEPS).contains(&steps) {
        return Err(Error::invalid(format!("a sweep takes from 1 to {MAX_STEPS} steps"))
            .cure("choose a number in that range; the caps do not depend on it"));
    }
    Ok(())
}

fn check_size(table: &Table, steps: u32, budget: &Budget) -> Result<()> {
    check_steps(steps)?;
    let outcomes = table.checked().outcomes_of(table.number).len() as u64;
    let most = budget.affords(STEPS_FOR_A_CHANCE);
    if u64::from(steps) * outcomes > most {
        return Err(Error::limit(format!(
            "{steps} steps of {outcomes} outcomes pass the limit of {most} chances"
        ))
        .cure_or_raise("take fewer steps", "max_work"));
    }
    Ok(())
}

fn at(error: Error, table: &Table, stat: usize, value: &Ratio) -> Error {
    error.during(format_args!("when {} = {}", table.checked().stat_names[stat], decimal(value)))
}

impl Sweep {
    /// The odds at each step, both ends included.
    pub fn points(&self) -> &[SweepPoint] {
        &self.points
    }

    /// The odds at any other value of the stat, such as a cap.
    ///
    /// # Errors
    /// As for [`Table::odds`].
    pub fn point(&self, value: Ratio, budget: &Budget) -> Result<SweepPoint> {
        let scenario = self.table.scenario.with_bases([(self.stat, value.clone(), false)]);
        let odds =
            scenario.map(|it| self.table.in_scenario(it)).and_then(|table| match self.is_next {
                true => table.next_odds(budget),
                false => {
                    table.odds_with(false, budget).map_err(|error| table.or_next(error, budget))
                }
            });
        Ok(SweepPoint {
            odds: odds.map_err(|error| at(error, &self.table, self.stat, &value))?,
            at: value,
        })
    }

    /// The caps, in rising order. With memory they are those of the long-run chances.
    pub fn caps(&self) -> &[Cap] {
        &self.caps
    }

    /// Whether it is proved that there are no other caps. Then all are exact too.
    pub fn caps_complete(&self) -> bool {
        self.doubt.is_none()
    }

    /// Why that could not be proved, for a person to read.
    pub fn doubt(&self) -> Option<&str> {
        self.doubt.as_deref()
    }
}

impl SweepPoint {
    /// The stat's base, before any buff.
    pub fn at(&self) -> &Ratio {
        &self.at
    }

    /// The odds there. A sweep works out no waits, so these have none.
    pub fn odds(&self) -> &Odds {
        &self.odds
    }
}
