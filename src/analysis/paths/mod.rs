//! The likeliest paths to an outcome.

mod along;
mod best;
mod within;

use std::sync::Arc;

use along::Frequency;
use best::{Hop, Ranking, is_likelier, is_plain};

use super::long_run::Span;
use super::needs::Links;
use crate::budget::Budget;
use crate::error::{Error, Result};
use crate::number::{Arithmetic, Quantity, Ratio};
use crate::table::{Checked, Table};

const MAX_PATHS: usize = 10_000;

/// The ways in which a roll can give one outcome.
#[derive(Clone, Debug)]
pub struct Paths {
    likeliest: Vec<OutcomePath>,
    total: Ratio,
}

/// Rows that lead to an outcome: each rolls the next one's table, and the last gives the outcome.
#[derive(Clone, Debug)]
pub struct OutcomePath {
    steps: Vec<PathStep>,
    chance: Quantity,
    expected: Quantity,
}

/// One row on an [`OutcomePath`].
#[derive(Clone, Debug)]
pub struct PathStep {
    table: Arc<str>,
    row: usize,
    outcome: Option<Arc<str>>,
    chance: Quantity,
    count: Quantity,
}

impl Table {
    /// The `most` likeliest paths to an outcome, and how many there are in all. The work grows
    /// with the rows and with `most`, never with the number of paths.
    ///
    /// With memory all chances are long-run averages, and exact. The paths to list are then chosen
    /// as if their steps were independent, which they may not be where a row is repeated or a
    /// table takes its rows strictly in turn.
    ///
    /// ```
    /// use oddsmith::{Budget, Ratio, Rules};
    ///
    /// let rules = Rules::from_toml(
    ///     r#"
    ///     tables.boss.rows = [{ outcome = "ring", chance = "1%" }, { then = "gems", chance = "50%" }]
    ///     tables.gems.rows = [{ outcome = "ring", chance = "10%" }]
    ///     "#,
    /// )?;
    /// let paths = rules.scenario().build()?.main_table()?.paths("ring", 1, &Budget::default())?;
    /// assert_eq!(paths.total(), &Ratio::from(2));
    /// assert_eq!(paths.likeliest()[0].steps()[1].table(), "gems");
    /// assert_eq!(paths.likeliest()[0].chance().exact(), Some(&Ratio::percent(5)));
    /// # Ok::<(), oddsmith::Error>(())
    /// ```
    ///
    /// # Errors
    /// For an outcome that the table does not name, for more than 10,000 paths, and as for
    /// [`odds`](Self::odds).
    pub fn paths(&self, outcome: &str, most: usize, budget: &Budget) -> Result<Paths> {
        self.paths_of(false, outcome, most, budget)
    }

    /// The same, of the coming roll or else of the long run.
    pub(crate) fn paths_of(
        &self,
        is_next: bool,
        outcome: &str,
        most: usize,
        budget: &Budget,
    ) -> Result<Paths> {
        if most > MAX_PATHS {
            return Err(Error::limit(format!("{most} paths pass the limit of {MAX_PATHS}"))
                .cure("ask for fewer; all are counted anyway"));
        }
        let rules = self.checked();
        let outcome = rules.outcome_in(self.number, outcome)?;
        let (links, span) = (Links::new(self), if is_next { Span::Next } else { Span::LongRun });
        let or_next = |error| if is_next { error } else { self.or_next(error, budget) };
        let mut ranking = Ranking::new(self, &links, span, outcome, most, budget);
        let best = ranking.best(self.number).map_err(or_next)?;
        let mut total = best.total.clone();
        let mut found: Vec<(Vec<&Hop>, Frequency)> = Vec::new();
        for route in &best.routes {
            let routes = std::iter::successors(Some(route), |route| route.rest.as_ref());
            let steps: Vec<_> = routes.map(|route| &*route.step).collect();
            let path: Vec<_> = steps.iter().map(|step| step.at).collect();
            let frequency = match path.iter().all(|at| is_plain(&rules.tables[at.0])) {
                true => route.frequency.clone(),
                false => along::along(self, &links, &path, span, budget).map_err(or_next)?,
            };
            if frequency.chance.is_zero() {
                total -= Ratio::ONE;
                continue;
            }
            let place = found.partition_point(|other| !is_likelier(&frequency, &other.1));
            found.insert(place, (steps, frequency));
        }
        let likeliest = found.into_iter().map(|(steps, frequency)| OutcomePath {
            steps: steps.into_iter().map(|step| PathStep::of(rules, step)).collect(),
            chance: frequency.chance.into(),
            expected: frequency.expected.into(),
        });
        Ok(Paths { likeliest: likeliest.collect(), total })
    }
}

impl Paths {
    /// The paths that were asked for, the likeliest first. Equal ones are in file order.
    pub fn likeliest(&self) -> &[OutcomePath] {
        &self.likeliest
    }

    /// The number of paths whose rows can all be taken. It may well pass 64 bits.
    pub fn total(&self) -> &Ratio {
        &self.total
    }
}

impl OutcomePath {
    /// Its rows, from the table that is rolled to the one that gives the outcome.
    pub fn steps(&self) -> &[PathStep] {
        &self.steps
    }

    /// The chance that a roll gives the outcome at least once by this path.
    ///
    /// Where a roll can go several paths at once, through counts or independent rows, their
    /// chances total more than the outcome's.
    pub fn chance(&self) -> &Quantity {
        &self.chance
    }

    /// The mean count that a roll gives by this path. Those of all paths total the outcome's.
    pub fn expected(&self) -> &Quantity {
        &self.expected
    }
}

impl PathStep {
    fn of(rules: &Checked, Hop { at: (table, row), frequency, .. }: &Hop) -> Self {
        let outcome = rules.tables[*table].rows[*row].outcome;
        let count = match frequency.chance == frequency.expected {
            true => Ratio::ONE.into(),
            false => frequency.expected.over(&frequency.chance).into(),
        };
        Self {
            table: rules.table_names[*table].clone(),
            row: *row,
            outcome: outcome.map(|outcome| rules.outcome_names[outcome].clone()),
            chance: frequency.chance.clone().into(),
            count,
        }
    }

    /// The name of the row's table.
    pub fn table(&self) -> &str {
        &self.table
    }

    /// The row's index in its table, from 0.
    pub fn row(&self) -> usize {
        self.row
    }

    /// The row's outcome, if it has one.
    pub fn outcome(&self) -> Option<&str> {
        self.outcome.as_deref()
    }

    /// The chance that one roll of its table takes the row, with a count above 0.
    pub fn chance(&self) -> &Quantity {
        &self.chance
    }

    /// The row's mean count when that happens.
    pub fn count(&self) -> &Quantity {
        &self.count
    }
}
