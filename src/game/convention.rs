//! The rules that a position's notation leaves open.

use dashu_int::UBig;

use crate::error::{Error, Result, brief};
use crate::message::{message, setting};

/// Where the far edges are, and what it means to have no move.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Convention {
    pub board: Option<[u64; 2]>,
    /// A piece that is stuck away from the goal ends the game as the goal does, not in a draw.
    pub stuck_loses: bool,
    pub misere: bool,
}

impl Convention {
    pub fn is_on_board(&self, square: &[UBig]) -> bool {
        self.board.is_none_or(|sides| square.iter().zip(sides).all(|(at, side)| *at < side.into()))
    }

    pub fn check_on_board(&self, square: &[UBig]) -> Result<()> {
        let Some([width, height]) = self.board.filter(|_| !self.is_on_board(square)) else {
            return Ok(());
        };
        let [x, y] = [&square[0], &square[1]].map(brief);
        let keep = format!("coordinates count from 0: keep X below {width} and Y below {height}");
        Err(Error::invalid(format!("{x},{y} is off the {width}x{height} board")).cure(message![
            keep,
            ", or enlarge ",
            setting("board")
        ]))
    }

    /// Refuses misère play where Grundy values are asked for.
    pub fn check_normal_play(&self) -> Result<()> {
        if self.misere {
            return Err(Error::invalid("misère play has no Grundy values").cure(message![
                "leave out ",
                setting("misere"),
                " or ",
                setting("grundy")
            ]));
        }
        Ok(())
    }
}
