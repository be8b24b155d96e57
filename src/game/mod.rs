//! Pieces, heaps and their sums.
//!
//! `notation` reads a [`Game`] or a [`Position`]. `piece` and `heap` each know what one part of
//! a position is worth and which moves reach a given worth, by a closed form or by a search.
//! `solver` adds the parts up, and `map`, `period`, `play` and `judge` ask their own questions.
//! A game from a file is `written`, and `misere` searches the sums whose parts do not add up.

mod best;
mod convention;
#[cfg(feature = "report")]
pub(crate) mod guess;
mod heap;
mod judge;
mod limits;
mod map;
mod meter;
mod misere;
mod names;
mod notation;
mod outcome;
mod period;
mod piece;
mod play;
mod position;
mod retrograde;
mod rules;
mod solution;
mod solver;
#[cfg(feature = "report")]
mod turn;
mod vector;
#[cfg(feature = "report")]
mod window;
mod written;

pub use judge::judge;
pub use map::{GameMap, MapCell, MapTally};
pub use outcome::GameOutcome;
pub use period::Periodicity;
pub use play::Play;
pub use position::{Part, Position};
pub use rules::Game;
pub use solution::Solution;
pub use solver::Solver;
#[cfg(feature = "report")]
pub(crate) use turn::Choice;
#[cfg(feature = "report")]
pub(crate) use window::Cell;
pub(crate) use written::{GameDraft, MoveDraft, StartDraft};
#[cfg(feature = "report")]
pub(crate) use written::{Survey, file_and_place, read_position};
