//! Numbers as people type them: `0.2`, `20%`, `1/128`, `1e-4`.

use std::str::FromStr;

use dashu_int::UBig;

use super::Ratio;
use crate::budget::MAX_DIGITS;
use crate::error::{Error, Result, brief};

/// How a number was written, which decides whether a table's `out_of` applies to it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Unit {
    Bare,
    /// With `%`, `‰` or `‱`.
    Percent,
    Fraction,
}

/// A number and the way it was written.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Typed {
    pub(crate) value: Ratio,
    pub(crate) unit: Unit,
}

/// The ASCII twin of a full-width or typographic character, as input methods produce them.
pub(crate) fn narrow_char(c: char) -> char {
    match c {
        '\u{ff01}'..='\u{ff5e}' => char::from((u32::from(c) - 0xfee0) as u8),
        '\u{2212}' => '-',
        '\u{2044}' | '\u{2215}' => '/',
        '\u{a0}' | '\u{202f}' | '\u{3000}' => ' ',
        _ => c,
    }
}

pub(crate) fn too_many_digits() -> Error {
    Error::limit(format!("a number would pass the limit of {MAX_DIGITS} digits"))
        .cure("use smaller numbers, or round them")
}

impl Typed {
    /// Reads `text`, which must be one number.
    fn expect(text: &str) -> Result<Self> {
        Self::read(text)?.ok_or_else(|| {
            Error::invalid(format!("`{}` is not a number", brief(text))).cure(
                if text.contains(',') {
                    "use a decimal point and no thousands separators, as in 1250.5"
                } else {
                    "write it like 3, 0.2, 20%, 1/128 or 1e-4"
                },
            )
        })
    }

    /// Reads `text` if the whole of it is one number. The only errors are for a number that is
    /// well written but has no value: one that is too long, or a fraction over 0.
    pub(crate) fn read(text: &str) -> Result<Option<Self>> {
        if !text.is_ascii() && text.chars().any(|c| narrow_char(c) != c) {
            return Self::read(&text.chars().map(narrow_char).collect::<String>());
        }
        let text = text.trim();
        let typed = |value: Option<Ratio>, unit| Ok(value.map(|value| Self { value, unit }));
        for (sign, parts) in [('%', 100), ('‰', 1000), ('‱', 10_000)] {
            if let Some(number) = text.strip_suffix(sign) {
                let value = decimal(number.trim_end())?;
                return typed(value.map(|value| Ratio::new(value, parts)), Unit::Percent);
            }
        }
        let Some((above, below)) = text.split_once('/') else {
            return typed(decimal(text)?, Unit::Bare);
        };
        let Some((above, below)) = decimal(above.trim_end())?.zip(decimal(below.trim_start())?)
        else {
            return Ok(None);
        };
        let value = above.checked_div(&below).ok_or_else(|| {
            Error::invalid(format!("`{}` divides by zero", brief(text)))
                .cure("give the fraction a denominator above 0")
        })?;
        typed(Some(value), Unit::Fraction)
    }
}

/// Digits, which single underscores may group. An empty text has none.
fn digits(text: &str) -> Option<impl Iterator<Item = u8> + Clone + '_> {
    let well_formed = text.is_empty()
        || text
            .split('_')
            .all(|group| !group.is_empty() && group.bytes().all(|b| b.is_ascii_digit()));
    well_formed.then(|| text.bytes().filter(u8::is_ascii_digit))
}

fn split_sign(text: &str) -> (bool, &str) {
    (text.starts_with('-'), text.strip_prefix(['-', '+']).unwrap_or(text))
}

