//! Any roll, table by table. The order of its draws is the stream's definition, and never changes.

use super::compiled::{CompiledRow, CompiledTable, UNFOUND};
use super::fraction_pick::find_among;
use super::gives::{Gives, Taking};
use super::memo;
use super::sampler::Method;
use super::scratch::Scratch;
use super::stats::Stats;
use super::takes::Takes;
use crate::budget::MAX_DRAWS;
use crate::error::{Error, Result};
use crate::formula::Dice;
use crate::roll::{Draws, uniform};
use crate::table::memory::start_variables;

/// The rest of a roll whose first word is known, and perhaps the row that it picks.
#[inline(never)]
pub(super) fn roll_on<'a>(
    compiled: &'a CompiledTable,
    stats: &Stats,
    draws: &mut impl Draws,
    memory: &mut [u64],
    (w0, row): (u32, usize),
) -> Result<Takes<'a>> {
    let start = draws.as_stream().map(|stream| stream.position().wrapping_sub(1));
    let before = compiled.has_memory.then(|| Scratch::holding(memory));
    if compiled.starts_state {
        start_variables(&stats.starts, memory);
    }
    let counted = Counted { draws, left: MAX_DRAWS - 1 };
    let mut roller = Roller { stats, memory, draws: counted, takes: Takes::default() };
    let rolled = match row {
        UNFOUND => roller.table(compiled, w0),
        row => roller.take(compiled, row),
    };
    let Err(error) = rolled else {
        compiled.lapse(roller.memory);
        return Ok(roller.takes);
    };
    if let Some(before) = before {
        memory.copy_from_slice(&before.memory);
    }
    if let Some((stream, start)) = draws.as_stream().zip(start) {
        stream.seek(start);
    }
    Err(error)
}

/// Draws, of which one roll may take only so many.
struct Counted<'a, D> {
    draws: &'a mut D,
    left: u64,
}

#[cold]
fn too_many_draws() -> Error {
    Error::limit(format!("one roll would pass the limit of {MAX_DRAWS} draws"))
        .cure("lower the `count` of a row that has dice, steps or a `then`")
}

impl<D: Draws> Counted<'_, D> {
    #[inline]
    fn spend(&mut self, draws: u64) -> Result<&mut D> {
        self.left = self.left.checked_sub(draws).ok_or_else(too_many_draws)?;
        Ok(self.draws)
    }
}

impl<D: Draws> Dice for Counted<'_, D> {
    #[inline]
    fn pick(&mut self, values: u64) -> Result<u64> {
        Ok(uniform(self.spend(1)?, values))
    }
}

struct Roller<'a, 'b, D> {
    stats: &'b Stats,
    memory: &'b mut [u64],
    draws: Counted<'b, D>,
    takes: Takes<'a>,
}

