//! A player's memory by name, as a save holds it and as it survives a patch of the rules.

pub(super) mod json;
mod remembered;

pub(super) use remembered::Remembered;
pub(crate) use remembered::Unplaced;
