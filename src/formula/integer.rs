//! Functions of whole numbers.

use dashu_base::{Gcd, SquareRoot, UnsignedAbs};
use dashu_int::IBig;

use crate::error::{Error, Result, brief};
use crate::number::Ratio;

fn whole(function: &str, x: &Ratio) -> Result<IBig> {
    if !x.is_integer() {
        return Err(Error::invalid(format!("`{function}` takes whole numbers, not {}", brief(x)))
            .cure("round it with floor(...)"));
    }
    Ok(x.to_i64().map_or_else(|| x.big().numerator().clone(), IBig::from))
}

/// Bit by bit, with negative numbers in two's complement.
pub(super) fn xor(a: &Ratio, b: &Ratio) -> Result<Ratio> {
    Ok(Ratio::from_integer(whole("xor", a)? ^ whole("xor", b)?))
}

/// It is never negative, and that of 0 and 0 is 0.
pub(super) fn gcd(a: &Ratio, b: &Ratio) -> Result<Ratio> {
    let (a, b) = (whole("gcd", a)?.unsigned_abs(), whole("gcd", b)?.unsigned_abs());
    Ok(Ratio::from_integer(if a.is_zero() { b } else { a.gcd(b) }))
}

/// The square root of a whole number, rounded down.
pub(super) fn isqrt(x: &Ratio) -> Result<Ratio> {
    if x.is_negative() {
        return Err(Error::invalid("a number below 0 has no square root")
            .cure("guard it, as in isqrt(max(0, x))"));
    }
    Ok(Ratio::from_integer(whole("isqrt", x)?.unsigned_abs().sqrt()))
}

pub(super) fn is_prime(x: &Ratio) -> Result<bool> {
    match u64::try_from(whole("is_prime", x)?) {
        Ok(n) => Ok(is_prime_word(n)),
        Err(_) if x.is_negative() => Ok(false),
        Err(_) => Err(Error::limit(format!("{} passes the limit of 2^64 on `is_prime`", brief(x)))
            .cure("test a smaller number")),
    }
}

/// Miller and Rabin's test. The bases 2, 7 and 61 make it certain below 2^32, and the first twelve
/// primes below 2^64.
pub(crate) fn is_prime_word(n: u64) -> bool {
    const BASES: [u64; 12] = [2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37];
    if let Some(divisor) = BASES.into_iter().find(|&base| n.is_multiple_of(base)) {
        return n == divisor;
    } else if n < 41 * 41 {
        return n > 1;
    }
    let bases: &[u64] = if n < 1 << 32 { &[2, 7, 61] } else { &BASES };
    let times = |a: u64, b: u64| match a.checked_mul(b) {
        Some(product) => product % n,
        None => (u128::from(a) * u128::from(b) % u128::from(n)) as u64,
    };
    let twos = (n - 1).trailing_zeros();
    let odd = (n - 1) >> twos;
    bases.iter().all(|&base| {
        let power = (0..=odd.ilog2()).rev().fold(1, |power, bit| {
            times(times(power, power), if odd >> bit & 1 == 1 { base } else { 1 })
        });
        let squares = std::iter::successors(Some(power), |&x| Some(times(x, x)));
        power == 1 || squares.take(twos as usize).any(|x| x == n - 1)
    })
}
