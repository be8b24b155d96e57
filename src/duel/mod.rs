//! Duels: best play in a turn-based fight whose actions roll tables.
//!
//! A draft is checked into rules (`validate`), and given its numbers (`setup`). The `referee` says
//! what can follow a state, `space` finds all states as packed keys, and `decision` sees only their
//! graph, in which the first side is Max.

mod branches;
mod draft;
mod growth;
mod handle;
mod horizons;
mod policy;
mod referee;
mod review;
mod rolls;
mod rules;
mod setup;
mod solution;
mod space;
mod validate;

pub(crate) use draft::{ActionDraft, DuelDraft, SideDraft};
pub use handle::Duel;
pub use policy::Decision;
pub(crate) use review::Lapse;
pub use solution::{ActionScore, ActionWorth, DuelSolution, Opening};
