//! Cells that a spreadsheet has spoiled: dates, failed formulas, formulas without a value.

use super::grid::{Cell, Kind, Row};
use super::numbers::is_number;
use super::words::{FAILURES, MONTHS, fold, is_among};
use crate::error::{Error, Result, brief};

/// Whether text is a spreadsheet's error, as a CSV file keeps it.
pub(super) fn is_failure(text: &str) -> bool {
    match text.strip_prefix('#') {
        Some(name) => {
            let is_shouted = !name.chars().any(char::is_lowercase);
            is_shouted && (name.ends_with(['!', '?']) || is_among(&fold(name), FAILURES))
        }
        None => text.strip_prefix("Err:").is_some_and(|code| code.parse::<u16>().is_ok()),
    }
}

/// Whether text is a date as a CSV file keeps it: `8-Jan`, `08. Jan`, `1月8日`, `2026-01-08`,
/// `1/8/2026`. The last two would pass for formulas.
pub(super) fn is_date(text: &str) -> bool {
    let is_digits =
        |part: &str| matches!(part.len(), 1..=4) && part.bytes().all(|b| b.is_ascii_digit());
    let day = text.split([' ', 'T']).next().unwrap_or_default();
    let is_numeric = ['-', '/', '.'].iter().any(|&mark| {
        let lengths: Vec<_> =
            day.split(mark).map(|part| is_digits(part).then_some(part.len())).take(4).collect();
        matches!(
            lengths[..],
            [Some(4), Some(1 | 2), Some(1 | 2)] | [Some(1 | 2), Some(1 | 2), Some(2 | 4)]
        )
    });
    let parts: Vec<&str> =
        text.split(['-', '/', '.', ' ', ',']).filter(|part| !part.is_empty()).take(4).collect();
    let is_month = |part: &&str| {
        let word = fold(part);
        word.chars().count() <= 4 && is_among(&word.chars().take(3).collect::<String>(), MONTHS)
    };
    let numbers = parts.iter().filter(|part| is_digits(part)).count();
    let is_named = matches!(parts.len(), 2 | 3)
        && numbers + 1 == parts.len()
        && parts.iter().any(is_month)
        && !text.contains(" - ");
    let is_eastern = text.contains(['月', '월'])
        && text.chars().all(|c| c.is_ascii_digit() || "年月日년월일 ".contains(c))
        && text.starts_with(|c: char| c.is_ascii_digit());
    is_numeric || is_named || is_eastern
}

/// Whether text is a long number as a CSV file keeps it: `1.23457E+11`.
pub(super) fn is_shortened(text: &str) -> bool {
    text.split_once("E+")
        .is_some_and(|(digits, power)| power.len() == 2 && digits.contains(['.', ',']))
        && is_number(text)
}

/// The error for a cell of this kind.
fn fault(kind: Kind, text: &str) -> Option<Error> {
    let text = || brief(text);
    Some(match kind {
        Kind::Text | Kind::Number | Kind::Sum => return None,
        Kind::Date => Error::invalid("this cell holds a date: a spreadsheet turns a fraction such as 1/8, or a range such as 1-3, into one")
            .cure("format the cell as Text and type it again, or type =1/8"),
        Kind::Failed => Error::invalid(format!("this cell holds the spreadsheet error `{}`", text()))
            .cure("repair the cell's formula, or type its value"),
        Kind::Unsaved => Error::invalid(format!("the formula `{}` has no saved value", text()))
            .cure("open the file in a spreadsheet, recalculate and save it, or type the value"),
    })
}

/// The text of a cell that holds a name.
pub(super) fn name<'a>(row: Row<'_>, cell: Cell<'a>) -> Result<&'a str> {
    let kind = if is_failure(cell.text) { Kind::Failed } else { cell.kind };
    fault(kind, cell.text).map_or(Ok(cell.text), |error| Err(error.at(&row.place(cell.column))))
}

/// The text of a cell that holds a number or a formula of ours.
pub(super) fn formula<'a>(row: Row<'_>, cell: Cell<'a>) -> Result<&'a str> {
    let kind = match cell.kind {
        Kind::Text if cell.text.starts_with('=') => Kind::Unsaved,
        Kind::Text if is_date(cell.text) => Kind::Date,
        kind => kind,
    };
    name(row, Cell { kind, ..cell })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn dates_are_told_from_formulas() {
        for date in [
            "8-Jan",
            "Jan-28",
            "08. Jan",
            "08-janv",
            "1月8日",
            "2026-01-08",
            "2026/1/8 0:00",
            "1/8/26",
            "08.01.2026",
            "Jan 8, 2026",
        ] {
            assert!(is_date(date), "{date}");
        }
        for formula in ["1/8", "1-3", "1/128/2", "1 - mag", "2d6", "luck-1", "1.250.000", "月"] {
            assert!(!is_date(formula), "{formula}");
        }
    }
}
