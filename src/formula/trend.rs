//! How a formula that varies with a counter does so, which may show that a larger one does not.
//!
//! `min(a, b)` varies with `a`, but from `a = 2` on only among values of 2 and more, which
//! `min(a, b) >= 2` treats alike. `mod(a, 10)` varies, but not between counts that are 10 apart.

use super::horizon::{End, Reach};
use super::syntax::{Function, Operator};
use crate::number::{Ratio, gcd};

/// The longest period that is followed.
const MAX_PERIOD: u64 = 1 << 24;

/// What holds of the results for any two counts that differ by a multiple of `period`, when all
/// else, the dice included, is the same.
#[derive(Clone, Debug)]
pub(super) struct Trend {
    period: u64,
    /// If they differ, both lie between these ends. Without any they never differ.
    zone: Option<(End, End)>,
    /// They differ by a whole multiple of this times the difference of the counts.
    slope: Option<Ratio>,
}

/// A period of both, unless that is too long.
pub(crate) fn common_period(a: u64, b: u64) -> Option<u64> {
    (a / gcd(a, b)).checked_mul(b).filter(|&period| period <= MAX_PERIOD)
}

impl Trend {
    fn repeating(period: u64) -> Self {
        Self { period, zone: None, slope: None }
    }

    /// The trend of a value that is one of two, or else lies between them.
    fn either(self, other: Self) -> Option<Self> {
        let period = common_period(self.period, other.period)?;
        Some(match (self.zone.clone(), other.zone.clone()) {
            (Some((a, b)), Some((c, d))) => {
                let slope = self.slope.filter(|slope| Some(slope) == other.slope.as_ref());
                Self { period, zone: Some((a.min(c), b.max(d))), slope }
            }
            (Some(_), None) => Self { period, ..self },
            (None, _) => Self { period, ..other },
        })
    }

    /// A period over which the results differ by a whole multiple of `unit`.
    fn period_for(&self, unit: &Ratio) -> Option<u64> {
        let turns = (self.slope.as_ref()? / unit).denominator().to_i64()?;
        common_period(self.period, turns.unsigned_abs())
    }
}

impl Reach {
    /// The counter or the variable in question. A missing end is infinite.
    pub(crate) fn moving(low: Option<Ratio>, high: Option<Ratio>) -> Self {
        let Self { low, high, .. } = Self::between(low, high);
        let zone = Some((low.clone(), high.clone()));
        Self::new(low, high, true).with(Some(Trend { period: 1, zone, slope: Some(Ratio::ONE) }))
    }

    fn trend(&self) -> Trend {
        let zone = self.varies.then(|| (self.low.clone(), self.high.clone()));
        self.trend.clone().unwrap_or(Trend { period: 1, zone, slope: None })
    }

    /// The values that it has where it differs, or else all.
    fn zone(&self) -> Self {
        let (low, high) = self.trend().zone.unwrap_or((self.low.clone(), self.high.clone()));
        Self::new(low, high, false)
    }

    fn with(mut self, trend: Option<Trend>) -> Self {
        self.trend = trend.filter(|_| self.varies).map(|trend| {
            let zone = trend.zone.map(|(a, b)| (a.max(self.low.clone()), b.min(self.high.clone())));
            Trend { zone: zone.filter(|(low, high)| low < high), ..trend }
        });
        if self.period() == Some(1) {
            (self.varies, self.trend) = (false, None);
        }
        self
    }

    /// The period with which it repeats, if it does. That of one that does not vary is 1.
    pub(crate) fn period(&self) -> Option<u64> {
        let trend = self.trend();
        trend.zone.is_none().then_some(trend.period)
    }

    /// One of these values, which is chosen by `index`.
    pub(super) fn chosen_by(self, index: &Self) -> Self {
        let period = self.period().zip(index.period()).and_then(|(a, b)| common_period(a, b));
        Self::new(self.low, self.high, self.varies || index.varies)
            .with(period.map(Trend::repeating))
    }

    /// For a variable's new value, if two that differ both lie within `range`: the period that this
    /// takes, and whether they are then apart by a multiple of any period that the old ones were.
    pub(crate) fn stays_within(&self, range: &Self) -> Option<(u64, bool)> {
        let Trend { period, zone, slope } = self.trend();
        let Some((low, high)) = zone else { return Some((period, true)) };
        let is_whole = slope.is_some_and(|slope| slope.is_integer());
        (low >= range.low && high <= range.high).then_some((period, is_whole))
    }

    pub(crate) fn is_at_least(&self, least: &Ratio) -> bool {
        self.low >= End::At(least.clone())
    }

    pub(crate) fn is_at_most(&self, most: &Ratio) -> bool {
        self.high <= End::At(most.clone())
    }

    pub(super) fn apply(self, operator: Operator, other: Self) -> Self {
        let trend = (self.varies || other.varies).then(|| self.trend_of(operator, &other));
        self.apply_to_ends(operator, other).with(trend.flatten())
    }

    fn trend_of(&self, operator: Operator, other: &Self) -> Option<Trend> {
        let (left, right) = (self.trend(), other.trend());
        let differ = (left.zone.is_some(), right.zone.is_some());
        let both = left.either(right)?;
        let divisor = other.point().filter(|divisor| !divisor.is_zero());
        let slope = match (operator, divisor) {
            _ if differ == (false, false) => return Some(both),
            (Operator::Min | Operator::Max, _) => return Some(Trend { slope: None, ..both }),
            (Operator::Mod, Some(divisor)) if both.slope.is_some() => {
                return both.period_for(divisor).map(Trend::repeating);
            }
            (Operator::Add | Operator::Subtract, _) => both.slope,
            (Operator::Multiply, _) => {
                both.slope.zip(self.point().or(other.point())).map(|(slope, by)| slope * by.abs())
            }
            (Operator::Divide, Some(divisor)) => both.slope.map(|slope| slope / divisor.abs()),
            _ => None,
        };
        let Self { low, high, .. } = match differ {
            (true, true) => Self::between(None, None),
            _ => self.zone().apply_to_ends(operator, other.zone()),
        };
        Some(Trend { period: both.period, zone: Some((low, high)), slope })
    }

    pub(super) fn call(function: Function, arguments: &[Self]) -> Self {
        let result = Self::call_on_ends(function, arguments);
        if !result.varies || result.trend.is_some() {
            return result;
        }
        let (first, mut periods) = (arguments[0].trend(), arguments.iter().map(Self::period));
        let moved = |period| {
            let Self { low, high, .. } = Self::call_on_ends(function, &[arguments[0].zone()]);
            Trend { period, zone: Some((low, high)), slope: first.slope.clone() }
        };
        let trend = match function {
            Function::If => (arguments[0].clone().truth().period()).and_then(|period| {
                Trend::repeating(period).either(arguments[1].trend())?.either(arguments[2].trend())
            }),
            Function::Negate if first.zone.is_some() => Some(moved(first.period)),
            Function::Floor | Function::Ceil if first.zone.is_some() && first.slope.is_some() => {
                first.period_for(&Ratio::ONE).map(moved)
            }
            _ => periods.try_fold(1, |all, one| common_period(all, one?)).map(Trend::repeating),
        };
        result.with(trend)
    }
}
