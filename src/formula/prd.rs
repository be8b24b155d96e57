//! The constant of a pseudo-random distribution.
//!
//! With constant C the n-th try since a success has chance nC. The mean wait is the sum over n of
//! (1 - C)(1 - 2C)...(1 - nC), which falls as C grows, and the long-run rate is its reciprocal.

use std::cell::RefCell;
use std::cmp::Ordering;

use rustc_hash::FxHashMap;

use crate::error::{Error, Result, brief};
use crate::number::{Arithmetic, Interval, Ratio};

const UNITS: u64 = 1_000_000_000_000;

thread_local! {
    /// A pity formula asks for the same few constants on every roll.
    static KNOWN: RefCell<FxHashMap<Ratio, Ratio>> = RefCell::default();
}

/// The constant, rounded to 12 decimals, whose long-run rate is `rate`.
pub(super) fn constant(rate: &Ratio) -> Result<Ratio> {
    if rate.is_zero() {
        return Ok(Ratio::ZERO);
    }
    if *rate < Ratio::new(1, 1000) || *rate > Ratio::ONE {
        return Err(Error::invalid(format!("`prd` has no constant for a rate of {}", brief(rate)))
            .cure("give 0, or a rate from 0.1% to 100%"));
    }
    Ok(KNOWN.with_borrow_mut(|known| {
        if known.len() > 4096 {
            known.clear();
        }
        known.entry(rate.clone()).or_insert_with(|| search(rate)).clone()
    }))
}

/// Floats find the neighbourhood, and true bounds or else fractions decide the rounding.
fn search(rate: &Ratio) -> Ratio {
    let (mut low, mut high) = (0, UNITS);
    while low < high {
        let middle = low.midpoint(high);
        if rough_wait(middle as f64 / UNITS as f64) * rate.to_f64() > 1.0 {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    let wait = Ratio::ONE / rate;
    let rounds_to_at_least = |units: u64| {
        let halfway = Ratio::new(2 * units - 1, 2 * UNITS);
        let order = true_wait(&halfway).order(&Interval::of(&wait));
        order.map_or_else(|| waits_at_least(&halfway, &wait), Ordering::is_ge)
    };
    while low < UNITS && rounds_to_at_least(low + 1) {
        low += 1;
    }
    while !rounds_to_at_least(low) {
        low -= 1;
    }
    Ratio::new(low, UNITS)
}

/// Peels the sum's terms off `wait`. What is left of the sum always lies between 1 and 1 / C.
fn waits_at_least(constant: &Ratio, wait: &Ratio) -> bool {
    let (mut needed, mut miss) = (wait.clone(), Ratio::ONE);
    while needed > Ratio::ONE {
        miss -= constant;
        if miss <= Ratio::ZERO || &needed * constant > Ratio::ONE {
            return false;
        }
        needed = (needed - Ratio::ONE) / &miss;
    }
    true
}

fn rough_wait(constant: f64) -> f64 {
    let survivals = (1..).scan(1.0, |survival, n| {
        *survival *= 1.0 - f64::from(n) * constant;
        (*survival > 1e-18).then_some(*survival)
    });
    1.0 + survivals.sum::<f64>()
}

fn true_wait(constant: &Ratio) -> Interval {
    let tries = (Ratio::ONE / constant).floor();
    let negligible = Interval::of(&Ratio::new(1, u128::MAX));
    let step = Interval::of(constant);
    let (mut wait, mut survival, mut miss) = (Interval::one(), Interval::one(), Interval::one());
    for _ in 0..tries.to_i64().unwrap_or(i64::MAX) {
        miss = miss.minus(&step);
        survival = survival.times(&miss);
        wait = wait.plus(&survival);
        if survival.order(&negligible) == Some(Ordering::Less) {
            return wait.up_to(wait.plus(&negligible.times(&Interval::of(&tries))));
        }
    }
    wait
}
