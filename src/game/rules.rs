//! A game: its name and its moves.

use std::fmt;
use std::sync::Arc;

use dashu_int::UBig;

use super::convention::Convention;
use super::heap::Heap;
use super::piece::Piece;
use super::written::WrittenGame;
use crate::error::{Error, Result, brief};
use crate::message::{message, setting};

/// The moves of a piece or of a heap game, read from its name, or those of a game from a
/// [file](crate::Document::game).
///
/// | Pieces | Heaps |
/// |---|---|
/// | `king`, `rook`, `bishop`, `knight`, `queen` or `wythoff`, `nightrider` | `nim`, `kayles`, `officers`, `grundy`, `lasker`, `dawson`, `dawson:kayles` |
/// | `leap:A,B` and `ride:A,B` | `take:1..4`, `take:1,3,4`, `take:squares`, `take:primes`, `take:fibonacci`, `take:powers` |
/// | any of those joined by `+` | an octal code such as `0.07` |
///
/// ```
/// let maharaja: oddsmith::Game = "queen+knight".parse()?;
/// assert!(maharaja.is_piece());
/// # Ok::<(), oddsmith::Error>(())
/// ```
#[derive(Clone, PartialEq, Eq)]
pub struct Game(Arc<(String, Rules)>);

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Rules {
    Piece(Piece),
    Heap(Heap),
    Written(WrittenGame),
}

impl Game {
    pub(super) fn new(name: String, rules: Rules) -> Self {
        Self(Arc::new((name, rules)))
    }

    pub(super) fn rules(&self) -> &Rules {
        &self.0.1
    }

    /// Whether a piece moves on a board. If not, the game is played with heaps or is from a file.
    pub fn is_piece(&self) -> bool {
        matches!(self.rules(), Rules::Piece(_))
    }

    /// Refuses a game that can end in a draw, for the sake of what `needs` one that cannot.
    pub(super) fn check_no_draws(&self, convention: Convention, needs: &str) -> Result<()> {
        match self.rules() {
            Rules::Piece(piece) if piece.can_draw(convention) => Err(Error::invalid(format!(
                "`{}` can get stuck, which is a draw, and {needs} a game without draws",
                brief(self)
            ))
            .cure(message![
                "add ",
                setting("stuck").to("loss"),
                ", so that the player who cannot move loses"
            ])),
            _ => Ok(()),
        }
    }

    /// Whether one move of a built-in game leads from the first coordinates or heaps to the second.
    pub(super) fn allows(&self, from: &[UBig], to: &[UBig], convention: Convention) -> bool {
        match self.rules() {
            Rules::Piece(piece) => piece.allows(from, to) && convention.is_on_board(to),
            Rules::Heap(heap) => heap.allows(from, to),
            Rules::Written(_) => false,
        }
    }

    /// A move that gives up little ground, if a built-in game has any move.
    pub(super) fn slow_move(&self, from: &[UBig], convention: Convention) -> Option<Vec<UBig>> {
        match self.rules() {
            Rules::Piece(piece) => (piece.single_leaps(from))
                .filter(|to| convention.is_on_board(to))
                .max_by_key(|to| &to[0] + &to[1]),
            Rules::Heap(heap) => heap.slow_move(from),
            Rules::Written(_) => None,
        }
    }
}

impl fmt::Display for Game {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.0.0)
    }
}

impl fmt::Debug for Game {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
