//! Each of the command's questions, with its answer as text, JSON, CSV and a picture.
//!
//! A question is plain data: take its default, and set what matters. Its `ask` gives a [`Report`].
//! Questions about a file take a [`Source`] and [`Choices`], and all long work takes a [`Context`].
//!
//! A field means what the command's flag of its name does. An exact number that need not be whole is
//! text, as people type it: `"35%"`, `"1/128"`. Questions may gain fields, whose defaults change nothing.
//!
//! ```
//! use oddsmith::Loader;
//! use oddsmith::report::{Choices, Context, Format, KillQuestion, Source};
//!
//! let context = Context::default();
//! let source = Source::load(Loader::new(), "example:attack", &context)?;
//! let mut question = KillQuestion::default();
//! question.hp = "200".into();
//!
//! let mut json = Vec::new();
//! question.ask(&source, &Choices::default(), &context)?.write(Format::Json, &mut json)?;
//! assert!(json.starts_with(br#"{"table": "attack", "mean": "#));
//! # Ok::<(), std::io::Error>(())
//! ```

#![allow(non_camel_case_types, reason = "in `json::object!` each key also names its own type")]

mod answer;
mod best_play;
mod choices;
mod context;
mod csv;
mod editor;
mod example;
mod games;
mod input;
mod json;
mod labels;
mod plot;
mod source;
mod tables;
mod text;
mod words;

pub use answer::{Format, Report};
pub use best_play::{DuelQuestion, PlanQuestion};
pub use choices::{Choices, Save};
pub use context::Context;
pub use example::ExampleQuestion;
pub use games::{GameRules, MapQuestion, PeriodQuestion, SolveQuestion, TurnQuestion, judge};
pub use source::Source;
pub use tables::*;

/// What the command and the workbench need from their own crates. It is shaped by their screens, so
/// it is no part of the API, and any release may change it.
#[doc(hidden)]
pub mod unstable {
    pub use super::editor::{CellsQuestion, OutlineQuestion, WheelQuestion};
    pub use super::games::{PlayQuestion, WindowQuestion};
    pub use crate::escape::printable;
}
