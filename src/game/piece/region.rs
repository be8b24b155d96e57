//! The squares that a search must visit, cut into rows.

use std::ops::Range;

use dashu_int::UBig;

use super::moves::{Leap, Piece};
use crate::budget::Budget;
use crate::error::Result;
use crate::game::limits::Valuation;

/// X and Y.
pub type Square = [u64; 2];

/// Every square that play can reach from a rectangle at the goal.
///
/// A move may raise X, but by at most some fraction r < 1 of what it takes from Y, so X + r Y never
/// grows; likewise for Y. The region is bounded by those two lines, by X + Y and by the board. So
/// no move leaves it, and it is convex: a rider that is inside at both ends is inside throughout.
#[derive(Clone, Debug)]
pub struct Region {
    /// The rectangle's far corner.
    pub corner: Square,
    /// One more than the largest X and Y.
    extent: [u64; 2],
    bounds: [Bound; 2],
}

/// `own * this coordinate + other * the other one <= most`, where `own > other >= 0`.
#[derive(Clone, Copy, Debug)]
struct Bound {
    own: i128,
    other: i128,
    most: i128,
}

impl Region {
    /// The region around `square`, unless a search of it would pass the budget.
    pub fn within_budget(
        piece: &Piece,
        board: Option<Square>,
        square: &[UBig],
        valuation: Valuation,
        budget: &Budget,
    ) -> Result<Self> {
        valuation.check_cells(&((&square[0] + 1u8) * (&square[1] + 1u8)), budget)?;
        let corner =
            [0, 1].map(|axis| u64::try_from(&square[axis]).expect("it is below the limit"));
        let region = Self::new(piece, board, corner);
        valuation.check_cells(&region.cells().into(), budget)?;
        valuation.check_rows(corner[0] + corner[1] + 1, budget)?;
        Ok(region)
    }

    /// The `corner` is on the board, and its coordinates are below 2^62.
    pub fn new(piece: &Piece, board: Option<Square>, corner: Square) -> Self {
        let bounds = [0, 1].map(|axis| {
            let (mut own, mut other) = (1, 0);
            for leap in &piece.leaps {
                let (rise, fall) = (-i128::from(leap.by[axis]), i128::from(leap.by[1 - axis]));
                if rise > 0 && rise * own > other * fall {
                    (own, other) = (fall, rise);
                }
            }
            let most = own * i128::from(corner[axis]) + other * i128::from(corner[1 - axis]);
            Bound { own, other, most }
        });
        let extent = [0, 1].map(|axis| {
            let open = (bounds[axis].most / bounds[axis].own) as u64 + 1;
            board.map_or(open, |board| open.min(board[axis]))
        });
        Self { corner, extent, bounds }
    }

    /// At least its number of squares, and just that if no move raises a coordinate.
    pub fn cells(&self) -> u128 {
        let diagonals = u128::from(self.corner[0] + self.corner[1] + 1);
        let rectangle = u128::from(self.extent[0]) * u128::from(self.extent[1]);
        rectangle.min(diagonals * (diagonals + 1) / 2)
    }

    pub fn contains(&self, square: Square) -> bool {
        square[0] + square[1] <= self.corner[0] + self.corner[1]
            && [0, 1].into_iter().all(|axis| {
                let Bound { own, other, most } = self.bounds[axis];
                square[axis] < self.extent[axis]
                    && own * i128::from(square[axis]) + other * i128::from(square[1 - axis]) <= most
            })
    }

    /// The squares that `leap` reaches from one in the region, nearest first.
    pub fn ray(&self, from: Square, leap: Leap) -> impl Iterator<Item = Square> {
        let next = move |&[x, y]: &Square| {
            let to = [x.checked_add_signed(-leap.by[0])?, y.checked_add_signed(-leap.by[1])?];
            (to[0] < self.extent[0] && to[1] < self.extent[1]).then_some(to)
        };
        std::iter::successors(next(&from), next).take(if leap.rides { usize::MAX } else { 1 })
    }

    fn shorter_axis(&self) -> usize {
        usize::from(self.extent[1] < self.extent[0])
    }

