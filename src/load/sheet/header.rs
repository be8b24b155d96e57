//! A sheet's header: which column holds which field.

use super::caption::Scale;
use super::grid::{Cell, Grid, Row, letters};
use crate::error::{Error, Result, brief};
use crate::message::{message, setting};
use crate::place::Place;

/// Something that a column may hold.
pub(crate) struct Field {
    /// Its name, by which a column can be chosen for it.
    pub(crate) key: &'static str,
    /// Tiers of folded headers, between spaces. A column of an earlier tier is preferred.
    pub(crate) names: &'static [&'static str],
}

/// What a kind of sheet holds.
pub(crate) struct Schema {
    pub(crate) fields: &'static [Field],
    /// Groups of indices into `fields`. A header has a field of each group.
    pub(crate) needs: &'static [&'static [usize]],
}

#[derive(Clone)]
pub(super) struct Column {
    pub(super) index: usize,
    pub(super) caption: String,
    pub(super) scale: Option<Scale>,
    /// 0 if the options chose it, and else 1 more than the tier of its header.
    pub(super) rank: usize,
    /// Another column that fits as well.
    pub(super) rival: Option<usize>,
    /// The further columns of a name that has several parts.
    pub(super) parts: Vec<usize>,
}

impl Column {
    pub(super) fn new(index: usize, caption: &str, scale: Option<Scale>, rank: usize) -> Self {
        Self { index, caption: caption.to_owned(), scale, rank, rival: None, parts: vec![] }
    }

    pub(super) fn indices(&self) -> impl Iterator<Item = usize> {
        std::iter::once(self.index).chain(self.parts.iter().copied())
    }

    pub(super) fn is_chosen(&self) -> bool {
        self.rank == 0
    }
}

pub(super) struct Header {
    /// Its row, if it has one.
    pub(super) row: Option<usize>,
    /// The first row that may hold data.
    pub(super) below: usize,
    /// By field.
    pub(super) columns: Vec<Option<Column>>,
    /// The text and the column of each of its cells.
    pub(super) captions: Vec<(usize, String)>,
    pub(super) width: usize,
    /// In order, the columns of a sheet that has several entries in a row.
    also: Vec<usize>,
    /// Whether one cell has several entries.
    pub(super) is_packed: bool,
}

impl Header {
    pub(super) fn at(row: Option<Row<'_>>, columns: Vec<Option<Column>>) -> Self {
        let cells = row.into_iter().flat_map(Row::cells);
        Self {
            row: row.map(Row::index),
            below: row.map_or(0, Row::below),
            columns,
            captions: cells.map(|cell| (cell.column, cell.text.to_owned())).collect(),
            width: row.map_or(usize::MAX, Row::width),
            also: vec![],
            is_packed: false,
        }
    }

    pub(super) fn has(&self, field: usize) -> bool {
        self.columns[field].is_some()
    }

    pub(super) fn row_in<'g>(&self, grid: &'g Grid) -> Option<Row<'g>> {
        grid.rows().find(|row| Some(row.index()) == self.row)
    }

    /// The place of a column's header.
    pub(super) fn place(&self, grid: &Grid, index: usize) -> Place {
        grid.place(self.row.unwrap_or(0), index)
    }

    pub(super) fn read_also(&mut self, mut columns: Vec<usize>) {
        columns.sort_unstable();
        self.also = columns;
    }

    pub(super) fn also(&self) -> &[usize] {
        &self.also
    }

    pub(super) fn is_also_read(&self, index: usize) -> bool {
        self.also.binary_search(&index).is_ok()
    }

    pub(super) fn refuse_rivals(&self, schema: &Schema, grid: &Grid) -> Result<()> {
        for (Field { key, .. }, column) in schema.fields.iter().zip(&self.columns) {
            let Some((column, rival)) =
                column.as_ref().and_then(|column| Some((column, column.rival?)))
            else {
                continue;
            };
            let [first, second] = [column.index, rival].map(|index| self.place(grid, index));
            return Err(Error::invalid(format!(
                "columns {} and {} could both hold `{key}`",
                self.label(grid, column.index),
                self.label(grid, rival)
            ))
            .cure(message![
                "choose one, as in `",
                setting("column").to(format!("{key}={}", letters(&first))),
                "`"
            ])
            .at(&second));
        }
        Ok(())
    }

    /// The cell of `row` that holds `field`, which is empty if there is no such column.
    pub(super) fn cell<'g>(&self, row: Row<'g>, field: usize) -> Cell<'g> {
        self.columns[field].as_ref().map_or(Cell::default(), |column| row.cell(column.index))
    }

    pub(super) fn is_read(&self, index: usize) -> bool {
        let is_in = |column: &Column| column.index == index || column.parts.contains(&index);
        self.is_also_read(index) || self.columns.iter().flatten().any(is_in)
    }

    /// Whether `row` has nothing in the columns that are read.
    pub(super) fn is_blank(&self, row: Row<'_>) -> bool {
        !row.cells().any(|cell| self.is_read(cell.column))
    }

    /// A column as a message names it: its letters, and its header if it has one.
    pub(super) fn label(&self, grid: &Grid, index: usize) -> String {
        let letters = letters(&grid.place(0, index));
        let caption = self.captions.iter().rfind(|(column, _)| *column == index);
        caption.map_or(letters.clone(), |(_, text)| format!("{letters} `{}`", brief(text)))
    }

    /// Whether `row` is this header again, as where files were joined.
    pub(super) fn is_repeated_by(&self, row: Row<'_>) -> bool {
        self.columns.iter().flatten().all(|column| {
            !column.caption.is_empty() && row.cell(column.index).text == column.caption
        })
    }

    /// Refuses a line of text that a stray separator has given more cells than the header.
    pub(super) fn check_width(&self, row: Row<'_>, grid: &Grid) -> Result<()> {
        let Some((separator, last)) = grid.separator.zip(row.cells().next_back()) else {
            return Ok(());
        };
        if last.column < self.width {
            return Ok(());
        }
        let has_digits = |index| row.cell(index).text.starts_with(|c: char| c.is_ascii_digit());
        let firsts = || self.columns.iter().flatten().map(|column| column.index);
        let read = || firsts().chain(self.also.iter().copied());
        // Remarks in a last column that nothing reads may run on.
        if !self.is_read(self.width - 1)
            && !read().any(|index| has_digits(index) && has_digits(index + 1))
        {
            return Ok(());
        }
        Err(Error::invalid(format!(
            "this line has {} cells, but the header has {}",
            last.column + 1,
            self.width
        ))
        .cure(format!(
            "put quotes around a cell with `{}` in it, and write decimals with a point",
            char::from(separator)
        ))
        .at(&row.place(self.width)))
    }
}
