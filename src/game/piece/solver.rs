//! What a piece's square is worth: by a closed form if there is one, and else by a search.

use dashu_int::UBig;

use super::grundy::GrundySweep;
use super::moves::Piece;
use super::outcomes::OutcomeSweep;
use super::region::Region;
use super::search::SearchCache;
use crate::budget::Budget;
use crate::error::Result;
use crate::game::convention::Convention;
use crate::game::limits::Valuation;
use crate::game::outcome::{GameOutcome, Target};

/// Answers about pieces under one convention, with the searches so far.
#[derive(Default)]
pub struct PieceSolver {
    convention: Convention,
    outcomes: SearchCache<OutcomeSweep>,
    values: SearchCache<GrundySweep>,
}

fn closed_grundy(piece: &Piece, square: &[UBig]) -> Option<UBig> {
    piece.classic()?.grundy(square)
}

impl PieceSolver {
    pub fn new(convention: Convention) -> Self {
        Self { convention, ..Self::default() }
    }

    pub fn outcome(
        &mut self,
        piece: &Piece,
        square: &[UBig],
        budget: &Budget,
    ) -> Result<GameOutcome> {
        if let Some(classic) = piece.classic() {
            return Ok(classic.outcome(square, self.convention));
        }
        let (search, square) = self.outcomes.around(piece, self.convention, square, budget)?;
        Ok(search.value(square))
    }

    /// The Grundy value of a piece that cannot draw.
    pub fn grundy(&mut self, piece: &Piece, square: &[UBig], budget: &Budget) -> Result<UBig> {
        if let Some(value) = closed_grundy(piece, square) {
            return Ok(value);
        }
        let (search, square) = self.values.around(piece, self.convention, square, budget)?;
        Ok(search.value(square).into())
    }

    /// Refuses a Grundy value whose search would pass the limits.
    pub fn check_grundy(&self, piece: &Piece, square: &[UBig], budget: &Budget) -> Result<()> {
        if closed_grundy(piece, square).is_some() {
            return Ok(());
        }
        let (board, valuation) = (self.convention.board, Valuation::GrundyValues);
        let region = Region::within_budget(piece, board, square, valuation, budget)?;
        GrundySweep::check(piece, &region.short_rows())
    }

    /// Whether the Grundy value is worth finding unasked. It is if one table of about a second's
    /// work serves all such squares, or if this square's own search takes a moment.
    pub fn grundy_is_quick(&self, piece: &Piece, square: &[UBig], budget: &Budget) -> bool {
        const SIDE: u32 = 5_000;
        const CELLS: u32 = 1 << 20;
        let (x, y) = (&square[0], &square[1]);
        let is_near = *x.max(y) <= SIDE.into()
            || *x.max(y) < CELLS.into() && (x + 1u8) * (y + 1u8) <= CELLS.into();
        closed_grundy(piece, square).is_some()
            || is_near && self.check_grundy(piece, square, budget).is_ok()
    }

    /// The first `wanted` moves that reach `target`, in order.
    pub fn moves(
        &mut self,
        piece: &Piece,
        square: &[UBig],
        target: &Target,
        wanted: usize,
        budget: &Budget,
    ) -> Result<Vec<Vec<UBig>>> {
        let convention = self.convention;
        let classic = piece.classic();
        if let Some(moves) = classic.and_then(|c| c.moves(square, target, convention, wanted)) {
            return Ok(moves);
        }
        Ok(match target {
            Target::Outcome(outcome) => {
                let (search, square) = self.outcomes.around(piece, convention, square, budget)?;
                search.moves_to(square, *outcome, wanted)
            }
            Target::Grundy(value) => {
                let (search, square) = self.values.around(piece, convention, square, budget)?;
                u32::try_from(value)
                    .map_or(Vec::new(), |value| search.moves_to(square, value, wanted))
            }
        })
    }

    pub fn reason(&self, piece: &Piece, square: &[UBig], outcome: GameOutcome) -> String {
        if square.iter().all(UBig::is_zero) {
            return "the piece is at the goal, so the opponent made the last move".into();
        }
        if !piece.single_leaps(square).any(|to| self.convention.is_on_board(&to)) {
            return "the piece is stuck away from the goal".into();
        }
        if let Some(classic) = piece.classic() {
            return classic.reason(square, self.convention);
        }
        let found = match outcome {
            GameOutcome::Win => "a move reaches a lost square",
            GameOutcome::Lose => "every move reaches a square that the opponent wins",
            GameOutcome::Draw => "no move reaches a lost square, but one reaches a drawn square",
        };
        format!("working outward from the goal shows that {found}")
    }
}
