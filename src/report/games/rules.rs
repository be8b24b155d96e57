//! The rules that the questions about games share.

use std::fmt::Display;

use crate::game::Solver;

/// Where a game's rules differ from the usual ones.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct GameRules {
    /// A width and a height that a piece stays below.
    pub board: Option<[u64; 2]>,
    /// A piece that is stuck away from the goal loses, and does not draw.
    pub stuck_loses: bool,
    /// The last move loses.
    pub misere: bool,
    /// Stats of the games from files, with the values that replace their bases.
    pub set: Vec<(String, String)>,
}

impl GameRules {
    pub(super) fn solver(&self) -> Solver {
        let solver = Solver::new().stuck_loses(self.stuck_loses).misere(self.misere);
        self.board.into_iter().fold(solver, |solver, [width, height]| solver.board(width, height))
    }

    /// A game's name with these rules.
    pub(super) fn title(&self, game: impl Display) -> String {
        let board = self.board.map(|[width, height]| format!(", {width}x{height} board"));
        let stuck = if self.stuck_loses { ", stuck loses" } else { "" };
        let misere = if self.misere { ", misère" } else { "" };
        format!("{game}{}{stuck}{misere}", board.unwrap_or_default())
    }
}
