//! Which rows, steps and slots of memory a question depends on.
//!
//! Ten pity counters make billions of memories together, but one outcome's odds seldom depend on
//! more than two of them.

use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::{FxHashMap, FxHashSet};

use crate::formula::Assignment;
use crate::table::{
    Checked, DAMAGE, Expr, NoRepeats, Operand, Row, Step, Table, TableRules, VALUE,
};

/// A table, and a row of it.
pub(crate) type At = (usize, usize);

/// How much of a row a question reads. Each includes those before it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Depth {
    /// Whether it is taken.
    Taken,
    /// How often it is repeated, and those of its steps that matter.
    Counted,
    /// Its damage and its value.
    Priced,
}

impl Depth {
    /// The formulas of a row that are read, besides those of the pick.
    pub(super) fn formulas(self, row: &Row) -> impl Iterator<Item = &Expr> {
        let priced = row.damage.iter().chain(&row.value).filter(move |_| self == Self::Priced);
        Some(&row.count).filter(|_| self >= Self::Counted).into_iter().chain(priced)
    }
}

/// The steps of a row that matter.
pub(super) struct Live {
    /// By step.
    is_live: Vec<bool>,
    /// Whether they read the repeat's damage, and its value.
    pub(super) amounts: [bool; 2],
}

impl Live {
    /// Those that lead to some variables, and those that refill some tables.
    pub(super) fn new(
        row: &Row,
        is_followed: impl Fn(usize) -> bool,
        is_refilled: impl Fn(usize) -> bool,
    ) -> Self {
        let (mut is_live, mut is_read) = (vec![false; row.steps.len()], FxHashSet::default());
        for (step, is_live) in row.steps.iter().zip(&mut is_live).rev() {
            *is_live = match step {
                Step::Refill(table) => is_refilled(*table),
                Step::Assign(step) => {
                    step.variable().is_some_and(&is_followed)
                        || step.local().is_some_and(|local| is_read.contains(&local))
                }
            };
            let inputs = step.assignment().filter(|_| *is_live).map(|step| step.formula.inputs());
            for input in inputs.into_iter().flatten() {
                if let Operand::Local(local) = input {
                    is_read.insert(local);
                }
            }
        }
        Self { is_live, amounts: [DAMAGE, VALUE].map(|local| is_read.contains(&local)) }
    }

    pub(super) fn steps<'a>(&self, row: &'a Row) -> impl Iterator<Item = &'a Step> {
        row.steps.iter().zip(&self.is_live).filter_map(|(step, is_live)| is_live.then_some(step))
    }

    pub(super) fn assignments<'a>(
        &self,
        row: &'a Row,
    ) -> impl Iterator<Item = &'a Assignment<Operand>> {
        self.steps(row).filter_map(Step::assignment)
    }

    /// What they read, through the repeat's damage and value too.
    pub(super) fn inputs(&self, row: &Row) -> Vec<Operand> {
        let amounts = row.amounts().into_iter().zip(self.amounts);
        let amounts = amounts.filter_map(|(amount, is_read)| amount.filter(|_| is_read));
        let assigned = self.assignments(row).flat_map(|step| step.formula.inputs());
        amounts.flat_map(Expr::inputs).chain(assigned).collect()
    }
}

/// The variables that a table reads, but for those that only lead to variables not followed.
pub(crate) fn variables_read(
    table: &TableRules,
    is_followed: impl Fn(usize) -> bool,
) -> BTreeSet<usize> {
    let inputs = table.rows.iter().filter(|row| row.uses_state()).flat_map(|row| {
        let stepped = Live::new(row, &is_followed, |_| false).inputs(row);
        row.exprs().flat_map(Expr::inputs).chain(stepped)
    });
    let variables = inputs.filter(|input| !matches!(input, Operand::Since(_)));
    variables.filter_map(|input| table.slot_of(input)).collect()
}

#[derive(Default)]
pub(crate) struct Needs {
    pub(super) rows: FxHashMap<At, Depth>,
    /// Those that have such a row.
    pub(super) tables: FxHashSet<usize>,
    /// Slots of a player's memory.
    pub(super) slots: BTreeSet<usize>,
    /// The outcomes that the question tells apart, if it knows rows only by what they give.
    pub(super) named: Option<Vec<usize>>,
}

/// What leads to what, among the tables that one table can roll.
pub(crate) struct Links<'a> {
    table: &'a Table,
    pub(super) reached: Vec<usize>,
    /// By table, the rows that roll it or refill it.
    callers: FxHashMap<usize, Vec<At>>,
    /// By table and slot, the first row whose pick's formulas read it.
    first_readers: BTreeMap<(usize, usize), usize>,
    /// By slot, the rows that write it.
    writers: FxHashMap<usize, Vec<At>>,
}

/// The slots that some formulas of a table read.
fn slots_in<'a>(
    table: &'a TableRules,
    formulas: impl Iterator<Item = &'a Expr>,
) -> impl Iterator<Item = usize> {
    formulas.flat_map(Expr::inputs).filter_map(|input| table.slot_of(input))
}

