//! Which rows of a sheet hold data. Titles, comments and exporters' rows do not.

use super::caption::scale_of;
use super::faults::is_failure;
use super::finder::HeaderFinder;
use super::grid::{Cell, Grid, Row};
use super::header::Header;
use super::notes::Notes;
use super::numbers::is_number;
use super::words::{AUDIENCES, TYPES, fold, is_among};
use crate::error::Result;

pub(super) struct RowFilter<'a> {
    finder: &'a HeaderFinder<'a>,
    header: &'a Header,
    /// Whether no data has come yet.
    pub(super) is_leading: bool,
    /// Whether an exporter's row of types has come, which comments then go with.
    pub(super) has_types: bool,
}

/// Whether a cell names a type, such as `int`, `float?` or `int#ref=item`.
fn is_type(cell: &Cell<'_>) -> bool {
    let name = cell.text.split(['#', '&', '(', '<', '[', '?', '!', ':']).next().unwrap_or_default();
    is_among(&fold(name), TYPES)
}

/// Whether a cell is only a rule, a dash or a unit, or says which program gets its column.
fn is_filler(cell: &Cell<'_>) -> bool {
    let word = fold(cell.text);
    word.is_empty()
        || is_among(&word, AUDIENCES)
        || scale_of(cell.text.trim_matches(['(', ')', '[', ']'])).is_some()
}

impl<'a> RowFilter<'a> {
    pub(super) fn new(finder: &'a HeaderFinder<'a>, header: &'a Header) -> Self {
        Self { finder, header, is_leading: finder.options.first_row.is_none(), has_types: false }
    }

    /// Whether `row` may hold data. If not, it is noted. The caller says when data has begun.
    pub(super) fn admits(&mut self, row: Row<'_>, grid: &Grid, notes: &mut Notes) -> Result<bool> {
        let header = self.header;
        if header.row.is_some_and(|first| (first..header.below).contains(&row.index())) {
            return Ok(false);
        }
        if let Some(reason) = self.reason_to_skip(row) {
            notes.skip(row, reason);
            return Ok(false);
        }
        header.check_width(row, grid)?;
        row.cells()
            .filter(|cell| !header.is_read(cell.column))
            .for_each(|cell| notes.ignore(cell.column));
        Ok(true)
    }

    /// The first row that may hold data, counted from 0.
    pub(super) fn first_row(&self) -> usize {
        let given = self
            .finder
            .options
            .first_row
            .map_or(0, |first| usize::try_from(first - 1).unwrap_or(usize::MAX));
        given.max(self.header.below)
    }

    fn reason_to_skip(&mut self, row: Row<'_>) -> Option<&'static str> {
        let header = self.header;
        if row.index() < header.below {
            return Some("above the header");
        }
        if row.index() < self.first_row() {
            return Some("above the first row");
        }
        let read = || row.cells().filter(|cell| header.is_read(cell.column));
        let has_numbers = || read().any(|cell| is_number(cell.text));
        let is_typed = self.is_leading && !has_numbers() && read().any(|cell| is_type(&cell)) && {
            // One column of text could hold an outcome named `text`.
            let types = row.cells().filter(is_type).count();
            types * 2 > read().count() && (types > 1 || header.columns.iter().flatten().count() > 1)
        };
        if is_typed {
            self.has_types = true;
            return Some("types");
        }
        let first = row.first().text;
        let is_comment = match first.strip_prefix('#') {
            // `#1 prize` and `#ff0000` are data, in a row that has a number.
            Some(rest) => {
                !is_failure(first)
                    && (!rest.starts_with(char::is_alphanumeric)
                        || !has_numbers()
                            && read().count() < header.columns.iter().flatten().count())
            }
            None => first.starts_with("//") || first.starts_with("```"),
        };
        if is_comment {
            return Some("comment");
        }

        if !self.is_leading || has_numbers() || read().next().is_none() {
            return None;
        }
        let is_header = |cell: Cell<'_>| self.finder.field_named(cell.text).is_some();
        if header.is_repeated_by(row)
            || read().filter(|&cell| is_header(cell)).count() * 2 > read().count().max(2)
        {
            return Some("a second header");
        }
        // One word alone, such as `S` or `common`, may be an outcome.
        let is_word = |cell: Cell<'_>| is_among(&fold(cell.text), AUDIENCES);
        let is_plain = header.columns.iter().flatten().count() > 1
            && (read().count() > 1 || !read().any(is_word));
        (is_plain && read().all(|cell| is_filler(&cell))).then_some("units or marks")
    }
}
