//! A rectangle of a piece's squares, counted or listed without holding them all.

use std::ops::Range;

use dashu_int::UBig;

use super::bits::{mask, words_of};
use super::grundy::GrundySweep;
use super::moves::Piece;
use super::outcomes::{OutcomeSweep, outcome_in};
use super::region::{Region, Rows};
use super::search::{Sweep, Table};
use crate::budget::Budget;
use crate::error::{Error, Result};
use crate::game::convention::Convention;
use crate::game::limits::{Valuation, check_memory};
use crate::game::map::MapCell;
use crate::game::outcome::GameOutcome::{self, Draw, Lose, Win};
use crate::game::vector::{set_bits, vectorised};

pub struct Rectangle {
    piece: Piece,
    convention: Convention,
    size: [u64; 2],
    region: Region,
}

/// The listed squares among some that are consecutive in order of X and then Y.
struct Band {
    /// The squares' numbers, X times the height plus Y.
    numbers: Range<u64>,
    /// Each square's number times 4, plus its outcome's index in `OUTCOMES`.
    squares: Vec<u64>,
    capacity: usize,
}

const OUTCOMES: [GameOutcome; 3] = [Win, Lose, Draw];

impl Band {
    #[inline]
    fn push(&mut self, number: u64, outcome: GameOutcome) {
        if !self.numbers.contains(&number) {
            return;
        }
        self.squares.push(number << 2 | outcome as u64);
        if self.squares.len() == self.capacity {
            let kept = self.capacity / 2;
            self.numbers.end = *self.squares.select_nth_unstable(kept).1 >> 2;
            self.squares.truncate(kept);
        }
    }

    /// Moves on to the next squares, as many as should nearly fill it.
    fn advance(&mut self, all: u64) {
        let Range { start, end } = self.numbers;
        let room = u128::from(end - start) * (self.capacity as u128 * 7 / 8);
        let length = (room / self.squares.len().max(1) as u128).clamp(1, all.into());
        self.numbers = end..all.min(end + length as u64);
        self.squares.clear();
    }
}

impl Rectangle {
    /// Checks that a search of the rectangle, which is on the board, stays within the limits.
    pub fn new(
        piece: &Piece,
        convention: Convention,
        size: [u64; 2],
        valuation: Valuation,
        budget: &Budget,
    ) -> Result<Self> {
        let corner = size.map(|side| UBig::from(side - 1));
        let region = Region::within_budget(piece, convention.board, &corner, valuation, budget)?;
        OutcomeSweep::new(piece, convention, &region)?;
        let rectangle = Self { piece: piece.clone(), convention, size, region };
        if valuation == Valuation::GrundyValues && rectangle.columns().is_none() {
            GrundySweep::check(piece, &rectangle.region.short_rows())?;
            check_memory(4 * rectangle.region.cells() + 8 * u128::from(size[0] + size[1]))?;
        }
        Ok(rectangle)
    }

    pub fn count_lost_and_drawn(&self, budget: &Budget) -> Result<(u64, u64)> {
        let mut sweep = OutcomeSweep::new(&self.piece, self.convention, &self.region)?;
        let (mut lost, mut drawn) = (0, 0);
        sweep.run(budget, |sweep, row| -> Result<bool> {
            let places = sweep.rows.places_in(row, self.size.map(|side| 0..side));
            vectorised(
                #[inline(always)]
                || {
                    let bits = sweep.lost_and_drawn();
                    lost += bits[0].count(&places);
                    drawn += bits[1].count(&places);
                },
            );
            Ok(true)
        })?;
        Ok((lost, drawn))
    }

