//! Complex floats with a bound on their error, several side by side so that vectors can be used.

use crate::markov::totals::links::Weight;
use crate::number::Enclosure;

pub(super) const LANES: usize = 16;
/// Twice the most that one operation loses, which leaves room for the rounding of the bounds.
pub(super) const ROUNDING: f64 = f64::EPSILON;
/// What is smaller counts as error, which covers underflow and keeps slow subnormals away.
const TINY: f64 = 1e-100;

type Lanes = [f64; LANES];

/// In each lane the true value is within `radius` of the middle. Anything may be, if that is NaN.
#[derive(Clone, Copy)]
pub(super) struct Balls {
    pub(super) re: Lanes,
    pub(super) im: Lanes,
    pub(super) radius: Lanes,
    /// The largest modulus in the ball, as it was when it was last settled.
    pub(super) size: Lanes,
}

/// A real number and its error.
#[derive(Clone, Copy)]
pub(super) struct Real(pub(super) f64, pub(super) f64);

impl Real {
    pub(super) fn of(chance: &Enclosure) -> Self {
        let (low, high) = chance.interval().to_f64_bounds();
        Self(high, high - low)
    }
}

impl Balls {
    pub(super) const ZERO: Self = Self::real(Real(0.0, 0.0));
    pub(super) const ONE: Self = Self::real(Real(1.0, 0.0));

    pub(super) const fn real(Real(middle, radius): Real) -> Self {
        let size = [middle.abs() + radius; LANES];
        Self { re: [middle; LANES], im: [0.0; LANES], radius: [radius; LANES], size }
    }

    #[inline]
    pub(super) fn add(&mut self, term: &Self) {
        for i in 0..LANES {
            self.re[i] += term.re[i];
            self.im[i] += term.im[i];
            self.radius[i] += term.radius[i] + ROUNDING * (self.re[i].abs() + self.im[i].abs());
        }
    }

    /// Adds a multiple of a term, which need not be settled.
    #[inline]
    pub(super) fn add_times(&mut self, Real(factor, error): Real, term: &Self) {
        let (size, error) = (factor.abs() + error, error + ROUNDING * factor.abs());
        for i in 0..LANES {
            self.re[i] += factor * term.re[i];
            self.im[i] += factor * term.im[i];
            self.radius[i] += size * term.radius[i]
                + error * (term.re[i].abs() + term.im[i].abs())
                + ROUNDING * (self.re[i].abs() + self.im[i].abs());
        }
    }

    /// The middle and the radius of one lane's product. Both factors are settled.
    #[inline(always)]
    fn product(&self, b: &Self, i: usize) -> (f64, f64, f64) {
        let a = self;
        (
            a.re[i] * b.re[i] - a.im[i] * b.im[i],
            a.re[i] * b.im[i] + a.im[i] * b.re[i],
            a.radius[i] * b.size[i] + a.size[i] * (b.radius[i] + 1.5 * ROUNDING * b.size[i]),
        )
    }

    /// `chance` less this, settled.
    pub(super) fn taken_from(&self, chance: Real) -> Self {
        let mut rest = Self::real(chance);
        rest.add_times(Real(-1.0, 0.0), self);
        rest.settle();
        rest
    }

    /// If these are what two numbers lack of 1, what their product lacks. Near 1 that keeps the
    /// digits which a million factors need.
    pub(super) fn joined(&self, other: &Self) -> Self {
        let [rest, other_rest] = [self, other].map(|it| it.taken_from(Real(1.0, 0.0)).size);
        let mut joined = Self::ZERO;
        for i in 0..LANES {
            let ((a, b), (c, d)) = ((self.re[i], self.im[i]), (other.re[i], other.im[i]));
            let (first, second) = (a.abs() + b.abs(), c.abs() + d.abs());
            (joined.re[i], joined.im[i]) = (a + c - (a * c - b * d), b + d - (a * d + b * c));
            joined.radius[i] = self.radius[i] * other_rest[i]
                + other.radius[i] * rest[i]
                + 2.0 * ROUNDING * (first + second + first * second);
        }
        joined
    }

    /// The settled inverse, which has no bound unless the real part is surely positive.
    pub(super) fn invert(&mut self) {
        for i in 0..LANES {
            let (square, radius) =
                (self.re[i] * self.re[i] + self.im[i] * self.im[i], self.radius[i]);
            let (modulus, is_positive) = (square.sqrt(), self.re[i] > 2.0 * radius + TINY);
            let error = (radius / (modulus - radius) + 3.0 * ROUNDING) / modulus;
            (self.re[i], self.im[i]) = (self.re[i] / square, -self.im[i] / square);
            self.radius[i] = if is_positive && square.is_finite() { error } else { f64::NAN };
        }
        self.settle();
    }
}

impl Weight for Balls {
    const COST: u64 = 10;

    #[inline]
    fn then(&self, next: &Self) -> Self {
        let mut product = Self::ZERO;
        product.set_product(self, next);
        product
    }

    #[inline]
    fn set_product(&mut self, first: &Self, next: &Self) {
        for i in 0..LANES {
            (self.re[i], self.im[i], self.radius[i]) = first.product(next, i);
        }
    }

    #[inline]
    fn add_product(&mut self, first: &Self, next: &Self) {
        for i in 0..LANES {
            let (re, im, radius) = first.product(next, i);
            self.re[i] += re;
            self.im[i] += im;
            self.radius[i] += radius + ROUNDING * (self.re[i].abs() + self.im[i].abs());
        }
    }

    #[inline]
    fn settle(&mut self) {
        for i in 0..LANES {
            let modulus = (self.re[i] * self.re[i] + self.im[i] * self.im[i]).sqrt();
            let kept = if modulus < TINY { 0.0 } else { 1.0 };
            (self.re[i], self.im[i]) = (self.re[i] * kept, self.im[i] * kept);
            self.radius[i] += TINY;
            self.size[i] = modulus + self.radius[i];
        }
    }
}
