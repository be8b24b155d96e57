//! A table's rolls as a finite automaton, worked out ahead of them.
//!
//! A state is all that the rest of a roll depends on: the memory, and what is still to be done. Each
//! draw takes one transition, which may give a take. A roll ends in a state where the next can
//! start, so a player who keeps to one table never has to have their memory looked at.
//!
//! It may lack states and transitions, and it changes nothing until a roll is complete. A roll that
//! it cannot finish is made again by the roller.

mod explore;
mod graph;
mod program;
mod shortcut;
mod starts;

pub(super) use explore::explore;
pub(super) use program::{Automaton, Later};
