//! What can be asked of a distribution, and the answer.

use std::fmt::Display;

use crate::error::Result;
use crate::markov::{Asked, Extent, Summary};
use crate::number::{Number, Percent, Quantity, Ratio};

const USUAL: [u32; 5] = [1, 10, 50, 90, 99];

/// When a total is taken, and what is wanted of it. The default is after one roll, with the
/// percentiles 1, 10, 50, 90 and 99. A bad option is an error of the call that takes it.
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct DistOptions {
    pub(crate) rolls: Option<u64>,
    pub(crate) until: Option<String>,
    pub(crate) at_least: Option<Result<Ratio>>,
    pub(crate) percentiles: Vec<String>,
}

impl DistOptions {
    /// Takes the total after so many rolls.
    pub fn rolls(self, rolls: u64) -> Self {
        Self { rolls: Some(rolls), ..self }
    }

    /// Takes it as soon as a goal holds, as for [`Table::wait`](crate::Table::wait).
    pub fn until(self, goal: &str) -> Self {
        Self { until: Some(goal.into()), ..self }
    }

    /// Also asks for the chance of so much or more.
    pub fn at_least(self, total: impl Number) -> Self {
        Self { at_least: Some(total.read().map(|(total, _)| total)), ..self }
    }

    /// Asks for these percentiles, such as `[50.0, 99.9]`. Each is above 0 and at most 100.
    pub fn percentiles(self, percents: impl IntoIterator<Item = impl Display>) -> Self {
        Self { percentiles: percents.into_iter().map(|it| it.to_string()).collect(), ..self }
    }

    /// The distribution that `find` sums up.
    pub(crate) fn answer(&self, find: impl FnOnce(&Asked) -> Result<Summary>) -> Result<Dist> {
        let percents = Percent::list(&self.percentiles, &USUAL)?;
        let shares = percents.iter().map(|percent| percent.share().clone()).collect();
        let mut summary = find(&Asked { shares, at_least: self.at_least.clone().transpose()? })?;
        let point = |(total, chance, by)| DistPoint { total, chance, by };
        let points = std::mem::take(&mut summary.totals).into_iter().map(point).collect();
        Ok(Dist { summary, percents, points })
    }
}

/// The distribution of a total. A run that never reaches its goal has no total.
#[derive(Clone, Debug)]
pub struct Dist {
    summary: Summary,
    pub(crate) percents: Vec<Percent>,
    points: Vec<DistPoint>,
}

/// One total of a [`Dist`], or one range of them.
#[derive(Clone, Debug)]
pub struct DistPoint {
    total: Ratio,
    chance: Quantity,
    by: Quantity,
}

impl Dist {
    /// The mean, unless the goal may never come, or the total grows so fast in long runs that no
    /// mean can be shown to exist.
    pub fn mean(&self) -> Option<&Quantity> {
        self.summary.mean.as_ref()
    }

    /// The standard deviation, likewise.
    pub fn sd(&self) -> Option<&Quantity> {
        self.summary.sd.as_ref()
    }

    /// The least total, if there is a bound. For a total that is no plain sum, a bound may exist
    /// that the ranges of its parts do not show.
    pub fn min(&self) -> Option<&Quantity> {
        self.summary.ends[0].as_ref()
    }

    /// The greatest total, likewise.
    pub fn max(&self) -> Option<&Quantity> {
        self.summary.ends[1].as_ref()
    }

    /// Whether a missing [`min`](Self::min) or [`max`](Self::max) is proved not to exist.
    #[cfg(feature = "report")]
    pub(crate) fn knows_ends(&self) -> bool {
        self.summary.knows_ends
    }

    /// The chance that the goal comes at all, which is 1 without one.
    pub fn ever(&self) -> &Quantity {
        &self.summary.ever
    }

    /// For each percentile that was asked for, its number of percent and the least total that
    /// reaches it, if any does.
    pub fn percentiles(&self) -> impl ExactSizeIterator<Item = (Ratio, Option<&Quantity>)> {
        let totals = self.summary.percentiles.iter().map(Option::as_ref);
        self.percents.iter().map(Percent::points).zip(totals)
    }

    /// The chance of the total that was asked about, or more.
    pub fn at_least(&self) -> Option<&Quantity> {
        self.summary.at_least.as_ref()
    }

    /// The totals, ascending. They hold 99.98% or more of the runs that end.
    pub fn points(&self) -> &[DistPoint] {
        &self.points
    }

    /// Whether every total is listed.
    pub fn is_complete(&self) -> bool {
        self.summary.extent == Extent::Complete
    }

    /// If the totals are too many to list, the width of the ranges that the points stand for. Each
    /// has the upper end of its range as its total.
    pub fn range_width(&self) -> Option<&Ratio> {
        if let Extent::Ranges(width) = &self.summary.extent { Some(width) } else { None }
    }
}

impl DistPoint {
    /// The total.
    pub fn total(&self) -> &Ratio {
        &self.total
    }

    /// The chance of just that.
    pub fn chance(&self) -> &Quantity {
        &self.chance
    }

    /// The chance of that or less.
    pub fn by(&self) -> &Quantity {
        &self.by
    }
}
