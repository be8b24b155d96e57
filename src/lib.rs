//! Exact answers about a game's rules.
//!
//! | To | Start from |
//! |---|---|
//! | Pick an index by weight | [`RoundTable`], rolled from a [`Stream`] |
//! | Roll a designer's file | [`Rules`], a [`Scenario`] of it, one of its [`Table`]s and a [`Player`] |
//! | Find odds, waits and kills | [`Table::odds`], [`Table::wait`], [`Table::kill`] |
//! | Load from bytes or sheets, check and export | [`Loader`] and its [`Document`] |
//! | Build rules in code | [`Draft`] |
//! | Solve a game | [`Position`] |
//! | Solve a fight | [`Duel`] |
//! | Find one player's best choices | [`Plan`] |
//!
//! ```
//! use oddsmith::{Ratio, RoundTable, Stream};
//!
//! let table = RoundTable::new([20, 5, 30, 45])?.adjust(0, Ratio::percent(70))?;
//! let mut stream = Stream::new(42);
//! assert_eq!(table.roll(&mut stream), 0);
//! assert_eq!(table.chance(3), Some(Ratio::new(27, 160)));
//! # Ok::<(), oddsmith::Error>(())
//! ```
//!
//! An answer is a [`Quantity`]: an exact [`Ratio`], or true bounds. The library never prints or
//! exits, and long work takes a [`Budget`], through which it can be limited and cancelled.
//!
//! | Feature | Adds |
//! |---|---|
//! | `cli` (default) | The `oddsmith` command, with the next three |
//! | `report` | The module `report`: the command's answers as text, JSON, CSV and SVG. It needs `sheets`. |
//! | `sheets` | CSV, TSV, XLSX and ODS |
//! | `threads` | Every core for long tallies and duels |
//! | `rand_0_10` | Rolling from rand's generators, and its `Distribution` trait |
//!
//! No feature changes a result. A game turns the default off.

mod analysis;
mod budget;
mod decision;
mod duel;
mod error;
mod escape;
mod formula;
mod game;
mod load;
mod markov;
mod message;
mod number;
mod place;
#[cfg(feature = "report")]
pub mod report;
mod roll;
mod table;

pub use analysis::*;
pub use budget::{Budget, Progress};
pub use duel::*;
pub use error::{Error, ErrorKind, Result};
pub use game::*;
pub use load::*;
pub use message::Setting;
pub use number::{Number, Quantity, Ratio};
pub use place::Place;
pub use roll::*;
pub use table::*;

/// The manual's Rust runs as doctests.
#[cfg(doctest)]
#[allow(rustdoc::invalid_codeblock_attributes, reason = "`file=` is for the test of the pages")]
#[doc = include_str!("../README.md")]
#[doc = include_str!("../docs/duels.md")]
#[doc = include_str!("../docs/game-files.md")]
#[doc = include_str!("../docs/games.md")]
#[doc = include_str!("../docs/library.md")]
#[doc = include_str!("../docs/stream.md")]
struct Manual;