impl<'a> Links<'a> {
    pub(crate) fn new(table: &'a Table) -> Self {
        Self::among(table, &[])
    }

    /// The same, where the player rolls other tables too.
    pub(super) fn among(table: &'a Table, others: &[usize]) -> Self {
        let (rules, (callers, first_readers, writers)) = (table.checked(), Default::default());
        let (mut reached, mut seen) = (rules.reached(table.number), FxHashSet::default());
        if !others.is_empty() {
            reached.extend(others.iter().flat_map(|&other| rules.reached(other)));
            reached.retain(|&number| seen.insert(number));
        }
        let mut links = Self { table, reached, callers, first_readers, writers };
        for &number in &links.reached {
            let own = &rules.tables[number];
            for (index, row) in own.rows.iter().enumerate() {
                for called in row.then.into_iter().chain(row.refills()) {
                    links.callers.entry(called).or_default().push((number, index));
                }
                for slot in own.frame.written_by(index).chain(row.assigned_variables()) {
                    links.writers.entry(slot).or_default().push((number, index));
                }
                for slot in slots_in(own, row.deciders()) {
                    links.first_readers.entry((number, slot)).or_insert(index);
                }
            }
        }
        links
    }

    fn rules(&self) -> &'a Checked {
        self.table.checked()
    }

    /// Every row of the tables that are reached.
    pub(crate) fn rows(&self) -> impl Iterator<Item = (At, &'a Row)> {
        let rules = self.rules();
        self.reached.iter().flat_map(move |&table| {
            rules.tables[table]
                .rows
                .iter()
                .enumerate()
                .map(move |(index, row)| ((table, index), row))
        })
    }

    /// Whether a table takes its rows as it would if it were rolled alone.
    pub(super) fn is_self_contained(&self, number: usize) -> bool {
        let (rules, own) = (self.rules(), &self.rules().tables[number]);
        let refills = |at: &At| rules.tables[at.0].rows[at.1].refills().any(|it| it == number);
        own.frame.entered().is_empty()
            && own.no_repeats != Some(NoRepeats::Roll)
            && !own.rows.iter().any(|row| row.count.reads_variables())
            && !self.callers.get(&number).into_iter().flatten().any(refills)
    }

    /// The slots that a row reads, but for its steps.
    pub(super) fn slots_read(&self, (number, index): At, depth: Depth) -> Vec<usize> {
        let table = &self.rules().tables[number];
        let row = &table.rows[index];
        if table.frame.is_empty() {
            return slots_in(table, depth.formulas(row)).collect();
        }
        let deciding =
            table.deciding_rows(index, self.table.scenario.0.values.fixes.contains_key(&number));
        let own = slots_in(table, depth.formulas(row).chain(row.deciders()));
        // A slice has all of a table's families. Naming a row's own has it solved apart from the
        // others, which pays in a cycle. One roll is better folded once for all.
        let is_cycle = table.no_repeats == Some(NoRepeats::Cycle);
        let family = table.frame.family(if is_cycle { index } else { 0 });
        let own = own.chain(table.frame.read_by(index).or(family).map(|it| table.frame.slot(it)));
        let others = self.first_readers.range((number, 0)..(number + 1, 0));
        let others = others.filter(|&(_, &first)| deciding.len() > 1 && first < deciding.end);
        own.chain(others.map(|(&(_, slot), _)| slot)).collect()
    }

    /// All that these rows depend on.
    pub(crate) fn needs(&self, rows: impl IntoIterator<Item = (At, Depth)>) -> Needs {
        self.needs_with(rows, Vec::new())
    }

    /// All that these rows and slots depend on.
    pub(crate) fn needs_with(
        &self,
        rows: impl IntoIterator<Item = (At, Depth)>,
        mut slots: Vec<usize>,
    ) -> Needs {
        let (mut needs, rules) = (Needs::default(), self.rules());
        let mut open: Vec<_> = rows.into_iter().collect();
        loop {
            if let Some(slot) = slots.pop() {
                let is_new = needs.slots.insert(slot);
                for &at in self.writers.get(&slot).filter(|_| is_new).into_iter().flatten() {
                    if slot >= rules.variables.len() {
                        open.push((at, Depth::Taken));
                        continue;
                    }
                    let (table, row) = (&rules.tables[at.0], &rules.tables[at.0].rows[at.1]);
                    let inputs = Live::new(row, |variable| variable == slot, |_| false).inputs(row);
                    slots.extend(inputs.into_iter().filter_map(|input| table.slot_of(input)));
                    open.push((at, Depth::Counted));
                }
                continue;
            }
            let Some((at, depth)) = open.pop() else { return needs };
            if needs.rows.get(&at).is_some_and(|&known| known >= depth) {
                continue;
            }
            needs.rows.insert(at, depth);
            if needs.tables.insert(at.0) {
                let callers = self.callers.get(&at.0).into_iter().flatten();
                open.extend(callers.map(|&caller| (caller, Depth::Counted)));
            }
            slots = self.slots_read(at, depth);
        }
    }
}
