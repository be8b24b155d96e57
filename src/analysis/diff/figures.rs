//! The figures that differ between two tables' odds.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::report::Measure;
use crate::analysis::{Odds, OutcomeOdds, Wait};
use crate::number::{Quantity, Ratio};

/// An outcome or the whole roll, a measure, and its old and new values.
pub(super) type Figure = (Option<Arc<str>>, Measure, [Option<Quantity>; 2]);

/// A table that one side lacks has no odds there. `renamed` gives old outcomes' new names.
pub(super) fn changed(
    [old, new]: [Option<&Odds>; 2],
    renamed: &FxHashMap<&str, &str>,
    has_waits: bool,
) -> Vec<Figure> {
    let new_name = |odds: &'_ OutcomeOdds| -> Arc<str> {
        renamed.get(odds.outcome()).copied().unwrap_or(odds.outcome()).into()
    };
    let old_outcomes = || old.into_iter().flat_map(Odds::outcomes);
    let mut left: FxHashMap<_, _> = old_outcomes().map(|odds| (new_name(odds), odds)).collect();
    let mut pairs: Vec<(Arc<str>, _)> = (new.into_iter().flat_map(Odds::outcomes))
        .map(|odds| (odds.outcome().into(), [left.remove(odds.outcome()), Some(odds)]))
        .collect();
    let gone = old_outcomes().filter_map(|odds| left.remove_entry(&new_name(odds)));
    pairs.extend(gone.map(|(name, odds)| (name, [Some(odds), None])));

    let or_zero = |values: [Option<&Quantity>; 2]| {
        let zero = |table: Option<&Odds>| table.map(|_| Ratio::ZERO.into());
        [values[0].cloned().or_else(|| zero(old)), values[1].cloned().or_else(|| zero(new))]
    };
    let mut figures = Vec::new();
    for (name, pair) in pairs {
        let of = |figure: fn(&OutcomeOdds) -> &Quantity| or_zero(pair.map(|odds| odds.map(figure)));
        let mut add = |measure, values| figures.push((Some(name.clone()), measure, values));
        let is_chance = |figure: fn(&OutcomeOdds) -> &Quantity| {
            pair.iter().flatten().all(|odds| !differ(figure(odds), odds.chance()))
        };
        add(Measure::Chance, of(OutcomeOdds::chance));
        if !is_chance(OutcomeOdds::expected) {
            add(Measure::Expected, of(OutcomeOdds::expected));
        }
        if has_waits && pair.iter().all(Option::is_some) {
            if !is_chance(OutcomeOdds::next) {
                add(Measure::Next, of(OutcomeOdds::next));
            }
            let waits = pair.map(|odds| odds.and_then(OutcomeOdds::wait));
            add(Measure::WaitMean, waits.map(|wait| wait?.mean().cloned()));
            let rolls = |figure: fn(&Wait) -> Option<&Ratio>| {
                waits.map(|wait| Some(figure(wait?)?.clone().into()))
            };
            add(Measure::WaitP50, rolls(Wait::p50));
            add(Measure::WaitP90, rolls(Wait::p90));
            add(Measure::WaitP99, rolls(Wait::p99));
            add(Measure::WaitMax, rolls(Wait::max));
        }
    }
    let whole = |figure: fn(&Odds) -> &Quantity| [old, new].map(|odds| odds.map(figure).cloned());
    figures.push((None, Measure::Nothing, whole(Odds::nothing)));
    figures.push((None, Measure::Damage, whole(Odds::damage)));
    figures.push((None, Measure::Value, whole(Odds::value)));
    figures.retain(|(_, _, values)| match values {
        [Some(old), Some(new)] => differ(old, new),
        [None, None] => false,
        [Some(only), None] | [None, Some(only)] => !only.exact().is_some_and(Ratio::is_zero),
    });
    figures
}

/// Whether two quantities are known to differ.
pub(super) fn differ(a: &Quantity, b: &Quantity) -> bool {
    a.is_below(b) || b.is_below(a)
}
