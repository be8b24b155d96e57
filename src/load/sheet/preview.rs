//! The first cells of a file, before any meaning is given to them.

use super::file::{self, File, in_file};
use super::finder::HeaderFinder;
use super::grid::Grid;
use super::tables::SCHEMA;
use crate::error::Result;
use crate::load::sheet_options::SheetOptions;

const ROWS: usize = 30;
const COLUMNS: usize = 40;

/// The top left corner of a sheet.
pub(crate) struct Corner {
    /// A text file has none.
    pub(crate) name: Option<String>,
    /// The rows that are not blank, each with its number, from 1.
    pub(crate) rows: Vec<(usize, Vec<String>)>,
}

pub(crate) fn preview(name: &str, bytes: &[u8], options: &SheetOptions) -> Result<Vec<Corner>> {
    let finder = HeaderFinder::new(&SCHEMA, options)?;
    let grids = match file::open(name, bytes, options, &finder).map_err(in_file(name))? {
        File::Workbook(grids) => grids,
        File::Text(mut text) => {
            let mut grid = Grid::new(name, None);
            text.fill(&mut grid, Some(ROWS), &finder)?;
            vec![grid]
        }
    };
    let corner = |grid: &Grid| {
        let rows = grid.rows().take(ROWS).map(|row| {
            let width = row.cells().next_back().map_or(0, |last| last.column + 1).min(COLUMNS);
            (row.index() + 1, (0..width).map(|column| row.cell(column).text.into()).collect())
        });
        Corner { name: grid.name.clone(), rows: rows.collect() }
    };
    Ok(grids.iter().map(corner).collect())
}
