//! How an outcome's chance climbs with the rolls that have gone by without it.

use super::horizon::Readers;
use super::needs::Depth;
use crate::budget::Budget;
use crate::error::Result;
use crate::formula::Reach;
use crate::number::{Arithmetic, Enclosure, Quantity, Ratio};
use crate::table::{Operand, Row, Table, TableRules};

/// The longest run of misses that is followed, and the most rows that are read along all of them.
const MOST_MISSES: i64 = 100_000;
const MOST_ROWS: usize = 2_000_000;

/// The chances of an outcome in one table's own rolls, after no miss, one miss, and so on.
pub(crate) struct Pity {
    pub(crate) table: usize,
    pub(crate) outcome: usize,
    /// They are not all equal, and end with certainty or with their last change.
    pub(crate) chances: Vec<Ratio>,
    /// Whether they read other memory too, which is held at a new player's.
    pub(crate) reads_more: bool,
}

impl Table {
    /// The pities of the tables that it can roll, outermost first. A pity's count is a `since`, or
    /// a variable that only its table changes: to its start with the outcome, and else by 1.
    pub(crate) fn pities(&self, budget: &Budget) -> Result<Vec<Pity>> {
        let (rules, mut found, mut rows_left) = (self.checked(), Vec::new(), MOST_ROWS);
        let reached = rules.reached(self.number);
        for &number in reached.iter().rev() {
            let (own, table) = (&rules.tables[number], Table::new(&self.scenario, number));
            let mut counts: Vec<_> = rules.counters(own).collect();
            for &variable in own.frame.entered() {
                let changes = |row: &Row| row.assigned_variables().any(|it| it == variable);
                let mut others = reached.iter().filter(|&&other| other != number);
                if others.any(|&other| rules.tables[other].rows.iter().any(changes)) {
                    continue;
                }
                let start = self.scenario.0.starts[variable];
                let resets = |row: &&Row| {
                    changes(row) && table.leaves(row, variable, Reach::between(None, None), start)
                };
                let outcome = own.rows.iter().filter(resets).find_map(|row| row.outcome);
                counts.extend(outcome.map(|outcome| (variable, outcome)));
            }
            for (slot, outcome) in counts {
                budget.report("following pity", (MOST_ROWS - rows_left) as u64, None)?;
                if !found.iter().any(|it: &Pity| (it.table, it.outcome) == (number, outcome)) {
                    found.extend(table.pity(slot, outcome, &mut rows_left));
                }
            }
        }
        Ok(found)
    }

    /// Whether taking a row is sure to move a variable from `before` to `after`.
    fn leaves(&self, row: &Row, variable: usize, before: Reach, after: i64) -> bool {
        let steps = row.assignments().filter(|step| step.variable() == Some(variable));
        let value = steps.fold(before, |value, step| {
            let amount = step.formula.reach(&|input| match input {
                Operand::Variable(read) if read == variable => value.clone(),
                Operand::Stat(stat) => Reach::exactly(self.scenario.0.values.stats[stat].clone()),
                _ => Reach::between(None, None),
            });
            step.reach(&value, amount)
        });
        let after = Ratio::from(after);
        row.count.plain() == Some(&Ratio::ONE)
            && value.is_at_least(&after)
            && value.is_at_most(&after)
    }

    fn pity(&self, slot: usize, outcome: usize, rows_left: &mut usize) -> Option<Pity> {
        let (rules, values) = (self.checked(), &self.scenario.0.values);
        let (own, is_variable) = (&rules.tables[self.number], slot < rules.variables.len());
        let mut memory = self.start().to_vec();
        for (value, start) in memory.iter_mut().zip(&self.scenario.0.starts) {
            *value = start.cast_unsigned();
        }
        let (start, is_fixed) =
            (memory[slot].cast_signed(), values.fixes.contains_key(&self.number));
        let gives = |row: &Row| row.outcome == Some(outcome);
        let depths: Vec<_> =
            own.rows.iter().map(|row| gives(row).then_some(Depth::Taken)).collect();
        let stats = |stat: usize| Reach::exactly(values.stats[stat].clone());
        let may_be_none = |row: &Row| {
            let count = row
                .count
                .reach(&|input| input.stat().map_or_else(|| Reach::between(None, None), stats));
            gives(row) && !count.is_at_least(&Ratio::ONE)
        };
        if own.rows.iter().any(may_be_none) {
            return None;
        }
        let mut readers = Readers::new(slot, &stats, None);
        readers.add(own, is_fixed, &depths, |_| None);
        let horizon = readers.up(start);
        let mut chances = Vec::new();
        for count in start..=horizon.at.saturating_add(horizon.period).min(start + MOST_MISSES) {
            *rows_left = rows_left.checked_sub(own.rows.len())?;
            memory[slot] = count.cast_unsigned();
            let mut frame = memory[own.frame.slots()].to_vec();
            // A formula can fail only for a memory that no player has, or the odds would have failed.
            values.open(rules, self.number, &memory, &mut frame).ok()?;
            let pick = values.pick::<Enclosure>(rules, self.number, &frame).ok()?;
            let mut missed = Enclosure::one();
            for part in pick.parts() {
                let rows = own.rows[part.rows].iter().zip(part.widths);
                let given = Enclosure::total(rows.filter(|it| gives(it.0)).map(|it| it.1));
                missed = missed.times(&Enclosure::one().minus(&given));
            }
            let counts = |(row, width): (&Row, &Enclosure)| {
                let after = if gives(row) { start } else { count + 1 };
                width.is_zero() || self.leaves(row, slot, Reach::exactly(count.into()), after)
            };
            let takes_one = own.is_exclusive() && pick.parts().all(|part| part.nothing.is_zero());
            if is_variable && !(takes_one && own.rows.iter().zip(&pick.widths).all(counts)) {
                return None;
            }
            chances.push(Quantity::from(Enclosure::one().minus(&missed)).exact()?.clone());
            if missed.is_zero() {
                break;
            }
        }
        while chances.len() > 1 && chances[chances.len() - 1] == chances[chances.len() - 2] {
            chances.pop();
        }
        let reads_more = reads_more(own, slot, is_fixed, &depths);
        (chances.len() > 1).then_some(Pity { table: self.number, outcome, chances, reads_more })
    }
}

/// Whether the chances of the rows with a depth depend on any memory but one slot.
fn reads_more(table: &TableRules, slot: usize, is_fixed: bool, depths: &[Option<Depth>]) -> bool {
    let rows = table.rows.iter().zip(super::horizon::deciding(table, is_fixed, depths));
    let deciders = rows.filter(|it| it.1).flat_map(|(row, _)| row.deciders());
    let mut slots = deciders.flat_map(|it| it.inputs()).filter_map(|input| table.slot_of(input));
    table.no_repeats.is_some() || slots.any(|read| read != slot)
}
