//! The list of best moves that a search of positions makes.

use dashu_int::UBig;

use super::outcome::GameOutcome;
use super::position::Position;
use super::solution::Solution;
use crate::error::brief;
use crate::number::Ratio;

/// A move, and the whole position after it.
pub(super) struct Move {
    pub part: usize,
    pub name: String,
    pub gain: Ratio,
    pub to: Position,
}

impl Position {
    /// The move that takes a built-in part to `at`.
    pub(super) fn moved(&self, part: usize, at: Vec<UBig>) -> Move {
        Move { part, name: self.name_of(part, &at), gain: Ratio::ZERO, to: self.with(part, at) }
    }
}

/// The best moves as they are found. Where games have loops, those that make most progress come first.
pub(super) struct BestMoves {
    pub moves: Vec<(i64, Move)>,
    pub wanted: usize,
}

impl BestMoves {
    pub fn new(wanted: usize) -> Self {
        Self { moves: Vec::new(), wanted }
    }

    /// What a search has shown, in words.
    pub fn finding(&self, outcome: GameOutcome) -> String {
        let name = self.moves.first().map(|(_, option)| brief(&option.name)).unwrap_or_default();
        match outcome {
            GameOutcome::Win => format!("`{name}` leaves the opponent a lost position"),
            GameOutcome::Lose => "every move leaves the opponent a won position".into(),
            GameOutcome::Draw => format!("no move wins, and that `{name}` keeps the draw"),
        }
    }

    pub fn add(&mut self, rank: i64, option: impl FnOnce() -> Move) {
        let place = self.moves.partition_point(|other| other.0 <= rank);
        if place < self.wanted {
            self.moves.insert(place, (rank, option()));
            self.moves.truncate(self.wanted);
        }
    }

    pub fn has_room(&self) -> bool {
        self.moves.len() < self.wanted
    }

    pub fn solution(self, outcome: GameOutcome, reason: String) -> Solution {
        let has_more_moves = !self.has_room();
        let listed = self.moves.into_iter().take(self.wanted - 1);
        let (names, moves) = listed.map(|(_, option)| (option.name, option.to)).unzip();
        Solution { outcome, grundy: None, score: None, moves, names, has_more_moves, reason }
    }
}
