//! CSV in which a user's text stays text when a spreadsheet opens it.

use std::borrow::Cow;
use std::fmt::Display;
use std::io::{self, Write};

use oddsmith::Quantity;

use crate::escape::printable;

/// Writes one line. Any cell that holds a user's text must come from [`text`].
pub fn line(out: &mut dyn Write, cells: &[&dyn Display]) -> io::Result<()> {
    for (index, cell) in cells.iter().enumerate() {
        write!(out, "{}{cell}", if index == 0 { "" } else { "," })?;
    }
    out.write_all(b"\n")
}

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

/// A quantity as the decimal that a spreadsheet can calculate with.
pub fn value(quantity: &Quantity) -> String {
    let text = format!("{:?}", quantity.value());
    text.strip_suffix(".0").map_or(text.clone(), str::to_owned)
}

/// A cell that is empty if there is no value.
pub fn optional(value: Option<impl Display>) -> String {
    value.map_or(String::new(), |value| value.to_string())
}
