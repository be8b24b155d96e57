//! Which rows, counters and cards a question depends on.
//!
//! Ten pity counters make billions of memories together, but one outcome's odds seldom depend on
//! more than two of them.

use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::{FxHashMap, FxHashSet};

use crate::table::{Checked, Expr, Operand, Row, Table};

/// A table, and a row of it.
pub(crate) type At = (usize, usize);

/// How much of a row a question reads. Each includes those before it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Depth {
    /// Whether it is taken.
    Taken,
    /// How often it is repeated.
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

#[derive(Default)]
pub(crate) struct Needs {
    pub(super) rows: FxHashMap<At, Depth>,
    /// Slots of a player's memory.
    pub(super) slots: BTreeSet<usize>,
}

/// What leads to what, among the tables that one table can roll.
pub(crate) struct Links<'a> {
    table: &'a Table,
    pub(super) reached: Vec<usize>,
    callers: FxHashMap<usize, Vec<At>>,
    /// By table and slot, the first row whose pick's formulas read it.
    first_readers: BTreeMap<(usize, usize), usize>,
    /// By slot, the rows that write it.
    writers: FxHashMap<usize, Vec<At>>,
}

/// The indices in their frame of the counters that some formulas read.
pub(super) fn counters_in<'a>(
    formulas: impl Iterator<Item = &'a Expr>,
) -> impl Iterator<Item = usize> {
    formulas
        .flat_map(Expr::inputs)
        .filter_map(|input| if let Operand::Since(slot) = input { Some(slot) } else { None })
}

impl<'a> Links<'a> {
    pub(crate) fn new(table: &'a Table) -> Self {
        let rules = table.checked();
        let reached = rules.reached(table.number);
        let mut links = Self {
            table,
            reached,
            callers: FxHashMap::default(),
            first_readers: BTreeMap::new(),
            writers: FxHashMap::default(),
        };
        for &number in &links.reached {
            let frame = &rules.tables[number].frame;
            for (index, row) in rules.tables[number].rows.iter().enumerate() {
                row.then
                    .into_iter()
                    .for_each(|then| links.callers.entry(then).or_default().push((number, index)));
                frame
                    .written_by(index)
                    .for_each(|slot| links.writers.entry(slot).or_default().push((number, index)));
                for read in counters_in(row.share.iter().chain(&row.when)) {
                    links.first_readers.entry((number, frame.slot(read))).or_insert(index);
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

    /// The slots that a row reads.
    pub(super) fn slots_read(&self, (number, index): At, depth: Depth) -> Vec<usize> {
        let table = &self.rules().tables[number];
        if table.frame.is_empty() {
            return Vec::new();
        }
        let row = &table.rows[index];
        let deciding =
            table.deciding_rows(index, self.table.scenario.0.values.fixes.contains_key(&number));
        let own = counters_in(depth.formulas(row).chain(&row.share).chain(&row.when));
        let own = own.chain(table.frame.read_by(index)).map(|read| table.frame.slot(read));
        let others = self.first_readers.range((number, 0)..(number + 1, 0));
        let others = others.filter(|&(_, &first)| deciding.len() > 1 && first < deciding.end);
        own.chain(others.map(|(&(_, slot), _)| slot)).collect()
    }

    /// All that these rows depend on.
    pub(crate) fn needs(&self, rows: impl IntoIterator<Item = (At, Depth)>) -> Needs {
        let (mut needs, mut entered) = (Needs::default(), FxHashSet::default());
        let mut open: Vec<_> = rows.into_iter().collect();
        while let Some((at, depth)) = open.pop() {
            if needs.rows.get(&at).is_some_and(|&known| known >= depth) {
                continue;
            }
            needs.rows.insert(at, depth);
            if entered.insert(at.0) {
                open.extend(
                    self.callers
                        .get(&at.0)
                        .into_iter()
                        .flatten()
                        .map(|&caller| (caller, Depth::Counted)),
                );
            }
            for slot in
                self.slots_read(at, depth).into_iter().filter(|&slot| needs.slots.insert(slot))
            {
                open.extend(
                    self.writers.get(&slot).into_iter().flatten().map(|&row| (row, Depth::Taken)),
                );
            }
        }
        needs
    }
}
