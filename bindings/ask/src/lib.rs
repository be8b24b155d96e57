//! What the JavaScript and Python packages share: each of the command's questions by its name, with
//! its options as a JSON object. Their tests are this crate's.
//!
//! In the options a number is text, and a list of names with values is a list of pairs.

mod answer;
mod fault;
mod host;
mod options;
mod questions;
mod subject;

pub use answer::Answer;
pub use fault::{Fault, Result};
pub use host::{Host, Language};
pub use options::whole;
pub use subject::{Rules, Subject, Table};
