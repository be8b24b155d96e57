//! Changes that neither the long run nor a new player's roll shows, such as one rung of a ladder.

use std::collections::BTreeSet;

use crate::analysis::Odds;
use crate::analysis::fold::Fold;
use crate::analysis::slice::Slice;
use crate::analysis::visits::Visits;
use crate::budget::Budget;
use crate::error::{ErrorKind, Result, brief};
use crate::markov::Explorer;
use crate::number::Enclosure;
use crate::table::Table;

/// The most states that are searched, and the most values of the variables that are compared.
const MOST_STATES: usize = 20_000;
const MOST_COMPARED: usize = 500;

/// Some variables, by name.
type Values<'a> = Vec<(&'a str, i64)>;

/// Gives `None` for any error but a cancellation.
fn tried<T>(result: Result<T>) -> Result<Option<T>> {
    match result {
        Err(error) if error.kind() == ErrorKind::Cancelled => Err(error),
        result => Ok(result.ok()),
    }
}

/// The values that a table's rolls lead to, the nearest first.
fn reached<'a>(table: &'a Table, budget: &Budget) -> Result<Vec<Values<'a>>> {
    let (slice, visits) = (Slice::whole(table), Visits::default());
    let (mut fold, mut explorer) =
        (Fold::new(&slice, &visits, budget), Explorer::new(&slice.start));
    let (names, mut seen, mut all) = (&table.checked().variable_names, BTreeSet::new(), Vec::new());
    let slots = || slice.followed.iter().map(|it| it.slot).filter(|&slot| slot < names.len());
    while let Some(state) = explorer.pending().filter(|_| slots().next().is_some()) {
        let values: Values<'a> =
            slots().zip(&state).map(|(slot, value)| (&*names[slot], value.cast_signed())).collect();
        all.extend(seen.insert(values.clone()).then_some(values));
        if all.len() == MOST_COMPARED || explorer.chain.len() == MOST_STATES {
            break;
        }
        for (end, ()) in tried(fold.roll(&state))?.unwrap_or_default() {
            explorer.add(&end, &Enclosure::ONE);
        }
        explorer.chain.end_state();
    }
    Ok(all)
}

/// The first values of the variables from which the coming roll differs, in words, with what
/// `compare` makes of its old and new odds.
pub(super) fn first_difference<T>(
    tables: [&Table; 2],
    compare: impl Fn([&Odds; 2]) -> Vec<T>,
    budget: &Budget,
) -> Result<Option<(String, Vec<T>)>> {
    for table in tables {
        for values in reached(table, budget)? {
            let [old, new] = tables.map(|it| tried(it.with_variables(&values).next_odds(budget)));
            let Some((old, new)) = old?.zip(new?) else { continue };
            let figures = compare([&old, &new]);
            if !figures.is_empty() {
                let called =
                    values.iter().map(|(name, value)| format!("{} = {value}", brief(name)));
                return Ok(Some((called.collect::<Vec<_>>().join(" and "), figures)));
            }
        }
    }
    Ok(None)
}
