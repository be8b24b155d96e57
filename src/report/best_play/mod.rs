//! Best play in a duel or a plan.

mod chart;
mod duel;
mod plan;
mod scores;

pub use duel::DuelQuestion;
pub use plan::PlanQuestion;
