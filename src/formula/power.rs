//! `^` and `pow`, in whole-number arithmetic, so that they are the same on every machine.

use dashu_base::{BitTest, SquareRoot, UnsignedAbs};
use dashu_int::UBig;

use crate::error::{Error, Result, brief};
use crate::number::{MAX_BITS, Ratio, too_many_digits};

const MAX_DECIMALS: usize = 1000;
/// The precision past which narrowing down an irrational power takes seconds.
const MAX_PRECISION: usize = 16_384;

/// `base ^ exponent`.
pub(super) fn whole(base: &Ratio, exponent: &Ratio) -> Result<Ratio> {
    if !exponent.is_integer() {
        return Err(Error::invalid(format!("`^` takes whole exponents, not {}", brief(exponent)))
            .cure("write pow(x, y, decimals), which rounds down"));
    }
    if base.is_zero() && exponent.is_negative() {
        return Err(division_by_zero());
    }
    if base.bits() == 1 {
        // The powers of 0, 1 and -1 repeat.
        let is_odd = !Ratio::new(exponent, 2).is_integer();
        return Ok(if exponent.is_zero() {
            Ratio::ONE
        } else if is_odd {
            base.clone()
        } else {
            base.abs()
        });
    }
    let fits = |times: &i64| {
        (base.bits() as u128 - 1) * u128::from(times.unsigned_abs()) <= MAX_BITS as u128
    };
    let times = exponent.to_i64().filter(fits).ok_or_else(too_many_digits)?;
    let size = Ratio::from_big(base.big().pow(times.abs() as isize));
    Ok(if times < 0 { Ratio::ONE / size } else { size })
}

/// `pow(base, exponent, decimals)`, rounded down.
pub(super) fn any(base: &Ratio, exponent: &Ratio, decimals: &Ratio) -> Result<Ratio> {
    let places = decimals.to_i64().and_then(|places| usize::try_from(places).ok());
    let Some(places) = places.filter(|&places| places <= MAX_DECIMALS) else {
        return Err(Error::invalid(format!("`pow` cannot round to {} decimals", brief(decimals)))
            .cure(format!("give a whole number from 0 to {MAX_DECIMALS}")));
    };
    if base.is_negative() && !exponent.is_integer() {
        let (base, exponent) = (brief(base), brief(exponent));
        return Err(Error::invalid(format!("{base} to the power {exponent} is not a real number"))
            .cure("keep the base at 0 or above, as in pow(max(0, x), y, 6)"));
    }
    let scale = UBig::from(10u8).pow(places);
    let exact = root(base, &exponent.denominator()).map(|root| whole(&root, &exponent.numerator()));
    let scaled = match exact {
        Some(Ok(exact)) => (exact * Ratio::from_integer(scale.clone())).floor(),
        Some(Err(error)) if *base <= Ratio::ZERO => return Err(error),
        _ => Ratio::from_integer(narrow_down(base, exponent, &scale)?),
    };
    Ok(scaled / Ratio::from_integer(scale))
}

/// The root of that degree, if it is rational.
fn root(base: &Ratio, degree: &Ratio) -> Option<Ratio> {
    if *degree == Ratio::ONE || base.bits() == 1 {
        return Some(base.clone());
    }
    let degree = usize::try_from(degree.to_i64()?).ok().filter(|&degree| degree < base.bits())?;
    let exact = |part: UBig| Some(part.nth_root(degree)).filter(|root| root.pow(degree) == part);
    let (above, below) = base.big().into_owned().into_parts();
    Some(Ratio::from_parts(exact(above.unsigned_abs())?, exact(below)?))
}

/// `floor(base^exponent * scale)` for a positive base and a power that is no short decimal, which
/// bounds of enough precision therefore settle.
fn narrow_down(base: &Ratio, exponent: &Ratio, scale: &UBig) -> Result<UBig> {
    let shrinks = (*base < Ratio::ONE) != exponent.is_negative();
    let base = if *base < Ratio::ONE { Ratio::ONE / base } else { base.clone() };
    let mut precision = 96 + scale.bit_len() + exponent.floor().bits();
    while precision <= MAX_PRECISION {
        let bound = |up| fixed_power(&base, &exponent.abs(), precision, up);
        let scaled = |power: UBig| {
            if shrinks { (scale << precision) / power } else { (power * scale) >> precision }
        };
        let Some(low) = bound(0) else {
            return if shrinks { Ok(UBig::ZERO) } else { Err(too_long()) };
        };
        let low = scaled(low);
        if bound(1).is_some_and(|high| scaled(high) == low) || (shrinks && low.is_zero()) {
            return Ok(low);
        }
        precision *= 2;
    }
    Err(too_long())
}

#[cold]
pub(super) fn division_by_zero() -> Error {
    Error::invalid("division by zero").cure("guard it, as in if(x == 0, 0, 1 / x)")
}

fn too_long() -> Error {
    Error::limit(format!("this power passes the limit of {MAX_PRECISION} bits of precision"))
        .cure("use smaller numbers or fewer decimals")
}

/// A lower (`up` = 0) or upper (1) bound on `base^exponent * 2^precision`, for a base above 1,
/// unless that is too large. Each binary place of the exponent is one more square root.
fn fixed_power(base: &Ratio, exponent: &Ratio, precision: usize, up: u8) -> Option<UBig> {
    let fixed =
        |x: &Ratio| (x.big().numerator().unsigned_abs() << precision) / x.big().denominator() + up;
    let times = |a: &UBig, b: &UBig| ((a * b) >> precision) + up;
    let (mut root, exponent) = (fixed(base), fixed(exponent));
    let mut power = UBig::ONE << precision;
    for place in (precision..exponent.bit_len()).rev() {
        power = times(&power, &power);
        if exponent.bit(place) {
            power = times(&power, &root);
        }
        if power.bit_len() > precision + MAX_PRECISION {
            return None;
        }
    }
    for place in (exponent.trailing_zeros().unwrap_or(precision)..precision).rev() {
        root = (root << precision).sqrt() + up;
        if exponent.bit(place) {
            power = times(&power, &root);
        }
    }
    Some(power)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn pow_is_the_greatest_decimal_whose_power_is_not_too_large() {
        let unit = Ratio::new(1, 1_000_000);
        for base in
            ["2", "0.3", "1000", "1.0001", "8", "4/9", "1e-9"].map(|x| x.parse::<Ratio>().unwrap())
        {
            for (p, q) in [(1, 2), (2, 3), (-1, 3), (7, 5), (-3, 2), (123, 100), (3, 1)] {
                let result = any(&base, &Ratio::new(p, q), &6.into()).unwrap();
                let target = whole(&base, &p.into()).unwrap();
                assert!(whole(&result, &q.into()).unwrap() <= target, "{base}^({p}/{q})");
                assert!(whole(&(result + &unit), &q.into()).unwrap() > target, "{base}^({p}/{q})");
            }
        }
    }

    #[test]
    fn pow_takes_exponents_too_long_for_exact_powers() {
        let pow = |x: &str, y: &str| any(&x.parse().unwrap(), &y.parse().unwrap(), &9.into());
        assert_eq!(
            format!("{:.9}", pow("1.000000000000000000001", "1e21").unwrap()),
            "2.718281828"
        );
        assert_eq!(format!("{:.9}", pow("10", "0.301029995664").unwrap()), "2.000000000");
        assert_eq!(pow("0.5", "1e18").unwrap(), Ratio::ZERO);
        assert_eq!(pow("2", "1e18").unwrap_err().kind(), crate::ErrorKind::Limit);
    }
}
