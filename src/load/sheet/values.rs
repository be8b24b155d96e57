//! The cells of a table's row, rewritten as a table file would have them.

use super::faults;
use super::grid::{Cell, Grid, Kind, Row};
use super::header::Header;
use super::notes::Notes;
use super::numbers::{Marks, Numeral, narrow};
use super::steps;
use super::words::{
    MISSING, REST, TRUTHS, composed, fold, is_among, is_named_total, is_total, names_of,
};
use crate::error::{Error, Result, brief};
use crate::message::{message, setting};
use crate::number::Ratio;
use crate::table::{Mode, Written};

/// The fields of a sheet of tables, in the order of [`TABLE_FIELDS`](super::words::TABLE_FIELDS).
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Key {
    Outcome,
    Then,
    Chance,
    Weight,
    When,
    Count,
    CountMin,
    CountMax,
    Damage,
    Value,
    Table,
    Mode,
    OutOf,
    Was,
    Allow,
    Do,
    Family,
    Label,
    NoRepeats,
    Picks,
    NoDrop,
}

impl Key {
    /// A row that has none of these is about its table.
    pub(super) const OF_ROWS: [Self; 10] = [
        Self::Outcome,
        Self::Then,
        Self::Chance,
        Self::Weight,
        Self::When,
        Self::Count,
        Self::CountMin,
        Self::CountMax,
        Self::Damage,
        Self::Value,
    ];

    pub(super) const NUMERIC: [Self; 8] = [
        Self::Chance,
        Self::Weight,
        Self::Count,
        Self::CountMin,
        Self::CountMax,
        Self::Damage,
        Self::Value,
        Self::OutOf,
    ];

    pub(super) fn of<'g>(self, header: &Header, row: Row<'g>) -> Cell<'g> {
        header.cell(row, self as usize)
    }
}

/// Reads the cells of one sheet.
pub(super) struct Values<'a> {
    pub(super) grid: &'a Grid,
    pub(super) header: &'a Header,
    /// By field, as its own column shows them or else the whole sheet.
    marks: Vec<Marks>,
    /// Whether ids were saved as floats, as `2001.0`.
    has_float_ids: bool,
}

/// A mode by the name that a table file has for it. One that we do not know is left to the checker.
pub(super) fn mode_named(text: &str) -> &str {
    let word = fold(text);
    let mode = Mode::ALL.into_iter().find(|&mode| is_among(&word, names_of(mode)));
    mode.map_or(text, |mode| mode.name())
}

pub(super) fn is_dash(text: &str) -> bool {
    matches!(text, "-" | "–" | "—" | "－")
}

/// The ends of `1-3`, `1~3` or `5%-10%`, which as a formula would be a subtraction. What is left
/// of a whole, as in `1-30%` or `100% - 1/8`, is no range.
fn range(text: &str) -> Option<[Ratio; 2]> {
    let text = narrow(text);
    let (mark, (low, high)) = ["-", "~", "–", "〜", "..", " to "]
        .into_iter()
        .find_map(|mark| Some((mark, text.split_once(mark)?)))?;
    // Only a complement is plainly a subtraction, and even `1-3%` may be from 1% to 3%.
    let may_share_unit = !low.contains(['%', '‰', '‱']) && high.contains(['%', '‰', '‱']);
    let (low, high): (Ratio, Ratio) = low.parse().ok().zip(high.parse().ok())?;
    let is_difference =
        mark == "-" && !may_share_unit && low == Ratio::ONE && high < low && !high.is_zero();
    (!is_difference).then_some([low, high])
}

