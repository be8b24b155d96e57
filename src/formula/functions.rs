//! What each operator and function makes of plain values. Saved games depend on it, so it never
//! changes.

use std::cmp::Ordering;

use super::syntax::{Function, Operator};
use super::{integer, power, prd};
use crate::error::{Error, Result, brief};
use crate::number::{Ratio, Scalar, too_many_digits};

pub(super) fn truth<N: Scalar>(holds: bool) -> N {
    if holds { N::one() } else { N::zero() }
}

impl Operator {
    /// The result, if the left operand decides it and the right one is skipped.
    #[inline]
    pub(super) fn shortcut<N: Scalar>(self, left: &N) -> Option<N> {
        match self {
            Self::And if left.is_zero() => Some(N::zero()),
            Self::Or if !left.is_zero() => Some(N::one()),
            _ => None,
        }
    }

    /// What a loop that joins its values by this starts from, unless that is its first value.
    pub(super) fn start(self) -> Option<i64> {
        match self {
            Self::Min | Self::Max => None,
            _ => Some((self == Self::And).into()),
        }
    }

    /// For a comparison, whether it holds between operands in this order.
    #[inline]
    pub(super) fn holds(self, order: Ordering) -> Option<bool> {
        Some(match self {
            Self::Equal => order.is_eq(),
            Self::Unequal => order.is_ne(),
            Self::Less => order.is_lt(),
            Self::AtMost => order.is_le(),
            Self::Greater => order.is_gt(),
            Self::AtLeast => order.is_ge(),
            _ => return None,
        })
    }

    /// The result, when there is no [`shortcut`](Self::shortcut).
    #[inline]
    pub(super) fn apply<N: Scalar>(self, a: &N, b: &N) -> Result<N> {
        let result = match self {
            Self::Divide | Self::Mod if b.is_zero() => return Err(power::division_by_zero()),
            Self::Add => a.plus(b),
            Self::Subtract => a.minus(b),
            Self::Multiply => a.times(b),
            Self::Divide => a.over(b),
            Self::Mod => a.minus(&b.times(&a.over(b).floor())),
            Self::Power => N::of(&power::whole(&a.ratio(), &b.ratio())?),
            Self::Min => if a.compare(b).is_le() { a } else { b }.clone(),
            Self::Max => if a.compare(b).is_ge() { a } else { b }.clone(),
            Self::Xor => N::of(&integer::xor(&a.ratio(), &b.ratio())?),
            Self::Gcd => N::of(&integer::gcd(&a.ratio(), &b.ratio())?),
            Self::And | Self::Or => truth(!b.is_zero()),
            comparison => truth(comparison.holds(a.compare(b)) == Some(true)),
        };
        if result.is_too_long() { Err(too_many_digits()) } else { Ok(result) }
    }
}

impl Function {
    /// The result of a function that needs all of its arguments and no dice.
    pub(super) fn apply<N: Scalar>(self, arguments: &[N]) -> Result<N> {
        let x = &arguments[0];
        let negate = |x: &N| N::zero().minus(x);
        let is_negative = || x.compare(&N::zero()).is_lt();
        let half_up = |x: &N| x.plus(&N::of(&Ratio::new(1, 2))).floor();
        Ok(match self {
            Self::Negate => negate(x),
            Self::Not => truth(x.is_zero()),
            Self::Floor => x.floor(),
            Self::Ceil => negate(&negate(x).floor()),
            Self::Round if is_negative() => negate(&half_up(&negate(x))),
            Self::Round => half_up(x),
            Self::Abs if is_negative() => negate(x),
            Self::Abs => x.clone(),
            Self::Clamp => clamp(x, &arguments[1], &arguments[2])?,
            Self::Pow => {
                N::of(&power::any(&x.ratio(), &arguments[1].ratio(), &arguments[2].ratio())?)
            }
            Self::Prd => N::of(&prd::constant(&x.ratio())?),
            Self::Isqrt => N::of(&integer::isqrt(&x.floor().ratio())?),
            Self::IsPrime => truth(integer::is_prime(&x.ratio())?),
            Self::If | Self::Uniform | Self::ChanceOf => unreachable!("evaluators handle {self:?}"),
        })
    }
}

fn clamp<N: Scalar>(x: &N, low: &N, high: &N) -> Result<N> {
    if low.compare(high).is_gt() {
        let (low, high) = (brief(low.ratio()), brief(high.ratio()));
        return Err(Error::invalid(format!("clamp's low end {low} is above its high end {high}"))
            .cure("write clamp(x, low, high)"));
    }
    Operator::Min.apply(&Operator::Max.apply(x, low)?, high)
}
