//! The part of a player's memory that a question depends on, with all memories merged that it
//! cannot tell apart.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::needs::{Depth, Links, Needs, counters_in};
use crate::error::{Error, Result};
use crate::formula::{Reach, horizon};
use crate::number::Ratio;
use crate::table::{Checked, Expr, Input, Table, TableRules, Values};

/// The horizon of a counter whose values cannot be shown to stop mattering.
pub(crate) const NO_HORIZON: u64 = u64::MAX;

/// A state is the own memory of each table that has a slot that matters, one after another.
pub(crate) struct Slice {
    pub(super) table: Table,
    pub(super) tables: FxHashMap<usize, Kept>,
    /// The state at the start.
    pub(crate) start: Box<[u64]>,
    /// The whole memory at the start, which stands in for the tables that are not in the state.
    pub(super) background: std::sync::Arc<[u64]>,
}

/// A table that matters.
pub(super) struct Kept {
    /// By row, how much of it matters.
    pub(super) rows: Vec<Option<Depth>>,
    /// Where its own memory is in a state. It may be empty.
    pub(super) block: Range<usize>,
    /// By counter, the count from which all are alike, or `None` if it does not matter.
    horizons: Vec<Option<u64>>,
    /// The blocks of this table and of all that it rolls.
    pub(super) below: Vec<Range<usize>>,
}

/// The count from which no formula that matters tells this counter's values apart.
pub(super) fn counter_horizon(
    rules: &Checked,
    values: &Values<Ratio>,
    number: usize,
    depths: &[Option<Depth>],
    slot: usize,
) -> u64 {
    let stats = |stat: usize| Reach::exactly(values.stats[stat].clone());
    horizon_for(&rules.tables[number], values.fixes.contains_key(&number), &stats, depths, slot)
}

/// The same for all values that the stats can reach. `is_fixed` is for pins and adjustments.
pub(super) fn horizon_for(
    table: &TableRules,
    is_fixed: bool,
    stats: &dyn Fn(usize) -> Reach,
    depths: &[Option<Depth>],
    slot: usize,
) -> u64 {
    let needed = || depths.iter().enumerate().filter_map(|(row, depth)| Some((row, (*depth)?)));
    let shared =
        needed().map(|(row, _)| table.deciding_rows(row, is_fixed)).filter(|rows| rows.len() > 1);
    let deciding = shared.map(|rows| rows.end).max().unwrap_or(0);
    let reads =
        |formulas: &mut dyn Iterator<Item = &Expr>| counters_in(formulas).any(|read| read == slot);
    let picks = table
        .rows
        .iter()
        .enumerate()
        .filter(|&(index, _)| index < deciding || depths[index].is_some());
    let picks: Vec<_> = picks
        .map(|(_, row)| row)
        .filter(|row| reads(&mut row.share.iter().chain(&row.when)))
        .collect();
    let amounts = needed().flat_map(|(row, depth)| depth.formulas(&table.rows[row]).enumerate());
    let amounts: Vec<_> = amounts.filter(|(_, amount)| reads(&mut [*amount].into_iter())).collect();
    let varies_from = |count| {
        let inputs = |input| match input {
            Input::Stat(stat) => stats(stat),
            Input::Since(read) if read == slot => Reach::counter(count),
            Input::Since(_) => Reach::other_counter(),
        };
        let reach = |expr: &Expr| match expr {
            Expr::Plain(plain) => Reach::exactly(plain.clone()),
            Expr::Formula(formula) => formula.reach(&inputs),
        };
        let pick_varies = picks.iter().any(|row| {
            let when = row.when.as_ref().map_or(Reach::exactly(Ratio::ONE), reach).truth();
            when.varies()
                || (!when.is_zero()
                    && row.share.iter().any(|share| reach(share).clamped(table.ceiling()).varies()))
        });
        // The first amount is the count, which is never below 0.
        pick_varies
            || amounts.iter().any(|&(order, amount)| {
                if order == 0 { reach(amount).clamped(None) } else { reach(amount) }.varies()
            })
    };
    horizon(varies_from).unwrap_or(NO_HORIZON)
}

impl Slice {
    pub(crate) fn new(table: &Table, links: &Links<'_>, needs: &Needs) -> Self {
        let rules = table.checked();
        let mut rows = FxHashMap::<usize, Vec<Option<Depth>>>::default();
        for (&(number, row), &depth) in &needs.rows {
            rows.entry(number).or_insert_with(|| vec![None; rules.tables[number].rows.len()])
                [row] = Some(depth);
        }
        let mut slice = Self {
            table: table.clone(),
            tables: FxHashMap::default(),
            start: Box::default(),
            background: table.start(),
        };
        let mut width = 0;
        for (number, rows) in links.reached.iter().filter_map(|number| rows.remove_entry(number)) {
            let own = &rules.tables[number];
            let block = width
                ..width
                    + needs.slots.range(own.slots.clone()).next().map_or(0, |_| own.slots.len());
            width = block.end;
            let horizons = (0..own.counters.len()).map(|slot| {
                needs
                    .slots
                    .contains(&(own.slots.start + slot))
                    .then(|| counter_horizon(rules, &table.scenario.0.values, number, &rows, slot))
            });
            let rolled = own.rows.iter().filter_map(|row| slice.tables.get(&row.then?));
            let mut below: Vec<_> = rolled
                .flat_map(|then| then.below.clone())
                .chain([block.clone()])
                .filter(|block| !block.is_empty())
                .collect();
            below.sort_unstable_by_key(|block| block.start);
            below.dedup();
            let kept = Kept { horizons: horizons.collect(), rows, block, below };
            slice.tables.insert(number, kept);
        }
        slice.start = vec![0; width].into();
        slice.start = slice.state_of(&slice.background);
        slice
    }

