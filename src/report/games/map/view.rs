//! A map, with what was asked of it.

use crate::game::{GameMap, GameOutcome};
use crate::report::Context;
use crate::report::text::grouped;

pub const OUTCOMES: [GameOutcome; 3] = [GameOutcome::Win, GameOutcome::Lose, GameOutcome::Draw];

pub struct View {
    pub map: GameMap,
    pub title: String,
    pub is_piece: bool,
    pub has_grundy: bool,
    pub only: Option<GameOutcome>,
    pub context: Context,
}

impl View {
    /// The title, and how much is shown.
    pub fn heading(&self) -> String {
        let (width, height) = (self.map.width(), self.map.height());
        if self.is_piece {
            format!("{}: {} x {} squares", self.title, grouped(width), grouped(height))
        } else {
            format!("{}: heaps 0 to {}", self.title, grouped(width - 1))
        }
    }
}
