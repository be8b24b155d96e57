//! Random small rules for the plain model.
//!
//! Each part is drawn by itself and then fitted to the others, so that a failing case can lose any
//! table, row or key and still be valid. The simplest of any choice is listed first.

use std::ops::{Range, RangeInclusive};

use oddsmith::Ratio;
use proptest::collection::vec;
use proptest::option::weighted as maybe;
use proptest::prelude::*;
use proptest::sample::select;

use crate::model::{Formula, HORIZON, Model, OUTCOMES, Row, Table};

const MODES: &[&str] = &["push-off", "weights", "chain", "independent", "bag"];

/// A row, and the share that it has in the modes that take no chance.
#[derive(Clone, Debug)]
struct AnyRow {
    row: Row,
    weight: Formula,
    cards: i64,
}

fn outcome() -> Range<usize> {
    0..OUTCOMES.len()
}

/// So many parts, of which `per_unit` make 1.
fn number(parts: RangeInclusive<i64>, per_unit: i64) -> impl Strategy<Value = Ratio> {
    parts.prop_map(move |parts| Ratio::new(parts, per_unit))
}

/// Up to `most` parts or, one time in `rarity`, a formula of memory.
fn amount(most: i64, per_unit: i64, rarity: u32) -> BoxedStrategy<Formula> {
    let counter = maybe(1.0 / f64::from(rarity), (any::<bool>(), outcome(), 1..=HORIZON));
    (counter, number(0..=most, per_unit), number(0..=most, per_unit))
        .prop_map(move |(counter, plain, other)| match counter {
            None => Formula::Plain(plain),
            Some((false, outcome, least)) => Formula::Switch(outcome, least, plain, other),
            Some((true, outcome, most)) => {
                Formula::Ramp(plain, other - Ratio::new(1, per_unit), outcome, most)
            }
        })
        .boxed()
}

fn row() -> impl Strategy<Value = AnyRow> {
    let count = prop_oneof![amount(4, 2, 6), (-1..=1_i64).prop_map(|low| Formula::Uniform(low, 2))];
    let damage = prop_oneof![
        2 => number(0..=6, 2).prop_map(Formula::Plain),
        1 => (0..=2_i64).prop_map(|low| Formula::Uniform(low, 3)),
        1 => (1..=2_i64).prop_map(|count| Formula::Dice(count, 2)),
        1 => outcome().prop_map(|outcome| Formula::Switch(outcome, 2, 4.into(), 1.into())),
    ];
    let gives = (maybe(0.75, outcome()), maybe(0.5, 0..2_usize));
    let shares = (amount(6, 6, 2), amount(4, 2, 2), 0..=2_i64);
    let keys = (
        maybe(0.2, amount(1, 1, 2)),
        maybe(0.33, count),
        maybe(0.5, damage),
        maybe(0.25, amount(9, 1, 3)),
    );
    (gives, shares, keys).prop_map(
        |((outcome, then), (chance, weight, cards), (when, count, damage, value))| {
            let row = Row { outcome, then, share: Some(chance), when, count, damage, value };
            AnyRow { row, weight, cards }
        },
    )
}

fn table() -> impl Strategy<Value = Table> {
    let fix = || maybe(0.1, (outcome(), number(0..=4, 4)));
    let parts = (vec(row(), 1..=3), select(MODES), 0..3_usize, fix(), [fix(), fix()]);
    parts.prop_map(|(rows, mode, rests, pin, adjustments)| {
        let first_rest = rows.len().saturating_sub(rests);
        let rows = rows.into_iter().enumerate().map(|(index, AnyRow { row, weight, cards })| {
            let share = match mode {
                "push-off" | "chain" if index >= first_rest => None,
                // Weights that are all 0 are refused.
                "bag" | "weights" if index == 0 => Some(Formula::Plain((1 + cards % 2).into())),
                "bag" => Some(Formula::Plain(cards.into())),
                "weights" => Some(weight),
                _ => row.share,
            };
            Row { share, when: row.when.filter(|_| mode != "bag"), ..row }
        });
        let adjustments = adjustments.into_iter().flatten().collect();
        Table { mode, rows: rows.collect(), pin, adjustments }
    })
}

/// `wanted` if it is among the choices, and else the first, if any.
fn among(choices: &[usize], wanted: usize) -> Option<usize> {
    if choices.contains(&wanted) { Some(wanted) } else { choices.first().copied() }
}

/// Makes a formula read one of these counters, or none.
fn fit_formula(formula: &mut Formula, counters: &[usize]) {
    if let Formula::Ramp(plain, _, outcome, _) | Formula::Switch(outcome, _, plain, _) = formula {
        match among(counters, *outcome) {
            Some(counter) => *outcome = counter,
            None => *formula = Formula::Plain(plain.clone()),
        }
    }
}

/// Makes a table name only its own outcomes, and the tables `below` it.
fn fit_table(table: &mut Table, below: Range<usize>, has_memory: bool) {
    if table.mode == "bag" && !has_memory {
        table.mode = "weights";
    }
    let own: Vec<_> = table.rows.iter().filter_map(|row| row.outcome).collect();
    for row in &mut table.rows {
        row.then = row.then.and_then(|then| below.clone().cycle().nth(then));
        let keys = [&mut row.share, &mut row.when, &mut row.count, &mut row.damage, &mut row.value];
        for formula in keys.into_iter().flatten() {
            fit_formula(formula, if has_memory { &own } else { &[] });
        }
    }
    let can_fix = |outcome: &usize| match table.mode {
        "bag" => false,
        "independent" => own.iter().filter(|own| *own == outcome).count() == 1,
        _ => true,
    };
    let fixable: Vec<_> = own.iter().copied().filter(can_fix).collect();
    let fit = |(outcome, chance)| Some((among(&fixable, outcome)?, chance));
    table.pin = table.pin.take().and_then(fit);
    table.adjustments = table.adjustments.drain(..).filter_map(fit).collect();
}

pub fn models() -> impl Strategy<Value = Model> {
    (vec(table(), 1..=3), proptest::bool::weighted(0.75)).prop_map(|(mut tables, has_memory)| {
        let count = tables.len();
        for (number, table) in tables.iter_mut().enumerate() {
            fit_table(table, number + 1..count, has_memory);
        }
        Model(tables)
    })
}
