//! The count past which a formula no longer tells counts apart.
//!
//! A pity counter can grow for ever, but `min(since(rare), 50)` treats all counts from 50 alike, so
//! analysis may merge them. That is proved by evaluating the formula on ranges of values.

mod lists;

use super::scope::Scope;
use super::syntax::{Formula, Function, Kind, Node, Operator};
use super::trend::Trend;
use crate::number::Ratio;
use lists::Locals;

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

    fn negated(&self) -> Self {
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

const ZERO: End = End::At(Ratio::ZERO);
const ONE: End = End::At(Ratio::ONE);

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

    fn anything(varies: bool) -> Self {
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
        Self::new(End::At(least.into()), End::Above, true)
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

    fn negated(&self) -> Self {
        Self::new(self.high.negated(), self.low.negated(), self.varies)
    }

    pub(super) fn apply_to_ends(self, operator: Operator, other: Self) -> Self {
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

    pub(super) fn call_on_ends(function: Function, arguments: &[Self]) -> Self {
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

impl<V: Copy> Node<V> {
    fn reach(&self, inputs: &dyn Fn(V) -> Reach, scope: Locals<V>) -> Reach {
        match &self.kind {
            Kind::Number(number) => Reach::exactly(number.clone()),
            Kind::Input(input) => inputs(*input),
            Kind::Chain(first, rest) => {
                rest.iter().fold(first.reach(inputs, scope), |left, (operator, right)| {
                    left.apply(*operator, right.reach(inputs, scope))
                })
            }
            Kind::Call(function, arguments) => {
                let reaches: Vec<_> =
                    arguments.iter().map(|argument| argument.reach(inputs, scope)).collect();
                Reach::call(*function, &reaches)
            }
            _ => self.reach_rest(inputs, scope),
        }
    }
}

impl<V: Copy> Formula<V> {
    pub(crate) fn reach(&self, inputs: &dyn Fn(V) -> Reach) -> Reach {
        self.root.reach(inputs, Scope::empty())
    }
}

/// A count, as small as can be shown, from which on nothing varies. `varies_from(n)` says whether
/// anything does when the counter is [`Reach::counter`] of n.
pub(crate) fn horizon(varies_from: impl Fn(u64) -> bool) -> Option<u64> {
    let mut high = (0..62).map(|power| (1 << power) - 1).find(|&count| !varies_from(count))?;
    let mut low = high / 2;
    while low + 1 < high {
        let middle = u64::midpoint(low, high);
        *(if varies_from(middle) { &mut low } else { &mut high }) = middle;
    }
    Some(high)
}
