//! Collections and far totals: each method against the plain chain, closed forms and plain loops.

#![cfg(feature = "cli")]

#[path = "../common/mod.rs"]
mod common;

mod collections;
mod questions;
mod totals;

use oddsmith::{Budget, Quantity, Ratio, WaitCurve};

#[track_caller]
fn wait(file: &str, goal: &str, within: Option<u64>) -> WaitCurve {
    let curve = common::table(file).wait(goal, within, &Budget::default());
    curve.unwrap_or_else(|error| panic!("{error}\n{file}\n{goal}"))
}

fn mean(curve: &WaitCurve) -> &Quantity {
    curve.wait().mean().unwrap()
}

fn percentiles(curve: &WaitCurve) -> [Option<i64>; 3] {
    let wait = curve.wait();
    [wait.p50(), wait.p90(), wait.p99()].map(|rolls| rolls.and_then(Ratio::to_i64))
}

/// Asserts that bounds are as near as they are promised to be, and hold a value but for `slack`.
#[track_caller]
fn assert_holds(quantity: &Quantity, value: f64, slack: f64) {
    let (low, high) = (quantity.low(), quantity.high().unwrap());
    assert!(low - slack <= value && value <= high + slack, "{low}..{high} does not hold {value}");
    assert!(high - low <= 1e-9_f64.max(1e-14 * value), "{low}..{high} is loose");
}

/// Asserts that a method agrees with the plain chain, and that its mean and its chance `within`
/// are exact where those of the chain are. Gives how many of its figures are only bounds.
#[track_caller]
fn assert_same(fast: &WaitCurve, plain: &WaitCurve, case: &str) -> usize {
    let mut bounded = 0;
    let mut agree = |fast: &Quantity, plain: &Quantity| match (fast.exact(), plain.exact()) {
        (Some(fast), Some(plain)) => assert_eq!(fast, plain, "{case}"),
        _ => {
            let (low, high) = (fast.low(), fast.high().unwrap());
            assert!(low <= plain.high().unwrap() && plain.low() <= high, "{fast}, {plain}: {case}");
            assert!(high - low <= 1e-9, "{fast} is loose: {case}");
            bounded += 1;
        }
    };
    assert_eq!(percentiles(fast), percentiles(plain), "{case}");
    assert_eq!(fast.wait().max(), plain.wait().max(), "{case}");
    assert_eq!(fast.points().len(), plain.points().len(), "{case}");
    let figures = |curve: &WaitCurve| {
        [curve.wait().mean(), curve.within(), Some(curve.ever())].map(Option::<&Quantity>::cloned)
    };
    for (fast, plain) in figures(fast).into_iter().zip(figures(plain)) {
        assert_eq!(fast.is_some(), plain.is_some(), "{case}");
        if let Some((fast, plain)) = fast.zip(plain) {
            assert!(fast.exact().is_some() || plain.exact().is_none(), "{plain} is lost: {case}");
            agree(&fast, &plain);
        }
    }
    for (fast, plain) in fast.points().iter().zip(plain.points()) {
        agree(fast.by(), plain.by());
        agree(fast.chance(), plain.chance());
    }
    bounded
}
