//! Checked rules, scenarios, a player's memory, and rolling.

mod draft;

pub(crate) use draft::Written;
pub use draft::{BuffDraft, Draft, Mode, RowDraft, TableDraft};
