//! Reachable states and their solution, for waits, kills and decisions.

mod chain;
mod components;
mod effort;
mod explore;
mod flow;
mod leap;
pub(crate) mod linear;
mod passage;
mod renewal;
mod states;
mod walk;

pub(crate) use chain::{Chain, Chances, Edge, GOAL};
pub(crate) use components::Components;
pub(crate) use effort::{Effort, Stop, unless_given_up};
pub(crate) use explore::{Explorer, too_many_states};
pub(crate) use passage::{Passage, Wanted};
pub(crate) use renewal::Renewal;
pub(crate) use states::States;
