//! Duels: best play in a turn-based fight whose actions roll tables.
//!
//! A draft is checked into rules (`validate`), and given its numbers (`setup`). The `referee` says
//! what can follow a state, `space` finds all states as packed keys, and `decision` sees only their
//! graph, in which the first side is Max. A `plan` is made into such a duel, with one side.

mod branches;
mod draft;
mod endless;
mod growth;
mod handle;
mod horizons;
mod laps;
mod liveness;
mod plan;
mod policy;
mod referee;
mod review;
mod rolls;
mod rules;
mod setup;
mod solution;
mod space;
mod twins;
mod validate;
mod worth;

pub(crate) use draft::{ActionDraft, DuelDraft, PlanDraft, SideDraft};
pub use handle::Duel;
pub use plan::{Plan, PlanAction, PlanDecision, PlanSolution, PlanWorth};
pub use policy::Decision;
pub(crate) use review::Review;
pub use solution::{ActionScore, DuelSolution, Opening};
pub use worth::ActionWorth;
