//! States as short keys, from which moves are quickly made, and the moves that there is room for.

mod changes;
mod keys;
mod layout;
mod store;

pub(crate) use changes::{Changes, Halt, Passed};
pub(crate) use keys::{Keys, Probe};
pub(crate) use layout::{Key, Layout};
pub(crate) use store::Store;
