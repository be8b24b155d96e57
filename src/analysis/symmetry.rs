//! Rows of a table without repeats that can stand for each other.
//!
//! Six draws among 150 rows can take some 10^10 sets of them. But with weights the next draw depends
//! only on the weight that is gone, so families of one weight need not be told apart.

use std::collections::BTreeMap;
use std::hash::Hash;

use rustc_hash::FxHashMap;

use super::needs::{At, Depth, Links, Needs};
use crate::number::Ratio;
use crate::table::{Expr, Mode, Row, Table};

/// The class of a row that stands only for itself.
pub(super) const UNIQUE: u32 = u32::MAX;

/// The number of a key, in the order in which they come.
fn number<K: Eq + Hash>(numbers: &mut FxHashMap<K, u32>, key: K) -> u32 {
    let next = numbers.len() as u32;
    *numbers.entry(key).or_insert(next)
}

/// By row, its weight, if that is constant and nothing else decides its chance.
pub(super) fn weights(table: &Table, number: usize) -> Vec<Option<Ratio>> {
    let (rules, values) = (table.checked(), &table.scenario.0.values);
    let own = &rules.tables[number];
    let varies = |row: usize| own.rows[row].is_pity();
    let is_plain = own.mode == Mode::Weights && !values.fixes.contains_key(&number);
    let asks = values.asks_but(rules, number, &vec![0; own.frame.slots().len()], varies);
    let asks = asks.ok().filter(|_| is_plain).unwrap_or_else(|| vec![None; own.rows.len()]);
    asks.into_iter().enumerate().map(|(row, ask)| ask.filter(|_| !varies(row))).collect()
}

/// By row of a table without repeats, a class whose rows all lead to the same.
pub(super) fn classes(table: &Table, own_number: usize, needs: &Needs) -> Vec<u32> {
    let own = &table.checked().tables[own_number];
    // What taking a row means to the question, apart from its family being gone.
    let mut meanings = FxHashMap::default();
    let mut meaning = |(index, row): (usize, &Row)| {
        let Some(&depth) = needs.rows.get(&(own_number, index)) else {
            return Some(number(&mut meanings, None));
        };
        let named = needs.named.as_ref()?;
        let is_own = !row.steps.is_empty() || own.frame.reset_by(index).is_some();
        let outcome = row.outcome.map(|outcome| named.contains(&outcome).then_some(outcome));
        let parts = row.parts().map(|part| part.map(Expr::to_string));
        let parts = parts[2..if depth == Depth::Priced { 5 } else { 3 }].to_vec();
        (!is_own).then(|| number(&mut meanings, Some((depth, outcome, row.then, parts))))
    };
    let meanings: Vec<_> = own.rows.iter().enumerate().map(&mut meaning).collect();
    // A family is known by the weight that it has of each meaning.
    let mut families = FxHashMap::<_, Option<BTreeMap<u32, Ratio>>>::default();
    for (row, weight) in weights(table, own_number).into_iter().enumerate() {
        let family = families.entry(own.frame.family(row)).or_insert_with(|| Some(BTreeMap::new()));
        match (family.as_mut(), meanings[row].zip(weight)) {
            (Some(family), Some((meaning, weight))) => {
                *family.entry(meaning).or_default() += weight
            }
            _ => *family = None,
        }
    }
    let mut classes = FxHashMap::default();
    let class = |(row, meaning): (usize, &Option<u32>)| {
        let family = own.frame.family(row);
        let kind = families[&family].as_ref().ok_or(family);
        meaning.map_or(UNIQUE, |meaning| number(&mut classes, (kind, meaning)))
    };
    meanings.iter().enumerate().map(class).collect()
}

/// Each row whose outcome has the odds of another's, with that outcome. That one's row is listed
/// too. Such a row is the only one with its outcome, reads no memory, and does nothing more.
pub(super) fn twins(table: &Table, links: &Links<'_>) -> BTreeMap<At, usize> {
    let (rules, mut twins) = (table.checked(), BTreeMap::new());
    let pools = links.reached.iter().filter(|&&number| rules.tables[number].no_repeats.is_some());
    let (mut rows_with, start) = (FxHashMap::<usize, u32>::default(), table.start());
    for outcome in links.rows().filter_map(|(_, row)| row.outcome) {
        *rows_with.entry(outcome).or_default() += 1;
    }
    for &number in pools {
        let (own, weights) = (&rules.tables[number], weights(table, number));
        let mut totals = FxHashMap::<_, Option<Ratio>>::default();
        for (index, row) in own.rows.iter().enumerate() {
            let is_idle =
                row.steps.is_empty() && row.then.is_none() && own.frame.reset_by(index).is_none();
            let total = totals.entry(own.frame.family(index)).or_insert(Some(Ratio::ZERO));
            let weight = weights[index].as_ref().filter(|_| is_idle);
            *total = total.take().zip(weight).map(|(total, weight)| total + weight);
        }
        let mut first = FxHashMap::default();
        for (index, row) in own.rows.iter().enumerate() {
            let outcome = row.outcome.filter(|outcome| rows_with[outcome] == 1);
            let outcome = outcome.filter(|_| !row.exprs().any(Expr::reads_memory));
            let Some((outcome, total)) = outcome.zip(totals[&own.frame.family(index)].as_ref())
            else {
                continue;
            };
            let is_taken = own.frame.has_taken(index, &start[own.frame.slots()]);
            let likeness = (total, &weights[index], row.count.to_string(), is_taken);
            twins.insert((number, index), *first.entry(likeness).or_insert(outcome));
        }
    }
    twins
}
