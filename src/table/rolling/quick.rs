//! The start of a roll, which for most rolls is also the end: one pick, of a row that rolls
//! nothing more and so cannot fail.

use std::ops::Deref;

use super::memo;
use super::picker::Picker;
use super::plan::{GOES_ON, Plan, Step};
use super::rolled::{Rolled, Takes};
use super::roller::{record, roll_on};
use super::stats::Stats;
use super::step::Gives;
use crate::error::Result;
use crate::roll::{Draws, Stream, Words};
use crate::table::rules::{Checked, Rules};

/// In place of a step, for a draw that is still to be found.
pub(super) const UNFOUND: usize = usize::MAX;

impl Plan {
    /// One roll. If it fails, `memory` is as before and a stream is back where it was.
    ///
    /// This is inlined into the caller's loop, so it follows no pointer that it may not need.
    #[inline(always)]
    pub fn roll<'a>(
        &'a self,
        rules: &'a Rules,
        stats: &impl Deref<Target = Stats>,
        draws: &mut impl Draws,
        memory: &mut Box<[u64]>,
    ) -> Result<Rolled<'a>> {
        let w0 = self.cut.ladder().first_word(draws);
        let (step, index) = if let Some(step) = self.cut.ladder().glance(w0) {
            (step, self.ending(step))
        } else if let Some(counter) = memory.get_mut(self.counter) {
            self.start_by_memo(std::slice::from_mut(counter), w0)
        } else {
            self.start(&rules.0, stats, memory, w0)
        };
        if index != GOES_ON {
            return Ok(Rolled { rules, index, takes: Takes::one(&self.steps[step].take) });
        }
        let takes = match draws.as_stream() {
            Some(stream) => self.go_on_in_stream(&rules.0, stats, stream, memory, (w0, step)),
            None => self.go_on_in_any(&rules.0, stats, draws, memory, (w0, step)),
        }?;
        Ok(Rolled { rules, index: takes.index(), takes })
    }

    #[inline(always)]
    fn ending(&self, step: usize) -> u32 {
        self.endings.get(step).copied().unwrap_or(GOES_ON)
    }

    /// The step and its ending. The pick is recorded, unless the roll goes on.
    #[inline(never)]
    fn start(&self, rules: &Checked, stats: &Stats, memory: &mut [u64], w0: u32) -> (usize, u32) {
        if let Picker::Single = self.picker {
            let step = self.cut.ladder().find(w0).unwrap_or(UNFOUND);
            return (step, self.ending(step));
        }
        let memory = &mut memory[self.slots.clone()];
        if !self.resets.is_empty() {
            return match memory.len() {
                // The compiler unrolls the loops for this usual length.
                2 => self.start_by_memo(&mut memory[..2], w0),
                _ => self.start_by_memo(memory, w0),
            };
        }
        let table = &rules.tables[self.number];
        let found = table.is_exclusive().then(|| self.find(rules, stats, memory, w0));
        let step = found.flatten().unwrap_or(UNFOUND);
        let ending = self.ending(step);
        if ending != GOES_ON {
            record(table, step, memory);
        }
        (step, ending)
    }

    /// [`start`](Self::start) for a table with pity. Counts that a memo holds are far from their
    /// limit, so [`record`] comes to this much.
    #[inline(always)]
    fn start_by_memo(&self, counters: &mut [u64], w0: u32) -> (usize, u32) {
        let Some(step) = self.memo.get(counters).and_then(|floors| memo::find(floors, w0)) else {
            return (UNFOUND, GOES_ON);
        };
        let ending = self.ending(step);
        if ending != GOES_ON {
            let reset = self.resets[step];
            for (slot, count) in counters.iter_mut().enumerate() {
                *count = if slot == reset { 0 } else { *count + 1 };
            }
        }
        (step, ending)
    }

    // These two are not generic, so that the roller is compiled once, with all that it calls.
    #[inline(never)]
    fn go_on_in_stream(
        &self,
        rules: &Checked,
        stats: &Stats,
        stream: &mut Stream,
        memory: &mut [u64],
        start: (u32, usize),
    ) -> Result<Takes<'_>> {
        self.go_on(rules, stats, stream, memory, start)
    }

    #[inline(never)]
    fn go_on_in_any(
        &self,
        rules: &Checked,
        stats: &Stats,
        draws: &mut dyn Draws,
        memory: &mut [u64],
        start: (u32, usize),
    ) -> Result<Takes<'_>> {
        // In any source but a stream, a draw's later words are just the next ones.
        self.go_on(rules, stats, &mut Words(|| draws.first_word()), memory, start)
    }

    #[inline(always)]
    fn go_on(
        &self,
        rules: &Checked,
        stats: &Stats,
        draws: &mut impl Draws,
        memory: &mut [u64],
        (w0, step): (u32, usize),
    ) -> Result<Takes<'_>> {
        let Some(Step { gives: Gives::Diced(diced), then: None, .. }) = self.steps.get(step) else {
            return roll_on(self, rules, stats, draws, memory, (w0, step));
        };
        if self.has_memory {
            let table = &rules.tables[self.number];
            record(table, step, &mut memory[table.slots.clone()]);
        }
        Ok(Takes::one(diced.roll(draws)))
    }
}
