//! Games, and where they stand.

use std::fmt;

use dashu_int::UBig;

use super::heap::Heap;
use super::rules::{Game, Rules};
use super::written::state_of;
use crate::number::Ratio;

/// One game and where it stands, such as `queen@5,7` or `nim@3,4,5`, or a sum of several with
/// spaces between them. In a sum a move is made in one part, and the last to move wins.
///
/// It displays in the form that it is read from.
///
/// ```
/// use oddsmith::{Budget, GameOutcome, Position};
///
/// let solution = "queen@5,7".parse::<Position>()?.solve(&Budget::default())?;
/// assert_eq!(solution.outcome(), GameOutcome::Win);
/// assert_eq!(solution.moves()[0].to_string(), "queen@3,5");
/// # Ok::<(), oddsmith::Error>(())
/// ```
#[derive(Clone, PartialEq, Eq)]
pub struct Position {
    /// Never empty.
    pub(super) parts: Vec<Part>,
}

/// One game of a [`Position`], and where it stands.
#[derive(Clone, PartialEq, Eq)]
pub struct Part {
    pub(super) game: Game,
    /// X and Y for a piece; at least one size for heaps; for a written game, see [`state_of`].
    pub(super) at: Vec<UBig>,
}

impl Position {
    /// The games of the sum, in order. There is at least one.
    pub fn parts(&self) -> &[Part] {
        &self.parts
    }

    /// The sum of this position and another.
    #[must_use]
    pub fn plus(mut self, other: Self) -> Self {
        self.parts.extend(other.parts);
        self
    }

    /// How many coordinates and heaps it has in all.
    #[cfg(feature = "report")]
    pub(crate) fn numbers(&self) -> usize {
        self.parts.iter().map(|part| part.at.len().max(1)).sum()
    }

    /// This position with one part standing elsewhere.
    pub(super) fn with(&self, part: usize, at: Vec<UBig>) -> Self {
        let mut moved = self.clone();
        moved.parts[part].at = at;
        moved
    }
}

impl Part {
    /// The game.
    pub fn game(&self) -> &Game {
        &self.game
    }

    /// A piece's X and Y, or the sizes of the heaps. They are whole numbers of any length. A game
    /// from a file has its variables in order, item by item, and then `side` if it reads that.
    pub fn coordinates(&self) -> Vec<Ratio> {
        if self.game.written().is_some() {
            return state_of(&self.at).into_iter().map(Ratio::from).collect();
        }
        self.at.iter().cloned().map(Ratio::from_integer).collect()
    }
}

pub(super) fn is_nim(position: &Position) -> bool {
    position.parts.iter().all(|part| *part.game.rules() == Rules::Heap(Heap::Nim))
}

impl fmt::Display for Position {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.parts[0])?;
        self.parts[1..].iter().try_for_each(|part| write!(f, " {part}"))
    }
}

impl fmt::Display for Part {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(written) = self.game.written() {
            return write!(
                f,
                "{}@{}",
                self.game,
                written.ruleset.spell(&state_of(&self.at), false)
            );
        }
        write!(f, "{}@{}", self.game, self.at[0])?;
        self.at[1..].iter().try_for_each(|number| write!(f, ",{number}"))
    }
}

impl fmt::Debug for Position {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl fmt::Debug for Part {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
