//! A goal as the methods of a wait see it, and what they must measure of a roll for it.

use std::cell::RefCell;

use super::collection::Pools;
use super::joint::{Gain, Joint, Total};
use super::slice::{Observer, Slice};
use crate::budget::Budget;
use crate::error::Result;
use crate::formula::Gate;
use crate::number::Ratio;
use crate::table::{DAMAGE, Table, VALUE};

/// In place of an outcome: for the count of the rolls themselves, and for the draws from a pool.
pub(super) const ROLLS: usize = usize::MAX;
const POOL: usize = usize::MAX - 1;

/// Something that rolls add up.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Subject {
    /// By its place among the goal's counts.
    Count(usize),
    /// The damage or the value.
    Amount(usize),
    /// One that is only added to, and that no rule reads.
    Variable(usize),
}

/// A total as the goal reads it, and the variables.
pub(super) type Position = (Gain, Vec<i64>);

impl Subject {
    pub(super) fn held(self, (gain, variables): &Position) -> Ratio {
        match self {
            Self::Count(place) => gain.counts[place].into(),
            Self::Amount(which) => gain.amount(which).clone(),
            Self::Variable(variable) => variables[variable].into(),
        }
    }
}

/// Multiples of subjects, added up.
pub(super) type Sum = Vec<(Subject, Ratio)>;

/// The goal holds once its subject, which never falls, has risen by `rise`, and until then does not
/// depend on it.
pub(super) struct Threshold {
    pub(super) subject: Subject,
    pub(super) rise: Ratio,
    /// Whether nothing else can make it hold.
    pub(super) is_alone: bool,
}

pub(super) struct Goal<'a> {
    /// The outcomes that it counts, and what each count is called, with its horizon.
    pub(super) outcomes: Vec<usize>,
    pub(super) counted: Vec<(String, u64)>,
    /// How it reads those counts, by their places, but for that of the rolls.
    pub(super) gate: Gate,
    /// The variables that it reads, and how.
    pub(super) variables: Vec<usize>,
    pub(super) observer: Observer<'a>,
    /// For the damage and the value: how it is measured, and whether nothing is seen to stop it on
    /// its way up, and down.
    pub(super) totals: [(Total, [bool; 2]); 2],
    pub(super) holds: &'a dyn Fn(&Gain, &[i64]) -> Result<bool>,
    pub(super) threshold: Option<Threshold>,
}

/// The counts of its joint are those of the single items, and then the draws from each pool.
pub(super) struct Measured {
    pub(super) joint: Joint,
    /// The same, as far as states keep it.
    pub(super) kept: Joint,
    pub(super) slice: Slice,
    pub(super) pools: RefCell<Pools>,
}

/// Each count of these outcomes by name, with its horizon.
pub(super) fn counted(table: &Table, outcomes: &[usize], horizons: Vec<u64>) -> Vec<(String, u64)> {
    let called = |&outcome: &usize| match outcome {
        ROLLS => "rolls".into(),
        _ => format!("got({})", table.checked().outcome_names[outcome]),
    };
    outcomes.iter().map(called).zip(horizons).collect()
}

impl Goal<'_> {
    pub(super) fn none(&self) -> Gain {
        Gain::none(self.outcomes.len())
    }

    /// The place among its counts of the one that counts the rolls.
    pub(super) fn rolls(&self) -> Option<usize> {
        self.outcomes.iter().position(|&outcome| outcome == ROLLS)
    }

    pub(super) fn called(&self, subject: Subject, table: &Table) -> String {
        match subject {
            Subject::Count(place) => self.counted[place].0.clone(),
            Subject::Amount(which) => ["the damage dealt", "the value so far"][which].into(),
            Subject::Variable(variable) => table.checked().slot_called(variable),
        }
    }

    /// The `summed` subjects are measured in full, whatever the goal reads of them. The bags in
    /// `followed` get no pool.
    pub(super) fn measured(
        &self,
        table: &Table,
        summed: &[Subject],
        mut followed: Vec<usize>,
        budget: &Budget,
    ) -> Result<Measured> {
        let total =
            |which: usize, summed: &[Subject]| match summed.contains(&Subject::Amount(which)) {
                true => Total::Summed,
                false => self.totals[which].0.clone(),
            };
        let priced = [DAMAGE, VALUE].map(|which| !matches!(total(which, summed), Total::Ignored));
        loop {
            let pools = Pools::of(table, (&self.gate, &self.outcomes), priced, &followed, budget)?;
            let joint = |summed: &[Subject]| {
                let single = pools.single.iter().map(|&item| {
                    let is_summed = summed.contains(&Subject::Count(item));
                    (self.outcomes[item], if is_summed { u64::MAX } else { self.counted[item].1 })
                });
                let counts = single.chain(pools.pools.iter().map(|_| (POOL, u64::MAX))).collect();
                Joint::new(counts, total(DAMAGE, summed)).with_value(total(VALUE, summed))
            };
            let rows =
                pools.rows.iter().map(|(&at, pool)| (at, pools.single.len() + pool)).collect();
            let (kept, joint) = (joint(&[]), joint(summed).with_rows(rows, pools.named.clone()));
            let slice = joint.slice(table, &self.variables, self.observer);
            // A bag whose cards matter to anything else is followed card by card.
            let known = followed.len();
            followed.extend(pools.bags().filter(|bag| slice.tables.contains_key(bag)));
            if followed.len() == known {
                return Ok(Measured { joint, kept, slice, pools: pools.into() });
            }
        }
    }
}
