//! Designers' sheets (CSV, TSV, XLSX and ODS), as tables and as logs.
//!
//! `file` makes grids of cells, `finder` finds their columns and `filter` their rows of data.
//! `shapes` rewrites what has no row for each outcome. From there `tables` makes drafts, and
//! `records` streams a log.

mod body;
mod caption;
mod drafts;
mod faults;
mod file;
mod filter;
mod finder;
mod grid;
mod groups;
mod header;
mod merged;
mod naming;
mod notes;
mod numbers;
mod optional;
#[cfg(feature = "report")]
mod preview;
mod records;
mod shapes;
mod spoiled;
mod steps;
mod tables;
mod template;
mod totals;
mod units;
mod values;
mod words;

pub(crate) use header::{Field, Schema};
#[cfg(feature = "report")]
pub(crate) use preview::preview;
pub(crate) use records::{Record, scan};
pub(super) use tables::read;
pub(crate) use words::OUTCOME;
