//! The reports on how many rolls something takes.

use crate::markov::Passage;
use crate::number::{Quantity, Ratio};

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
