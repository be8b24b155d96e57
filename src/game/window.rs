//! A part of a map that need not start at the goal.

use dashu_int::UBig;

use super::outcome::GameOutcome;
use super::position::{Part, Position};
use super::rules::Rules;
use super::solver::Solver;
use crate::budget::Budget;
use crate::error::{Error, Result, brief};
use crate::number::Ratio;

const MOST_CELLS: u64 = 1 << 20;

/// An outcome, with the Grundy value if that was asked for. A square off the board has none.
pub(crate) type Cell = Option<(GameOutcome, Option<Ratio>)>;

impl Solver {
    /// The squares or the heaps from `corner` up, in order of Y and then of X. The closed forms
    /// cost the same anywhere, and any other game one search up to the far corner.
    pub(crate) fn window(
        mut self,
        corner: &Position,
        [width, height]: [u64; 2],
        budget: &Budget,
    ) -> Result<Vec<Cell>> {
        let is_one = |part: &&Part| {
            part.game.is_piece()
                || part.game.written().is_none() && (part.at.len(), height) == (1, 1)
        };
        let lone = corner.parts.first().filter(is_one).filter(|_| corner.parts.len() == 1);
        let Some(Part { game, at }) = lone else {
            return Err(Error::invalid(format!("`{}` is no corner of a map", brief(corner))).cure(
                "give one piece, or one heap and no height, as in queen@100,200 or kayles@50",
            ));
        };
        let total = width.saturating_mul(height);
        if !(1..=MOST_CELLS).contains(&total) {
            return Err(Error::limit(format!("a window has from 1 to {MOST_CELLS} cells"))
                .cure("ask for it in parts"));
        }
        self.max_moves = 0;
        let (mut cells, mut is_checked) = (Vec::new(), false);
        // The far corner comes first, since its search covers the rest.
        for number in (0..total).rev() {
            if number % 4096 == 0 {
                budget.report("mapping", total - number, Some(total))?;
            }
            let offsets = [number % width, number / width];
            let at: Vec<UBig> = at.iter().zip(offsets).map(|(at, offset)| at + offset).collect();
            cells.push(match game.rules() {
                Rules::Piece(_) if !self.convention.is_on_board(&at) => None,
                Rules::Piece(piece) if !self.needs_grundy => {
                    Some((self.pieces.outcome(piece, &at, budget)?, None))
                }
                Rules::Piece(piece) if is_checked => {
                    let value = self.pieces.grundy(piece, &at, budget)?;
                    Some((GameOutcome::lose_if(value.is_zero()), Some(Ratio::from_integer(value))))
                }
                _ => {
                    let solution = self.solve(&corner.with(0, at), budget)?;
                    is_checked = true;
                    Some((solution.outcome, solution.grundy.filter(|_| self.needs_grundy)))
                }
            });
        }
        cells.reverse();
        Ok(cells)
    }
}
