//! Reachable states and their solution, for waits, kills and duels.

mod chain;
mod components;
mod eliminate;
mod flow;
mod iterate;
mod leap;
mod limbs;
mod passage;
mod renewal;
mod states;
mod walk;

pub(crate) use chain::{Chain, Chances, GOAL, Move};
pub(crate) use components::Components;
pub(crate) use passage::{Passage, Wanted};
pub(crate) use renewal::Renewal;
pub(crate) use states::States;
