//! What a player's rolls remember: a list of whole numbers, what each holds, and how rolls move them.

mod frame;
mod layout;

pub(crate) use frame::Frame;
pub(super) use frame::Needed;
pub(crate) use layout::{Layout, MAX_COUNT, Slot, start_variables, started};
