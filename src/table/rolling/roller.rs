//! Any roll, table by table. The order of its draws is the stream's definition, and never changes.

use super::cut::{Cut, ends};
use super::loose::Loose;
use super::memo;
use super::plan::{Picker, Plan, Step, find_card};
use super::rolled::Takes;
use super::scratch::Scratch;
use super::step::Gives;
use crate::budget::MAX_DRAWS;
use crate::error::{Error, Result};
use crate::formula::Dice;
use crate::number::{Arithmetic, Ratio, Real};
use crate::roll::{Draws, uniform};
use crate::table::rules::{Checked, Row, inputs};
use crate::table::values::Values;

impl Plan {
    /// The roll whose first draw has started with `w0`. If it fails, `memory` is as before and a
    /// stream is back at that draw.
    #[inline(never)]
    pub(super) fn roll_fully<'a>(
        &'a self,
        rules: &Checked,
        values: &Values<Loose>,
        w0: u32,
        draws: &mut impl Draws,
        memory: &mut [u64],
    ) -> Result<Takes<'a>> {
        let start = draws.as_stream().map(|stream| stream.position().wrapping_sub(1));
        let before = self.has_memory.then(|| Scratch::holding(memory));
        let counted = Counted { draws, left: MAX_DRAWS - 1 };
        let mut roller = Roller { rules, values, memory, draws: counted, takes: Takes::default() };
        let Err(error) = roller.table(self, w0) else { return Ok(roller.takes) };
        if let Some(before) = before {
            memory.copy_from_slice(&before.memory);
        }
        if let Some((stream, start)) = draws.as_stream().zip(start) {
            stream.seek(start);
        }
        Err(error)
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

/// The first words of the ends of these widths, where they are known.
#[inline]
fn floors(widths: &[Loose<Real>]) -> impl Iterator<Item = Option<u32>> {
    widths.iter().scan(Loose::zero(), |end, width| {
        *end = end.plus(width);
        Some(end.first_word())
    })
}

/// The width that holds a draw, unless its first word leaves that open.
#[inline]
fn find_among(widths: &[Loose<Real>], w0: u32) -> Option<usize> {
    for (row, floor) in floors(widths).enumerate() {
        if floor? >= w0 {
            return (floor? > w0).then_some(row);
        }
    }
    Some(widths.len())
}

struct Roller<'a, 'b, D> {
    rules: &'b Checked,
    values: &'b Values<Loose>,
    memory: &'b mut [u64],
    draws: Counted<'b, D>,
    takes: Takes<'a>,
}

