//! Games that are written in files.
//!
//! A `draft` becomes a `ruleset` once the stats and the lengths of its lists are known. That has the
//! rules twice: as formulas, which the `referee` reads, and as the `program` that a `search` runs.
//! `notation`, `solve`, `moves`, `survey` and `review` are what the rest of the crate asks.

mod draft;
mod faults;
mod moves;
mod notation;
mod program;
mod referee;
mod review;
mod rule;
mod ruleset;
mod scope;
mod search;
mod solve;
mod source;
#[cfg(feature = "report")]
mod survey;

pub(crate) use draft::{GameDraft, MoveDraft, StartDraft};
pub(super) use notation::is_file;
#[cfg(feature = "report")]
pub(crate) use notation::{file_and_place, read_position};

pub(super) use solve::Searches;
pub(super) use source::{WrittenGame, state_of};
#[cfg(feature = "report")]
pub(crate) use survey::Survey;
