//! Plans: one player's best choices on the way to a goal.
//!
//! A plan is made into a duel with one side (`compile`), whose states are found as any duel's are.
//! Its total is split into sums, which each action earns (`rewards`), and a rest that is paid at the
//! end. Only the totals that something tells apart become state (`counts`). `follow` measures another
//! total under the best policy.

mod compile;
mod counts;
mod follow;
mod handle;
mod loops;
mod review;
mod rewards;
mod solution;
mod solve;
mod steps;

pub use handle::Plan;
pub use solution::{PlanAction, PlanDecision, PlanSolution, PlanWorth};
