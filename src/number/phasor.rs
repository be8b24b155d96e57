//! Complex numbers in fixed point, for the values of generating functions.
//!
//! Those never pass 1 in size, so each product adds a few units of the last place to the errors of
//! its factors, and whoever counts the products has a bound. Intervals would not do: each turn of
//! a rectangle widens it.

use dashu_base::SquareRoot;
use dashu_int::{IBig, UBig};

use super::{Interval, Ratio};

const PLACES: usize = 120;

/// The product of two numbers in fixed point, rounded down.
#[inline(always)]
pub(crate) fn fixed_product(a: i128, b: i128) -> i128 {
    let (low, high) = a.cast_unsigned().carrying_mul(b.cast_unsigned(), 0);
    let high = high.cast_signed().wrapping_sub(a >> 127 & b).wrapping_sub(b >> 127 & a);
    high << (128 - PLACES) | (low >> PLACES).cast_signed()
}

/// Each part is below 128 in size. Sums wrap, so only their last result need be.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) struct Phasor {
    pub(crate) re: i128,
    pub(crate) im: i128,
}

impl Phasor {
    pub(crate) const ZERO: Self = Self { re: 0, im: 0 };
    pub(crate) const ONE: Self = Self { re: 1 << PLACES, im: 0 };
    /// The unit of the last place. A product is off by less than three.
    pub(crate) const UNIT: f64 = 1.0 / (1_u128 << PLACES) as f64;

    /// A chance, rounded down.
    pub(crate) fn of(chance: &Ratio) -> Self {
        let chance = chance.big();
        Self::real((chance.numerator() << PLACES) / chance.denominator())
    }

    /// The low end of bounds on a chance.
    pub(crate) fn below(chance: Interval) -> Self {
        Self::real(chance.scaled(PLACES).0)
    }

    fn real(scaled: IBig) -> Self {
        Self { re: scaled.try_into().expect("it is below 128"), im: 0 }
    }

    /// Bounds on a real number in fixed point, which is off by at most `error`.
    #[inline]
    pub(crate) fn bounds(real: i128, error: f64) -> Interval {
        let radius = (error.min(4.0) / Self::UNIT) as i128 + 1;
        Self::between([real - radius, real + radius])
    }

    /// Bounds on a chance in fixed point, which takes half the room.
    pub(crate) fn words(chance: Interval) -> [i128; 2] {
        <[IBig; 2]>::from(chance.scaled(PLACES)).map(|end| Self::real(end).re)
    }

    #[inline]
    pub(crate) fn between(words: [i128; 2]) -> Interval {
        Interval::from_words(words, PLACES)
    }

    #[inline(always)]
    pub(crate) fn plus(self, other: Self) -> Self {
        Self { re: self.re.wrapping_add(other.re), im: self.im.wrapping_add(other.im) }
    }

    #[inline]
    pub(crate) fn minus(self, other: Self) -> Self {
        Self { re: self.re.wrapping_sub(other.re), im: self.im.wrapping_sub(other.im) }
    }

    #[inline(always)]
    pub(crate) fn times(self, other: Self) -> Self {
        Self {
            re: fixed_product(self.re, other.re) - fixed_product(self.im, other.im),
            im: fixed_product(self.re, other.im) + fixed_product(self.im, other.re),
        }
    }

    pub(crate) fn halved(self) -> Self {
        Self { re: self.re >> 1, im: self.im >> 1 }
    }

    /// e^(self 2^doublings), for `self` of size 1/16 at most and not to the right of 0. It is off
    /// by at most 2^(doublings + 1) times the sum of 8 units and what `self` is off by.
    pub(crate) fn exp(self, doublings: u32) -> Self {
        const TERMS: usize = 19;
        const FACTORS: [i128; TERMS] = {
            let (mut factors, mut term) = ([1 << PLACES; TERMS], 1);
            while term < TERMS {
                factors[term] = factors[term - 1] / term as i128;
                term += 1;
            }
            factors
        };
        let term = |sum: Self, &re: &i128| sum.times(self).plus(Self { re, im: 0 });
        (0..doublings).fold(FACTORS.iter().rev().fold(Self::ZERO, term), |it, _| it.times(it))
    }
}

/// The roots of 1 whose order is a power of two.
pub(crate) struct Roots([[Phasor; 256]; Self::BITS as usize / 8]);

impl Roots {
    /// The greatest order, as a power of two.
    pub(crate) const BITS: u32 = 48;
    /// The most by which a root is off: it is a product of 48 at most, each rounded.
    pub(crate) const ERROR: f64 = 256.0 * Phasor::UNIT;

    pub(crate) fn new() -> Box<Self> {
        // A quarter turn is halved again and again, with places to spare.
        const FINE: usize = 2 * PLACES;
        let (one, mut turns) = (UBig::ONE << FINE, vec![Phasor::ZERO.minus(Phasor::ONE)]);
        let (mut cos, mut sin) = (UBig::ZERO, one.clone());
        while turns.len() < Self::BITS as usize {
            let [re, im] = [&cos, &sin].map(|it| Phasor::real((it >> (FINE - PLACES)).into()).re);
            turns.push(Phasor { re, im });
            cos = ((cos + &one) << (FINE - 1)).sqrt();
            sin = (sin << (FINE - 1)) / &cos;
        }
        let mut roots = Box::new(Self([[Phasor::ONE; 256]; _]));
        for (table, turns) in roots.0.iter_mut().zip(turns.rchunks(8)) {
            for byte in 1..256_usize {
                let lowest = turns[7 - byte.trailing_zeros() as usize];
                table[byte] = table[byte & (byte - 1)].times(lowest);
            }
        }
        roots
    }

    /// e^(2 pi i steps / 2^bits).
    pub(crate) fn turn(&self, steps: u64, bits: u32) -> Phasor {
        let bytes = (steps << (Self::BITS - bits)).to_le_bytes();
        let factors = self.0.iter().zip(bytes).filter(|(_, byte)| *byte != 0);
        let factors = factors.map(|(table, byte)| table[usize::from(byte)]);
        factors.reduce(Phasor::times).unwrap_or(Phasor::ONE)
    }
}