/// `-12.5e-3`, in which every part but one digit is optional.
fn decimal(text: &str) -> Result<Option<Ratio>> {
    let (negative, text) = split_sign(text);
    let (mantissa, exponent) = text.split_once(['e', 'E']).unwrap_or((text, "0"));
    let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
    let (shrinks, exponent) = split_sign(exponent);
    let (Some(whole), Some(fraction), Some(power)) =
        (digits(whole), digits(fraction), digits(exponent))
    else {
        return Ok(None);
    };
    let all = whole.chain(fraction.clone());
    let length = all.clone().count();
    if length == 0 || exponent.is_empty() {
        return Ok(None);
    }
    let append =
        |number: i64, digit: u8| number.saturating_mul(10).saturating_add((digit - b'0').into());
    let power = power.fold(0, append).min(i32::MAX.into());
    let scale = if shrinks { -power } else { power } - fraction.count() as i64;
    let places = scale.unsigned_abs() as usize;
    if length + if scale > 0 { places } else { 0 } > MAX_DIGITS || places >= MAX_DIGITS {
        return Err(too_many_digits());
    }
    let (mantissa, ten_power) = if length <= 18 && places <= 18 {
        (Ratio::from(all.fold(0, append)), Ratio::from(10u64.pow(places as u32)))
    } else {
        let Ok(mantissa) = all.map(char::from).collect::<String>().parse::<UBig>() else {
            return Ok(None);
        };
        (Ratio::from_integer(mantissa), Ratio::from_integer(UBig::from(10u8).pow(places)))
    };
    let size = if scale < 0 { mantissa / ten_power } else { mantissa * ten_power };
    Ok(Some(if negative { -size } else { size }))
}

impl FromStr for Ratio {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        Ok(Typed::expect(text)?.value)
    }
}

/// Reads a float as the shortest decimal that identifies it, so `0.1` is one tenth.
impl TryFrom<f64> for Ratio {
    type Error = Error;

    fn try_from(float: f64) -> Result<Self> {
        format!("{float:e}").parse()
    }
}

/// Anything that gives an exact number: a [`Ratio`], an integer, a float (read as its shortest
/// decimal) or text such as `"35%"`.
pub trait Number: sealed::Number {}

impl<T: sealed::Number> Number for T {}

mod sealed {
    use super::{Ratio, Result};

    pub trait Number {
        /// The value, and whether it was written as a percentage.
        fn read(self) -> Result<(Ratio, bool)>;
    }

    impl<T: Into<Ratio>> Number for T {
        #[inline]
        fn read(self) -> Result<(Ratio, bool)> {
            Ok((self.into(), false))
        }
    }

    impl Number for super::Typed {
        fn read(self) -> Result<(Ratio, bool)> {
            Ok((self.value, self.unit == super::Unit::Percent))
        }
    }

    impl Number for f64 {
        fn read(self) -> Result<(Ratio, bool)> {
            Ok((self.try_into()?, false))
        }
    }

    impl Number for f32 {
        fn read(self) -> Result<(Ratio, bool)> {
            format!("{self:e}").read()
        }
    }

    impl Number for &str {
        fn read(self) -> Result<(Ratio, bool)> {
            Number::read(super::Typed::expect(self)?)
        }
    }

    impl Number for &String {
        fn read(self) -> Result<(Ratio, bool)> {
            self.as_str().read()
        }
    }

    impl Number for String {
        fn read(self) -> Result<(Ratio, bool)> {
            self.as_str().read()
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::ErrorKind;

    #[test]
    fn reads_what_people_type() {
        for (text, exact) in [
            ("0.2", "1/5"),
            (" 20 % ", "1/5"),
            ("1 / 128", "1/128"),
            ("1/2.5", "2/5"),
            ("1e-4", "1/10000"),
            ("+.5E1", "5"),
            ("-5.", "-5"),
            ("1_000", "1000"),
            ("１２．５％", "1/8"),
            ("5‰", "1/200"),
            ("1e-30", "1/1000000000000000000000000000000"),
            ("18446744073709551616", "18446744073709551616"),
        ] {
            assert_eq!(text.parse::<Ratio>().unwrap().to_string(), exact, "{text}");
        }
        assert_eq!(Ratio::try_from(0.1).unwrap(), Ratio::new(1, 10));
    }

    #[test]
    fn refuses_what_is_no_number() {
        for text in
            ["", ".", "%", "1e", "e5", "1,5", "1/0", "1/2/3", "--1", "1__0", "_1", "inf", "1 2"]
        {
            assert_eq!(text.parse::<Ratio>().unwrap_err().kind(), ErrorKind::Invalid, "{text}");
        }
        for text in ["1e100000", "1e-100000", "1e99999999999999999999", &"9".repeat(100_001)] {
            assert_eq!(text.parse::<Ratio>().unwrap_err().kind(), ErrorKind::Limit);
        }
    }
}
