//! Numbers as sentences and reports write them.

use std::cmp::Ordering;
use std::fmt::Display;

use super::{Ratio, Wide};

/// A whole number with its thousands grouped: `1,000,000`.
pub(crate) fn grouped(whole: impl Display) -> String {
    let mut text = whole.to_string();
    let digits = text.trim_start_matches('-').len();
    let end = text.len();
    for from_end in (3..digits).step_by(3) {
        text.insert(end - from_end, ',');
    }
    text
}

/// A number to so many significant digits, without trailing zeros. A whole part is never cut.
/// A mere bound follows `<` or `>`.
pub(crate) fn rounded(value: impl Into<Wide>, digits: usize) -> String {
    let wide = value.into();
    if wide.is_bound() {
        let sign = if wide.truth.is_lt() { '<' } else { '>' };
        return format!("{sign}{}", rounded(wide.bounding(Ordering::Equal), digits));
    }
    let value = wide.digits;
    if value == 0.0 {
        return "0".into();
    }
    if wide.power != 0 || !(1e-7..1e12).contains(&value.abs()) {
        // Scaling by a power of ten leaves 15 digits true.
        let digits = if wide.power == 0 { digits } else { digits.min(15) };
        let text = format!("{value:.*e}", digits - 1);
        let (mantissa, exponent) = text.split_once('e').unwrap_or((&text, "0"));
        let exponent = exponent.parse().unwrap_or(0) + wide.power;
        return format!("{}e{exponent}", without_trailing_zeros(mantissa));
    }
    let places = (digits as i32 - 1 - value.abs().log10().floor() as i32).max(0) as usize;
    let text = format!("{value:.places$}");
    let text = without_trailing_zeros(&text);
    let (whole, fraction) = text.split_at(text.find('.').unwrap_or(text.len()));
    grouped(whole) + fraction
}

/// A whole number in full, and any other as the shortest decimal that reads back as its float.
/// Beyond floats it has an exponent, unless that would drop a whole number's digits.
pub(crate) fn decimal(number: &Ratio) -> String {
    if number.is_integer() {
        return exactly(number);
    }
    let wide = Wide::from(number);
    if wide.power == 0 { wide.digits.to_string() } else { rounded(wide, 15) }
}

/// A number exactly, for a message that refuses it: a fraction, or beyond floats with an exponent.
pub(crate) fn exactly(number: &Ratio) -> String {
    let wide = Wide::from(number);
    let short = (wide.power != 0).then(|| rounded(wide, 15));
    short.filter(|short| reads_as(short, number)).unwrap_or_else(|| number.to_string())
}

pub(crate) fn reads_as(text: &str, number: &Ratio) -> bool {
    text.parse::<Ratio>().is_ok_and(|read| read == *number)
}

fn without_trailing_zeros(text: &str) -> &str {
    if text.contains('.') { text.trim_end_matches('0').trim_end_matches('.') } else { text }
}

/// A share in percent, to so many significant digits, or to those that tell it from 100%.
pub(crate) fn percent(share: impl Into<Wide>, digits: usize) -> String {
    let points = share.into().times(100.0);
    let mut texts = (digits..=17).map(|digits| rounded(points, digits));
    texts.find(|text| text != "100").unwrap_or("100".into()) + "%"
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_nearest_floats_are_told_from_100_percent() {
        assert_eq!(percent(1.0 + 1e-15, 4), "100.0000000000001%");
    }

    #[test]
    fn only_the_whole_reads_as_100_percent() {
        let shown =
            [1.0, 0.999_999_7, 1.000_000_01, 0.123_456, 25.0].map(|share| percent(share, 4));
        assert_eq!(shown, ["100%", "99.99997%", "100.000001%", "12.35%", "2,500%"]);
    }
}