/// The decimal mark of a column of numbers such as `1,750`, if its totals add up by only one.
fn decimal_mark(header: &Header, rows: &[Row<'_>], key: Key) -> Option<char> {
    let numeral = |row: Row<'_>| Numeral::read(key.of(header, row).text);
    let is_doubtful = |&row: &Row<'_>| {
        let cell = key.of(header, row);
        cell.kind == Kind::Text
            && cell.text.contains(['.', ',', '，', '．'])
            && numeral(row).is_some_and(|numeral| numeral.doubtful_mark().is_some())
    };
    if !rows.iter().any(is_doubtful) {
        return None;
    }
    let adds_up = |mark: char| {
        // Since the last total, in the table, and in the sheet.
        let (mut sums, mut table, mut totals) = ([0.0; 3], "", 0);
        for &row in rows {
            let is_text = key.of(header, row).kind == Kind::Text;
            let Some(value) =
                numeral(row).and_then(|it| it.rough(if is_text { mark } else { '.' }))
            else {
                continue;
            };
            let (name, outcome) =
                (Key::Table.of(header, row).text, Key::Outcome.of(header, row).text);
            if is_total(outcome)
                || outcome.is_empty() && row.cells().any(|cell| is_named_total(cell.text))
            {
                if !sums.iter().any(|sum: &f64| (sum - value).abs() <= 1e-9 * value.abs()) {
                    return false;
                }
                (sums[0], totals) = (0.0, totals + 1);
                continue;
            }
            if !["", table].contains(&name) {
                (sums[0], sums[1], table) = (0.0, 0.0, name);
            }
            sums.iter_mut().for_each(|sum| *sum += value);
        }
        totals > 0
    };
    let (point, comma) = (adds_up('.'), adds_up(','));
    (point != comma).then_some(if point { '.' } else { ',' })
}

