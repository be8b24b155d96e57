//! The questions about games.

mod board;
mod files;
mod judge;
mod map;
mod period;
mod play;
mod rules;
mod solve;
mod turn;
mod window;

pub use judge::judge;
pub use map::MapQuestion;
pub use period::PeriodQuestion;
pub use play::PlayQuestion;
pub use rules::GameRules;
pub use solve::SolveQuestion;
pub use turn::TurnQuestion;
pub use window::WindowQuestion;
