//! Searches whose results are kept, so that later positions can be looked up.

use std::ops::Range;

use dashu_int::UBig;

use super::bits::words_of;
use super::grundy::GrundySweep;
use super::moves::Piece;
use super::outcomes::{OutcomeSweep, outcome_in};
use super::region::{Region, Rows, Square};
use crate::budget::Budget;
use crate::error::{Error, ErrorKind, Result};
use crate::game::convention::Convention;
use crate::game::limits::{Valuation, check_memory};
use crate::game::outcome::GameOutcome;

/// The most that one table may take. Past it, only one position's own moves are kept.
const TABLE_BYTES: usize = 256 << 20;
/// The most that all of a solver's searches may take, and the most that there may be.
const ALL_BYTES: usize = 1 << 30;
const MOST_SEARCHES: usize = 64;

/// A search of a region, row by row.
pub trait Sweep: Sized {
    const VALUATION: Valuation;
    /// How many squares it solves in about a tenth of a millisecond.
    const PACE: u64;
    type Value: Copy + PartialEq;
    /// What a stretch of a row is kept as.
    type Entry;

    fn start(piece: &Piece, convention: Convention, region: &Region) -> Result<Self>;
    fn rows(&self) -> &Rows;
    /// Solves the next row, and gives its number and its places.
    fn next_row(&mut self) -> Option<(u64, Range<u64>)>;
    /// The value at a place of that row.
    fn value(&self, place: u64) -> Self::Value;
    fn keep_row(&self, entries: &mut Vec<Self::Entry>);
    /// The value at a place of a row that was kept, whose first place is `first`.
    fn kept_value(row: &[Self::Entry], first: u64, place: u64) -> Self::Value;

    /// Calls `visit` after each row, until it gives `false`. Says whether it never did.
    fn run<E: From<Error>>(
        &mut self,
        budget: &Budget,
        mut visit: impl FnMut(&Self, u64) -> Result<bool, E>,
    ) -> Result<bool, E> {
        let mut unreported = 0;
        while let Some((row, places)) = self.next_row() {
            if !visit(self, row)? {
                return Ok(false);
            }
            unreported += places.end - places.start + Self::PACE / 4096;
            if unreported >= 8 * Self::PACE {
                budget.report(Self::VALUATION.stage(), row, Some(self.rows().count()))?;
                unreported = 0;
            }
        }
        Ok(true)
    }
}

/// Words that are all alike, up to the next run. Most games are sparse or regular, so a row is a
/// few runs.
pub struct Run {
    first_word: usize,
    lost_and_drawn: [u64; 2],
}

impl Sweep for OutcomeSweep {
    const VALUATION: Valuation = Valuation::Outcomes;
    const PACE: u64 = 1 << 22;
    type Value = GameOutcome;
    type Entry = Run;

    fn start(piece: &Piece, convention: Convention, region: &Region) -> Result<Self> {
        Self::new(piece, convention, region)
    }

    fn rows(&self) -> &Rows {
        &self.rows
    }

    fn next_row(&mut self) -> Option<(u64, Range<u64>)> {
        Some((self.advance()?, self.places().clone()))
    }

    fn value(&self, place: u64) -> GameOutcome {
        outcome_in(self.lost_and_drawn().map(|bits| bits.word((place / 64) as usize)), place)
    }

    fn keep_row(&self, runs: &mut Vec<Run>) {
        let words = words_of(self.places());
        let [lost, drawn] = self.lost_and_drawn().map(|bits| bits.words(words.clone()));
        let mut last = [!lost[0], 0];
        for ((&lost, &drawn), first_word) in lost.iter().zip(drawn).zip(words) {
            if (lost ^ last[0]) | (drawn ^ last[1]) != 0 {
                last = [lost, drawn];
                runs.push(Run { first_word, lost_and_drawn: last });
            }
        }
    }

    fn kept_value(row: &[Run], _: u64, place: u64) -> GameOutcome {
        let after = row.partition_point(|run| run.first_word as u64 <= place / 64);
        outcome_in(row[after - 1].lost_and_drawn, place)
    }
}

