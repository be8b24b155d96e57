//! The long-run chance that a table with memory gives no outcome.
//!
//! That can depend on every counter and card at once, so the rules' shape is tried first.

use rustc_hash::FxHashMap;

use super::long_run::long_run;
use super::needs::{Depth, Links};
use super::slice::Slice;
use super::sums::Summed;
use crate::budget::Budget;
use crate::error::{ErrorKind, Result};
use crate::number::{Arithmetic, Ratio, Real};
use crate::table::{Row, Table};

/// The most states that are explored for this one figure.
const MOST_STATES: u64 = 200_000;

/// What a table's shape says of the outcomes in one roll of it.
#[derive(Clone, Copy)]
struct Yield {
    at_least_one: bool,
    at_most_one: bool,
}

fn yield_of(table: &Table, links: &Links<'_>) -> Yield {
    let (rules, values) = (table.checked(), &table.scenario.0.values);
    let mut known = FxHashMap::<usize, Yield>::default();
    for &number in &links.reached {
        let own = &rules.tables[number];
        let then = |row: &Row| row.then.map(|then| known[&then]);
        let gives = |row: &Row| {
            row.count.plain().is_some_and(|count| !count.is_zero())
                && (row.outcome.is_some() || then(row).is_some_and(|then| then.at_least_one))
        };
        let is_single = |row: &Row| {
            then(row).is_none_or(|then| {
                then.at_most_one && row.outcome.is_none() && row.count.plain() == Some(&Ratio::ONE)
            })
        };
        let at_least_one = own.always_takes_a_row()
            && !values.fixes.contains_key(&number)
            && own.rows.iter().all(gives);
        let at_most_one = own.is_exclusive() && own.rows.iter().all(is_single);
        known.insert(number, Yield { at_least_one, at_most_one });
    }
    known[&table.number]
}

/// From the long-run chances of all outcomes.
pub(super) fn nothing(
    table: &Table,
    links: &Links<'_>,
    chances: &[&Real],
    budget: &Budget,
) -> Result<Real> {
    let shape = yield_of(table, links);
    let rest = Real::ONE.minus(&Real::total(chances.iter().copied()));
    if shape.at_least_one || chances.iter().any(|chance| chance.is_one()) {
        return Ok(Real::ZERO);
    }
    if shape.at_most_one {
        return Ok(rest.within_unit());
    }
    // What a row with an outcome goes on to roll cannot make the roll empty.
    let rules = table.checked();
    let mut is_first = vec![false; rules.tables.len()];
    is_first[table.number] = true;
    for &number in links.reached.iter().rev() {
        let silent = rules.tables[number].rows.iter().filter(|row| row.outcome.is_none());
        silent.filter_map(|row| row.then).for_each(|then| is_first[then] |= is_first[number]);
    }
    let first = links
        .rows()
        .filter(|(at, row)| is_first[at.0] && row.outcome.is_some())
        .map(|(at, _)| (at, Depth::Counted));
    let slice = Slice::new(table, links, &links.needs(first));
    let smaller = budget.clone().max_states(budget.max_states.min(MOST_STATES));
    match long_run(&slice, Some(&Summed::default()), false, &smaller) {
        Err(error) if error.kind() == ErrorKind::Limit => {
            let likeliest = chances
                .iter()
                .max_by(|a, b| a.roughly().total_cmp(&b.roughly()))
                .map_or(&Real::ZERO, |chance| chance);
            Ok(rest.interval().up_to(Real::ONE.minus(likeliest).interval()).within_unit().into())
        }
        found => Ok(found?.nothing.within_unit()),
    }
}