    /// The slice in which every row, counter and card matters.
    pub(crate) fn whole(table: &Table) -> Self {
        let links = Links::new(table);
        Self::new(table, &links, &links.needs(links.rows().map(|(at, _)| (at, Depth::Priced))))
    }

    /// Each slot of a player's memory that holds a counter that matters, with its horizon.
    pub(crate) fn horizons(&mut self) -> impl Iterator<Item = (usize, &mut Option<u64>)> {
        let rules = self.table.checked();
        self.tables
            .iter_mut()
            .flat_map(|(&number, kept)| rules.tables[number].slots.clone().zip(&mut kept.horizons))
    }

    /// The state that stands for a player's whole memory.
    pub(crate) fn state_of(&self, memory: &[u64]) -> Box<[u64]> {
        let mut state = self.start.clone();
        for (&number, kept) in self.tables.iter().filter(|(_, kept)| !kept.block.is_empty()) {
            state[kept.block.clone()]
                .copy_from_slice(&memory[self.table.checked().tables[number].slots.clone()]);
            self.merge(number, &mut state);
        }
        state
    }

    /// Writes a state over its part of a player's whole memory.
    pub(crate) fn write(&self, state: &[u64], memory: &mut [u64]) {
        for (&number, kept) in self.tables.iter().filter(|(_, kept)| !kept.block.is_empty()) {
            memory[self.table.checked().tables[number].slots.clone()]
                .copy_from_slice(&state[kept.block.clone()]);
        }
    }

    /// Replaces a table's own memory by the one that stands for all like it: counters stop at
    /// their horizons, and the cards that do not matter count as drawn from the first such rows.
    pub(super) fn merge(&self, number: usize, state: &mut [u64]) {
        let (table, kept) = (&self.table.checked().tables[number], &self.tables[&number]);
        let (counters, drawn) = state[kept.block.clone()].split_at_mut(table.counters.len());
        for ((counter, horizon), start) in
            counters.iter_mut().zip(&kept.horizons).zip(&self.background[table.slots.clone()])
        {
            *counter = horizon.map_or(*start, |horizon| horizon.min(*counter));
        }
        let mut others: u64 = drawn
            .iter()
            .zip(&kept.rows)
            .filter(|(_, depth)| depth.is_none())
            .map(|(drawn, _)| drawn)
            .sum();
        for ((drawn, row), _) in
            drawn.iter_mut().zip(&table.rows).zip(&kept.rows).filter(|(_, depth)| depth.is_none())
        {
            *drawn = row.cards().min(others);
            others -= *drawn;
        }
    }

    /// Refuses a state in which a counter without a horizon has run far, after so many states.
    pub(crate) fn check_finite(&self, state: &[u64], states: usize) -> Result<()> {
        let rules = self.table.checked();
        for (&number, kept) in self.tables.iter().filter(|(_, kept)| !kept.block.is_empty()) {
            for (slot, _) in kept
                .horizons
                .iter()
                .enumerate()
                .filter(|(_, horizon)| **horizon == Some(NO_HORIZON))
            {
                let grown = state[kept.block.start + slot]
                    .saturating_sub(self.start[kept.block.start + slot]);
                if grown > 20_000 || grown * states as u64 > 200_000_000 {
                    let (table, name) = (
                        &rules.tables[number],
                        &rules.outcome_names[rules.tables[number].counters[slot]],
                    );
                    return Err(Error::limit(format!(
                        "since({name}) in table `{}` grows without end and keeps changing the odds",
                        rules.table_names[number]
                    ))
                    .cure(format!(
                        "cap it, as in min(since({name}), 1000); the table can be rolled as it is"
                    ))
                    .at(&table.place));
                }
            }
        }
        Ok(())
    }

    /// The counter or the bag that stands highest in a state, and how high.
    pub(crate) fn highest(&self, state: &[u64]) -> Option<(u64, String)> {
        let rules = self.table.checked();
        let named = self.tables.iter().filter(|(_, kept)| !kept.block.is_empty()).flat_map(
            |(&number, kept)| {
                let (table, name, own) =
                    (&rules.tables[number], &rules.table_names[number], &state[kept.block.clone()]);
                let counters = table.counters.iter().zip(own).map(move |(&outcome, &count)| {
                    (count, format!("since({}) in table `{name}`", rules.outcome_names[outcome]))
                });
                counters.chain(
                    (!table.bag().is_empty())
                        .then(|| (own[table.bag()].iter().sum(), format!("the bag `{name}`"))),
                )
            },
        );
        named.max()
    }
}
