//! Numbers as the locales write them: `12,5`, `1.250,5`, `1 250`, `1'250`, `１２．５％`.

use std::borrow::Cow;

use crate::error::{Error, Result, brief};
use crate::number::{Ratio, narrow_char};

/// What the cells of a column, or of a sheet, show about its decimal mark.
#[derive(Clone, Copy, Default)]
pub(super) struct Marks {
    point: bool,
    comma: bool,
}

/// One run of digits and marks.
enum Digits {
    /// Its value in our notation, and the decimal mark that it shows its locale to have.
    Clear(String, Option<char>),
    /// With one mark before three digits, as in `1,250`.
    Doubtful(String, char, String),
}

/// A number in a cell: one run of digits or, in a fraction, two.
pub(super) struct Numeral {
    parts: Vec<Digits>,
    sign: Option<char>,
}

fn is_digits(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

/// The digits of a whole number whose thousands `mark` parts, or that has no marks.
fn ungroup(text: &str, mark: char) -> Option<String> {
    let Some((first, rest)) = text.split_once(mark) else {
        return (text.is_empty() || is_digits(text)).then(|| text.to_owned());
    };
    let is_first = is_digits(first) && first.len() <= 3 && !first.starts_with('0');
    (is_first && rest.split(mark).all(|group| group.len() == 3 && is_digits(group)))
        .then(|| text.replace(mark, ""))
}

impl Digits {
    fn read(text: &str) -> Option<Self> {
        let text = text.trim();
        let unsigned = text.strip_prefix(['-', '+']).unwrap_or(text);
        let sign = if text.starts_with('-') { "-" } else { "" };
        let (mantissa, exponent) =
            unsigned.split_at(unsigned.find(['e', 'E']).unwrap_or(unsigned.len()));
        let has_exponent = exponent
            .get(1..)
            .map(|power| is_digits(power.strip_prefix(['-', '+']).unwrap_or(power)));
        if has_exponent == Some(false) || !mantissa.contains(|c: char| c.is_ascii_digit()) {
            return None;
        }
        let reading = |mark: char, others: [char; 3]| {
            let (whole, fraction) = mantissa.split_once(mark).unwrap_or((mantissa, "0"));
            let whole = others.iter().find_map(|&other| ungroup(whole, other))?;
            let fraction =
                if mantissa.contains(mark) { format!(".{fraction}") } else { String::new() };
            (fraction.is_empty() || is_digits(&fraction[1..]))
                .then(|| format!("{sign}{whole}{fraction}{exponent}"))
        };
        Some(match (reading('.', [',', ' ', '\'']), reading(',', ['.', ' ', '\''])) {
            (Some(point), Some(comma)) if point == comma => Self::Clear(point, None),
            (Some(point), Some(comma)) => {
                let (decimal, mark, whole) =
                    if mantissa.contains('.') { (point, '.', comma) } else { (comma, ',', point) };
                // No program groups the thousands of a number with an exponent.
                if exponent.is_empty() {
                    Self::Doubtful(decimal, mark, whole)
                } else {
                    Self::Clear(decimal, Some(mark))
                }
            }
            (Some(point), None) => Self::Clear(point, Some('.')),
            (None, Some(comma)) => Self::Clear(comma, Some(',')),
            (None, None) => return None,
        })
    }
}

/// A cell's text with the ASCII twins of full-width and typographic characters.
pub(super) fn narrow(text: &str) -> Cow<'_, str> {
    let twin = |c| match c {
        '\u{2009}' => ' ',
        '’' => '\'',
        '。' => '.',
        '﹪' | '٪' => '%',
        '؉' => '‰',
        '؊' => '‱',
        c => narrow_char(c),
    };
    if text.is_ascii() { text.into() } else { text.chars().map(twin).collect::<String>().into() }
}

pub(super) fn is_number(text: &str) -> bool {
    is_digits(text) || Numeral::read(text).is_some()
}

/// About what a cell's number is, where a float will do. A doubtful point is a decimal point.
pub(super) fn rough(text: &str) -> Option<f64> {
    if text.len() < 16 && is_digits(text) {
        return text.parse().ok();
    }
    Numeral::read(text)?.rough('.')
}

impl Numeral {
    /// Whether it is no fraction, and has no sign such as `%`.
    pub(super) fn is_bare(&self) -> bool {
        self.parts.len() == 1 && self.sign.is_none()
    }

    pub(super) fn rough(&self, decimal_mark: char) -> Option<f64> {
        let written = self.written(decimal_mark);
        written.parse().ok().or_else(|| Some(written.parse::<Ratio>().ok()?.to_f64()))
    }

    pub(super) fn has_unit(&self) -> bool {
        self.sign.is_some() || self.parts.len() > 1
    }

    pub(super) fn read(text: &str) -> Option<Self> {
        let text = narrow(text);
        if !text.starts_with(|c: char| c.is_ascii_digit() || "+-.,".contains(c)) {
            return None;
        }
        let sign = text.chars().next_back().filter(|c| matches!(c, '%' | '‰' | '‱'));
        let text = &text[..text.len() - sign.map_or(0, char::len_utf8)];
        let halves = ["/", " in ", " out of "].iter().find_map(|over| text.split_once(over));
        let parts = match halves {
            Some(_) if sign.is_some() => return None,
            Some((above, below)) => vec![Digits::read(above)?, Digits::read(below)?],
            None => vec![Digits::read(text)?],
        };
        Some(Self { parts, sign })
    }