impl<'a, D: Draws> Roller<'a, '_, D> {
    /// Rolls a table whose first draw has started with `w0`.
    fn table(&mut self, compiled: &'a CompiledTable, w0: u32) -> Result<()> {
        let sampler = &compiled.sampler;
        if let Some(row) = sampler.cdf.guide().look_up(w0) {
            return self.give(compiled, row, &[]);
        }
        if compiled.is_involved {
            sampler.open(self.stats, self.memory)?;
        }
        if !sampler.table().is_exclusive() {
            return self.each_row(compiled, w0);
        }
        let entry = &self.memory[sampler.frame.slots()];
        let row = match sampler.find(self.stats, entry, w0) {
            Some(row) => row,
            None => sampler.find_exactly(self.stats, entry, 0, w0, self.draws.draws)?,
        };
        self.take(compiled, row)
    }

    /// Takes the row that a table of one part has picked.
    #[inline]
    fn take(&mut self, compiled: &'a CompiledTable, row: usize) -> Result<()> {
        let frame = &compiled.sampler.frame;
        let memory = &mut self.memory[frame.slots()];
        let is_read = frame.has_counters() && matches!(compiled.rows[row].gives, Gives::Open(_));
        let entry = is_read.then(|| Scratch::holding(memory));
        frame.record(row, memory);
        self.give(compiled, row, entry.as_ref().map_or(&[], |entry| &entry.memory))
    }

    /// Rolls a table in which each row is a part.
    #[inline(never)]
    fn each_row(&mut self, compiled: &'a CompiledTable, w0: u32) -> Result<()> {
        let (stats, sampler) = (self.stats, &compiled.sampler);
        let formulas = match &sampler.method {
            Method::Evaluated(formulas) => formulas,
            Method::Fixed(cdfs) => {
                return self.parts(compiled, w0, &[], |row, w0| cdfs[row].find(w0));
            }
            Method::Single | Method::Cards => unreachable!("these have one part"),
        };
        let scratch = Scratch::holding(&self.memory[sampler.frame.slots()]);
        let entry = &scratch.memory;
        if let Some(thresholds) = sampler.memo.get(entry) {
            self.parts(compiled, w0, entry, |row, w0| memo::find(&thresholds[row..=row], w0))
        } else if let Some(scratch) = sampler.evaluate(stats, formulas, entry) {
            self.parts(compiled, w0, entry, |row, w0| {
                find_among(&scratch.pick.widths[row..=row], w0)
            })
        } else {
            let cdfs = sampler.cdfs(stats, entry)?;
            self.parts(compiled, w0, entry, |row, w0| cdfs[row].find(w0))
        }
    }

    /// `find` gives 0 for a row that a first word takes, and 1 for one that it passes.
    #[inline]
    fn parts(
        &mut self,
        compiled: &'a CompiledTable,
        mut w0: u32,
        entry: &[u64],
        find: impl Fn(usize, u32) -> Option<usize>,
    ) -> Result<()> {
        let (sampler, frame) = (&compiled.sampler, &compiled.sampler.frame);
        frame.enter(&mut self.memory[frame.slots()]);
        for row in 0..sampler.table().rows.len() {
            if row > 0 {
                w0 = self.draws.spend(1)?.first_word();
            }
            let exactly = || sampler.find_exactly(self.stats, entry, row, w0, self.draws.draws);
            if find(row, w0).map_or_else(exactly, Ok)? == 0 {
                frame.take(row, &mut self.memory[frame.slots()]);
                self.give(compiled, row, entry)?;
            }
        }
        Ok(())
    }

    #[inline]
    fn give(&mut self, compiled: &'a CompiledTable, row: usize, entry: &[u64]) -> Result<()> {
        let taken = &compiled.rows[row];
        let row = || &compiled.sampler.table().rows[row];
        let result = match &taken.gives {
            Gives::Open(open) => {
                let taking =
                    Taking { row: row(), open, stats: self.stats, entry, falls_back: true };
                self.open(&taking, taken)
            }
            _ => self.listed(taken),
        };
        result.map_err(|error| error.at(&row().place))
    }

    #[inline(always)]
    fn listed(&mut self, taken: &'a CompiledRow) -> Result<()> {
        let take = match &taken.gives {
            Gives::Diced(diced) => diced.roll(self.draws.spend(diced.picks())?),
            _ => &taken.take,
        };
        self.takes.lend(take);
        match &taken.then {
            Some(then) => self.repeat(take.count, |roller| roller.then(then)),
            None => Ok(()),
        }
    }

    #[inline(never)]
    fn open(&mut self, taking: &Taking<'_>, taken: &'a CompiledRow) -> Result<()> {
        let take = taking.begin(self.memory, &mut self.draws)?;
        let (count, index) = (take.count, self.takes.owned().len());
        self.takes.owned().push(take);
        if taking.open.is_even() && taken.then.is_none() {
            return Ok(());
        }
        self.repeat(count, |roller| {
            let left = roller.draws.left;
            taking.repeat(&mut roller.takes.owned()[index], roller.memory, &mut roller.draws)?;
            if let Some(then) = &taken.then {
                roller.then(then)?;
            }
            // A repeat whose `if` skipped its dice still counts, or nothing would bound the work.
            roller.draws.spend((roller.draws.left == left).into()).map(drop)
        })
    }

    /// Each repeat takes a draw at least.
    #[inline(always)]
    fn repeat(&mut self, count: u64, mut each: impl FnMut(&mut Self) -> Result<()>) -> Result<()> {
        if count > self.draws.left {
            return Err(too_many_draws());
        }
        (0..count).try_for_each(|_| each(self))
    }

    #[inline(always)]
    fn then(&mut self, compiled: &'a CompiledTable) -> Result<()> {
        let w0 = self.draws.spend(1)?.first_word();
        self.table(compiled, w0)
    }
}
