//! The start of a roll, which for most rolls is also the end: one pick, of a row that rolls
//! nothing more and so cannot fail.

use std::ops::Deref;

use super::compiled::{CompiledRow, CompiledTable, GOES_ON, UNFOUND};
use super::gives::Gives;
use super::memo;
use super::rolled::Rolled;
use super::roller::roll_on;
use super::sampler::Method;
use super::stats::Stats;
use super::take::Take;
use super::takes::Takes;
use crate::error::Result;
use crate::roll::{Draws, Stream, Words};
use crate::table::player_memory::Memory;

impl CompiledTable {
    /// One roll. If it fails, `memory` is as before and a stream is back where it was.
    ///
    /// This is inlined into the caller's loop, so it follows no pointer that it may not need.
    #[inline(always)]
    pub fn roll(
        &self,
        stats: &impl Deref<Target = Stats>,
        draws: &mut impl Draws,
        memory: &mut Memory,
    ) -> Result<Rolled<'_>> {
        let (listing, guide) = (&self.listing, self.sampler.cdf.guide());
        memory.lay_out(&listing.rules)?;
        let w0 = guide.first_word(draws);
        let (row, index) = match guide.look_up(w0) {
            Some(row) => (row, self.ending(row)),
            None => self.start(stats, memory, w0),
        };
        if index != GOES_ON {
            return Ok(Rolled::with_index(listing, index, Takes::listed(0, &self.rows[row].take)));
        }
        self.finish(stats, draws, memory, (w0, row))
    }

    /// The same for stats that change from roll to roll, which leave most picks no guide table.
    #[inline(always)]
    pub fn roll_varying(
        &self,
        stats: &impl Deref<Target = Stats>,
        draws: &mut impl Draws,
        memory: &mut Memory,
    ) -> Result<Rolled<'_>> {
        let Some(direct) = self.sampler.direct.as_ref().filter(|_| !self.has_memory) else {
            return self.roll(stats, draws, memory);
        };
        memory.lay_out(&self.listing.rules)?;
        let w0 = draws.first_word();
        let found = match direct.is_plain {
            true => direct.find_by_chances(stats, w0, |_| None),
            false => self.sampler.find_directly(stats, &[], w0),
        };
        let row = found.unwrap_or_else(|| self.start(stats, memory, w0).0);
        match self.last_take(row, draws) {
            Some(take) => Ok(Rolled::new(&self.listing, Takes::listed(0, take))),
            None => self.finish(stats, draws, memory, (w0, row)),
        }
    }

    /// What a row gives, if that is listed and ends the roll. Otherwise it draws nothing.
    #[inline(always)]
    fn last_take(&self, row: usize, draws: &mut impl Draws) -> Option<&Take> {
        match self.rows.get(row)? {
            CompiledRow { take, gives: Gives::Fixed, then: None } => Some(take),
            CompiledRow { gives: Gives::Diced(diced), then: None, .. } => Some(diced.roll(draws)),
            _ => None,
        }
    }

    #[inline(always)]
    fn finish(
        &self,
        stats: &Stats,
        draws: &mut impl Draws,
        memory: &mut Memory,
        start: (u32, usize),
    ) -> Result<Rolled<'_>> {
        let takes = match draws.as_stream() {
            Some(stream) => self.go_on_in_stream(stats, stream, memory, start),
            None => self.go_on_in_any(stats, draws, memory, start),
        }?;
        Ok(Rolled::new(&self.listing, takes))
    }

    #[inline(always)]
    fn values<'a>(&self, memory: &'a mut Memory) -> &'a mut [u64] {
        memory.for_roll(self.has_memory)
    }

    #[inline(always)]
    fn ending(&self, row: usize) -> u32 {
        self.endings.get(row).copied().unwrap_or(GOES_ON)
    }

    /// The row and its ending. The pick is recorded, unless the roll goes on.
    #[inline(never)]
    fn start(&self, stats: &Stats, memory: &mut Memory, w0: u32) -> (usize, u32) {
        if let Method::Single = self.sampler.method {
            let row = self.sampler.cdf.guide().find(w0).unwrap_or(UNFOUND);
            return (row, self.ending(row));
        }
        if self.is_involved {
            return (UNFOUND, GOES_ON);
        }
        let memory = &mut self.values(memory)[self.sampler.frame.slots()];
        if self.has_pity {
            return match memory.len() {
                // The compiler unrolls the loops for these usual lengths.
                1 => self.start_by_memo(&mut memory[..1], w0),
                2 => self.start_by_memo(&mut memory[..2], w0),
                _ => self.start_by_memo(memory, w0),
            };
        }
        let found =
            self.sampler.table().is_exclusive().then(|| self.sampler.find(stats, memory, w0));
        let row = found.flatten().unwrap_or(UNFOUND);
        let ending = self.ending(row);
        if ending != GOES_ON {
            self.sampler.frame.record(row, memory);
        }
        (row, ending)
    }

    /// [`start`](Self::start) for a table with pity.
    #[inline(always)]
    fn start_by_memo(&self, counters: &mut [u64], w0: u32) -> (usize, u32) {
        let found = self.sampler.memo.get(counters).and_then(|kept| memo::find(kept, w0));
        let Some(row) = found else { return (UNFOUND, GOES_ON) };
        let ending = self.ending(row);
        if ending != GOES_ON {
            self.sampler.frame.record_in_counters(row, counters);
        }
        (row, ending)
    }

    // These two are not generic, so that the roller is compiled once, with all that it calls.
    #[inline(never)]
    fn go_on_in_stream(
        &self,
        stats: &Stats,
        stream: &mut Stream,
        memory: &mut Memory,
        start: (u32, usize),
    ) -> Result<Takes<'_>> {
        self.go_on(stats, stream, self.values(memory), start)
    }

    #[inline(never)]
    fn go_on_in_any(
        &self,
        stats: &Stats,
        draws: &mut dyn Draws,
        memory: &mut Memory,
        start: (u32, usize),
    ) -> Result<Takes<'_>> {
        // In any source but a stream, a draw's later words are just the next ones.
        self.go_on(stats, &mut Words(|| draws.first_word()), self.values(memory), start)
    }

    #[inline(always)]
    fn go_on(
        &self,
        stats: &Stats,
        draws: &mut impl Draws,
        memory: &mut [u64],
        (w0, row): (u32, usize),
    ) -> Result<Takes<'_>> {
        let Some(take) = self.last_take(row, draws) else {
            return roll_on(self, stats, draws, memory, (w0, row));
        };
        if self.has_memory {
            self.sampler.frame.record(row, &mut memory[self.sampler.frame.slots()]);
        }
        Ok(Takes::listed(0, take))
    }
}
