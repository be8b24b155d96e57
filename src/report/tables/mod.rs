//! The questions about tables.

mod audit;
mod check;
mod diff;
mod dist;
mod export;
mod figures;
mod odds;
mod roll;
mod sweep;
mod wait;

pub use audit::AuditQuestion;
pub use check::CheckQuestion;
pub use diff::DiffQuestion;
pub use dist::{DiceQuestion, DistQuestion};
pub use export::ExportQuestion;
pub use figures::TuneQuestion;
pub use odds::{Language, OddsQuestion};
pub use roll::RollQuestion;
pub use sweep::SweepQuestion;
pub use wait::{KillQuestion, WaitQuestion};
