//! The odds of a table.

use std::ffi::c_char;
use std::mem::MaybeUninit;
use std::ptr::null;

use oddsmith::{Budget, Odds, OutcomeOdds, Quantity, Ratio, Wait};

use crate::arguments::{cleared, required};
use crate::failure::{OddsmithStatus, guard};
use crate::report::{Parts, Report};
use crate::table::OddsmithTable;

/// An answer: an exact fraction or, where that would grow too long, true bounds on it.
#[repr(C)]
pub struct OddsmithQuantity {
    /// The nearest double to the fraction, or the middle of the bounds.
    value: f64,
    /// The true value is not below this.
    low: f64,
    /// Nor above this, which may be infinity.
    high: f64,
    /// The fraction in lowest terms, such as "7/10" or "1", or NULL if only bounds are known.
    exact: *const c_char,
}

/// How many rolls an outcome takes, up to and including the one that brings it.
#[repr(C)]
pub struct OddsmithWait {
    /// The mean, or NULL if it may never come.
    mean: *const OddsmithQuantity,
    /// The fewest rolls that bring it with a chance of 50% or more, or NULL if none do.
    p50: *const OddsmithQuantity,
    /// The same for 90%.
    p90: *const OddsmithQuantity,
    /// The same for 99%.
    p99: *const OddsmithQuantity,
    /// The most that it can take, or NULL without a guarantee.
    max: *const OddsmithQuantity,
}

/// The odds of one outcome.
#[repr(C)]
pub struct OddsmithOutcomeOdds {
    /// Its name.
    outcome: *const c_char,
    /// The chance of at least one in a roll.
    chance: *const OddsmithQuantity,
    /// That chance on the coming roll.
    next: *const OddsmithQuantity,
    /// The mean count in a roll.
    expected: *const OddsmithQuantity,
    /// The wait for the first, or NULL if it cannot come.
    wait: *const OddsmithWait,
}

/// The odds of one roll. With memory, all but `next` and `wait` are long-run averages.
#[repr(C)]
pub struct OddsmithOdds {
    /// How many outcomes there are.
    outcome_count: usize,
    /// Every outcome that the table names, in the order in which its rows lead to them.
    outcomes: *const *const OddsmithOutcomeOdds,
    /// The chance that a roll gives no outcome.
    nothing: *const OddsmithQuantity,
    /// The mean damage of a roll.
    damage: *const OddsmithQuantity,
    /// The mean value of a roll.
    value: *const OddsmithQuantity,
}

impl OddsmithQuantity {
    fn of(quantity: &Quantity, parts: &mut Parts) -> Self {
        Self {
            value: quantity.value(),
            low: quantity.low(),
            high: quantity.high().unwrap_or(f64::INFINITY),
            exact: quantity.exact().map_or(null(), |exact| parts.text(&exact.to_string())),
        }
    }

    pub fn exactly(exact: &Ratio, parts: &mut Parts) -> Self {
        Self::of(&exact.clone().into(), parts)
    }
}

fn quantities<const N: usize>(
    all: [&Quantity; N],
    parts: &mut Parts,
) -> [*const OddsmithQuantity; N] {
    all.map(|quantity| parts.optional(Some(quantity), OddsmithQuantity::of))
}

impl OddsmithWait {
    fn of(wait: &Wait, parts: &mut Parts) -> Self {
        let [p50, p90, p99, max] = [wait.p50(), wait.p90(), wait.p99(), wait.max()]
            .map(|rolls| parts.optional(rolls, OddsmithQuantity::exactly));
        Self { mean: parts.optional(wait.mean(), OddsmithQuantity::of), p50, p90, p99, max }
    }
}

impl OddsmithOutcomeOdds {
    fn of(odds: &OutcomeOdds, parts: &mut Parts) -> Self {
        let [chance, next, expected] =
            quantities([odds.chance(), odds.next(), odds.expected()], parts);
        let wait = parts.optional(odds.wait(), OddsmithWait::of);
        Self { outcome: parts.text(odds.outcome()), chance, next, expected, wait }
    }
}

impl OddsmithOdds {
    fn of(odds: &Odds, parts: &mut Parts) -> Self {
        let [nothing, damage, value] =
            quantities([odds.nothing(), odds.damage(), odds.value()], parts);
        let outcomes: Vec<_> = (odds.outcomes().iter())
            .map(|outcome| parts.optional(Some(outcome), OddsmithOutcomeOdds::of))
            .collect();
        Self {
            outcome_count: outcomes.len(),
            outcomes: parts.array(outcomes),
            nothing,
            damage,
            value,
        }
    }
}

/// Each outcome's chance, mean count and wait. With memory this can take long: past `max_states`
/// states of it, the call fails. 0 stands for the default of 20 million.
#[unsafe(no_mangle)]
pub extern "C" fn oddsmith_table_odds(
    table: Option<&OddsmithTable>,
    max_states: u64,
    odds: Option<&mut MaybeUninit<*mut OddsmithOdds>>,
) -> OddsmithStatus {
    guard(|| {
        let odds = cleared(odds, "odds")?;
        let budget = match max_states {
            0 => Budget::default(),
            states => Budget::default().max_states(states),
        };
        let found = required(table, "table")?.table.odds(&budget)?;
        *odds = Report::give(|parts| OddsmithOdds::of(&found, parts));
        Ok(())
    })
}

/// Frees odds, and all that they point to.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn oddsmith_odds_free(odds: *mut OddsmithOdds) {
    // SAFETY: by the header's rules, these are odds that the caller was given.
    unsafe { Report::free(odds) }
}

/// Frees the quantity from `oddsmith_scenario_stat` or `oddsmith_round_table_chance`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn oddsmith_quantity_free(quantity: *mut OddsmithQuantity) {
    // SAFETY: by the header's rules, this is a quantity that the caller was given.
    unsafe { Report::free(quantity) }
}
