//! Finds Grundy values a row at a time.
//!
//! A square's value is the least that none of its moves reaches. Each line that a rider moves
//! along keeps the set of its values so far as bits, so the search is for the first gap in the
//! union of a few sets, starting past the values that any one of them holds without a gap.

use std::ops::Range;

use super::moves::Piece;
use super::region::{Rows, Stride};
use crate::error::{Error, Result};
use crate::game::limits::check_memory;
use crate::game::vector::vectorised;

/// A set of so many consecutive values.
type Block = [u64; BLOCK_WORDS];
const BLOCK_WORDS: usize = 4;
const BLOCK_VALUES: usize = 64 * BLOCK_WORDS;

pub struct GrundySweep {
    pub rows: Rows,
    leaps: Vec<Stride>,
    riders: Vec<Rider>,
    done: u64,
    places: Range<u64>,
    /// The values of the last few rows, each `width` long. Row r is at r modulo their number.
    recent: Vec<u32>,
    lines: Vec<Line>,
    /// The lines' sets of values: every line's first block, then every line's second, and so on.
    /// Neighbouring squares read the same blocks of neighbouring lines, so memory is read in order.
    blocks: Vec<u64>,
}

/// A riding stride and its share of the lines. A line that has ended gives its slot to a new one.
struct Rider {
    stride: Stride,
    first_line: usize,
}

/// How a line's set of values is filled: no gap in the blocks below `full`, nothing from `used` on.
#[derive(Clone, Copy, Default)]
struct Line {
    full: u32,
    used: u32,
}

/// A rider's way through one row.
struct Cursor {
    /// The places at which a line goes on rather than starts.
    movable: Range<u64>,
    lines: Range<usize>,
    line: usize,
}

fn slots(stride: Stride, width: u64) -> u128 {
    if stride.back == 0 {
        stride.shift as u128
    } else {
        u128::from(stride.back) * u128::from(width)
    }
}

/// What a sweep keeps.
struct Footprint {
    recent_values: u128,
    lines: u128,
    blocks_per_line: u128,
}

impl Footprint {
    fn of(piece: &Piece, rows: &Rows) -> Result<Self> {
        let (strides, width) = (rows.strides(piece), rows.width());
        let (riders, leaps): (Vec<Stride>, Vec<Stride>) = strides.iter().partition(|s| s.rides);
        let longest_ride = |rider: &Stride| {
            let by_rows = rows.count().checked_div(rider.back).unwrap_or(u64::MAX);
            u128::from(
                by_rows.min(width.checked_div(rider.shift.unsigned_abs()).unwrap_or(u64::MAX)),
            )
        };
        // A value is at most the number of moves.
        let largest = leaps.len() as u128 + riders.iter().map(longest_ride).sum::<u128>();
        if largest > u32::MAX.into() {
            return Err(Error::limit("Grundy values could pass the limit of 32 bits")
                .cure("use smaller coordinates"));
        }
        let back = leaps.iter().map(|leap| leap.back).max().unwrap_or(0);
        let footprint = Self {
            recent_values: u128::from(back + 1) * u128::from(width),
            lines: riders.iter().map(|&rider| slots(rider, width)).sum(),
            blocks_per_line: largest / BLOCK_VALUES as u128 + 1,
        };
        let per_line =
            footprint.blocks_per_line * size_of::<Block>() as u128 + size_of::<Line>() as u128;
        check_memory(
            footprint.lines.saturating_mul(per_line).saturating_add(4 * footprint.recent_values),
        )?;
        Ok(footprint)
    }
}

impl GrundySweep {
    /// Refuses rows whose sweep would not fit in memory.
    pub fn check(piece: &Piece, rows: &Rows) -> Result<()> {
        Footprint::of(piece, rows).map(drop)
    }

    pub fn new(piece: &Piece, rows: Rows) -> Result<Self> {
        let footprint = Footprint::of(piece, &rows)?;
        let (riding, leaps): (Vec<Stride>, _) = rows.strides(piece).iter().partition(|s| s.rides);
        let mut lines = 0;
        let rider = |stride| {
            let first_line = lines;
            lines += slots(stride, rows.width()) as usize;
            Rider { stride, first_line }
        };
        Ok(Self {
            leaps,
            riders: riding.into_iter().map(rider).collect(),
            done: 0,
            places: 0..0,
            recent: vec![0; footprint.recent_values as usize],
            lines: vec![Line::default(); lines],
            blocks: vec![0; BLOCK_WORDS * lines * footprint.blocks_per_line as usize],
            rows,
        })
    }

    /// Solves the next row and gives its number, unless all are done.
    pub fn advance(&mut self) -> Option<u64> {
        let row = self.done;
        if row == self.rows.count() {
            return None;
        }
        self.places = self.rows.places(row);
        let cursors: Vec<Cursor> =
            self.riders.iter().map(|rider| self.cursor(rider, row)).collect();
        // With their number known, the loops over a queen's three riders are unrolled.
        match <[Cursor; 3]>::try_from(cursors) {
            Ok(three) => self.solve_row(row, three),
            Err(cursors) => self.solve_row(row, cursors),
        }
        self.done += 1;
        Some(row)
    }