    /// Visits the squares in order. The sweep finds them diagonal by diagonal, so it is run once
    /// for each band of them that fits in memory; that costs less than writing the band out.
    pub fn outcomes<E: From<Error>>(
        &self,
        only: Option<GameOutcome>,
        budget: &Budget,
        mut visit: impl FnMut(MapCell) -> Result<(), E>,
    ) -> Result<(), E> {
        let [width, height] = self.size;
        let all = width * height;
        let capacity = (1 << 20).max(4 * width.min(height) as usize);
        let first = if only.is_some() { all } else { all.min(capacity as u64 - 1) };
        let mut band = Band { numbers: 0..first, squares: Vec::new(), capacity };
        while !band.numbers.is_empty() {
            self.fill(&mut band, only, budget)?;
            band.squares.sort_unstable();
            for square in &band.squares {
                let (number, outcome) = (square >> 2, OUTCOMES[(square & 3) as usize]);
                visit(MapCell { at: [number / height, number % height], outcome, grundy: None })?;
            }
            band.advance(all);
        }
        Ok(())
    }

    fn fill(&self, band: &mut Band, only: Option<GameOutcome>, budget: &Budget) -> Result<()> {
        let [width, height] = self.size;
        let columns = |band: &Band| band.numbers.start / height..band.numbers.end.div_ceil(height);
        let corner = [columns(band).end - 1, height - 1];
        let region = Region::new(&self.piece, self.convention.board, corner);
        let mut sweep = OutcomeSweep::new(&self.piece, self.convention, &region)?;
        let start = band.numbers.start;
        // Later bands report how far the listing has come, rather than each its own sweep.
        let quiet = Budget::default();
        budget.report("listing squares", start, Some(width * height))?;
        sweep.run(if start == 0 { budget } else { &quiet }, |sweep, row| -> Result<bool> {
            let columns = columns(band);
            let is_last = row + 1 >= columns.end + height - 1;
            let places = sweep.rows.places_in(row, [columns, 0..height]);
            let words = words_of(&places);
            let [lost, drawn] = sweep.lost_and_drawn().map(|bits| bits.words(words.clone()));
            for ((&lost, &drawn), word) in lost.iter().zip(drawn).zip(words) {
                let listed = match only {
                    None => u64::MAX,
                    Some(Win) => !(lost | drawn),
                    Some(Lose) => lost,
                    Some(Draw) => drawn,
                };
                if listed == 0 {
                    continue;
                }
                for bit in set_bits(listed & mask(&places, word)) {
                    let place = (word * 64 + bit) as u64;
                    let [x, y] = sweep.rows.square(row, place);
                    band.push(x * height + y, outcome_in([lost, drawn], place));
                }
            }
            Ok(!is_last)
        })?;
        Ok(())
    }

    /// Rows that are the rectangle's columns, if Grundy values can be found in that order, and in no
    /// more memory than a table of them would take.
    fn columns(&self) -> Option<Rows> {
        let [width, height] = self.size;
        let fits =
            |rows: &Rows| height / 8 <= width && GrundySweep::check(&self.piece, rows).is_ok();
        self.region.straight(1).filter(fits)
    }

    /// Visits the squares in order, with their Grundy values.
    pub fn values<E: From<Error>>(
        &self,
        budget: &Budget,
        mut visit: impl FnMut(MapCell) -> Result<(), E>,
    ) -> Result<(), E> {
        let [width, height] = self.size;
        if let Some(columns) = self.columns() {
            GrundySweep::new(&self.piece, columns)?.run(budget, |sweep, x| -> Result<bool, E> {
                for (&value, y) in sweep.values().iter().zip(0..height) {
                    visit(MapCell::with_grundy([x, y], value.into()))?;
                }
                Ok(true)
            })?;
            return Ok(());
        }
        let sweep = GrundySweep::start(&self.piece, self.convention, &self.region)?;
        let table = Table::of(sweep, usize::MAX, budget)?.expect("no size is too large");
        let mut squares = (0..width).flat_map(|x| (0..height).map(move |y| [x, y]));
        squares.try_for_each(|at| visit(MapCell::with_grundy(at, table.value(at).into())))
    }
}
