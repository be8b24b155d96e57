//! A sheet as a stream of records, for logs that are too long to hold.

use std::io::Read;

use super::file::{self, File};
use super::grid::{Grid, Row};
use super::header::{Finder, Header, SEARCHED_ROWS, Schema};
use super::notes::Notes;
use super::sieve::Sieve;
use super::totals::is_total;
use super::{faults, in_file, numbers};
use crate::error::Result;
use crate::load::sheet_options::SheetOptions;
use crate::place::Place;

/// A row of data. Fields go by their index in the [`Schema`].
pub(crate) struct Record<'a> {
    row: Row<'a>,
    header: &'a Header,
}

impl<'a> Record<'a> {
    /// Whether the sheet has a column for `field`.
    pub(crate) fn has(&self, field: usize) -> bool {
        self.header.columns[field].is_some()
    }

    /// Empty if the cell is, or if there is no such column.
    pub(crate) fn text(&self, field: usize) -> Result<&'a str> {
        faults::name(self.row, self.header.cell(self.row, field))
    }

    pub(crate) fn whole(&self, field: usize) -> Result<Option<u64>> {
        let text = self.text(field)?;
        let whole = (!text.is_empty()).then(|| numbers::whole(text)).transpose();
        whole.map_err(|error| error.at(&self.place(field)))
    }

    /// Whether the cell is a word for a total.
    pub(crate) fn is_total(&self, field: usize) -> bool {
        is_total(self.header.cell(self.row, field).text)
    }

    pub(crate) fn place(&self, field: usize) -> Place {
        self.row.place(self.header.cell(self.row, field).column)
    }
}

/// Hands each row of data to `each`, from every sheet that has a header of `schema`. A text file
/// may be of any length, and takes constant memory.
pub(crate) fn scan(
    name: &str,
    input: impl Read,
    options: &SheetOptions,
    schema: &Schema,
    notes: &mut Vec<String>,
    mut each: impl FnMut(&Record<'_>) -> Result<()>,
) -> Result<()> {
    const BATCH: usize = 10 * SEARCHED_ROWS;
    let finder = Finder::new(schema, options)?;
    let mut visit = |grid: &Grid, header: &Header, sieve: &mut Sieve<'_>, notes: &mut Notes| {
        for row in grid.rows() {
            if !sieve.admits(row, grid, notes)? {
                continue;
            }
            sieve.is_leading = false;
            if header.is_repeated_by(row) {
                notes.skip(row, "the header again");
            } else {
                each(&Record { row, header })?;
            }
        }
        Ok(())
    };
    match file::open(name, input, options, &finder).map_err(in_file(name))? {
        File::Workbook(grids) => {
            for (grid, header) in finder.find_all(&grids, notes).map_err(in_file(name))? {
                let mut remarks = Notes::default();
                header.describe(schema, grid, &mut remarks);
                visit(grid, &header, &mut Sieve::new(&finder, &header), &mut remarks)?;
                remarks.finish(grid, &header, notes);
            }
        }
        File::Text(mut text) => {
            let mut grid = Grid::new(name, None);
            let mut has_more = text.fill(&mut grid, Some(BATCH), &finder)?;
            let found = finder.find_all(std::slice::from_ref(&grid), notes);
            let (_, header) = found.map_err(in_file(name))?.remove(0);
            let (mut sieve, mut remarks) = (Sieve::new(&finder, &header), Notes::default());
            header.describe(schema, &grid, &mut remarks);
            visit(&grid, &header, &mut sieve, &mut remarks)?;
            while has_more {
                grid.clear();
                has_more = text.fill(&mut grid, Some(BATCH), &finder)?;
                visit(&grid, &header, &mut sieve, &mut remarks)?;
            }
            remarks.finish(&grid, &header, notes);
            notes.extend(text.guess(name));
        }
    }
    Ok(())
}
