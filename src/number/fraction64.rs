//! Fractions of two machine words, which are reduced only when they would overflow.
//!
//! Most of the time of exact arithmetic goes to common divisors, and a roll seldom needs them.

use std::cmp::Ordering;

use super::{Arithmetic, Ratio};

/// An exact fraction, or else [`UNKNOWN`](Self::UNKNOWN).
#[derive(Clone, Copy, Debug)]
pub(crate) struct Fraction64 {
    numerator: i64,
    /// It is never negative.
    denominator: i64,
}

impl Fraction64 {
    /// What does not fit or has no value, and all that is made of it. It is 0/0, which the usual
    /// rules for fractions pass on by themselves.
    pub(crate) const UNKNOWN: Self = Self { numerator: 0, denominator: 0 };

    /// Most fractions in a game are whole hundredths of a percent. Over that one denominator
    /// they add without growing.
    pub(crate) const COMMON: u64 = 10_000;

    #[inline(always)]
    fn new(numerator: i64, denominator: i64) -> Self {
        Self { numerator, denominator }
    }

    #[inline]
    pub(crate) fn whole(numerator: i64) -> Self {
        Self { numerator, denominator: 1 }
    }

    #[inline]
    pub(crate) fn is_known(self) -> bool {
        self.denominator != 0
    }

    /// The numerator and the denominator, which may have a common divisor.
    #[inline]
    pub(crate) fn parts(self) -> Option<(i64, i64)> {
        self.is_known().then_some((self.numerator, self.denominator))
    }

    #[inline]
    pub(crate) fn ratio(self) -> Option<Ratio> {
        self.parts().map(|(a, b)| if b == 1 { a.into() } else { Ratio::new(a, b) })
    }

    #[inline]
    pub(crate) fn floor(self) -> Self {
        self.parts().map_or(self, |(a, b)| Self::whole(a.div_euclid(b)))
    }

    /// The result of an operation that overflowed without reducing.
    #[cold]
    #[inline(never)]
    fn reduced(self, other: Self, exactly: fn(&Ratio, &Ratio) -> Ratio) -> Self {
        self.ratio().zip(other.ratio()).map_or(Self::UNKNOWN, |(a, b)| Self::of(&exactly(&a, &b)))
    }

    /// Both numerators over one denominator.
    #[inline(always)]
    fn over_common(self, other: Self) -> Option<(i64, i64, i64)> {
        // A long sum soon has a denominator that those of its next terms divide.
        const LONG: i64 = 1 << 24;
        let (a, b, c, d) = (self.numerator, self.denominator, other.numerator, other.denominator);
        if b == d {
            Some((a, c, b))
        } else if b > LONG && b.checked_rem(d) == Some(0) {
            Some((a, c.checked_mul(b / d)?, b))
        } else {
            Some((a.checked_mul(d)?, c.checked_mul(b)?, b.checked_mul(d)?))
        }
    }
}

/// What takes a denominator above 1 to [`Fraction64::COMMON`], if a whole number does.
#[inline(always)]
fn cofactor(denominator: i64) -> Option<i64> {
    const COMMON: usize = Fraction64::COMMON as usize;
    // A roll with new stats waits for this, and a look-up is quicker than a division.
    static COFACTORS: [u16; COMMON + 1] = {
        let (mut cofactors, mut divisor) = ([0; _], 2);
        while divisor <= COMMON {
            if COMMON.is_multiple_of(divisor) {
                cofactors[divisor] = (COMMON / divisor) as u16;
            }
            divisor += 1;
        }
        cofactors
    };
    let cofactor = *COFACTORS.get(usize::try_from(denominator).ok()?)?;
    (cofactor != 0).then_some(cofactor.into())
}

impl Arithmetic for Fraction64 {
    #[inline]
    fn of(exact: &Ratio) -> Self {
        let Some((a, b)) = exact.small() else { return Self::UNKNOWN };
        let scaled = cofactor(b).and_then(|it| a.checked_mul(it));
        scaled.map_or(Self::new(a, b), |scaled| Self::new(scaled, Self::COMMON as i64))
    }

    #[inline(always)]
    fn plus(&self, other: &Self) -> Self {
        let sum = |(a, c, common): (i64, _, _)| Some(Self::new(a.checked_add(c)?, common));
        self.over_common(*other).and_then(sum).unwrap_or_else(|| self.reduced(*other, Ratio::plus))
    }

    #[inline(always)]
    fn minus(&self, other: &Self) -> Self {
        let gap = |(a, c, common): (i64, _, _)| Some(Self::new(a.checked_sub(c)?, common));
        self.over_common(*other).and_then(gap).unwrap_or_else(|| self.reduced(*other, Ratio::minus))
    }

    #[inline(always)]
    fn times(&self, other: &Self) -> Self {
        let numerator = self.numerator.checked_mul(other.numerator);
        match numerator.zip(self.denominator.checked_mul(other.denominator)) {
            Some((numerator, denominator)) => Self { numerator, denominator },
            None => self.reduced(*other, Ratio::times),
        }
    }

    /// Dividing by 0 gives what is unknown.
    #[inline(always)]
    fn over(&self, other: &Self) -> Self {
        match other.numerator.checked_abs() {
            Some(size) => {
                self.times(&Self::new(other.denominator * other.numerator.signum(), size))
            }
            None => self.reduced(*other, Ratio::over),
        }
    }

    #[inline]
    fn order(&self, other: &Self) -> Option<Ordering> {
        let cross = |a: &Self, b: &Self| i128::from(a.numerator) * i128::from(b.denominator);
        (self.is_known() && other.is_known()).then(|| cross(self, other).cmp(&cross(other, self)))
    }

    #[inline]
    fn zero() -> Self {
        Self::whole(0)
    }

    #[inline]
    fn one() -> Self {
        Self::whole(1)
    }

    #[inline]
    fn is_zero(&self) -> bool {
        self.numerator == 0 && self.is_known()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_result_is_exact_and_is_known_if_it_fits() {
        let sizes = [1, 2, 6, 3 << 32, 1 << 32, i64::MAX - 1, i64::MAX];
        let numerators = sizes.into_iter().flat_map(|size| [size, -size]).chain([0, i64::MIN]);
        let edges = numerators.flat_map(|a| sizes.map(|b| Fraction64::new(a, b)));
        let edges: Vec<Fraction64> = edges.chain([Fraction64::UNKNOWN]).collect();
        for (a, b) in edges.iter().flat_map(|a| edges.iter().map(move |b| (a, b))) {
            let exact = a.ratio().zip(b.ratio());
            assert_eq!(a.order(b), exact.as_ref().map(|(x, y)| x.cmp(y)));
            assert_eq!(a.floor().ratio(), a.ratio().map(|x| x.floor()));
            let results = exact
                .map(|(x, y)| [Some(&x + &y), Some(&x - &y), Some(&x * &y), x.checked_div(&y)]);
            for (result, exact) in [a.plus(b), a.minus(b), a.times(b), a.over(b)]
                .into_iter()
                .zip(results.unwrap_or_default())
            {
                assert_eq!(
                    result.ratio(),
                    exact.filter(|exact| result.is_known() || exact.small().is_some()),
                    "{a:?} {b:?}"
                );
                assert!(result.is_known() || result.numerator == 0);
            }
        }
    }
}
