//! Figures as a stat moves: tuning one, and sweeping several.

mod asked;
mod chart;
mod gauge;
mod subject;
mod swept;
mod tune;

pub(super) use asked::{Asked, read};
pub(super) use swept::sweep;
pub use tune::TuneQuestion;
