//! A table's figures, with no work on any that is not asked for.

use super::name::Figure;
use crate::analysis::long_run::Span;
use crate::analysis::odds::Only;
use crate::analysis::wait::WaitCurve;
use crate::budget::Budget;
use crate::error::Result;
use crate::markov::Wanted;
use crate::number::{Quantity, Ratio};
use crate::table::Table;

/// What rolls are waited for.
#[derive(Clone)]
pub(crate) enum Aim {
    Goal(String),
    /// So many hit points.
    Kill(Ratio),
}

impl Aim {
    fn wait(&self, table: &Table, wanted: Wanted<'_>, budget: &Budget) -> Result<WaitCurve> {
        match self {
            Self::Goal(goal) => table.wait_for(goal, wanted, budget),
            Self::Kill(hp) => table.kill_for(hp, wanted, budget),
        }
    }
}

impl Table {
    /// Each figure, if it exists. Those of one roll are of the coming one, or else of the long run.
    pub(crate) fn figures(
        &self,
        figures: &[Figure],
        aim: Option<&Aim>,
        is_next: bool,
        budget: &Budget,
    ) -> Result<Vec<Option<Quantity>>> {
        let mut found = vec![None; figures.len()];
        if figures.iter().any(Figure::is_of_roll) {
            self.figures_of_roll(figures, &mut found, is_next, budget)?;
        }
        if let Some(aim) = aim {
            self.figures_of_wait(figures, &mut found, aim, budget)?;
        }
        Ok(found)
    }

    fn figures_of_roll(
        &self,
        figures: &[Figure],
        found: &mut [Option<Quantity>],
        is_next: bool,
        budget: &Budget,
    ) -> Result<()> {
        let outcome = |figure: &Figure| match figure {
            Figure::Chance(name) | Figure::Expected(name) => {
                self.checked().outcome_in(self.number, name).map(Some)
            }
            _ => Ok(None),
        };
        let outcomes = figures.iter().map(outcome).collect::<Result<Vec<_>>>()?;
        let only = Only {
            outcomes: outcomes.iter().flatten().copied().collect(),
            amounts: figures.iter().any(|figure| matches!(figure, Figure::Damage | Figure::Value)),
        };
        let span = if is_next { Span::Next } else { Span::LongRun };
        let odds = self.some_odds(span, Some(&only), budget);
        let odds =
            odds.map_err(|error| if is_next { error } else { self.or_next(error, budget) })?;
        for ((figure, outcome), found) in figures.iter().zip(outcomes).zip(found) {
            let own = outcome.and_then(|outcome| odds.outcomes.get(&outcome));
            *found = Some(match (figure, own) {
                (Figure::Chance(_), Some(own)) => own.chance.clone().into(),
                (Figure::Expected(_), Some(own)) => own.expected.clone().into(),
                (Figure::Chance(_) | Figure::Expected(_), None) => Ratio::ZERO.into(),
                (Figure::Damage, _) => odds.damage.clone().into(),
                (Figure::Value, _) => odds.value.clone().into(),
                _ => continue,
            });
        }
        Ok(())
    }

    /// One walk serves the percentiles and the first `within`. A mean needs none.
    fn figures_of_wait(
        &self,
        figures: &[Figure],
        found: &mut [Option<Quantity>],
        aim: &Aim,
        budget: &Budget,
    ) -> Result<()> {
        let (mut percents, mut within) = (Vec::new(), None);
        for figure in figures {
            match figure {
                Figure::Percentile(percent) => percents.push(percent.clone()),
                Figure::Within(rolls) => within = within.or(Some(*rolls)),
                _ => {}
            }
        }
        let bare = Wanted { skips_usual: true, ..Wanted::default() };
        let curve = aim.wait(self, Wanted { within, percents: &percents, ..bare }, budget)?;
        let mut percentiles = curve.percentiles().iter();
        for (figure, found) in figures.iter().zip(found) {
            *found = match *figure {
                Figure::Mean => curve.wait().mean().cloned(),
                Figure::Percentile(_) => percentiles.next().cloned().flatten().map(Into::into),
                Figure::Within(rolls) if Some(rolls) == within => curve.within().cloned(),
                Figure::Within(rolls) => aim
                    .wait(self, Wanted { within: Some(rolls), ..bare }, budget)?
                    .within()
                    .cloned(),
                _ => continue,
            };
        }
        Ok(())
    }
}
