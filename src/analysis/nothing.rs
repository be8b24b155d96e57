//! The long-run chance that a table with memory gives no outcome.
//!
//! That can depend on every counter and card at once, so the rules' shape is tried first.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use super::long_run::{Span, long_run};
use super::needs::{At, Depth, Links};
use super::slice::Slice;
use super::sums::Summed;
use crate::budget::Budget;
use crate::error::{Error, ErrorKind, Result};
use crate::number::{Arithmetic, Enclosure, Ratio, gcd};
use crate::table::{Row, Table};

/// The most states that are explored for this one figure.
const MOST_STATES: u64 = 200_000;

/// What a table's shape says of the outcomes in one roll of it.
#[derive(Clone, Copy)]
struct Yield {
    /// Whether the outermost roll has one by the time that this ends.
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
    chances: &[&Enclosure],
    span: Span,
    budget: &Budget,
) -> Result<Enclosure> {
    let shape = yield_of(table, links);
    let rest = Enclosure::ONE.minus(&Enclosure::total(chances.iter().copied()));
    if shape.at_least_one || chances.iter().any(|chance| chance.is_one()) {
        return Ok(Enclosure::ZERO);
    }
    if shape.at_most_one {
        return Ok(rest.within_unit());
    }
    let smaller = budget.clone().max_states(budget.max_states.min(MOST_STATES));
    let is_lowered = |error: &Error| {
        error.names("max_states") && budget.max_states < MOST_STATES || budget.is_lowered_for(error)
    };
    match by_groups(table, links, if span == Span::Next { span } else { Span::LongRun }, &smaller) {
        // Under a lowered limit there may still be an exact answer, so bounds must not stand for it.
        Err(error) if error.kind() == ErrorKind::Limit && !is_lowered(&error) => {
            let likeliest = chances.iter().max_by(|a, b| a.roughly().total_cmp(&b.roughly()));
            let most = Enclosure::ONE.minus(likeliest.map_or(&Enclosure::ZERO, |chance| chance));
            Ok(rest.interval().up_to(most.interval()).within_unit().into())
        }
        found => Ok(found?.within_unit()),
    }
}

/// The long-run chances of independent groups multiply, unless some cycle in step.
fn by_groups(table: &Table, links: &Links<'_>, span: Span, budget: &Budget) -> Result<Enclosure> {
    let solve = |rows: &[At]| {
        let mut needs = links.needs(rows.iter().map(|&at| (at, Depth::Counted)));
        needs.named = Some(Vec::new());
        long_run(&Slice::new(table, links, &needs), Some(&Summed::default()), span, budget)
    };
    let groups = independent_groups(table, links);
    let (mut product, mut periods) = (Enclosure::ONE, Vec::new());
    for group in &groups {
        let found = solve(group)?;
        if found.periods.iter().any(|&own| periods.iter().any(|&other| gcd(own, other) > 1)) {
            return Ok(solve(&groups.concat())?.nothing);
        }
        periods.extend(found.periods.into_iter().filter(|&period| period > 1));
        product = product.times(&found.nothing);
    }
    Ok(product)
}

/// The rows that could be a roll's first outcome, in sets that share no draw, table or counter.
fn independent_groups(table: &Table, links: &Links<'_>) -> Vec<Vec<At>> {
    let (rules, root) = (table.checked(), table.number);
    let own = &rules.tables[root];
    // Tables, the root's rows and the slots are joined into sets, each known by one member.
    let (first_row, first_slot) = (rules.tables.len(), rules.tables.len() + own.rows.len());
    let mut leaders: Vec<usize> = (0..first_slot + rules.layout.len()).collect();
    let leader = |leaders: &mut [usize], mut member: usize| {
        while leaders[member] != member {
            leaders[member] = leaders[leaders[member]];
            member = leaders[member];
        }
        member
    };
    let member = |at: At| if at.0 == root && !own.is_exclusive() { first_row + at.1 } else { at.0 };
    let mut is_first = vec![false; rules.tables.len()];
    is_first[root] = true;
    for &number in links.reached.iter().rev() {
        for (index, row) in rules.tables[number].rows.iter().enumerate() {
            let own = &rules.tables[number];
            let stepped = row.inputs().filter(|_| !row.steps.is_empty());
            let stepped =
                stepped.filter_map(|input| own.slot_of(input)).chain(row.assigned_variables());
            let written = own.frame.written_by(index).chain(stepped);
            let slots =
                links.slots_read((number, index), Depth::Counted).into_iter().chain(written);
            for other in slots.map(|slot| first_slot + slot).chain(row.then).chain(row.refills()) {
                let (a, b) =
                    (leader(&mut leaders, member((number, index))), leader(&mut leaders, other));
                leaders[a.min(b)] = a.max(b);
            }
            // What a row with an outcome goes on to roll cannot make the roll empty.
            row.then
                .into_iter()
                .for_each(|then| is_first[then] |= is_first[number] && row.outcome.is_none());
        }
    }
    // A set that has a slot is led by one. All the others are solved as one group.
    let mut groups = BTreeMap::<usize, Vec<At>>::new();
    for (at, _) in links.rows().filter(|(at, row)| is_first[at.0] && row.outcome.is_some()) {
        groups.entry(leader(&mut leaders, member(at)).max(first_slot - 1)).or_default().push(at);
    }
    groups.into_values().collect()
}
