//! The memories with which a table that uses the state can be entered, in whatever order a game
//! rolls its tables.

use std::collections::BTreeSet;

use super::flaws::Subject;
use crate::analysis::fold::Fold;
use crate::analysis::horizon::Horizon;
use crate::analysis::measure::{Inputs, Measure};
use crate::analysis::needs::{Depth, Links, variables_read};
use crate::analysis::slice::Slice;
use crate::analysis::visits::Visits;
use crate::budget::Budget;
use crate::error::{Error, ErrorKind, Result};
use crate::markov::Explorer;
use crate::number::{Enclosure, Ratio};
use crate::table::{Expr, Row, Scenario, Table};

pub(super) struct Reached {
    /// The values of the table's frame.
    pub(super) entries: Vec<Vec<u64>>,
    pub(super) visits: Visits,
    /// The first failure in the table itself.
    pub(super) failure: Option<(Subject, Error)>,
    /// The tables on which its memories depend.
    pub(super) tables: Vec<usize>,
    pub(super) is_complete: bool,
    /// Whether the search stopped at a limit.
    pub(super) is_cut: bool,
}

/// The tables that a game rolls by name, as far as the file shows.
fn roots(scenario: &Scenario) -> Vec<usize> {
    let is_outermost = scenario.checked().outermost_tables();
    (0..is_outermost.len()).filter(|&it| is_outermost[it] || scenario.0.main == Some(it)).collect()
}

impl Reached {
    /// Stops after about `most` picks and repeats. It fails only if it is cancelled.
    pub(super) fn of(
        scenario: &Scenario,
        number: usize,
        most: u64,
        budget: &Budget,
    ) -> Result<Self> {
        let (rules, table) = (scenario.checked(), Table::new(scenario, number));
        let (own, mut roots) = (&rules.tables[number], roots(scenario));
        let links = Links::among(&table, &roots);
        // Tallies are followed too, since their steps may fail.
        let assigned = own.rows.iter().flat_map(Row::assigned_variables).collect();
        let own_rows = (0..own.rows.len()).map(|row| ((number, row), Depth::Priced));
        let mut needs = links.needs_with(own_rows, assigned);
        // Rows that stand for each other would hide whose count has come up.
        let counts_vary = own.rows.iter().any(|row| row.count.reads_variables());
        needs.named = (!counts_vary).then(Vec::new);
        roots.retain(|root| needs.tables.contains(root));
        let mut slice = Slice::new(&table, &links, &needs);
        let tables: Vec<_> = needs.tables.iter().copied().collect();
        let is_followed = |variable| needs.slots.contains(&variable);
        let read = tables.iter().flat_map(|&it| variables_read(&rules.tables[it], is_followed));
        let (read, start): (BTreeSet<_>, _) = (read.collect(), table.start());
        let is_tally = |slot: usize| slot < rules.variables.len() && !read.contains(&slot);
        for (slot, horizons) in slice.horizons().filter(|(slot, _)| is_tally(*slot)) {
            let at = start[slot].cast_signed();
            *horizons = [at, -at].map(|at| Horizon { at, period: 1 });
        }
        // What no row changes, the game must.
        let rows = rules.tables.iter().flat_map(|table| &table.rows);
        let changed: BTreeSet<_> = rows.flat_map(Row::assigned_variables).collect();
        let mut is_complete = read.iter().all(|it| !is_followed(*it) || changed.contains(it));

        let mut visits = Visits::default();
        visits.vet = Some(|amounts, inputs| {
            amounts.into_iter().flatten().try_for_each(|amount| can_fail(amount, inputs).map(drop))
        });
        let lowered = budget.clone().max_work(budget.affords(1).min(8000 * most));
        let (mut fold, mut explorer) =
            (Fold::new(&slice, &visits, &lowered), Explorer::new(&slice.start));
        let (mut failure, mut is_cut) = (None, false);
        let goes_on = |explorer: &Explorer| {
            let bytes = explorer.states.bytes() + explorer.chain.bytes() + (&visits).own_bytes();
            visits.work.get() <= most
                && explorer.chain.len() as u64 <= budget.max_states
                && bytes as u64 <= budget.room() / 2
        };
        while let Some(state) = explorer.pending().filter(|_| goes_on(&explorer)) {
            for &root in &roots {
                let error = match fold.roll_of(root, &state) {
                    Ok(ends) => {
                        ends.iter().for_each(|(end, ())| explorer.add(end, &Enclosure::ONE));
                        continue;
                    }
                    Err(error) => error,
                };
                is_complete = false;
                match (error.kind(), visits.latest.get()) {
                    (ErrorKind::Cancelled, _) => return Err(error),
                    // Dice and pools that are too large to follow still roll.
                    (ErrorKind::Limit, _) => {
                        is_cut = true;
                        visits.work.set(visits.work.get() + most / 4);
                    }
                    (_, (table, row)) if table == number => {
                        let subject =
                            row.map_or(Subject::Table(table), |it| Subject::Row(table, it));
                        failure.get_or_insert((subject, error));
                    }
                    _ => {}
                }
            }
            explorer.chain.end_state();
        }
        let entries = visits.news().into_iter().filter(|entry| entry.0 == number);
        let entries: Vec<_> = entries.map(|entry| entry.1).collect();
        is_cut |= explorer.pending().is_some();
        is_complete &= !is_cut && !entries.is_empty();
        drop(fold);
        Ok(Self { entries, visits, failure, tables, is_complete, is_cut })
    }
}

/// Fails if a formula can. It gives the value of one without dice.
pub(super) fn can_fail(expr: &Expr, inputs: Inputs<'_>) -> Result<Option<Ratio>> {
    match expr.formula().filter(|formula| formula.is_random()) {
        None => expr.value(&inputs).map(Some),
        Some(dice) => match dice.outline(inputs) {
            // Dice that are too many to analyse still roll.
            Err(error) if error.kind() != ErrorKind::Limit => Err(error),
            _ => Ok(None),
        },
    }
}
