//! The answer about one position.

use super::outcome::GameOutcome;
use super::position::Position;
use crate::number::Ratio;

/// Who wins a position, by which moves, and why.
#[derive(Clone, Debug)]
pub struct Solution {
    pub(super) outcome: GameOutcome,
    pub(super) grundy: Option<Ratio>,
    pub(super) score: Option<Ratio>,
    pub(super) moves: Vec<Position>,
    pub(super) names: Vec<String>,
    pub(super) has_more_moves: bool,
    pub(super) reason: String,
}

impl Solution {
    /// The outcome for the player to move.
    pub fn outcome(&self) -> GameOutcome {
        self.outcome
    }

    /// The Grundy value, a whole number. There is none in misère play or in a game with draws,
    /// nor where it needs a long search that the outcome does not (see
    /// [`Solver::grundy`](super::Solver::grundy)).
    pub fn grundy(&self) -> Option<&Ratio> {
        self.grundy.as_ref()
    }

    /// In a scoring game, what the player to move gains from here on, less what the other does. Its
    /// sign is the outcome, and the moves are those that secure it.
    pub fn score(&self) -> Option<&Ratio> {
        self.score.as_ref()
    }

    /// The whole positions after the winning moves or, in a draw, the drawing moves. They are
    /// sorted by the part that moves and then by its coordinates. A game from a file has them in
    /// the order of its rules, or if it has loops, with the quickest win first.
    pub fn moves(&self) -> &[Position] {
        &self.moves
    }

    /// The name of each of the [`moves`](Self::moves), which [`Play`](super::Play) takes too:
    /// `to 4,7`, `take 3`, `take 1 from heap 2 leaving 2,4`, or in a sum `2: take 3`.
    pub fn names(&self) -> &[String] {
        &self.names
    }

    /// Whether [`Solver::max_moves`](super::Solver::max_moves) cut the list short.
    pub fn has_more_moves(&self) -> bool {
        self.has_more_moves
    }

    /// Why, in one line for a person. The wording may improve between releases.
    pub fn reason(&self) -> &str {
        &self.reason
    }
}
