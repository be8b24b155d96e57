//! Finds win, lose and draw for a whole diagonal at a time, 64 squares to a word.
//!
//! A square is won if a move reaches a lost one. Failing that it is drawn if a move reaches a
//! drawn one, and else it is lost. For a leap, the squares that reach a set are that set, shifted.
//! A rider keeps a trail of all the squares that see one, and shifts that. Only as many diagonals
//! are kept as the longest leap spans.

use std::ops::Range;

use super::bits::{Bits, words_of};
use super::moves::Piece;
use super::region::{Region, Rows, Stride};
use crate::error::Result;
use crate::game::convention::Convention;
use crate::game::limits::check_memory;
use crate::game::outcome::GameOutcome;
use crate::game::vector::vectorised;

pub struct OutcomeSweep {
    pub rows: Rows,
    strides: Vec<Stride>,
    misere: bool,
    /// The number of rows that are done.
    done: u64,
    places: Range<u64>,
    lost: Plane,
    drawn: Option<Plane>,
    /// Footprint to sort the ranges of places that have a move.
    movable: Vec<Range<u64>>,
    nothing: Bits,
}

/// The squares that have one outcome, and those that can move to one.
struct Plane {
    recent: Ring,
    /// For each rider: the squares that have the outcome or can ride to one that has.
    trails: Vec<Ring>,
    /// The squares of the current row that can move to one with the outcome.
    reaching: Bits,
}

/// The last few rows.
struct Ring {
    rows: Vec<Bits>,
    current: usize,
}

impl Ring {
    fn new(back: u64, width: u64) -> Self {
        Self { rows: vec![Bits::new(width); back as usize + 1], current: 0 }
    }

    #[inline(always)]
    fn index(&self, back: u64) -> usize {
        self.current
            .checked_sub(back as usize)
            .unwrap_or(self.current + self.rows.len() - back as usize)
    }

    #[inline(always)]
    fn back(&self, back: u64) -> &Bits {
        &self.rows[self.index(back)]
    }

    /// Makes the oldest row the current one.
    #[inline(always)]
    fn turn(&mut self) {
        self.current = self.index(self.rows.len() as u64 - 1);
    }

    #[inline(always)]
    fn current(&mut self) -> &mut Bits {
        &mut self.rows[self.current]
    }
}

fn longest_leap(strides: &[Stride]) -> u64 {
    strides.iter().filter(|stride| !stride.rides).map(|stride| stride.back).max().unwrap_or(0)
}

impl Plane {
    fn new(strides: &[Stride], width: u64) -> Self {
        let riders = strides.iter().filter(|stride| stride.rides);
        Self {
            recent: Ring::new(longest_leap(strides), width),
            trails: riders.map(|rider| Ring::new(rider.back, width)).collect(),
            reaching: Bits::new(width),
        }
    }

    /// Starts a row, and finds its squares that reach the outcome.
    #[inline(always)]
    fn begin_row(&mut self, strides: &[Stride], words: &Range<usize>) {
        self.recent.turn();
        self.reaching.clear();
        let mut trails = self.trails.iter_mut();
        for stride in strides {
            if !stride.rides {
                self.reaching.add_shifted(self.recent.back(stride.back), stride.shift, words);
            } else if let Some(trail) = trails.next() {
                trail.turn();
                let mut row = std::mem::take(trail.current());
                row.clear();
                row.add_shifted(trail.back(stride.back), stride.shift, words);
                self.reaching.add_shifted(&row, 0, words);
                *trail.current() = row;
            }
        }
    }

    #[inline(always)]
    fn end_row(&mut self, words: &Range<usize>) {
        for trail in &mut self.trails {
            trail.current().add_shifted(self.recent.back(0), 0, words);
        }
    }
}

impl OutcomeSweep {
    pub fn new(piece: &Piece, convention: Convention, region: &Region) -> Result<Self> {
        let rows = region.diagonals();
        let (strides, width) = (rows.strides(piece), rows.width());
        let trails = strides.iter().filter(|stride| stride.rides).map(|rider| rider.back + 1);
        let kept = u128::from(longest_leap(&strides) + 3 + trails.sum::<u64>());
        check_memory(2 * kept * Bits::bytes(width))?;
        Ok(Self {
            misere: convention.misere,
            done: 0,
            places: 0..0,
            lost: Plane::new(&strides, width),
            drawn: piece.can_draw(convention).then(|| Plane::new(&strides, width)),
            movable: Vec::new(),
            nothing: Bits::new(width),
            rows,
            strides,
        })
    }

    /// Solves the next row and gives its number, unless all are done.
    pub fn advance(&mut self) -> Option<u64> {
        let row = self.done;
        if row == self.rows.count() {
            return None;
        }
        vectorised(
            #[inline(always)]
            || self.solve_row(row),
        );
        self.done += 1;
        Some(row)
    }

    #[inline(always)]
    fn solve_row(&mut self, row: u64) {
        self.places = self.rows.places(row);
        let words = words_of(&self.places);
        self.lost.begin_row(&self.strides, &words);
        if let Some(drawn) = &mut self.drawn {
            drawn.begin_row(&self.strides, &words);
        }
        if self.misere || self.drawn.is_some() {
            self.mark_the_stuck(row);
        }
        let may_draw = self.drawn.as_ref().map_or(&self.nothing, |drawn| &drawn.reaching);
        let reaching = [&self.lost.reaching, may_draw];
        self.lost.recent.current().assign(&self.places, reaching, |wins, draws| !wins & !draws);
        self.lost.end_row(&words);
        if let Some(drawn) = &mut self.drawn {
            let reaching = [&self.lost.reaching, &drawn.reaching];
            drawn.recent.current().assign(&self.places, reaching, |wins, draws| !wins & draws);
            drawn.end_row(&words);
        }
    }

    /// Left alone, a square with no move comes out lost. This makes it drawn or, in misère play, won.
    #[inline(always)]
    fn mark_the_stuck(&mut self, row: u64) {
        let marks = match &mut self.drawn {
            Some(drawn) if row > 0 => &mut drawn.reaching,
            _ if self.misere => &mut self.lost.reaching,
            _ => return,
        };
        self.movable.clear();
        self.movable.extend(self.strides.iter().map(|&stride| self.rows.movable(row, stride)));
        self.movable.sort_unstable_by_key(|places| places.start);
        let mut start = self.places.start;
        for movable in &self.movable {
            marks.insert(start..movable.start.min(self.places.end));
            start = start.max(movable.end);
        }
        marks.insert(start..self.places.end);
    }

    /// The places of the row that was solved last.
    pub fn places(&self) -> &Range<u64> {
        &self.places
    }

    /// That row's lost squares and its drawn ones.
    #[inline(always)]
    pub fn lost_and_drawn(&self) -> [&Bits; 2] {
        let drawn = self.drawn.as_ref().map_or(&self.nothing, |drawn| drawn.recent.back(0));
        [self.lost.recent.back(0), drawn]
    }
}

/// The outcome at a place, from the words of lost and of drawn squares that hold it.
#[inline]
pub fn outcome_in([lost, drawn]: [u64; 2], place: u64) -> GameOutcome {
    let has = |word: u64| word >> (place % 64) & 1 == 1;
    if has(drawn) { GameOutcome::Draw } else { GameOutcome::lose_if(has(lost)) }
}
