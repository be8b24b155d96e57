//! Each of the command's questions, with its answer as text, JSON, CSV and a picture.
//!
//! A question is plain data: take its default, and set what matters. Its `ask` gives a [`Report`].
//! Questions about a file take a [`Source`] and [`Choices`], and all long work takes a [`Context`].
//!
//! ```
//! use oddsmith::Loader;
//! use oddsmith::report::{Choices, Context, Format, KillQuestion, Source};
//!
//! let context = Context::default();
//! let source = Source::load(Loader::new(), "example:attack", &context)?;
//! let mut question = KillQuestion::default();
//! question.hp = 200.into();
//!
//! let mut json = Vec::new();
//! question.ask(&source, &Choices::default(), &context)?.write(Format::Json, &mut json)?;
//! assert!(json.starts_with(br#"{"table": "attack", "mean": "#));
//! # Ok::<(), std::io::Error>(())
//! ```

#![allow(non_camel_case_types, reason = "in `json::object!` each key also names its own type")]

mod answer;
mod choices;
mod context;
mod csv;
mod duel;
mod editor;
mod example;
mod games;
mod input;
mod json;
mod labels;
mod plan;
mod plot;
mod source;
mod tables;
mod text;
mod words;

pub use answer::{Format, Report};
pub use choices::{Choices, Save};
pub use context::Context;
pub use duel::DuelQuestion;
pub use editor::{CellsQuestion, OutlineQuestion, WheelQuestion};
pub use example::ExampleQuestion;
pub use games::*;
pub use plan::PlanQuestion;
pub use source::Source;
pub use tables::*;

pub use crate::escape::printable;
