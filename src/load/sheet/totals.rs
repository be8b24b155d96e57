//! Rows that only add up the others.

use super::body::share;
use super::grid::{Kind, Row};
use super::notes::Notes;
use super::numbers::is_number;
use super::values::{Key, Values};
use super::words::{is_named_total, is_total};
use crate::error::{Error, Result, brief};
use crate::number::{Typed, Unit};

/// What chances come to when they are complete.
const WHOLES: [f64; 4] = [1.0, 100.0, 1000.0, 10_000.0];

/// A sum of cells. It only tells a total row from another, so floats will do.
#[derive(Clone, Copy, Default)]
struct Sum {
    value: f64,
    /// How far rounding to the digits shown can have moved it.
    slack: f64,
    rows: usize,
    has_formula: bool,
}

impl Sum {
    /// One cell, which is in a table file's notation.
    fn of(text: &str) -> Self {
        let Ok(Some(Typed { value, unit })) = Typed::read(text) else {
            return Self { rows: 1, has_formula: true, ..Self::default() };
        };
        let places = text
            .split_once('.')
            .map(|(_, after)| after.bytes().take_while(u8::is_ascii_digit).count());
        let places = if unit == Unit::Percent { Some(places.unwrap_or(0) + 2) } else { places };
        let slack = places.map_or(0.0, |places| 0.5 / 10f64.powi(places as i32));
        Self { value: value.to_f64(), slack, rows: 1, has_formula: false }
    }

    fn add(&mut self, other: Self) {
        self.value += other.value;
        self.slack += other.slack;
        self.rows += other.rows;
        self.has_formula |= other.has_formula;
    }

    fn is_near(self, value: f64, slack: f64) -> bool {
        !self.has_formula && (self.value - value).abs() <= slack + 1e-11 * value.abs()
    }
}

/// The sums that a total row could show, for the chances and for the weights.
#[derive(Default)]
pub(super) struct Totals {
    since_total: [Sum; 2],
    table: [Sum; 2],
    sheet: [Sum; 2],
}

impl Totals {
    pub(super) fn start_table(&mut self) {
        (self.since_total, self.table) = Default::default();
    }