    /// The mark of a part such as `1,250`, if it has one.
    pub(super) fn doubtful_mark(&self) -> Option<char> {
        self.parts.iter().find_map(|part| match part {
            Digits::Doubtful(_, mark, _) => Some(*mark),
            Digits::Clear(..) => None,
        })
    }

    /// In a table file's notation, where the locale's decimal mark is `decimal_mark`.
    pub(super) fn written(&self, decimal_mark: char) -> String {
        let parts = self.parts.iter().map(|part| match part {
            Digits::Doubtful(_, mark, whole) if *mark != decimal_mark => &**whole,
            Digits::Doubtful(text, ..) | Digits::Clear(text, _) => text,
        });
        let mut written = parts.collect::<Vec<_>>().join("/");
        written.extend(self.sign);
        written
    }

    /// The error for a number that nothing decides.
    pub(super) fn two_ways(&self, text: &str) -> Error {
        let mut readings = [self.written('.'), self.written(',')];
        readings.sort_by_key(|reading| reading.contains('.'));
        let [whole, decimal] = readings.map(brief);
        // With a digit more or less, the decimal no longer looks like thousands.
        let end = decimal.find('.').map_or(0, |point| decimal.len().min(point + 4));
        let (number, rest) = decimal.split_at(decimal.floor_char_boundary(end));
        let clear = match number.strip_suffix('0') {
            Some(shorter) => format!("{shorter}{rest}"),
            None => format!("{number}0{rest}"),
        };
        Error::invalid(format!(
            "`{}` could be read two ways: as {whole} or as {decimal}",
            brief(text)
        ))
        .cure(format!(
            "write {whole} or {clear}, or save the sheet as .xlsx with the cell as a number"
        ))
    }
}

impl Marks {
    pub(super) fn showing(decimal_mark: char) -> Self {
        Self { point: decimal_mark == '.', comma: decimal_mark == ',' }
    }

    pub(super) fn observe(&mut self, text: &str) {
        if text.is_ascii() && !text.contains(['.', ',']) {
            return;
        }
        for part in Numeral::read(text).into_iter().flat_map(|numeral| numeral.parts) {
            self.point |= matches!(part, Digits::Clear(_, Some('.')));
            self.comma |= matches!(part, Digits::Clear(_, Some(',')));
        }
    }

    pub(super) fn join(self, other: Self) -> Self {
        Self { point: self.point || other.point, comma: self.comma || other.comma }
    }

    pub(super) fn is_silent(self) -> bool {
        !self.point && !self.comma
    }

    /// The decimal mark, if just one was seen.
    pub(super) fn decimal_mark(self) -> Option<char> {
        (self.point != self.comma).then_some(if self.point { '.' } else { ',' })
    }
}

/// A count, in which `1,250` can only be thousands.
pub(super) fn whole(text: &str) -> Result<u64> {
    if let Ok(whole) = text.parse() {
        return Ok(whole);
    }
    let numeral = Numeral::read(text).filter(|numeral| numeral.sign.is_none());
    let reading = |mark| {
        let value = numeral.as_ref()?.written(mark).parse::<Ratio>().ok()?;
        value.to_string().parse::<u64>().ok()
    };
    match (reading('.'), reading(','), &numeral) {
        (Some(point), Some(comma), Some(numeral)) if point != comma => Err(numeral.two_ways(text)),
        (point, comma, _) => point.or(comma).ok_or_else(|| {
            Error::invalid(format!("`{}` is not a whole number from 0 up", brief(text)))
                .cure("write it like 0, 3 or 1250")
        }),
    }
}

/// The number that a cell stores, if it is one.
pub(super) fn stored(text: &str) -> Option<f64> {
    text.trim().parse().ok().filter(|value: &f64| value.is_finite())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_locale_is_read() {
        for (text, written) in [
            ("12,5", "12.5"),
            ("0,125", "0.125"),
            ("1,250.5", "1250.5"),
            ("1.250,5", "1250.5"),
            ("1.250.000", "1250000"),
            ("1\u{a0}250,5", "1250.5"),
            ("1’250", "1250"),
            ("1250,125", "1250.125"),
            ("1,250E-02", "1.250E-02"),
            ("－１２，５ ％", "-12.5%"),
            ("1 in 128", "1/128"),
            ("1 / 2,5", "1/2.5"),
        ] {
            let numeral = Numeral::read(text).unwrap();
            assert_eq!([numeral.written('.'), numeral.written(',')], [written; 2], "{text}");
        }
        for text in [
            "", "-", ",", "1,2,3", "1,25,000", "1 2", "1.2.3", "1e", "1,250,5", "1/2%", "2d6",
            "1-3",
        ] {
            assert!(Numeral::read(text).is_none(), "{text}");
        }
    }

    #[test]
    fn counts_are_whole() {
        for text in ["1250", "1,250", "1.250", "1 250", "1250.0", "１２５０", "1.25e3"] {
            assert_eq!(whole(text).unwrap(), 1250, "{text}");
        }
        for text in ["1,000", "1.5", "-1", "x", "100%"] {
            assert!(whole(text).is_err(), "{text}");
        }
    }
}
