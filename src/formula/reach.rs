//! Arithmetic on ranges of values, which follows how they vary with one counter.

use super::syntax::{Function, Operator};
use crate::number::{Ratio, gcd};

/// An end of a range, which may be infinite.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum End {
    Below,
    At(Ratio),
    Above,
}

impl End {
    fn map(&self, function: impl Fn(&Ratio) -> Ratio) -> Self {
        if let Self::At(value) = self { Self::At(function(value)) } else { self.clone() }
    }

    pub(super) fn negated(&self) -> Self {
        match self {
            Self::Below => Self::Above,
            Self::At(value) => Self::At(-value),
            Self::Above => Self::Below,
        }
    }

    /// Of two low ends or two high ends, so opposite infinities never meet.
    fn plus(&self, other: &Self) -> Self {
        if let Self::At(value) = self { other.map(|other| value + other) } else { self.clone() }
    }

    fn times(&self, other: &Self) -> Self {
        match (self, other) {
            (Self::At(a), Self::At(b)) => Self::At(a * b),
            _ if *self == ZERO || *other == ZERO => ZERO,
            _ if (*self > ZERO) == (*other > ZERO) => Self::Above,
            _ => Self::Below,
        }
    }
}

pub(super) const ZERO: End = End::At(Ratio::ZERO);
pub(super) const ONE: End = End::At(Ratio::ONE);

/// The values that something can reach, and whether it depends on the counter in question.
#[derive(Clone, Debug)]
pub(crate) struct Reach {
    pub(super) low: End,
    pub(super) high: End,
    pub(super) varies: bool,
    /// How it varies, if more is known.
    pub(super) trend: Option<Trend>,
}

impl Reach {
    pub(super) fn new(low: End, high: End, varies: bool) -> Self {
        let too_long = |end: &End| matches!(end, End::At(value) if value.bits() > 4096);
        if low != high && (too_long(&low) || too_long(&high)) {
            return Self::anything(varies);
        }
        Self { varies: varies && low != high, low, high, trend: None }
    }

    pub(super) fn anything(varies: bool) -> Self {
        Self { low: End::Below, high: End::Above, varies, trend: None }
    }

    pub(crate) fn exactly(value: Ratio) -> Self {
        Self::new(End::At(value.clone()), End::At(value), false)
    }

    /// Something that no counter changes. A missing end is infinite.
    pub(crate) fn between(low: Option<Ratio>, high: Option<Ratio>) -> Self {
        Self::new(low.map_or(End::Below, End::At), high.map_or(End::Above, End::At), false)
    }

    /// The counter in question, from `least` up.
    pub(crate) fn counter(least: u64) -> Self {
        Self::moving(Some(least.into()), None)
    }

    /// The same for a total, which may be a fraction and so has no period.
    pub(crate) fn total(least: u64) -> Self {
        Self::varying(Some(least.into()), None)
    }

    /// One of several things in question, which need not move in step.
    pub(crate) fn varying(low: Option<Ratio>, high: Option<Ratio>) -> Self {
        Self::new(low.map_or(End::Below, End::At), high.map_or(End::Above, End::At), true)
    }

    /// Any other counter.
    pub(crate) fn other_counter() -> Self {
        Self::new(ZERO, End::Above, false)
    }

    pub(crate) fn varies(&self) -> bool {
        self.varies
    }

    /// After clamping to 0 and, if there is one, to `most`.
    pub(crate) fn clamped(self, most: Option<Ratio>) -> Self {
        let floored = self.apply(Operator::Max, Self::exactly(Ratio::ZERO));
        most.into_iter()
            .fold(floored, |reach, most| reach.apply(Operator::Min, Self::exactly(most)))
    }

    /// As a condition.
    pub(crate) fn truth(self) -> Self {
        self.apply(Operator::Unequal, Self::exactly(Ratio::ZERO))
    }

    pub(crate) fn is_zero(&self) -> bool {
        self.low == ZERO && self.high == ZERO
    }

    pub(super) fn point(&self) -> Option<&Ratio> {
        if let End::At(value) = &self.low {
            Some(value).filter(|_| self.low == self.high)
        } else {
            None
        }
    }

    pub(super) fn negated(&self) -> Self {
        Self::new(self.high.negated(), self.low.negated(), self.varies)
    }

    fn apply_to_ends(self, operator: Operator, other: Self) -> Self {
        let varies = self.varies || other.varies;
        match operator {
            Operator::Add => {
                Self::new(self.low.plus(&other.low), self.high.plus(&other.high), varies)
            }
            Operator::Subtract => self.apply(Operator::Add, other.negated()),
            Operator::Multiply => {
                let mut corners =
                    [&self.low, &self.high].map(|a| [a.times(&other.low), a.times(&other.high)]);
                corners.as_flattened_mut().sort();
                let [[low, _], [_, high]] = corners;
                Self::new(low, high, varies)
            }
            Operator::Divide if other.low > ZERO || other.high < ZERO => {
                let invert =
                    |end: &End| if let End::At(x) = end { End::At(Ratio::ONE / x) } else { ZERO };
                self.apply(
                    Operator::Multiply,
                    Self::new(invert(&other.high), invert(&other.low), other.varies),
                )
            }
            Operator::Min if self.high <= other.low => self,
            Operator::Min if other.high <= self.low => other,
            Operator::Min => Self::new(self.low.min(other.low), self.high.min(other.high), varies),
            Operator::Max => self.negated().apply(Operator::Min, other.negated()).negated(),
            Operator::And => self.truth().apply(Operator::Min, other.truth()),
            Operator::Or => self.truth().apply(Operator::Max, other.truth()),
            Operator::Power => self.power(&other),
            Operator::Divide | Operator::Mod | Operator::Xor | Operator::Gcd => {
                match (self.point(), other.point()) {
                    (Some(a), Some(b)) => {
                        operator.apply(a, b).map_or(Self::anything(false), Self::exactly)
                    }
                    _ if operator == Operator::Mod => {
                        Self::new(other.low.min(ZERO), other.high.max(ZERO), varies)
                    }
                    _ => Self::anything(varies),
                }
            }
            comparison => {
                let equal = self.low <= other.high && other.low <= self.high;
                let orders = [(-1, self.low < other.high), (0, equal), (1, self.high > other.low)];
                let can_be = |wanted| {
                    let holds = |sign: i8| comparison.holds(sign.cmp(&0)) == Some(wanted);
                    orders.iter().any(|&(sign, possible)| possible && holds(sign))
                };
                Self::new(
                    if can_be(false) { ZERO } else { ONE },
                    if can_be(true) { ONE } else { ZERO },
                    varies,
                )
            }
        }
    }

