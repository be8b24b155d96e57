//! A piece that races to the corner.

mod bits;
mod chart;
mod classic;
mod grundy;
mod known;
mod moves;
mod outcomes;
mod region;
mod survey;
mod wythoff;

pub(super) use chart::Chart;
pub(super) use classic::Classic;
pub(super) use known::Pieces;
pub(super) use moves::{Leap, Piece, named_leaps};
