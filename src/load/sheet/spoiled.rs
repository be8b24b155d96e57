//! Faults that spoil one table of a sheet, and need not stop the others from being read.

use rustc_hash::FxHashMap;

use super::grid::Row;
use crate::error::{Error, ErrorKind, Result};

pub(super) struct Spoiled<'a> {
    /// Each spoiled table's name and fault. Without this list, every fault stops the reading.
    tables: Option<&'a mut Vec<(String, Error)>>,
    /// The faults of rows whose tables are not known yet, by row.
    rows: FxHashMap<usize, Error>,
}

impl<'a> Spoiled<'a> {
    pub(super) fn new(tables: Option<&'a mut Vec<(String, Error)>>) -> Self {
        Self { tables, rows: FxHashMap::default() }
    }

    pub(super) fn never() -> Self {
        Self::new(None)
    }

    /// Gives back a fault that may be put aside, and raises any other.
    pub(super) fn tolerate(&self, error: Error) -> Result<Error> {
        if self.tables.is_some() && error.kind() == ErrorKind::Invalid {
            Ok(error)
        } else {
            Err(error)
        }
    }

    pub(super) fn table(&mut self, name: &str, error: Error) -> Result<()> {
        let error = self.tolerate(error)?;
        let is_new =
            |tables: &&mut Vec<(String, Error)>| tables.last().is_none_or(|(last, _)| last != name);
        if let Some(tables) = self.tables.as_deref_mut().filter(is_new) {
            tables.push((name.to_owned(), error));
        }
        Ok(())
    }

    pub(super) fn row(&mut self, row: Row<'_>, error: Error) -> Result<()> {
        let error = self.tolerate(error)?;
        self.rows.insert(row.index(), error);
        Ok(())
    }

    /// Raises the fault that was put aside for `row`, if any.
    pub(super) fn raise(&mut self, row: Row<'_>) -> Result<()> {
        self.rows.remove(&row.index()).map_or(Ok(()), Err)
    }

    /// Goes on to another grid, with these faults in its rows.
    pub(super) fn replace_rows(&mut self, rows: Vec<(usize, Error)>) {
        self.rows = rows.into_iter().collect();
    }
}