    /// Rows of equal X + Y. No move stays within one, so all its squares can be solved at once.
    pub fn diagonals(&self) -> Rows {
        Rows { region: self.clone(), along: self.shorter_axis(), slanted: true }
    }

    /// Straight rows that run `along` an axis, unless a move raises the other coordinate.
    pub fn straight(&self, along: usize) -> Option<Rows> {
        let rows = Rows { region: self.clone(), along, slanted: false };
        (self.bounds[1 - along].other == 0).then_some(rows)
    }

    /// Short rows, straight if they can be.
    pub fn short_rows(&self) -> Rows {
        self.straight(self.shorter_axis()).unwrap_or_else(|| self.diagonals())
    }
}

/// A region in rows. Every move goes to an earlier row, or to an earlier place in its own.
#[derive(Clone, Debug)]
pub struct Rows {
    pub region: Region,
    /// The coordinate that is a square's place in its row.
    along: usize,
    /// Whether a row's number is X + Y, rather than the other coordinate.
    slanted: bool,
}

/// A leap as the rows see it: it goes `back` so many rows, and `shift` places towards place 0.
#[derive(Clone, Copy, Debug)]
pub struct Stride {
    pub back: u64,
    pub shift: i64,
    pub rides: bool,
}

impl Rows {
    pub fn count(&self) -> u64 {
        let corner = self.region.corner;
        1 + corner[1 - self.along] + if self.slanted { corner[self.along] } else { 0 }
    }

    /// One more than the largest place.
    pub fn width(&self) -> u64 {
        self.region.extent[self.along]
    }

    /// The row and the place of a square.
    #[inline]
    pub fn locate(&self, square: Square) -> (u64, u64) {
        let place = square[self.along];
        (square[1 - self.along] + if self.slanted { place } else { 0 }, place)
    }

    #[inline]
    pub fn square(&self, row: u64, place: u64) -> Square {
        let other = row - if self.slanted { place } else { 0 };
        if self.along == 0 { [place, other] } else { [other, place] }
    }

    /// The leaps that fit in the region.
    pub fn strides(&self, piece: &Piece) -> Vec<Stride> {
        let stride = |leap: &Leap| {
            let shift = leap.by[self.along];
            let back = leap.by[1 - self.along] + if self.slanted { shift } else { 0 };
            Stride { back: back as u64, shift, rides: leap.rides }
        };
        let fits = |stride: &Stride| {
            stride.back < self.count() && stride.shift.unsigned_abs() < self.width()
        };
        piece.leaps.iter().map(stride).filter(fits).collect()
    }

    /// The places of a row that are in the region. There is at least one.
    #[inline]
    pub fn places(&self, row: u64) -> Range<u64> {
        let [along, across] = [self.along, 1 - self.along].map(|axis| self.region.bounds[axis]);
        let mut places = self.places_in(row, self.region.extent.map(|extent| 0..extent));
        if along.other != 0 {
            let per_place = along.own - if self.slanted { along.other } else { 0 };
            let last = (along.most - along.other * i128::from(row)) / per_place;
            places.end = i128::from(places.end).min(last + 1) as u64;
        }
        let excess = across.own * i128::from(row) - across.most;
        if across.other != 0 && excess > 0 {
            let first = (excess as u128).div_ceil((across.own - across.other) as u128);
            places.start = places.start.max(first as u64);
        }
        places
    }

    /// The places of a row whose X and Y are in these ranges.
    #[inline]
    pub fn places_in(&self, row: u64, ranges: [Range<u64>; 2]) -> Range<u64> {
        let (along, across) = (&ranges[self.along], &ranges[1 - self.along]);
        if !self.slanted {
            return if across.contains(&row) { along.clone() } else { 0..0 };
        }
        let start = along.start.max((row + 1).saturating_sub(across.end));
        let end = along.end.min((row + 1).saturating_sub(across.start));
        if start < end { start..end } else { 0..0 }
    }

    /// The places of a row from which a stride stays in the region.
    pub fn movable(&self, row: u64, stride: Stride) -> Range<u64> {
        let Some(earlier) = row.checked_sub(stride.back) else { return 0..0 };
        let Range { start, end } = self.places(earlier);
        start.saturating_add_signed(stride.shift)..end.saturating_add_signed(stride.shift)
    }
}
