//! Columns, numbers and bars for a person at a terminal.

use std::fmt::{self, Display};
use std::io::{self, Write};

use unicode_width::UnicodeWidthStr;

use crate::budget::Progress;
use crate::escape::printable;
use crate::number::digits::percent;
pub(crate) use crate::number::digits::{decimal, grouped, rounded};
use crate::number::{Quantity, Ratio};

/// A report's first line, and the gap below it. It may hold any text.
pub fn heading(out: &mut dyn Write, title: &str) -> io::Result<()> {
    writeln!(out, "{}\n", printable(title))
}

/// A table whose columns line up, with wide characters too. Its cells may hold any text.
pub struct Columns {
    flush_right: Vec<bool>,
    /// Each with a tab after each cell, which no cell can hold.
    lines: Vec<Box<str>>,
    /// Those of the cells below the headings.
    widths: Vec<usize>,
}

impl Columns {
    /// Starts with the headings. One that begins with `>` has its column flush right.
    pub fn new(headings: &[impl AsRef<str>]) -> Self {
        let headings = || headings.iter().map(AsRef::as_ref);
        let flush_right = headings().map(|heading| heading.starts_with('>')).collect();
        let mut columns = Self { flush_right, lines: Vec::new(), widths: Vec::new() };
        columns.row(headings().map(|heading| heading.strip_prefix('>').unwrap_or(heading)));
        columns.widths = vec![0; columns.flush_right.len()];
        columns
    }

    pub fn row(&mut self, cells: impl IntoIterator<Item: AsRef<str>>) {
        // One very long name should not push every other line's figures out of sight.
        const WIDEST: usize = 60;
        let mut line = String::with_capacity(128);
        for (column, cell) in cells.into_iter().enumerate() {
            let cell = printable(cell.as_ref());
            if let Some(widest) = self.widths.get_mut(column).filter(|widest| **widest < cell.len())
            {
                *widest = width(&cell).min(WIDEST).max(*widest);
            }
            line.extend([&cell, "\t"]);
        }
        self.lines.push(line.as_str().into());
    }

    /// Writes the table, less any column in which only the heading has text.
    pub fn write(&self, out: &mut dyn Write) -> io::Result<()> {
        let headings = self.lines[0].split_terminator('\t').map(width);
        let widths = self.widths.iter().zip(headings);
        let widths: Vec<_> =
            widths.map(|(&cells, own)| (cells > 0).then(|| cells.max(own))).collect();
        let mut text = String::new();
        for line in &self.lines {
            text.clear();
            for (column, cell) in line.split_terminator('\t').enumerate() {
                let Some(whole) = widths[column] else { continue };
                let padding = whole.saturating_sub(width(cell));
                let before = if self.flush_right[column] { padding } else { 0 };
                text.extend(std::iter::repeat_n(' ', before));
                text.push_str(cell);
                text.extend(std::iter::repeat_n(' ', padding - before + 3));
            }
            writeln!(out, "{}", text.trim_end())?;
        }
        Ok(())
    }
}

/// The columns that printable text fills.
fn width(text: &str) -> usize {
    if text.is_ascii() { text.len() } else { text.width() }
}

/// A count with its thousands grouped or, if that would fill the line, rounded.
pub fn whole(count: &Ratio) -> String {
    let digits = count.to_string();
    if digits.len() <= 15 {
        grouped(digits)
    } else {
        format!("{}.{}e{}", &digits[..1], &digits[1..4], digits.len() - 1)
    }
}

/// A chance in percent. Only 0 is shown as `0.0%`, and only certainty as `100.0%`.
pub fn probability(chance: &Quantity) -> String {
    let value = chance.value();
    let is_exactly = |whole| chance.exact().is_some_and(|exact| exact.to_i64() == Some(whole));
    if (0.999_995..=1.0).contains(&value) && !is_exactly(1) {
        return ">99.999%".into();
    }
    let text = percent(chance, if value >= 0.1 { 5 } else { 4 });
    if text.contains(['.', 'e']) { text } else { text.replace('%', ".0%") }
}

/// The exact fraction, if there is one that is short enough to read.
pub fn fraction(quantity: &Quantity) -> String {
    quantity.exact().filter(|exact| exact.bits() <= 40).map_or(String::new(), ToString::to_string)
}

/// Such as ` (1/3)`, to follow a rounded figure that is a short fraction.
pub fn exactly(quantity: &Quantity) -> String {
    let exact = fraction(quantity);
    if exact.contains('/') { format!(" ({exact})") } else { String::new() }
}

pub fn is_zero(quantity: &Quantity) -> bool {
    quantity.exact().is_some_and(Ratio::is_zero)
}

/// A cell that is empty unless it `is_shown`.
pub fn cell_if(is_shown: bool, cell: impl FnOnce() -> String) -> String {
    if is_shown { cell() } else { String::new() }
}

/// A bar of which a share of 1 is twenty blocks. A share above 0 always shows.
pub fn bar(share: f64) -> String {
    match (share.clamp(0.0, 1.0) * 20.0).round() as usize {
        0 if share > 0.0 => "▏".into(),
        blocks => "█".repeat(blocks),
    }
}

/// `star = 12, drops = 0`.
pub fn variables<'a>(state: impl Iterator<Item = (&'a str, i64)>) -> String {
    state.map(|(name, value)| format!("{name} = {value}")).collect::<Vec<_>>().join(", ")
}

/// `1 roll`, `2 rolls`.
pub fn counted(count: impl Display, noun: &str) -> String {
    let count = grouped(count);
    format!("{count} {noun}{}", if count == "1" { "" } else { "s" })
}

/// The stage and its units so far, such as `finding states: 12,000`.
impl Display for Progress {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {}", self.stage(), grouped(self.done()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn percentages_never_round_to_nothing_or_to_certainty() {
        let shown = |text: &str| probability(&text.parse::<Ratio>().unwrap().into());
        assert_eq!(shown("0.7"), "70.0%");
        assert_eq!(shown("27/160"), "16.875%");
        assert_eq!(shown("1e-30"), "1e-28%");
        assert_eq!(shown("1e-400"), "1e-398%");
        assert_eq!(shown("0.9999999"), ">99.999%");
        assert_eq!([shown("0"), shown("1")], ["0.0%", "100.0%"]);
    }

    #[test]
    fn columns_line_up_with_wide_names() {
        let mut columns = Columns::new(&["outcome", ">n", "unused"]);
        columns.row(["长剑", "10", ""]);
        columns.row(["\x1b", "1,000", ""]);
        let mut out = Vec::new();
        columns.write(&mut out).unwrap();
        assert_eq!(
            String::from_utf8(out).unwrap(),
            "outcome       n\n长剑         10\n\\u{1b}    1,000\n"
        );
    }
}