    fn cells<'a>(row: Row<'a>, values: &Values<'a>) -> [Sum; 2] {
        // A cell's fault is reported when the row is read, if it is.
        [Key::Chance, Key::Weight].map(|key| {
            match values.formula(row, key, &mut Notes::default()) {
                Ok(Some(written)) => Sum::of(&written.text),
                Ok(None) => Sum::default(),
                Err(_) => Sum::of(""),
            }
        })
    }

    pub(super) fn add<'a>(&mut self, row: Row<'a>, values: &Values<'a>) {
        for (column, cell) in Self::cells(row, values).into_iter().enumerate() {
            for sums in [&mut self.since_total, &mut self.table, &mut self.sheet] {
                sums[column].add(cell);
            }
        }
    }

    /// Whether a row could be a total, before any sum is taken.
    pub(super) fn is_candidate<'a>(row: Row<'a>, values: &Values<'a>) -> bool {
        let outcome = values.cell(row, Key::Outcome);
        !values.grid.is_rewritten()
            && matches!(values.cell(row, Key::Then).text, "" | "0")
            && (outcome.is_empty() || is_named_total(outcome.text))
    }

    /// Whether a candidate is a total. `is_last` says that it ends its table.
    pub(super) fn judge<'a>(
        &mut self,
        row: Row<'a>,
        is_last: bool,
        values: &Values<'a>,
        notes: &mut Notes,
    ) -> Result<bool> {
        let (outcome, share) = (values.cell(row, Key::Outcome), share(values.header, row));
        let is_weight = !values.cell(row, Key::Weight).is_empty();
        let column = usize::from(is_weight);
        let own = Self::cells(row, values)[column];
        let sums = [self.since_total[column], self.table[column], self.sheet[column]];
        let labels =
            || row.cells().filter(|cell| outcome.is_empty() || cell.column == outcome.column);
        let is_named = labels().any(|cell| is_named_total(cell.text));
        // An outcome such as `Total Recall` is a total only if it sums several rows.
        let is_labelled = is_named && (outcome.is_empty() || is_total(outcome.text));
        let is_total = if is_named {
            // A total may be shown in percent under chances that are not, or the other way round.
            let shows = |sum: &Sum, scale: f64| {
                sum.is_near(own.value * scale, sum.slack + own.slack * scale)
            };
            let scales: &[f64] = if is_labelled && !is_weight {
                &[1.0, 0.01, 100.0, 1000.0, 10_000.0]
            } else {
                &[1.0]
            };
            let least = if is_labelled { 1 } else { 2 };
            let is_sum = sums
                .iter()
                .any(|sum| sum.rows >= least && scales.iter().any(|&scale| shows(sum, scale)));
            let is_unknown = own.rows == 0
                || own.has_formula && (share.kind != Kind::Text || is_number(share.text))
                || sums[1].has_formula && is_last
                || share.text.starts_with('=');
            if is_labelled && !is_sum && !is_unknown {
                let said = format!(
                    "looks like a total, but the rows above it come to {}, not {}",
                    shown(sums[1].value, share.text),
                    brief(share.text)
                );
                if is_last && sums[1].rows > 0 || outcome.is_empty() {
                    return Err(Error::invalid(format!("this row {said}"))
                        .cure("correct the total or delete the row; an outcome of this name must not come last")
                        .at(&row.place(share.column)));
                }
                notes.say(format!("kept row {} as an outcome: it {said}", row.index() + 1));
            }
            is_sum || is_labelled && is_unknown
        } else {
            let sum = sums.into_iter().find(|sum| {
                sum.rows >= 2 && own.rows == 1 && own.value > 0.0 && sum.is_near(own.value, 0.0)
            });
            let is_whole =
                |sum: Sum, parts: f64| WHOLES.iter().any(|whole| sum.is_near(whole / parts, 0.0));
            match sum {
                None => false,
                Some(_) if share.kind == Kind::Sum => true,
                Some(_) if !is_last => false,
                Some(sum) if !is_weight && is_whole(sum, 1.0) => true,
                Some(sum)
                    if sum.rows == sums[1].rows
                        && (is_whole(sum, 2.0) || !is_weight && sum.value < 0.5) =>
                {
                    notes.say(format!(
                        "kept row {} as a chance of nothing; if it is a total, write Total in it",
                        row.index() + 1
                    ));
                    false
                }
                Some(_) => {
                    return Err(Error::invalid("this row has no outcome and sums the rows above it: it could be a total, or a chance of nothing")
                        .cure("write Total in it, or move it up if it is a chance of nothing")
                        .at(&row.place(share.column)));
                }
            }
        };
        if is_total {
            notes.skip(row, "total");
            self.since_total = Default::default();
        }
        Ok(is_total)
    }
}

/// A sum in the manner of the cell that it is compared with.
fn shown(sum: f64, like: &str) -> String {
    let (value, sign) = if like.ends_with('%') { (sum * 100.0, "%") } else { (sum, "") };
    format!("{}{sign}", (value * 1e9).round() / 1e9)
}

/// Whether a table's chances are just its weights' shares, worked out in some unit and rounded.
pub(super) fn chances_restate_weights<'a>(rows: &[Row<'a>], values: &Values<'a>) -> bool {
    let cells: Vec<[Sum; 2]> = rows.iter().map(|&row| Totals::cells(row, values)).collect();
    let total: f64 = cells.iter().map(|[_, weight]| weight.value).sum();
    WHOLES.iter().any(|whole| {
        cells.iter().all(|[chance, weight]| {
            let slack = if chance.slack == 0.0 && *whole > 1.0 { 0.5 } else { chance.slack };
            weight.rows == 1
                && !weight.has_formula
                && chance.is_near(weight.value / total * whole, slack)
        })
    })
}
