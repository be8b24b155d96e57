//! A player's memory by name, as a save holds it and as it survives a patch of the rules.

mod cards;
pub(super) mod json;
mod remembered;
mod unplaced;

pub(super) use remembered::Remembered;
pub(crate) use unplaced::{Lost, Unplaced};
