//! A total's chances from its generating function, in floats with proved bounds.
//!
//! The mean of e^(-s * total) is a product of matrices, or the solution of linear equations, whose
//! cost does not depend on how many totals there are. Its values along a line give the chances by
//! one Fourier transform.

mod balls;
mod equations;
mod fourier;
mod generating;
mod grid;
mod inversion;
#[cfg(test)]
mod tests;

pub(super) use inversion::Inversion;
#[cfg(test)]
pub(super) use tests::grids_of;
