//! The values of a stat at which an outcome's chance reaches or leaves 0.

use std::collections::BTreeMap;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::search::Breakpoint;
use crate::number::{Quantity, Ratio};
use crate::table::Table;

/// A value of a stat at which an outcome's chance reaches or leaves 0.
#[derive(Clone, Debug)]
pub struct Cap {
    outcome: Arc<str>,
    at: Quantity,
    kind: CapKind,
    is_zero_there: bool,
}

/// What happens to a chance at a [`Cap`], as the stat rises.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum CapKind {
    /// It reaches 0.
    Reaches,
    /// It leaves 0.
    Leaves,
    /// It is 0 there, and on neither side.
    Touches,
    /// It is 0 on both sides, and not there.
    Spikes,
}

impl Cap {
    /// The outcome's name.
    pub fn outcome(&self) -> &str {
        &self.outcome
    }

    /// The stat's base, before any buff. It has bounds where a formula could not be followed.
    pub fn at(&self) -> &Quantity {
        &self.at
    }

    /// What happens there.
    pub fn kind(&self) -> CapKind {
        self.kind
    }

    /// Whether the chance is 0 at that very value, if the value is exact. It is for
    /// `when = "level > 10"`, and is not for `when = "level >= 10"`.
    pub fn is_zero_there(&self) -> Option<bool> {
        self.at.exact().map(|_| self.is_zero_there)
    }
}

/// A cap that lies in `low..=high`.
struct Change<'a> {
    outcome: usize,
    low: &'a Ratio,
    high: &'a Ratio,
    kind: CapKind,
    is_zero_there: bool,
}

/// The caps in rising order, and those at one value in the order of the table's outcomes.
pub(super) fn caps(table: &Table, breakpoints: &BTreeMap<Ratio, Breakpoint>) -> Vec<Cap> {
    let nexts = breakpoints.keys().skip(1).map(Some).chain([None]);
    let known = breakpoints.iter().zip(nexts).flat_map(|((at, point), next)| {
        let there = point.there.as_ref().map(|support| (at, at, support));
        there
            .into_iter()
            .chain(next.zip(point.beyond.as_ref()).map(|(next, support)| (at, next, support)))
    });
    let known: Vec<_> = known.collect();
    let (mut changes, mut latest) =
        (Vec::<Change<'_>>::new(), FxHashMap::<usize, usize>::default());
    for (&(start, low, before), &(high, _, after)) in known.iter().zip(&known[known.len().min(1)..])
    {
        for (kind, these, those) in
            [(CapKind::Reaches, before, after), (CapKind::Leaves, after, before)]
        {
            for &outcome in these.iter().filter(|outcome| those.binary_search(outcome).is_err()) {
                if let Some(last) = latest.get(&outcome).map(|&last| &mut changes[last])
                    && last.high == low
                    && matches!(last.kind, CapKind::Reaches | CapKind::Leaves)
                {
                    last.high = high;
                    last.kind =
                        if kind == CapKind::Leaves { CapKind::Touches } else { CapKind::Spikes };
                    continue;
                }
                // The cap itself belongs to whichever of the two is a single value.
                let is_zero_there = (start == low) == (kind == CapKind::Leaves);
                latest.insert(outcome, changes.len());
                changes.push(Change { outcome, low, high, kind, is_zero_there });
            }
        }
    }
    let rules = table.checked();
    let order: FxHashMap<_, _> = rules.outcomes_of(table.number).into_iter().zip(0..).collect();
    changes.sort_by_key(|change| (change.low, order[&change.outcome]));
    let cap = |Change { outcome, low, high, kind, is_zero_there }: Change<'_>| {
        let bounds = || Quantity::between(low.to_f64_bounds().0, high.to_f64_bounds().1);
        let at = if low == high { low.clone().into() } else { bounds() };
        Cap { outcome: rules.outcome_names[outcome].clone(), at, kind, is_zero_there }
    };
    changes.into_iter().map(cap).collect()
}
