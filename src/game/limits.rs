//! How large a search may be.

use dashu_int::UBig;

use crate::budget::Budget;
use crate::error::{Error, Result};
use crate::message::{message, setting};

/// Which value a search gives each cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Valuation {
    Outcomes,
    GrundyValues,
}

impl Valuation {
    /// The most cells that such a search may visit.
    pub fn max_cells(self, budget: &Budget) -> u64 {
        // Leaves room in 64 bits for sums of coordinates, and for an outcome beside a cell's number.
        const CEILING: u64 = 1 << 60;
        let default = match self {
            Self::Outcomes => 1_000_000_000_000,
            Self::GrundyValues => 1_000_000_000,
        };
        budget.max_cells.unwrap_or(default).min(CEILING)
    }

    pub fn check_cells(self, cells: &UBig, budget: &Budget) -> Result<()> {
        let most = self.max_cells(budget);
        if *cells <= most.into() {
            return Ok(());
        }
        let what = match self {
            Self::Outcomes => "outcomes",
            Self::GrundyValues => "Grundy values",
        };
        let cells = roughly(cells);
        Err(Error::limit(format!(
            "a search for {what} would visit {cells} cells, past the limit of {most}"
        ))
        .cure_or_raise("use smaller numbers", "max_cells"))
    }

    /// Refuses a long and narrow search. However short a row is, it takes about as long as a
    /// thousand cells of a long one, so its cells alone would let it run for hours.
    pub fn check_rows(self, rows: u64, budget: &Budget) -> Result<()> {
        let most = (self.max_cells(budget) / 1000).max(1_000_000_000);
        if rows <= most {
            return Ok(());
        }
        Err(Error::limit(format!(
            "a search would cross {rows} diagonals, past the limit of {most}"
        ))
        .cure(message![
            "use smaller numbers, or raise ",
            setting("max_cells"),
            " to 1000 for each diagonal"
        ]))
    }

    /// The name of the work, for progress reports.
    pub fn stage(self) -> &'static str {
        match self {
            Self::Outcomes => "finding outcomes",
            Self::GrundyValues => "finding Grundy values",
        }
    }
}

/// A number in full if it is short, and else its order of magnitude.
pub(super) fn roughly(number: &UBig) -> String {
    let digits = number.to_string();
    if digits.len() <= 24 { digits } else { format!("about 10^{}", digits.len() - 1) }
}

/// Refuses a search that would need more memory than a desktop machine can spare.
pub(super) fn check_memory(bytes: u128) -> Result<()> {
    const MOST: u128 = if usize::BITS < 64 { 1 << 30 } else { 8 << 30 };
    if bytes <= MOST {
        return Ok(());
    }
    Err(Error::limit(format!(
        "the search would need {} GiB of memory, past the limit of {} GiB",
        bytes.div_ceil(1 << 30),
        MOST >> 30
    ))
    .cure("use smaller coordinates or shorter moves"))
}
