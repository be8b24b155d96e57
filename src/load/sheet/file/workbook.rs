//! What the readers of workbooks share: the choice of sheets, and the faults of a whole file.

use crate::error::{Error, Result};
use crate::load::sheet::grid::past;

const MAX_SHEETS: usize = 1 << 16;
/// What `Grid::hidden` says.
pub(super) const HIDDEN_SHEET: &str = "this hidden sheet";
pub(super) const HIDDEN_ROWS: &str = "its hidden rows";

/// Decides which sheets are read, and remembers the others for a message.
pub(super) struct Selection<'a> {
    pub(super) wanted: Option<&'a str>,
    pub(super) seen: Vec<String>,
}

impl Selection<'_> {
    /// Spreadsheets ignore the case of a sheet's name too.
    pub(super) fn admits(&mut self, sheet: &str) -> Result<bool> {
        if self.seen.len() == MAX_SHEETS {
            return Err(past("65,536 sheets"));
        }
        self.seen.push(sheet.to_owned());
        Ok(self.wanted.is_none_or(|wanted| wanted.trim().to_lowercase() == sheet.to_lowercase()))
    }
}

pub(super) fn damaged(detail: impl std::fmt::Display) -> Error {
    Error::invalid(format!("the workbook is cut off or damaged ({detail})"))
        .cure("copy it again, or open it in a spreadsheet and save it anew")
}

pub(super) fn encrypted() -> Error {
    Error::invalid("the workbook is encrypted").cure("save a copy without the password")
}

pub(super) fn unsupported(what: &str) -> Error {
    Error::invalid(format!("the file is {what}, which cannot be read"))
        .cure("save it from a spreadsheet as .xlsx, .ods or .csv")
}
