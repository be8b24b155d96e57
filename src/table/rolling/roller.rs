//! Any roll, table by table. The order of its draws is the stream's definition, and never changes.

use super::compiled::{CompiledRow, CompiledTable};
use super::fast_path::UNFOUND;
use super::gives::{Gives, Taking};
use super::memo;
use super::rolled::Takes;
use super::sampler::{Sampler, find_among};
use super::scratch::Scratch;
use super::stats::Stats;
use crate::budget::MAX_DRAWS;
use crate::error::{Error, Result};
use crate::formula::Dice;
use crate::roll::{Draws, uniform};
use crate::table::rules::{Checked, TableRules};

/// The rest of a roll whose first word is known, and perhaps the row that it picks.
#[inline(never)]
pub(super) fn roll_on<'a>(
    compiled: &'a CompiledTable,
    rules: &Checked,
    stats: &Stats,
    draws: &mut impl Draws,
    memory: &mut [u64],
    (w0, row): (u32, usize),
) -> Result<Takes<'a>> {
    let start = draws.as_stream().map(|stream| stream.position().wrapping_sub(1));
    let before = compiled.has_memory.then(|| Scratch::holding(memory));
    let counted = Counted { draws, left: MAX_DRAWS - 1 };
    let mut roller = Roller { rules, stats, memory, draws: counted, takes: Takes::default() };
    let rolled = match row {
        UNFOUND => roller.table(compiled, w0),
        row => roller.take(compiled, row),
    };
    let Err(error) = rolled else { return Ok(roller.takes) };
    if let Some(before) = before {
        memory.copy_from_slice(&before.memory);
    }
    if let Some((stream, start)) = draws.as_stream().zip(start) {
        stream.seek(start);
    }
    Err(error)
}

/// Records the whole roll of a table of one part. A row past the last is nothing.
#[inline(always)]
pub(super) fn record(table: &TableRules, row: usize, memory: &mut [u64]) {
    if !memory.is_empty() {
        table.frame.enter(memory);
        if row < table.rows.len() {
            table.frame.take(row, memory);
        }
    }
}

/// Draws, of which one roll may take only so many.
struct Counted<'a, D> {
    draws: &'a mut D,
    left: u64,
}

#[cold]
fn too_many_draws() -> Error {
    Error::limit(format!("one roll would pass the limit of {MAX_DRAWS} draws"))
        .cure("lower the `count` of a row that rolls dice or a table")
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
    rules: &'b Checked,
    stats: &'b Stats,
    memory: &'b mut [u64],
    draws: Counted<'b, D>,
    takes: Takes<'a>,
}

impl<'a, D: Draws> Roller<'a, '_, D> {
    /// Rolls a table whose first draw has started with `w0`.
    fn table(&mut self, compiled: &'a CompiledTable, w0: u32) -> Result<()> {
        if let Some(row) = compiled.cdf.guide().look_up(w0) {
            return self.give(compiled, row, &[]);
        }
        let table = &self.rules.tables[compiled.number];
        if !table.is_exclusive() {
            return self.each_row(compiled, w0);
        }
        let entry = &self.memory[table.frame.slots()];
        let row = match compiled.find(self.rules, self.stats, entry, w0) {
            Some(row) => row,
            None => {
                compiled.find_exactly(self.rules, self.stats, entry, 0, w0, self.draws.draws)?
            }
        };
        self.take(compiled, row)
    }

    /// Takes the row that a table of one part has picked.
    #[inline]
    fn take(&mut self, compiled: &'a CompiledTable, row: usize) -> Result<()> {
        let table = &self.rules.tables[compiled.number];
        let memory = &mut self.memory[table.frame.slots()];
        let is_read =
            table.frame.has_counters() && matches!(compiled.rows[row].gives, Gives::Open(_));
        let entry = is_read.then(|| Scratch::holding(memory));
        record(table, row, memory);
        self.give(compiled, row, entry.as_ref().map_or(&[], |entry| &entry.memory))
    }

    /// Rolls a table in which each row is a part.
    #[inline(never)]
    fn each_row(&mut self, compiled: &'a CompiledTable, w0: u32) -> Result<()> {
        let asks = match &compiled.sampler {
            Sampler::Counted(asks) | Sampler::Fresh(asks) => asks,
            Sampler::Fixed(cdfs) => {
                return self.parts(compiled, w0, &[], |row, w0| cdfs[row].find(w0));
            }
            Sampler::Single | Sampler::Cards(_) => unreachable!("these have one part"),
        };
        let scratch =
            Scratch::holding(&self.memory[self.rules.tables[compiled.number].frame.slots()]);
        let entry = &scratch.memory;
        if let Some(thresholds) = compiled.memo.get(entry) {
            self.parts(compiled, w0, entry, |row, w0| memo::find(&thresholds[row..=row], w0))
        } else if let Some(scratch) = compiled.evaluate(self.rules, self.stats, asks, entry) {
            self.parts(compiled, w0, entry, |row, w0| {
                find_among(&scratch.evaluated.pick.widths[row..=row], w0)
            })
        } else {
            let cdfs = compiled.cdfs(self.rules, self.stats, entry)?;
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
        let table = &self.rules.tables[compiled.number];
        table.frame.enter(&mut self.memory[table.frame.slots()]);
        for row in 0..table.rows.len() {
            if row > 0 {
                w0 = self.draws.spend(1)?.first_word();
            }
            let find_exactly =
                || compiled.find_exactly(self.rules, self.stats, entry, row, w0, self.draws.draws);
            if find(row, w0).map_or_else(find_exactly, Ok)? == 0 {
                table.frame.take(row, &mut self.memory[table.frame.slots()]);
                self.give(compiled, row, entry)?;
            }
        }
        Ok(())
    }

    #[inline]
    fn give(&mut self, compiled: &'a CompiledTable, row: usize, entry: &[u64]) -> Result<()> {
        let (rules, taken) = (self.rules, &compiled.rows[row]);
        let row = || &rules.tables[compiled.number].rows[row];
        let result = match &taken.gives {
            Gives::Open(open) => {
                self.open(&Taking { row: row(), open, stats: self.stats, entry }, taken)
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
        let take = taking.begin(&mut self.draws)?;
        let (count, index) = (take.count, self.takes.owned().len());
        self.takes.owned().push(take);
        if taking.row.damage_dice().is_none() && taken.then.is_none() {
            return Ok(());
        }
        self.repeat(count, |roller| {
            let left = roller.draws.left;
            taking.repeat(&mut roller.takes.owned()[index], &mut roller.draws)?;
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
