//! Few and ever rarer positions, each of which follows from two before it.
//!
//! A formula cannot carry numbers from one turn of a loop to the next, so the rule lists them.

use super::grid::Sample;
use super::text::{any_of, plus, times};

/// How often a recurrence must have come true.
const FEWEST_STEPS: usize = 5;
const MOST_LISTED: usize = 400;
const LISTED_BELOW: i128 = 1 << 64;

/// The rule for one column whose wanted numbers obey a(k) = p a(k - 1) + q a(k - lag) + c, and that
/// in words.
pub fn rule(sample: &Sample) -> Option<(String, String)> {
    let (name, column) = &sample.columns[0];
    let wanted = column.iter().zip(&sample.values).filter(|(_, value)| **value == 1);
    let seen: Vec<i128> = wanted.map(|(&number, _)| number.into()).take(MOST_LISTED).collect();
    let short = (0..=4).flat_map(|q| (1..=10).map(move |p| (p, q, 2)));
    let shapes = short.chain((3..=6).map(|p| (p, -1, 2))).chain((3..=16).map(|lag| (1, 1, lag)));
    shapes.filter(|&(.., lag)| seen.len() >= lag + FEWEST_STEPS).find_map(|(p, q, lag)| {
        let step =
            |all: &[i128], k: usize| i128::from(p) * all[k - 1] + i128::from(q) * all[k - lag];
        let c = seen[seen.len() - 1] - step(&seen, seen.len() - 1);
        let steps = (lag..seen.len()).rev().take_while(|&k| seen[k] == step(&seen, k) + c).count();
        if steps < FEWEST_STEPS.max((seen.len() - lag) / 2) {
            return None;
        }
        let mut all = seen.clone();
        loop {
            match step(&all, all.len()) + c {
                LISTED_BELOW.. => break,
                next if next > all[all.len() - 1] && all.len() < MOST_LISTED => all.push(next),
                _ => return None,
            }
        }
        let earlier = match q {
            0 => String::new(),
            ..0 => format!(" - a(k - {lag})"),
            _ => format!(" + {}", times(q, &format!("a(k - {lag})"))),
        };
        let law = plus(&(times(p, "a(k - 1)") + &earlier), i64::try_from(c).ok()?);
        let from = seen[seen.len() - steps];
        let words = format!("a list below 2^64, in which a(k) = {law} from {from} on");
        Some((any_of(all.iter().map(|number| format!("{name} == {number}"))), words))
    })
}
