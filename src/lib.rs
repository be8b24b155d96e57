//! Exact answers about a game's rules.

#![allow(dead_code, unused_imports, reason = "the commands that use these parts are being added")]

mod analysis;
mod budget;
mod duel;
mod error;
mod escape;
mod formula;
mod game;
mod load;
mod markov;
mod number;
mod place;
mod roll;
mod table;

pub use analysis::*;
pub use budget::{Budget, Progress};
pub use duel::*;
pub use error::{Error, ErrorKind, Result};
pub use game::*;
pub use load::*;
pub use number::{Number, Quantity, Ratio};
pub use place::Place;
pub use roll::*;
pub use table::*;