    /// A power rises with its base and its exponent when they are at least 1 and 0, and then its
    /// value at any smaller exponent is a lower bound, which keeps this cheap.
    fn power(&self, exponent: &Self) -> Self {
        let varies = self.varies || exponent.varies;
        let at = |base: &End, exponent: &End| match (base, exponent) {
            (End::At(base), End::At(exponent)) => {
                Operator::Power.apply(base, &exponent.floor()).ok().map(End::At)
            }
            _ => None,
        };
        let modest = exponent.low.clone().min(End::At(256.into()));
        if let Some(point) =
            at(&self.low, &exponent.low).filter(|_| self.point().and(exponent.point()).is_some())
        {
            Self::new(point.clone(), point, false)
        } else if self.low >= ONE && exponent.low >= ZERO {
            let high = at(&self.high, &exponent.high).unwrap_or(End::Above);
            Self::new(at(&self.low, &modest).unwrap_or(ONE), high, varies)
        } else if self.low >= ZERO && self.high <= ONE && exponent.low >= ZERO {
            Self::new(ZERO, at(&self.high, &modest).unwrap_or(ONE), varies)
        } else {
            Self::new(if self.low >= ZERO { ZERO } else { End::Below }, End::Above, varies)
        }
    }

    fn call_on_ends(function: Function, arguments: &[Self]) -> Self {
        let varies = arguments.iter().any(Self::varies);
        let x = arguments[0].clone();
        let points: Option<Vec<Ratio>> =
            arguments.iter().map(|reach| reach.point().cloned()).collect();
        match (function, points) {
            (Function::If, _) => match x.truth() {
                never if never.is_zero() => arguments[2].clone(),
                always if always.low == ONE => arguments[1].clone(),
                condition => {
                    let (a, b) = (arguments[1].clone(), arguments[2].clone());
                    Self::new(
                        a.low.min(b.low),
                        a.high.max(b.high),
                        condition.varies || a.varies || b.varies,
                    )
                }
            },
            (Function::ChanceOf, _) => x.truth(),
            (Function::Uniform, _) => Self::new(x.low, arguments[1].high.clone(), varies),
            (_, Some(points)) => {
                function.apply(&points).map_or(Self::anything(false), Self::exactly)
            }
            (Function::Negate, _) => x.negated(),
            (Function::Not, _) => x.apply(Operator::Equal, Self::exactly(Ratio::ZERO)),
            (Function::Abs, _) => x.negated().apply(Operator::Max, x).clamped(None),
            (Function::Clamp, _) => x
                .apply(Operator::Max, arguments[1].clone())
                .apply(Operator::Min, arguments[2].clone()),
            (Function::Floor | Function::Ceil | Function::Round, _) => {
                let rounded = |x: &Ratio| {
                    function.apply(std::slice::from_ref(x)).unwrap_or_else(|_| x.clone())
                };
                Self::new(x.low.map(rounded), x.high.map(rounded), varies)
            }
            (Function::Pow, _)
                if x.low >= ONE && arguments[1].low >= ZERO && arguments[2].point().is_some() =>
            {
                let least = arguments.iter().map(|reach| {
                    if let End::At(low) = &reach.low { low.clone() } else { Ratio::ONE }
                });
                Self::new(
                    function.apply(&least.collect::<Vec<_>>()).map_or(ONE, End::At),
                    End::Above,
                    varies,
                )
            }
            (Function::Pow, _) => Self::anything(varies),
            (Function::Isqrt, _) => {
                let root = |x: &Ratio| function.apply(std::slice::from_ref(x)).unwrap_or_default();
                Self::new(x.low.map(root).max(ZERO), x.high.map(root), varies)
            }
            (Function::Prd | Function::IsPrime, _) => Self::new(ZERO, ONE, varies),
        }
    }
}

/// The longest period that is followed.
const MAX_PERIOD: u64 = 1 << 24;

/// How a formula that varies with a counter does so, which may show that a larger one does not.
///
/// `min(a, b)` varies with `a`, but from `a = 2` on only among values of 2 and more, which
/// `min(a, b) >= 2` treats alike. `mod(a, 10)` varies, but not between counts that are 10 apart.
///
/// This is what holds of the results for any two counts that differ by a multiple of `period`,
/// when all else, the dice included, is the same.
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

    /// The least and the greatest value, where there is one.
    pub(crate) fn ends(self) -> [Option<Ratio>; 2] {
        [self.low, self.high].map(|end| if let End::At(value) = end { Some(value) } else { None })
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
