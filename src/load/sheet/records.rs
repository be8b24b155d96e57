//! A sheet as a stream of records, for logs that are too long to hold.

use std::io::Read;

use super::file::{self, File, in_file};
use super::filter::RowFilter;
use super::finder::{HeaderFinder, SEARCHED_ROWS};
use super::grid::{Cell, Grid, Row, too_many_rows};
use super::header::{Header, Schema};
use super::notes::Notes;
use super::words::is_total;
use super::{faults, numbers};
use crate::budget::MAX_ROWS;
use crate::error::{Error, Result};
use crate::load::sheet_options::SheetOptions;
use crate::message::{Message, message, setting};
use crate::place::Place;

/// A row of data. Fields go by their index in the [`Schema`].
pub(crate) struct Record<'a> {
    grid: &'a Grid,
    header: &'a Header,
    index: usize,
    /// A blank row has none.
    row: Option<Row<'a>>,
}

impl<'a> Record<'a> {
    fn cell(&self, field: usize) -> Cell<'a> {
        self.row.map_or(Cell::default(), |row| self.header.cell(row, field))
    }

    /// Whether the sheet has a column for `field`.
    pub(crate) fn has(&self, field: usize) -> bool {
        self.header.columns[field].is_some()
    }

    /// Empty if the cell is, or if there is no such column.
    pub(crate) fn text(&self, field: usize) -> Result<&'a str> {
        self.row.map_or(Ok(""), |row| faults::name(row, self.cell(field)))
    }

    pub(crate) fn whole(&self, field: usize) -> Result<Option<u64>> {
        let text = self.text(field)?;
        let whole = (!text.is_empty()).then(|| numbers::whole(text)).transpose();
        whole.map_err(|error| error.at(&self.place(field)))
    }

    /// Whether the cell is a word for a total.
    pub(crate) fn is_total(&self, field: usize) -> bool {
        is_total(self.cell(field).text)
    }

    pub(crate) fn place(&self, field: usize) -> Place {
        self.grid
            .place(self.index, self.header.columns[field].as_ref().map_or(0, |column| column.index))
    }
}

/// The way down one sheet, which may come in several grids.
struct Scanner<'a, F> {
    header: &'a Header,
    filter: RowFilter<'a>,
    notes: Notes,
    /// The first row that has not been handed over or skipped.
    next: usize,
    each: &'a mut F,
}

impl<'a, F: FnMut(&Record<'_>) -> Result<()>> Scanner<'a, F> {
    fn new(finder: &'a HeaderFinder<'a>, grid: &Grid, header: &'a Header, each: &'a mut F) -> Self {
        let (filter, notes) =
            (RowFilter::new(finder, header), Notes::of(header, finder.schema, grid));
        Self { header, next: filter.first_row(), filter, notes, each }
    }

    fn blanks_until(&mut self, end: usize, grid: &Grid) -> Result<()> {
        (self.next..end).try_for_each(|index| {
            (self.each)(&Record { grid, header: self.header, index, row: None })
        })
    }

    fn rows(&mut self, grid: &Grid) -> Result<()> {
        let header = self.header;
        for row in grid.rows() {
            self.blanks_until(row.index(), grid)?;
            self.next = self.next.max(row.below());
            if !self.filter.admits(row, grid, &mut self.notes)? {
                continue;
            }
            self.filter.is_leading = self.filter.is_leading && header.is_blank(row);
            if header.is_repeated_by(row) {
                self.notes.skip(row, "the header again");
            } else {
                (self.each)(&Record { grid, header, index: row.index(), row: Some(row) })?;
            }
        }
        Ok(())
    }
}

/// Hands each row of data to `each`, from every sheet that has a header of `schema`. That takes
/// in blank rows, since a log may write a roll of nothing so; a workbook keeps none after its last
/// cell. A text file may be of any length, and takes constant memory.
pub(crate) fn scan(
    name: &str,
    input: impl Read,
    options: &SheetOptions,
    schema: &Schema,
    notes: &mut Vec<Message>,
    mut each: impl FnMut(&Record<'_>) -> Result<()>,
) -> Result<()> {
    const BATCH: usize = 10 * SEARCHED_ROWS;
    let finder = HeaderFinder::new(schema, options)?;
    if options.layout.as_deref().is_some_and(|layout| layout != "long") {
        return Err(Error::invalid("a log has a row for each roll, and no other layout")
            .cure(message!["leave out `", setting("layout"), "`"]));
    }
    match file::open(name, input, options, &finder).map_err(in_file(name))? {
        File::Workbook(grids) => {
            let mut rows = 0usize;
            for (grid, header) in finder.find_all(&grids, notes).map_err(in_file(name))? {
                let end = grid.rows().last().map_or(0, Row::below);
                rows = rows.saturating_add(end.saturating_sub(header.below));
                if rows > MAX_ROWS {
                    return Err(too_many_rows().at(&grid.place(end - 1, 0)));
                }
                let mut scanner = Scanner::new(&finder, grid, &header, &mut each);
                scanner.rows(grid)?;
                scanner.notes.finish(grid, &header, notes);
            }
        }
        File::Text(mut text) => {
            let mut grid = Grid::new(name, None);
            let mut has_more = text.fill(&mut grid, Some(BATCH), &finder)?;
            let found = finder.find_all(std::slice::from_ref(&grid), notes);
            let (_, header) = found.map_err(in_file(name))?.remove(0);
            let mut scanner = Scanner::new(&finder, &grid, &header, &mut each);
            scanner.rows(&grid)?;
            while has_more {
                grid.clear();
                has_more = text.fill(&mut grid, Some(BATCH), &finder)?;
                scanner.rows(&grid)?;
            }
            scanner.blanks_until(text.lines(), &grid)?;
            scanner.notes.finish(&grid, &header, notes);
            notes.extend(text.guess(name));
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::super::header::Field;
    use super::super::words::OUTCOME;
    use super::*;

    const LOG: Schema =
        Schema { fields: &[OUTCOME, Field { key: "times", names: &["times"] }], needs: &[&[0]] };

    /// Each record's line, outcome and times.
    fn records(text: &str) -> Vec<(usize, String, Option<u64>)> {
        let mut all = Vec::new();
        let each = |record: &Record<'_>| {
            all.push((record.place(0).line(), record.text(0)?.to_owned(), record.whole(1)?));
            Ok(())
        };
        scan("log.csv", text.as_bytes(), &SheetOptions::new(), &LOG, &mut vec![], each).unwrap();
        all
    }

    #[test]
    fn blank_rows_are_records_and_comments_are_not() {
        let all = records(
            "Title\n\nitem,times,note\n\n\"a\nb\",\"1,250\"\n# no\n,,x\n'-c\nitem,times,note\n\"\"\n",
        );
        let all: Vec<_> =
            all.iter().map(|(line, outcome, times)| (*line, &**outcome, *times)).collect();
        assert_eq!(
            all,
            [
                (4, "", None),
                (5, "a\nb", Some(1250)),
                (8, "", None),
                (9, "-c", None),
                (11, "", None)
            ]
        );
    }

    #[test]
    fn no_row_is_lost_between_batches() {
        let outcome =
            |line: usize| if line.is_multiple_of(3) { String::new() } else { format!("x{line}") };
        let text: String = (2..100_000).map(|line| outcome(line) + "\r\n").collect();
        let expected: Vec<_> = (2..100_000).map(|line| (line, outcome(line), None)).collect();
        assert!(records(&format!("outcome\r\n{text}")) == expected);
    }
}