impl Sweep for GrundySweep {
    const VALUATION: Valuation = Valuation::GrundyValues;
    const PACE: u64 = 1 << 13;
    type Value = u32;
    type Entry = u32;

    fn start(piece: &Piece, _: Convention, region: &Region) -> Result<Self> {
        Self::new(piece, region.short_rows())
    }

    fn rows(&self) -> &Rows {
        &self.rows
    }

    fn next_row(&mut self) -> Option<(u64, Range<u64>)> {
        Some((self.advance()?, self.places().clone()))
    }

    fn value(&self, place: u64) -> u32 {
        Self::kept_value(self.values(), self.places().start, place)
    }

    fn keep_row(&self, values: &mut Vec<u32>) {
        values.extend(self.values());
    }

    fn kept_value(row: &[u32], first: u64, place: u64) -> u32 {
        row[(place - first) as usize]
    }
}

/// The value of every square of a region.
pub struct Table<S: Sweep> {
    rows: Rows,
    /// Where each row's entries start, and where the last ends.
    starts: Vec<usize>,
    entries: Vec<S::Entry>,
}

impl<S: Sweep> Table<S> {
    /// Runs the sweep to its end, unless the table passes `most_bytes` first.
    pub fn of(mut sweep: S, most_bytes: usize, budget: &Budget) -> Result<Option<Self>> {
        let mut table = Self { rows: sweep.rows().clone(), starts: vec![0], entries: Vec::new() };
        let fits = sweep.run(budget, |sweep, _| -> Result<bool> {
            sweep.keep_row(&mut table.entries);
            table.starts.push(table.entries.len());
            Ok(table.bytes() <= most_bytes)
        })?;
        Ok(fits.then_some(table))
    }

    fn bytes(&self) -> usize {
        size_of_val(&self.starts[..]) + size_of_val(&self.entries[..])
    }

    #[inline]
    pub fn value(&self, square: Square) -> S::Value {
        let (row, place) = self.rows.locate(square);
        let entries = &self.entries[self.starts[row as usize]..self.starts[row as usize + 1]];
        S::kept_value(entries, self.rows.places(row).start, place)
    }
}

/// What is known of one piece's squares.
pub struct Search<S: Sweep> {
    piece: Piece,
    region: Region,
    kept: Kept<S>,
}

enum Kept<S: Sweep> {
    Table(Table<S>),
    /// Only the region's corner and the squares one move from it, sorted.
    Moves(Vec<(Square, S::Value)>),
}

impl<S: Sweep> Search<S> {
    fn table(
        piece: &Piece,
        convention: Convention,
        region: Region,
        budget: &Budget,
    ) -> Result<Option<Self>> {
        let table = Table::of(S::start(piece, convention, &region)?, TABLE_BYTES, budget)?;
        Ok(table.map(|table| Self { piece: piece.clone(), region, kept: Kept::Table(table) }))
    }

    fn moves(
        piece: &Piece,
        convention: Convention,
        region: Region,
        budget: &Budget,
    ) -> Result<Self> {
        let mut sweep = S::start(piece, convention, &region)?;
        let rows = sweep.rows().clone();
        let riders = piece.leaps.iter().filter(|leap| leap.rides);
        let rides = riders.map(|leap| u128::from(rows.count() / (leap.by[0] + leap.by[1]) as u64));
        check_memory(64 * rides.sum::<u128>())?;
        let options = piece.leaps.iter().flat_map(|&leap| region.ray(region.corner, leap));
        let mut waiting: Vec<_> =
            options.chain([region.corner]).map(|at| rows.locate(at)).collect();
        waiting.sort_unstable_by(|a, b| b.cmp(a));
        let mut values = Vec::with_capacity(waiting.len());
        sweep.run(budget, |sweep, row| -> Result<bool> {
            while let Some((_, place)) = waiting.pop_if(|(next, _)| *next == row) {
                values.push((rows.square(row, place), sweep.value(place)));
            }
            Ok(true)
        })?;
        values.sort_unstable_by_key(|&(square, _)| square);
        Ok(Self { piece: piece.clone(), region, kept: Kept::Moves(values) })
    }

