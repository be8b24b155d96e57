//! Any roll, table by table. The order of its draws is the stream's definition, and never changes.

use super::memo;
use super::picker::{Picker, find_among};
use super::plan::{Plan, Step};
use super::quick::UNFOUND;
use super::rolled::Takes;
use super::scratch::Scratch;
use super::stats::Stats;
use super::step::{Gives, Taking};
use crate::budget::MAX_DRAWS;
use crate::error::{Error, Result};
use crate::formula::Dice;
use crate::roll::{Draws, uniform};
use crate::table::rules::{Checked, TableRules};

/// The rest of a roll whose first word is known, and perhaps the step that it picks.
#[inline(never)]
pub(super) fn roll_on<'a>(
    plan: &'a Plan,
    rules: &Checked,
    stats: &Stats,
    draws: &mut impl Draws,
    memory: &mut [u64],
    (w0, row): (u32, usize),
) -> Result<Takes<'a>> {
    let start = draws.as_stream().map(|stream| stream.position().wrapping_sub(1));
    let before = plan.has_memory.then(|| Scratch::holding(memory));
    let counted = Counted { draws, left: MAX_DRAWS - 1 };
    let mut roller = Roller { rules, stats, memory, draws: counted, takes: Takes::default() };
    let rolled = match row {
        UNFOUND => roller.table(plan, w0),
        row => roller.take(plan, row),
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
        table.enter(memory);
        if row < table.rows.len() {
            table.take(row, memory);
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
    fn table(&mut self, plan: &'a Plan, w0: u32) -> Result<()> {
        if let Some(row) = plan.cut.ladder().glance(w0) {
            return self.step(plan, row, &[]);
        }
        let table = &self.rules.tables[plan.number];
        if !table.is_exclusive() {
            return self.each_row(plan, w0);
        }
        let entry = &self.memory[table.slots.clone()];
        let row = match plan.find(self.rules, self.stats, entry, w0) {
            Some(row) => row,
            None => plan.settle(self.rules, self.stats, entry, 0, w0, self.draws.draws)?,
        };
        self.take(plan, row)
    }

    /// Takes the step that a table of one part has picked.
    #[inline]
    fn take(&mut self, plan: &'a Plan, row: usize) -> Result<()> {
        let table = &self.rules.tables[plan.number];
        let memory = &mut self.memory[table.slots.clone()];
        let is_read = !table.counters.is_empty() && matches!(plan.steps[row].gives, Gives::Open(_));
        let entry = is_read.then(|| Scratch::holding(memory));
        record(table, row, memory);
        self.step(plan, row, entry.as_ref().map_or(&[], |entry| &entry.memory))
    }

    /// Rolls a table in which each row is a part.
    #[inline(never)]
    fn each_row(&mut self, plan: &'a Plan, w0: u32) -> Result<()> {
        let asks = match &plan.picker {
            Picker::Counted(asks) | Picker::Fresh(asks) => asks,
            Picker::Fixed(cuts) => return self.parts(plan, w0, &[], |row, w0| cuts[row].find(w0)),
            Picker::Single | Picker::Cards(_) => unreachable!("these have one part"),
        };
        let scratch = Scratch::holding(&self.memory[self.rules.tables[plan.number].slots.clone()]);
        let entry = &scratch.memory;
        if let Some(floors) = plan.memo.get(entry) {
            self.parts(plan, w0, entry, |row, w0| memo::find(&floors[row..=row], w0))
        } else if let Some(scratch) = plan.sketch(self.rules, self.stats, asks, entry) {
            self.parts(plan, w0, entry, |row, w0| {
                find_among(&scratch.sketched.pick.widths[row..=row], w0)
            })
        } else {
            let cuts = plan.cuts(self.rules, self.stats, entry)?;
            self.parts(plan, w0, entry, |row, w0| cuts[row].find(w0))
        }
    }

    /// `find` gives 0 for a row that a first word takes, and 1 for one that it passes.
    #[inline]
    fn parts(
        &mut self,
        plan: &'a Plan,
        mut w0: u32,
        entry: &[u64],
        find: impl Fn(usize, u32) -> Option<usize>,
    ) -> Result<()> {
        let table = &self.rules.tables[plan.number];
        table.enter(&mut self.memory[table.slots.clone()]);
        for row in 0..table.rows.len() {
            if row > 0 {
                w0 = self.draws.spend(1)?.first_word();
            }
            let settle = || plan.settle(self.rules, self.stats, entry, row, w0, self.draws.draws);
            if find(row, w0).map_or_else(settle, Ok)? == 0 {
                table.take(row, &mut self.memory[table.slots.clone()]);
                self.step(plan, row, entry)?;
            }
        }
        Ok(())
    }

    #[inline]
    fn step(&mut self, plan: &'a Plan, row: usize, entry: &[u64]) -> Result<()> {
        let (rules, step) = (self.rules, &plan.steps[row]);
        let row = || &rules.tables[plan.number].rows[row];
        let result = match &step.gives {
            Gives::Open(open) => {
                self.open(&Taking { row: row(), open, stats: self.stats, entry }, step)
            }
            _ => self.listed(step),
        };
        result.map_err(|error| error.at(&row().place))
    }

    #[inline(always)]
    fn listed(&mut self, step: &'a Step) -> Result<()> {
        let take = match &step.gives {
            Gives::Diced(diced) => diced.roll(self.draws.spend(diced.picks())?),
            _ => &step.take,
        };
        self.takes.lend(take);
        match &step.then {
            Some(then) => self.repeat(take.count, |roller| roller.then(then)),
            None => Ok(()),
        }
    }

    #[inline(never)]
    fn open(&mut self, taking: &Taking<'_>, step: &'a Step) -> Result<()> {
        let take = taking.begin(&mut self.draws)?;
        let (count, index) = (take.count, self.takes.owned().len());
        self.takes.owned().push(take);
        if taking.row.damage_dice().is_none() && step.then.is_none() {
            return Ok(());
        }
        self.repeat(count, |roller| {
            let left = roller.draws.left;
            taking.repeat(&mut roller.takes.owned()[index], &mut roller.draws)?;
            if let Some(then) = &step.then {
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
    fn then(&mut self, plan: &'a Plan) -> Result<()> {
        let w0 = self.draws.spend(1)?.first_word();
        self.table(plan, w0)
    }
}