    /// The places of the row that was solved last.
    pub fn places(&self) -> &Range<u64> {
        &self.places
    }

    /// The values at those places.
    pub fn values(&self) -> &[u32] {
        &self.recent[self.start_of(self.done - 1)..]
            [self.places.start as usize..self.places.end as usize]
    }

    fn start_of(&self, row: u64) -> usize {
        let width = self.rows.width();
        (row % (self.recent.len() as u64 / width) * width) as usize
    }

    fn cursor(&self, &Rider { stride, first_line }: &Rider, row: u64) -> Cursor {
        let (width, start) = (self.rows.width(), i128::from(self.places.start));
        // Each line has one slot among those of its rows, the same at every square on it.
        let (first, count, slot) = match row.checked_div(stride.back) {
            None => (0, stride.shift as u64, start),
            Some(steps) => (
                row % stride.back * width,
                width,
                start - i128::from(stride.shift) * i128::from(steps),
            ),
        };
        let first = first_line + first as usize;
        Cursor {
            movable: self.rows.movable(row, stride),
            lines: first..first + count as usize,
            line: first + slot.rem_euclid(count.into()) as usize,
        }
    }

    fn solve_row(&mut self, row: u64, mut cursors: impl AsMut<[Cursor]>) {
        vectorised(
            #[inline(always)]
            move || self.solve_squares(row, cursors.as_mut()),
        );
    }

    #[inline(always)]
    fn solve_squares(&mut self, row: u64, cursors: &mut [Cursor]) {
        let leaps: Vec<(Range<u64>, i64)> = (self.leaps.iter().filter(|leap| leap.back <= row))
            .map(|&leap| {
                (self.rows.movable(row, leap), self.start_of(row - leap.back) as i64 - leap.shift)
            })
            .collect();
        let (start, lines) = (self.start_of(row), self.lines.len());
        let blocks: &mut [Block] = self.blocks.as_chunks_mut().0;
        for place in self.places.clone() {
            let mut block = 0;
            for cursor in &*cursors {
                let line = &mut self.lines[cursor.line];
                if !cursor.movable.contains(&place) {
                    (0..line.used as usize)
                        .for_each(|used| blocks[used * lines + cursor.line] = [0; _]);
                    *line = Line::default();
                }
                block = block.max(line.full as usize);
            }
            let value = loop {
                let mut seen: Block = [0; _];
                for cursor in &*cursors {
                    let set = blocks[block * lines + cursor.line];
                    seen = std::array::from_fn(|word| seen[word] | set[word]);
                }
                if !is_full(seen) {
                    let reached = leaps.iter().filter(|(movable, _)| movable.contains(&place));
                    let values =
                        reached.map(|(_, from)| self.recent[(from + place as i64) as usize]);
                    if let Some(gap) = first_gap(seen, block, values) {
                        break block * BLOCK_VALUES + gap;
                    }
                }
                block += 1;
            };
            self.recent[start + place as usize] = value as u32;
            for cursor in &mut *cursors {
                self.lines[cursor.line].insert(&mut blocks[cursor.line..], lines, value);
                cursor.line += 1;
                if cursor.line == cursor.lines.end {
                    cursor.line = cursor.lines.start;
                }
            }
        }
    }
}

impl Line {
    /// The line's blocks are the first of `set` and those at multiples of `apart` after it.
    #[inline(always)]
    fn insert(&mut self, set: &mut [Block], apart: usize, value: usize) {
        let block = value / BLOCK_VALUES;
        let word = &mut set[block * apart][value / 64 % BLOCK_WORDS];
        *word |= 1 << (value % 64);
        self.used = self.used.max(block as u32 + 1);
        if *word == u64::MAX {
            while set.get(self.full as usize * apart).is_some_and(|&block| is_full(block)) {
                self.full += 1;
            }
        }
    }
}

#[inline(always)]
fn is_full(block: Block) -> bool {
    block.into_iter().fold(u64::MAX, |all, word| all & word) == u64::MAX
}

/// The first value of a block that is neither in `seen` nor among `more`.
#[inline(always)]
fn first_gap(mut seen: Block, block: usize, more: impl Iterator<Item = u32>) -> Option<usize> {
    for value in more.map(|value| value as usize).filter(|value| value / BLOCK_VALUES == block) {
        seen[value / 64 % BLOCK_WORDS] |= 1 << (value % 64);
    }
    let open =
        (0..BLOCK_WORDS).fold(0u32, |open, word| open | u32::from(seen[word] != u64::MAX) << word);
    let word = open.trailing_zeros() as usize;
    Some(word * 64 + seen.get(word)?.trailing_ones() as usize)
}
