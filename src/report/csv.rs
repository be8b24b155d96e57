//! The cells of CSV. Any that holds a user's text must come from [`text`].

use std::borrow::Cow;
use std::fmt::Display;

use crate::escape::printable;
use crate::number::digits::rounded;
use crate::number::{Quantity, Wide};

/// A user's text as a cell: quoted if it must be, and behind an apostrophe if a spreadsheet
/// would take it for a formula.
pub fn text(text: &str) -> Cow<'_, str> {
    let mut cell = printable(text);
    if cell.trim_start().starts_with(['=', '+', '-', '@', '＝', '＋', '－', '＠', '\'']) {
        cell = format!("'{cell}").into();
    }
    if cell.contains([',', ';', '"']) || cell.trim() != cell {
        cell = format!("\"{}\"", cell.replace('"', "\"\"")).into();
    }
    cell
}

/// A quantity as the decimal that a spreadsheet can calculate with, or with the exponent that it
/// has beyond those.
pub fn value(quantity: &Quantity) -> String {
    if let Some(far) = beyond_floats(quantity) {
        return far;
    }
    let text = format!("{:?}", quantity.value());
    text.strip_suffix(".0").map_or(text.clone(), str::to_owned)
}

/// The decimal of a quantity that is too small or too large for a float.
pub(super) fn beyond_floats(quantity: &Quantity) -> Option<String> {
    let wide =
        (!(1e-299..1e299).contains(&quantity.value().abs())).then(|| Wide::from(quantity))?;
    (wide.power != 0 && !wide.is_bound()).then(|| rounded(wide, 15))
}

/// A game's score: in full if it is whole, and else as a decimal.
pub fn score(score: &crate::number::Ratio) -> String {
    if score.is_integer() { score.to_string() } else { value(&score.clone().into()) }
}

/// An exact fraction as two cells, since a spreadsheet would turn 1/8 into a date.
pub fn fraction(quantity: &Quantity) -> String {
    let cells =
        quantity.exact().map(|exact| format!("{},{}", exact.numerator(), exact.denominator()));
    cells.unwrap_or(",".into())
}

/// A cell that is empty if there is no value.
pub fn optional(value: Option<impl Display>) -> String {
    value.map_or(String::new(), |value| value.to_string())
}

/// The same for a quantity's [`value`].
pub fn optional_value(quantity: Option<&Quantity>) -> String {
    quantity.map_or(String::new(), value)
}
