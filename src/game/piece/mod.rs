//! A piece that races to the corner.

mod bits;
mod classic;
mod grundy;
mod moves;
mod outcomes;
mod rectangle;
mod region;
mod search;
mod solver;
mod wythoff;

pub(super) use classic::Classic;
pub(super) use moves::{Leap, Piece, named_leaps};
pub(super) use rectangle::Rectangle;
pub(super) use solver::PieceSolver;
