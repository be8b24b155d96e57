//! Reachable states and their solution, for waits, kills and decisions.

mod chain;
mod components;
mod curve;
mod effort;
mod explore;
mod flow;
mod leap;
pub(crate) mod linear;
mod passage;
mod renewal;
mod states;
mod totals;
mod walk;

pub(crate) use chain::{Chain, Chances, Edge, GOAL};
pub(crate) use components::Components;
pub(crate) use curve::ExactStart;
pub(crate) use effort::{Effort, Stop, unless_given_up};
pub(crate) use explore::{Explorer, too_many_states};
pub(crate) use flow::Flow;
pub(crate) use passage::{LISTED_BITS, Passage, Wanted, stride, too_long};
pub(crate) use renewal::{Increment, Renewal};
pub(crate) use states::States;
pub(crate) use totals::{Asked, Ends, Extent, General, Rewarded, Summary};
#[cfg(feature = "report")]
pub(crate) use totals::{round_widths, unit};
