//! The name of a row's table, which may be in several columns and may be left to the row above.

use super::faults;
use super::grid::Row;
use super::header::Header;
use super::values::Key;
use super::words::{composed, is_named_total};
use crate::error::Result;

pub(super) struct Namer<'a> {
    columns: Vec<usize>,
    /// The text of each part of the current name.
    parts: Vec<&'a str>,
}

impl<'a> Namer<'a> {
    pub(super) fn new(header: &Header) -> Self {
        let column = header.columns[Key::Table as usize].iter();
        let columns: Vec<_> = column.flat_map(|column| column.indices()).collect();
        Self { parts: vec![""; columns.len()], columns }
    }

    /// Whether `row` has any part of a name.
    pub(super) fn is_in(&self, row: Row<'a>) -> bool {
        self.columns.iter().any(|&column| !row.cell(column).is_empty())
    }

    /// The first part in which `row` differs from the current name.
    fn change(&self, row: Row<'a>) -> Option<usize> {
        let mut parts = self.columns.iter().zip(&self.parts);
        parts.position(|(&column, &above)| !["", above].contains(&row.cell(column).text))
    }

    pub(super) fn is_same(&self, row: Row<'a>) -> bool {
        self.change(row).is_none()
    }

    /// Whether `row` says Total where a name would be.
    pub(super) fn is_total(&self, row: Row<'a>) -> bool {
        self.columns.iter().any(|&column| is_named_total(row.cell(column).text))
    }

    /// Takes on the name of `row`, and says whether it is another. An empty cell repeats the one
    /// above until a cell before it changes.
    pub(super) fn advance(&mut self, row: Row<'a>) -> bool {
        let Some(first) = self.change(row) else { return false };
        for (part, &column) in self.parts.iter_mut().zip(&self.columns).skip(first) {
            *part = row.cell(column).text;
        }
        true
    }

    /// Where the parts end, which tells `a/b` and `c` from `a` and `b/c`.
    pub(super) fn seams(&self) -> Vec<usize> {
        self.parts.iter().skip(1).map(|part| composed(part).len()).collect()
    }

    /// The current name, which `row` began, if it has several parts.
    pub(super) fn joined(&self, row: Row<'a>) -> Result<Option<String>> {
        if self.columns.len() < 2 {
            return Ok(None);
        }
        for &column in &self.columns {
            faults::name(row, row.cell(column))?;
        }
        let filled =
            self.parts.iter().rposition(|part| !part.is_empty()).map_or(0, |last| last + 1);
        Ok(Some(composed(&self.parts[..filled].join("/")).into_owned()))
    }
}
