//! The figure at the values that were tried, and where those show it to meet its target.

use std::cmp::Ordering;
use std::collections::BTreeMap;

use crate::error::{Error, ErrorKind, Result};
use crate::number::{Quantity, Ratio};

/// Bounds that hold the target meet it only if they are this near, as a share of it or of 1.
const NARROW: f64 = 1e-8;

/// Where a figure stands to its target.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Side {
    Below,
    /// It equals the target, or has narrow bounds that hold it.
    Meets,
    Above,
    /// It failed, does not exist, or has wide bounds that hold the target.
    Unknown,
}

impl Side {
    pub(crate) fn of(figure: &Quantity, target: &Ratio) -> Self {
        if let Some(exact) = figure.exact() {
            return match exact.cmp(target) {
                Ordering::Less => Self::Below,
                Ordering::Equal => Self::Meets,
                Ordering::Greater => Self::Above,
            };
        }
        let (least, most) = target.to_f64_bounds();
        match (figure.low(), figure.high().unwrap_or(f64::INFINITY)) {
            (_, high) if high < least => Self::Below,
            (low, _) if low > most => Self::Above,
            (low, high) if high - low <= NARROW * least.abs().max(1.0) => Self::Meets,
            _ => Self::Unknown,
        }
    }
}

/// Places of the grid: the first and the last that meet the target, or the two on either side of it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Crossing {
    pub(crate) from: u64,
    pub(crate) to: u64,
}

pub(crate) struct Trials {
    pub(super) target: Ratio,
    all: BTreeMap<u64, (Side, Result<Option<Quantity>>)>,
}

impl Trials {
    pub(super) fn new(target: Ratio) -> Self {
        Self { target, all: BTreeMap::new() }
    }

    pub(super) fn add(&mut self, place: u64, reading: Result<Option<Quantity>>) {
        let side = match &reading {
            Ok(Some(figure)) => Side::of(figure, &self.target),
            _ => Side::Unknown,
        };
        self.all.insert(place, (side, reading));
    }

    /// In rising order of their places.
    pub(crate) fn readings(
        &self,
    ) -> impl ExactSizeIterator<Item = (u64, &Result<Option<Quantity>>)> {
        self.all.iter().map(|(&place, trial)| (place, &trial.1))
    }

    pub(super) fn sides(&self) -> impl Iterator<Item = (u64, Side)> + Clone {
        self.all.iter().map(|(&place, trial)| (place, trial.0))
    }

    /// `None` for a place that was not tried.
    pub(crate) fn side(&self, place: u64) -> Option<Side> {
        self.all.get(&place).map(|trial| trial.0)
    }

    /// The figure at a place, if its side is known.
    pub(crate) fn figure(&self, place: u64) -> Option<&Quantity> {
        let trial = self.all.get(&place).filter(|trial| trial.0 != Side::Unknown)?;
        trial.1.as_ref().ok()?.as_ref()
    }

    pub(crate) fn figures(&self) -> impl Iterator<Item = (u64, &Quantity)> {
        self.all.keys().filter_map(|&place| Some((place, self.figure(place)?)))
    }

    /// The error at a place, if it is that of a limit.
    pub(crate) fn refusal(&self, place: u64) -> Option<&Error> {
        self.all.get(&place)?.1.as_ref().err().filter(|error| error.kind() == ErrorKind::Limit)
    }

    /// How far the figure is from the target. Bounds count as their middle.
    pub(super) fn offset(&self, place: u64) -> Option<Ratio> {
        let figure = self.figure(place)?;
        let middle = figure.exact().cloned().or_else(|| figure.value().try_into().ok())?;
        Some(if self.side(place) == Some(Side::Meets) {
            Ratio::ZERO
        } else {
            middle - &self.target
        })
    }

    /// The first of the places whose figures are nearest to the target.
    pub(crate) fn nearest(&self, places: impl IntoIterator<Item = u64>) -> Option<u64> {
        let distances =
            places.into_iter().filter_map(|place| Some((self.offset(place)?.abs(), place)));
        distances.min().map(|nearest| nearest.1)
    }

    /// Whether nothing between two places is untried.
    pub(super) fn are_neighbours(&self, from: u64, to: u64) -> bool {
        self.all.range(from..to).count() as u64 == to - from
    }

    /// In rising order. One may leap values without a figure, but only if it is known that they
    /// have none.
    pub(crate) fn crossings(&self) -> Vec<Crossing> {
        let sides: Vec<_> = self.sides().collect();
        let (mut crossings, mut before, mut is_leap) = (Vec::new(), None, false);
        for run in sides.chunk_by(|a, b| a.1 == b.1) {
            let ((first, side), (last, _)) = (run[0], run[run.len() - 1]);
            match (before, side) {
                (_, Side::Unknown) => {
                    is_leap = true;
                    continue;
                }
                (_, Side::Meets) => crossings.push(Crossing { from: first, to: last }),
                (Some((from, Side::Below)), Side::Above)
                | (Some((from, Side::Above)), Side::Below)
                    if !is_leap || self.are_neighbours(from, first) =>
                {
                    crossings.push(Crossing { from, to: first });
                }
                _ => {}
            }
            (before, is_leap) = (Some((last, side)), false);
        }
        crossings
    }

    /// The crossing with the nearest figure, among those that were narrowed down.
    pub(crate) fn best(&self) -> Option<Crossing> {
        let is_narrow = |crossing: &Crossing| match self.side(crossing.from) {
            Some(Side::Meets) => crossing.from == 0 || self.side(crossing.from - 1).is_some(),
            _ => self.are_neighbours(crossing.from, crossing.to),
        };
        let narrow: Vec<_> = self.crossings().into_iter().filter(is_narrow).collect();
        let nearest = self.nearest(narrow.iter().flat_map(|it| [it.from, it.to]))?;
        narrow.into_iter().find(|it| it.from == nearest || it.to == nearest)
    }

    /// The two neighbours between which the target lies. Where it is met, that is one of them, and
    /// the other is the one before, or else after, that has a figure.
    pub(crate) fn around(&self, Crossing { from, to }: Crossing) -> Vec<u64> {
        let has_figure = |place: &u64| self.figure(*place).is_some();
        match (self.side(from), from.checked_sub(1).filter(has_figure)) {
            (Some(Side::Meets), Some(before)) => vec![before, from],
            (Some(Side::Meets), None) => [from, from + 1].into_iter().filter(has_figure).collect(),
            _ => vec![from, to],
        }
    }
}