impl<'a> Values<'a> {
    pub(super) fn new(grid: &'a Grid, header: &'a Header, rows: &[Row<'a>]) -> Self {
        let texts = |key: Key| {
            let rows = if header.columns[key as usize].is_some() { rows } else { &[] };
            rows.iter()
                .map(move |&row| key.of(header, row))
                .filter(|cell| cell.kind == Kind::Text)
                .map(|cell| cell.text)
        };
        let mut marks = vec![Marks::default(); header.columns.len()];
        for key in Key::NUMERIC {
            texts(key).for_each(|text| marks[key as usize].observe(text));
        }
        for key in [Key::Chance, Key::Weight] {
            if marks[key as usize].is_silent() && header.has(key as usize) && !grid.is_rewritten() {
                let shown = decimal_mark(header, rows, key);
                marks[key as usize] = shown.map_or(Marks::default(), Marks::showing);
            }
        }
        let all = marks.iter().fold(Marks::default(), |all, &marks| all.join(marks));
        marks.iter_mut().filter(|marks| marks.is_silent()).for_each(|marks| *marks = all);
        let is_float = |name: &&str| {
            name.contains('.') && name.bytes().all(|byte| byte.is_ascii_digit() || byte == b'.')
        };
        let mut floats =
            [Key::Outcome, Key::Then, Key::Table].into_iter().flat_map(texts).filter(is_float);
        let has_float_ids =
            floats.all(|name| name.ends_with(".0") && name.matches('.').count() == 1);
        Self { grid, header, marks, has_float_ids }
    }

    /// What some cells show about their decimal mark.
    pub(super) fn marks_of(cells: impl Iterator<Item = Cell<'a>>) -> Marks {
        let mut marks = Marks::default();
        cells.filter(|cell| cell.kind == Kind::Text).for_each(|cell| marks.observe(cell.text));
        marks
    }

    /// Goes by `others` where the sheet's own cells show nothing.
    pub(super) fn or_marks(mut self, others: Marks) -> Self {
        self.marks.iter_mut().filter(|marks| marks.is_silent()).for_each(|marks| *marks = others);
        self
    }

    pub(super) fn has(&self, key: Key) -> bool {
        self.header.columns[key as usize].is_some()
    }

    pub(super) fn cell(&self, row: Row<'a>, key: Key) -> Cell<'a> {
        key.of(self.header, row)
    }

    /// A name, or none for an empty cell.
    pub(super) fn name(&self, row: Row<'a>, key: Key) -> Result<Option<Written>> {
        let cell = self.cell(row, key);
        let text = faults::name(row, cell)?;
        if cell.kind == Kind::Text && faults::is_shortened(text) {
            return Err(Error::invalid(format!(
                "the id `{}` has lost digits: a spreadsheet shortens long numbers so",
                brief(text)
            ))
            .cure("format the column as Text, type the ids again and save")
            .at(&row.place(cell.column)));
        }
        let id =
            text.strip_suffix(".0").filter(|id| self.has_float_ids && id.parse::<u64>().is_ok());
        Ok((!text.is_empty())
            .then(|| Written::at(composed(id.unwrap_or(text)), row.place(cell.column))))
    }

    /// Names between commas, semicolons, bars or line ends.
    pub(super) fn names(&self, row: Row<'a>, key: Key) -> Result<Vec<Written>> {
        let Some(Written { text, place }) = self.name(row, key)? else { return Ok(vec![]) };
        let names = text.split([',', ';', '|', '\n', '，', '；', '、']).map(str::trim);
        let names = names.filter(|name| !name.is_empty() && !is_dash(name));
        Ok(names.map(|name| Written { text: name.to_owned(), place: place.clone() }).collect())
    }

    /// The steps of a row's `do`.
    pub(super) fn steps(&self, row: Row<'a>) -> Result<Vec<Written>> {
        let Some(Written { text, place }) = self.word(row, Key::Do)? else { return Ok(vec![]) };
        Ok(steps::split(&text)
            .into_iter()
            .map(|text| Written { text, place: place.clone() })
            .collect())
    }

    /// A cell's text, or none if it is empty or a dash.
    pub(super) fn word(&self, row: Row<'a>, key: Key) -> Result<Option<Written>> {
        let cell = self.cell(row, key);
        let text = Some(faults::name(row, cell)?).filter(|text| !text.is_empty() && !is_dash(text));
        Ok(text.map(|text| Written::at(composed(text), row.place(cell.column))))
    }

    /// A number or a formula, or none for an empty cell or a dash.
    pub(super) fn formula(
        &self,
        row: Row<'a>,
        key: Key,
        notes: &mut Notes,
    ) -> Result<Option<Written>> {
        let cell = self.cell(row, key);
        if cell.is_empty() || is_dash(cell.text) {
            return Ok(None);
        }
        let place = row.place(cell.column);
        let text = if key == Key::Chance
            && let Some(as_chance) = row.as_chance(cell.column)
        {
            as_chance.applied_to(cell.text).map_err(|error| error.at(&place))?
        } else if matches!(cell.kind, Kind::Number | Kind::Sum)
            || cell.kind == Kind::Text && cell.text.bytes().all(|byte| byte.is_ascii_digit())
        {
            cell.text.to_owned()
        } else {
            self.rewrite(row, cell, key, notes).map_err(|error| error.at(&place))?
        };
        Ok(Some(Written::at(text, place)))
    }

    fn rewrite(&self, row: Row<'a>, cell: Cell<'a>, key: Key, notes: &mut Notes) -> Result<String> {
        let unpriced = if key == Key::Value {
            cell.text.trim_matches(['$', '€', '£', '¥', '￥', '元']).trim()
        } else {
            cell.text
        };
        if let Some(numeral) = Numeral::read(unpriced).filter(|_| cell.kind == Kind::Text) {
            let written = numeral.written(self.decimal_mark(&numeral, cell, key, notes)?);
            let is_count = matches!(key, Key::Count | Key::CountMin | Key::CountMax);
            if is_count
                && cell.text.contains([',', '，'])
                && written.parse::<Ratio>().is_ok_and(|count| !count.is_integer())
            {
                return Err(Error::invalid(format!(
                    "the count `{}` could be a decimal or a range",
                    brief(cell.text)
                ))
                .cure("write a whole number, or a range such as 1~3"));
            }
            return Ok(written);
        }
        let text = faults::formula(row, cell)?;
        let word = fold(text);
        if let Some([low, high]) = range(text) {
            if matches!(key, Key::Count | Key::Damage)
                && low.is_integer()
                && high.is_integer()
                && low <= high
            {
                notes.say(format!(
                    "read ranges in column {} as any whole number in them, each as likely",
                    self.label(cell)
                ));
                return Ok(format!("uniform({low}, {high})"));
            }
            return Err(Error::invalid(format!("`{}` could be a range or a subtraction", brief(text))).cure("write one number, or put a subtraction in brackets; a count may be a range such as 1-3"));
        }
        let is_word = text.chars().all(char::is_alphabetic);
        let truth = TRUTHS.iter().find(|(_, words)| is_word && is_among(&word, words));
        if let Some((truth, _)) = truth.filter(|_| key == Key::When) {
            return Ok((*truth).to_owned());
        }
        if word.is_empty() || truth.is_some() || is_among(&word, MISSING) {
            return Err(Error::invalid(format!("`{}` is not a number", brief(text)))
                .cure("write it like 3, 0.2, 20% or 1/128"));
        }
        let is_rest = key == Key::Chance && is_word && is_among(&word, REST);
        Ok(if is_rest { "rest" } else { text }.to_owned())
    }

    /// The decimal mark to read a number by.
    fn decimal_mark(
        &self,
        numeral: &Numeral,
        cell: Cell<'a>,
        key: Key,
        notes: &mut Notes,
    ) -> Result<char> {
        let Some(mark) = numeral.doubtful_mark() else { return Ok('.') };
        let marks = self.marks[key as usize];
        // A locale with a decimal comma never puts commas between cells, and always may put semicolons.
        let is_point_usual = match self.grid.separator {
            Some(b',') => true,
            Some(b';') => false,
            _ => key == Key::Chance,
        };
        let decimal_mark = match marks.decimal_mark() {
            Some(known) => known,
            None if marks.is_silent() && mark == '.' && is_point_usual => '.',
            None => return Err(numeral.two_ways(cell.text)),
        };
        if mark != '.'
            || marks.decimal_mark() != Some('.') && key != Key::Chance
            || decimal_mark != '.'
        {
            let role =
                if mark == decimal_mark { "a decimal mark" } else { "a thousands separator" };
            notes.say(format!(
                "read `{mark}` before three digits in column {} as {role}",
                self.label(cell)
            ));
        }
        Ok(decimal_mark)
    }

    fn label(&self, cell: Cell<'_>) -> String {
        self.header.label(self.grid, cell.column)
    }

    /// A row's `count`, from that column or from the two ends of a range.
    pub(super) fn count(&self, row: Row<'a>, notes: &mut Notes) -> Result<Option<Written>> {
        let count = self.formula(row, Key::Count, notes)?;
        let ends =
            (self.formula(row, Key::CountMin, notes)?, self.formula(row, Key::CountMax, notes)?);
        let (low, high) = match (count, ends) {
            (count, (None, None)) | (None, (count, None)) => return Ok(count),
            (Some(count), _) => {
                return Err(Error::invalid("this row has both a count and the ends of a range")
                    .cure(message![
                        "empty one or the other, or ignore a column, as in `",
                        setting("column").to("count="),
                        "`"
                    ])
                    .at(&count.place));
            }
            (None, (None, Some(high))) => {
                return Err(Error::invalid("this row has a greatest count but no least one")
                    .cure(message![
                        "give it a `count_min` too, or ignore the column with `",
                        setting("column").to("count_max="),
                        "`"
                    ])
                    .at(&high.place));
            }
            (None, (Some(low), Some(high))) => (low, high),
        };
        let (least, greatest) = (low.text.parse::<Ratio>().ok(), high.text.parse::<Ratio>().ok());
        match least.zip(greatest).map(|(least, greatest)| least.cmp(&greatest)) {
            Some(std::cmp::Ordering::Equal) => Ok(Some(low)),
            Some(std::cmp::Ordering::Greater) => {
                let message = format!(
                    "the least count, {}, is above the greatest, {}",
                    brief(low.text),
                    brief(high.text)
                );
                Err(Error::invalid(message).cure("swap them, or correct one").at(&low.place))
            }
            _ => Ok(Some(Written { text: format!("uniform({}, {})", low.text, high.text), ..low })),
        }
    }
}
