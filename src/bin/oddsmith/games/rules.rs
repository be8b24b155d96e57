//! The flags that the game commands share.

use clap::{Args, ValueEnum};
use oddsmith::{Budget, Solver};

use crate::flags::count;

/// The list of games, for a command's help.
macro_rules! games_help {
    () => {
        "Games:
  pieces   king rook bishop knight queen (or wythoff) nightrider leap:A,B ride:A,B, joined by +
  heaps    nim take:1..4 take:1,3,4 take:squares kayles officers grundy, octal codes such as 0.07

"
    };
}
pub(super) use games_help;

#[derive(Args)]
#[command(next_help_heading = "Rules")]
pub struct RuleFlags {
    /// Keep a piece's X below W and its Y below H [default: no far edge]
    #[arg(long, value_name = "WxH", value_parser = size)]
    pub board: Option<Size>,
    /// How the game ends when a piece is stuck away from the goal
    #[arg(long, value_enum, default_value_t = Stuck::Draw)]
    stuck: Stuck,
    /// Make the last move lose (for one piece, one take heap, or any Nim heaps)
    #[arg(long)]
    pub misere: bool,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Stuck {
    /// In a draw
    Draw,
    /// As at the goal: the player who cannot move loses
    #[value(alias = "lose")]
    Loss,
}

impl RuleFlags {
    pub fn solver(&self) -> Solver {
        let solver = Solver::new().stuck_loses(self.stuck == Stuck::Loss).misere(self.misere);
        match self.board {
            Some(board) => solver.board(board.width, board.height()),
            None => solver,
        }
    }

    /// A game's name with the rules that differ from the usual ones.
    pub fn title(&self, game: impl std::fmt::Display) -> String {
        let board = self.board.map(|board| format!(", {}x{} board", board.width, board.height()));
        let stuck = if self.stuck == Stuck::Loss { ", stuck loses" } else { "" };
        let misere = if self.misere { ", misère" } else { "" };
        format!("{game}{}{stuck}{misere}", board.unwrap_or_default())
    }
}

#[derive(Args)]
pub struct Limit {
    /// Refuse a search of more cells [default: 1e12 for outcomes, 1e9 for Grundy values]
    #[arg(long, value_name = "N", value_parser = count)]
    max_cells: Option<u64>,
}

impl Limit {
    pub fn budget(&self) -> Budget {
        self.max_cells.into_iter().fold(Budget::default(), Budget::max_cells)
    }
}

/// `N` or `WxH`.
#[derive(Clone, Copy)]
pub struct Size {
    pub width: u64,
    pub stated_height: Option<u64>,
}

impl Size {
    pub fn height(self) -> u64 {
        self.stated_height.unwrap_or(self.width)
    }
}

pub fn size(text: &str) -> Result<Size, String> {
    let side = |text: &str| {
        let side = count(text).ok().filter(|&side| side > 0);
        side.ok_or("expected N or WxH, such as 8 or 8x12, with whole numbers from 1 to 1e19")
    };
    Ok(match text.split_once(['x', 'X', '×', '*']) {
        Some((width, height)) => Size { width: side(width)?, stated_height: Some(side(height)?) },
        None => Size { width: side(text)?, stated_height: None },
    })
}
