//! States as short keys, from which moves are made again faster than they could be stored.

mod changes;
mod keys;
mod layout;

pub(crate) use changes::{Changes, Halt};
pub(crate) use keys::{Keys, Search};
pub(crate) use layout::Key;
