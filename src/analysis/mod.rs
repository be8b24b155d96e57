//! Exact answers about tables: odds, waits and kills.

mod alone;
#[cfg(feature = "sheets")]
mod audit;
mod cache;
mod check;
mod collection;
mod condition;
mod diff;
mod dist;
mod effects;
#[cfg(feature = "report")]
pub(crate) mod figure;
mod first_passage;
mod fold;
mod forecast;
mod goal;
mod goal_chain;
mod growth;
mod horizon;
mod joint;
mod long_run;
mod measure;
mod memories;
mod needs;
mod nothing;
mod numbered;
mod odds;
mod paths;
mod phrases;
#[cfg(feature = "report")]
mod pity;
mod slice;
mod sums;
mod sweep;
mod symmetry;
mod visits;
mod wait;

#[cfg(feature = "sheets")]
pub use audit::{Audit, AuditedOutcome, Verdict};
#[cfg(feature = "sheets")]
pub(crate) use audit::{Auditor, Line, Shape};

pub use check::{Check, Finding};
pub(crate) use check::{Elsewhere, Flaw, check};
pub use diff::{Change, Diff, Measure, Reset};
pub(crate) use diff::{Contest, Contests, Scores};
pub use dist::{Dist, DistOptions, DistPoint};
pub(crate) use fold::Fold;
pub(crate) use horizon::Horizon;
pub(crate) use joint::{Joint, Total, sorted};
pub(crate) use needs::variables_read;
pub use odds::{Odds, OutcomeOdds, PushedOff};
pub use paths::{OutcomePath, PathStep, Paths};
#[cfg(feature = "report")]
pub(crate) use pity::Pity;
pub(crate) use slice::Slice;
#[cfg(feature = "report")]
pub(crate) use sweep::check_steps;
pub use sweep::{Cap, CapKind, Sweep, SweepPoint};
pub use wait::{Wait, WaitCurve, WaitPoint};
