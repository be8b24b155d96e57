//! Van der Vorst's BiCGSTAB, in floats. Nothing here needs to be right: callers prove bounds.

use crate::markov::effort::Stop;

/// The most steps for one solution, and the most in a row that may bring no gain.
const MAX_STEPS: usize = 5000;
const PATIENCE: usize = 150;

pub(super) fn largest(vector: &[f64]) -> f64 {
    vector.iter().fold(0.0, |largest, entry| entry.abs().max(largest))
}

pub(super) fn dot(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

/// `vector += factor * other`.
pub(super) fn add(vector: &mut [f64], factor: f64, other: &[f64]) {
    vector.iter_mut().zip(other).for_each(|(entry, other)| *entry += factor * other);
}

/// The vector that `apply` takes to `residual`, missing by about `goal` in each entry, or else the
/// nearest that was found.
pub(super) fn solve(
    mut residual: Vec<f64>,
    goal: f64,
    mut apply: impl FnMut(&[f64], &mut [f64]) -> Result<(), Stop>,
) -> Result<Vec<f64>, Stop> {
    let count = residual.len();
    let zeros = || vec![0.0; count];
    // Any vector would do. An irregular one avoids the breakdowns that sparse rewards cause.
    let shadow: Vec<f64> =
        (0..count).map(|row| 0.1 + (row as f64 * 0.618_033_988_75).fract()).collect();
    let (mut total, mut best, mut direction) = (zeros(), residual.clone(), residual.clone());
    let (mut turned, mut smoothed) = (zeros(), zeros());
    let (mut least, mut best_step) = (f64::INFINITY, 0);
    let mut overlap = dot(&shadow, &residual);
    for step in 0..MAX_STEPS {
        apply(&direction, &mut turned)?;
        let stride = overlap / dot(&shadow, &turned);
        add(&mut total, stride, &direction);
        add(&mut residual, -stride, &turned);
        apply(&residual, &mut smoothed)?;
        let damping = dot(&smoothed, &residual) / dot(&smoothed, &smoothed).max(f64::MIN_POSITIVE);
        add(&mut total, damping, &residual);
        add(&mut residual, -damping, &smoothed);
        if !damping.is_finite() {
            break;
        }
        let miss = largest(&residual);
        if miss < least {
            (least, best_step) = (miss, step);
            best.copy_from_slice(&total);
        }
        if least <= goal || step > best_step + PATIENCE {
            break;
        }
        let before = std::mem::replace(&mut overlap, dot(&shadow, &residual));
        let kept = overlap / before * stride / damping;
        for ((direction, residual), turned) in direction.iter_mut().zip(&residual).zip(&turned) {
            *direction = residual + kept * (*direction - damping * turned);
        }
    }
    Ok(best)
}
