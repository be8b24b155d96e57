//! Exact answers about tables: odds, waits and kills.

mod explore;
mod fold;
mod goal;
mod long_run;
mod needs;
mod nothing;
mod odds;
mod pursuit;
mod slice;
mod sums;
mod wait;
mod watch;

pub(crate) use fold::Fold;
pub use odds::{Odds, OutcomeOdds, PushedOff};
pub(crate) use slice::{NO_HORIZON, Slice};
pub use wait::{Wait, WaitCurve, WaitPoint};
pub(crate) use watch::{Damage, Gain, Watch, sorted};
