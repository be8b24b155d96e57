//! Exact answers about tables: odds, waits and kills.

#[cfg(feature = "sheets")]
mod audit;
mod check;
mod diff;
mod explore;
mod fold;
mod goal;
mod long_run;
mod needs;
mod nothing;
mod odds;
mod phrases;
mod pursuit;
mod slice;
mod sums;
mod wait;
mod watch;

#[cfg(feature = "sheets")]
pub use audit::{Audit, AuditedOutcome, Verdict};
#[cfg(feature = "sheets")]
pub(crate) use audit::{Auditor, Line, Shape};
pub use check::{Check, Finding};
pub(crate) use check::{Elsewhere, Flaw, check};
pub use diff::{Change, Diff, Measure, Reset};
pub(crate) use fold::Fold;
pub use odds::{Odds, OutcomeOdds, PushedOff};
pub(crate) use slice::{NO_HORIZON, Slice};
pub use wait::{Wait, WaitCurve, WaitPoint};
pub(crate) use watch::{Damage, Gain, Watch, sorted};