    fn answers(&self, piece: &Piece, square: Square) -> bool {
        self.piece == *piece
            && match self.kept {
                Kept::Table(_) => self.region.contains(square),
                Kept::Moves(_) => self.region.corner == square,
            }
    }

    fn bytes(&self) -> usize {
        match &self.kept {
            Kept::Table(table) => table.bytes(),
            Kept::Moves(values) => size_of_val(&values[..]),
        }
    }

    /// The value of a square that it answers for, or of one a move from there.
    pub fn value(&self, square: Square) -> S::Value {
        match &self.kept {
            Kept::Table(table) => table.value(square),
            Kept::Moves(values) => values[values.partition_point(|&(at, _)| at < square)].1,
        }
    }

    /// The first `wanted` moves from `square` that reach `target`, in order.
    pub fn moves_to(&self, square: Square, target: S::Value, wanted: usize) -> Vec<Vec<UBig>> {
        let options = self.piece.leaps.iter().flat_map(|&leap| self.region.ray(square, leap));
        let mut moves: Vec<Square> = options.filter(|&to| self.value(to) == target).collect();
        moves.sort_unstable();
        moves.dedup();
        moves.iter().take(wanted).map(|to| to.map(UBig::from).into()).collect()
    }
}

/// The searches that a solver has made, oldest first.
pub struct SearchCache<S: Sweep>(Vec<Search<S>>);

impl<S: Sweep> Default for SearchCache<S> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<S: Sweep> SearchCache<S> {
    /// A search that answers for `square`, made now if need be, and the square in small numbers.
    pub fn around(
        &mut self,
        piece: &Piece,
        convention: Convention,
        square: &[UBig],
        budget: &Budget,
    ) -> Result<(&Search<S>, Square)> {
        let region = Region::within_budget(piece, convention.board, square, S::VALUATION, budget)?;
        let square = region.corner;
        if let Some(index) = self.0.iter().rposition(|search| search.answers(piece, square)) {
            return Ok((&self.0[index], square));
        }
        // What keeps the roomier search from ending well will stop the plain one too, if it must.
        let roomier = self.roomier(piece, convention, &region, budget);
        let table = |region| Search::table(piece, convention, region, budget);
        let mut search = match roomier.map_or(Ok(None), table) {
            Err(error) if error.kind() != ErrorKind::Cancelled => None,
            search => search?,
        };
        if search.is_none() {
            search = table(region.clone())?;
        }
        let search = search.map_or_else(|| Search::moves(piece, convention, region, budget), Ok)?;
        self.0.retain(|old| !search.answers(&old.piece, old.region.corner));
        while self.0.len() >= MOST_SEARCHES
            || self.0.iter().map(Search::bytes).sum::<usize>() > ALL_BYTES
        {
            self.0.remove(0);
        }
        self.0.push(search);
        Ok((&self.0[self.0.len() - 1], square))
    }

    /// A region that holds `needed` and the piece's largest table with room to spare, so that a
    /// run of growing positions costs a few searches. There is none if it would be wasteful.
    fn roomier(
        &self,
        piece: &Piece,
        convention: Convention,
        needed: &Region,
        budget: &Budget,
    ) -> Option<Region> {
        let tables =
            self.0.iter().filter(|s| s.piece == *piece && matches!(s.kept, Kept::Table(_)));
        let old = tables.map(|search| &search.region).max_by_key(|region| region.cells())?;
        let corner = [0, 1].map(|axis| {
            let (old, needed) = (old.corner[axis], needed.corner[axis]);
            let grown = if needed > old { needed.max(old + old / 3 + 16) } else { old };
            convention.board.map_or(grown, |board| grown.min(board[axis] - 1))
        });
        let region = Region::new(piece, convention.board, corner);
        let worthwhile = 4 * (old.cells() + needed.cells()) + u128::from(S::PACE);
        (region.cells() <= worthwhile.min(S::VALUATION.max_cells(budget).into())).then_some(region)
    }
}
