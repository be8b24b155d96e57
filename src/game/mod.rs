//! Pieces, heaps and their sums.
//!
//! `notation` reads a [`Game`] or a [`Position`]. `piece` and `heap` each know what one part of
//! a position is worth and which moves reach a given worth, by a closed form or by a search.
//! `solver` adds the parts up, and `map`, `period`, `play` and `judge` ask their own questions.

mod convention;
#[cfg(feature = "report")]
pub(crate) mod guess;
mod heap;
mod judge;
mod limits;
mod map;
mod names;
mod notation;
mod outcome;
mod period;
mod piece;
mod play;
mod position;
mod rules;
mod solution;
mod solver;
mod vector;

pub use judge::judge;
pub use map::{GameMap, MapCell, MapTally};
pub use outcome::GameOutcome;
pub use period::Periodicity;
pub use play::Play;
pub use position::{Part, Position};
pub use rules::Game;
pub use solution::Solution;
pub use solver::Solver;
