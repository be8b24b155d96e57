//! Every legal move of a position, for a front end that lets a person choose one.

use dashu_int::UBig;

use super::best::Move;
use super::convention::Convention;
use super::heap::replaced;
use super::position::{Part, Position};
use super::rules::Rules;
use super::solution::Solution;
use crate::error::Result;
use crate::number::Ratio;

/// The largest heap whose moves are listed. Finding its splits takes the square of its size.
const LARGEST_HEAP: u64 = 1000;

/// A move, and how the opponent then stands.
pub(crate) struct Choice {
    pub(crate) part: usize,
    pub(crate) name: String,
    pub(crate) gain: Ratio,
    pub(crate) to: Position,
    pub(crate) then: Solution,
}

impl Position {
    /// The first `most` moves, by part, and whether there may be more.
    pub(super) fn legal_moves(
        &self,
        most: usize,
        convention: Convention,
    ) -> Result<(Vec<Move>, bool)> {
        let wanted = most.saturating_add(1);
        let (mut moves, mut has_more) = (self.written_moves(wanted)?, false);
        for (index, Part { game, at }) in self.parts.iter().enumerate() {
            let mut all: Vec<Vec<UBig>> = Vec::new();
            match game.rules() {
                Rules::Piece(piece) => {
                    all = piece.squares_from(at, convention, wanted);
                    all.sort_unstable();
                    all.dedup();
                }
                Rules::Heap(heap) => {
                    for (place, size) in at.iter().enumerate() {
                        let small = u64::try_from(size).ok().filter(|&it| it <= LARGEST_HEAP);
                        has_more |= small.is_none();
                        if let Some(size) = small.filter(|_| all.len() < wanted) {
                            let options = heap.options(size).into_iter().take(wanted);
                            all.extend(options.map(|left| replaced(at, place, &left)));
                        }
                    }
                }
                Rules::Written(_) => {}
            }
            let room = wanted.saturating_sub(moves.iter().filter(|it| it.part < index).count());
            moves.extend(all.into_iter().take(room).map(|to| self.moved(index, to)));
        }
        moves.sort_by_key(|option| option.part);
        has_more |= moves.len() > most;
        moves.truncate(most);
        Ok((moves, has_more))
    }
}
