//! A board in text.

use std::io::{self, Write};
use std::ops::Range;

pub fn digits(number: impl ToString) -> usize {
    number.to_string().len()
}

/// Draws the squares with X and Y in these ranges, with Y upwards and numbered edges.
pub fn board(
    [xs, ys]: [Range<i64>; 2],
    out: &mut dyn Write,
    square: impl Fn(i64, i64) -> String,
) -> io::Result<()> {
    let row = |y| xs.clone().map(|x| square(x, y)).collect::<Vec<_>>();
    let rows: Vec<(i64, Vec<String>)> = ys.clone().rev().map(|y| (y, row(y))).collect();
    let widest = rows.iter().flat_map(|(_, row)| row).map(|text| text.chars().count()).max();
    let (width, margin) = (widest.unwrap_or(1) + 1, digits(ys.end - 1).max(digits(ys.start)) + 1);
    for (y, row) in &rows {
        let row: String = row.iter().map(|text| format!("{text:>width$}")).collect();
        writeln!(out, "{y:>0$} {row}", margin - 1)?;
    }
    let label_width = digits(xs.end - 1).max(digits(xs.start)) + 1;
    let every = [1, 2, 5, 10, 20].into_iter().find(|every| every * width >= label_width);
    let every = every.map_or(1, |every| if every == 2 { 5 } else { every as i64 });
    let mut labels = String::new();
    for (index, x) in xs.clone().enumerate().filter(|(_, x)| x % every == 0) {
        let room = (margin + (index + 1) * width).saturating_sub(labels.len());
        if room > digits(x) {
            labels += &format!("{x:>room$}");
        }
    }
    writeln!(out, "{labels}")
}
