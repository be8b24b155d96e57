//! Exact answers about a game's rules.

mod budget;
mod error;
mod escape;
mod game;
mod number;
mod place;
mod roll;

pub use budget::{Budget, Progress};
pub use error::{Error, ErrorKind, Result};
pub use game::*;
pub use number::{Quantity, Ratio};
pub use place::Place;
pub use roll::*;
