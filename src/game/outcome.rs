//! What a position is worth.

use std::fmt;

use dashu_int::UBig;

/// How a game ends for the player who is to move, if both play their best.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum GameOutcome {
    /// Some move wins, whatever the reply.
    Win,
    /// Every move loses.
    Lose,
    /// No move wins, but one avoids a loss: by a stuck piece, a `draw`, endless play or a level score.
    Draw,
}

impl GameOutcome {
    /// `win`, `lose` or `draw`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Win => "win",
            Self::Lose => "lose",
            Self::Draw => "draw",
        }
    }

    pub(super) fn lose_if(lost: bool) -> Self {
        if lost { Self::Lose } else { Self::Win }
    }

    /// What a best move leaves to the opponent. In a lost position no move is better than another.
    pub(super) fn after_best_move(self) -> Option<Self> {
        match self {
            Self::Win => Some(Self::Lose),
            Self::Draw => Some(Self::Draw),
            Self::Lose => None,
        }
    }
}

impl fmt::Display for GameOutcome {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

/// What a move should leave behind: an outcome in a game on its own, a Grundy value in a sum.
#[derive(Clone, Debug)]
pub(super) enum Target {
    Outcome(GameOutcome),
    Grundy(UBig),
}
