//! Games in which a move takes from one heap, and may split it.

mod lasker;
pub(super) mod misere_nim;
mod moves;
mod periodicity;
mod range;
mod sequence;
mod sieve;
mod solver;
mod sparse;
mod splitting;
mod subtraction;

pub(super) use moves::{Heap, Octal, replaced};
pub(super) use periodicity::Period;
pub(super) use sequence::Sequence;
pub(super) use solver::HeapSolver;