impl<'a, D: Draws> Roller<'a, '_, D> {
    #[inline]
    fn table(&mut self, plan: &'a Plan, w0: u32) -> Result<()> {
        match &plan.picker {
            Picker::Single(cut) => {
                let row = cut.ladder().find(w0).unwrap_or_else(|| cut.settle(w0, self.draws.draws));
                self.step(plan, row, &[])
            }
            _ => self.table_in_parts(plan, w0),
        }
    }

    fn table_in_parts(&mut self, plan: &'a Plan, w0: u32) -> Result<()> {
        if let Picker::Fixed(cuts) = &plan.picker {
            return self.parts(plan, w0, &[], |part, _, w0| cuts[part].find(w0));
        }
        let table = &self.rules.tables[plan.number];
        let scratch = Scratch::holding(&self.memory[table.slots.clone()]);
        let entry = &scratch.memory;
        let memo = match &plan.picker {
            Picker::Cards => {
                return self.parts(plan, w0, entry, |_, _, w0| find_card(table, entry, w0));
            }
            Picker::Counted(memo) => Some(memo),
            _ => None,
        };
        if let Some(floors) = memo.and_then(|memo| memo.get(entry)) {
            return self.parts(plan, w0, entry, |part, size, w0| {
                memo::find(&floors[part * size..][..size], w0)
            });
        }
        let pick = self.values.pick(self.rules, plan.number, entry)?;
        if let Some(memo) = memo {
            memo.put(entry, pick.parts().flat_map(|part| floors(part.widths)));
        }
        self.parts(plan, w0, entry, |part, size, w0| {
            find_among(&pick.widths[part * size..][..size], w0)
        })
    }

    /// Makes a pick for each part of a table whose own memory was `entry`. `find` is given the
    /// part, its number of rows and a first word, and gives the row if that word decides it.
    #[inline]
    fn parts(
        &mut self,
        plan: &'a Plan,
        mut w0: u32,
        entry: &[u64],
        find: impl Fn(usize, usize, u32) -> Option<usize>,
    ) -> Result<()> {
        let table = &self.rules.tables[plan.number];
        let (parts, size) =
            if table.is_exclusive() { (1, table.rows.len()) } else { (table.rows.len(), 1) };
        if !entry.is_empty() {
            table.enter(&mut self.memory[table.slots.clone()]);
        }
        for part in 0..parts {
            if part > 0 {
                w0 = self.draws.spend(1)?.first_word();
            }
            let found =
                find(part, size, w0).map_or_else(|| self.settle(plan, part, w0, entry), Ok)?;
            if found < size {
                let row = part * size + found;
                if !entry.is_empty() {
                    table.take(row, &mut self.memory[table.slots.clone()]);
                }
                self.step(plan, row, entry)?;
            }
        }
        Ok(())
    }

    /// Finds a draw in a part of the plain pick, by as many of its words as that takes.
    #[cold]
    fn settle(&mut self, plan: &Plan, part: usize, w0: u32, entry: &[u64]) -> Result<usize> {
        let Self { rules, values, .. } = *self;
        let exact = || {
            let pick = values.pick::<Ratio>(rules, plan.number, entry)?;
            Ok(pick.parts().skip(part).take(1).flat_map(|part| ends(part.widths)).collect())
        };
        if let Picker::Fixed(cuts) = &plan.picker {
            return cuts[part].settle_within_bounds(w0, self.draws.draws, exact);
        }
        let pick = values.pick::<Real>(rules, plan.number, entry)?;
        let part = pick.parts().nth(part).expect("the pick has this part");
        Cut::new(&part).settle_within_bounds(w0, self.draws.draws, exact)
    }

    fn step(&mut self, plan: &'a Plan, row: usize, entry: &[u64]) -> Result<()> {
        let (rules, step) = (self.rules, &plan.steps[row]);
        let row = || &rules.tables[plan.number].rows[row];
        let result = match &step.gives {
            Gives::Fixed(_) => self.listed(step, 0),
            Gives::Diced(sizes, _) => self.listed(step, sizes.len() as u64),
            Gives::Open => self.open(row(), step, entry),
        };
        result.map_err(|error| error.at(&row().place))
    }

    #[inline]
    fn listed(&mut self, step: &'a Step, picks: u64) -> Result<()> {
        let take = step.take(self.draws.spend(picks)?).expect("the step is not open");
        self.takes.lend(take);
        match &step.then {
            Some(then) => self.repeat(take.count, |roller| roller.then(then)),
            None => Ok(()),
        }
    }

    #[inline(never)]
    fn open(&mut self, row: &Row, step: &'a Step, entry: &[u64]) -> Result<()> {
        let inputs = inputs(&self.values.stats, entry);
        let take = row.begin(&inputs, &mut self.draws)?;
        let (count, dice, index) = (take.count, row.damage_dice(), self.takes.owned().len());
        self.takes.owned().push(take);
        if dice.is_none() && step.then.is_none() {
            return Ok(());
        }
        self.repeat(count, |roller| {
            let left = roller.draws.left;
            if let Some(dice) = dice {
                roller.takes.owned()[index].damage += dice.roll(&inputs, &mut roller.draws)?;
            }
            if let Some(then) = &step.then {
                roller.then(then)?;
            }
            // A repeat whose `if` skipped its dice still counts, or nothing would bound the work.
            roller.draws.spend((roller.draws.left == left).into()).map(drop)
        })
    }

    /// Each repeat takes a draw at least.
    #[inline]
    fn repeat(&mut self, count: u64, mut each: impl FnMut(&mut Self) -> Result<()>) -> Result<()> {
        if count > self.draws.left {
            return Err(too_many_draws());
        }
        (0..count).try_for_each(|_| each(self))
    }

    #[inline]
    fn then(&mut self, plan: &'a Plan) -> Result<()> {
        let w0 = plan.first_word(self.draws.spend(1)?);
        self.table(plan, w0)
    }
}
