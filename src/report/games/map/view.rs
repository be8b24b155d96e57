//! A map, with what was asked of it.

use crate::escape::printable;
use crate::game::guess::Axis;
use crate::game::{GameMap, GameOutcome};
use crate::number::Ratio;
use crate::report::Context;
use crate::report::text::grouped;

pub const OUTCOMES: [GameOutcome; 3] = [GameOutcome::Win, GameOutcome::Lose, GameOutcome::Draw];

pub struct View {
    pub map: GameMap,
    pub title: String,
    /// Whether it is laid out as a board, and not as a row of heaps.
    pub is_piece: bool,
    pub has_grundy: bool,
    pub only: Option<GameOutcome>,
    pub context: Context,
    /// For a game from a file: what the map runs over, and any scores in the cells' order.
    pub axes: Vec<Axis>,
    pub scores: Vec<Ratio>,
}

impl View {
    /// The number that the first X or Y stands for.
    pub fn origin(&self, axis: usize) -> i64 {
        self.axes.get(axis).map_or(0, |axis| axis.first)
    }

    /// The title, and how much is shown.
    pub fn heading(&self) -> String {
        let (width, height) = (self.map.width(), self.map.height());
        if !self.axes.is_empty() {
            let range =
                |it: &Axis| format!("{} from {} to {}", printable(&it.name), it.first, it.last());
            format!(
                "{}: {}",
                self.title,
                self.axes.iter().map(range).collect::<Vec<_>>().join(", ")
            )
        } else if self.is_piece {
            format!("{}: {} x {} squares", self.title, grouped(width), grouped(height))
        } else {
            format!("{}: heaps 0 to {}", self.title, grouped(width - 1))
        }
    }
}
