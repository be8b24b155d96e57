//! Values by iteration, without bounds, for a system whose rows elimination would fill.
//!
//! What the equations miss by is found in the solver's own numbers, and the correction for it in
//! floats, by Krylov steps on Gauss-Seidel sweeps. Nothing here needs to be right: the
//! caller proves bounds afterwards.

use super::equations::System;
use super::krylov::{self, largest};
use crate::markov::effort::{Effort, Stop};
use crate::number::Rounding;

/// Improves `solution`, and tells whether it is now as good as the numbers allow.
pub(super) fn iterate<N: Rounding>(
    system: &System<N>,
    chances: &[N],
    solution: &mut [N],
    effort: &mut Effort<'_>,
) -> Result<bool, Stop> {
    let sweeps = Sweeps::new(system, chances);
    let (mut least, mut setbacks) = (f64::INFINITY, 0);
    loop {
        let misses: Vec<f64> =
            (0..solution.len()).map(|row| miss(system, chances, solution, row)).collect();
        effort.spend(2 * system.edges.len() as u64 * solution[0].cost())?;
        let worst = largest(&misses);
        let noise =
            N::UNIT * solution.iter().fold(1.0, |size, value| value.float().abs().max(size));
        setbacks += usize::from(worst >= least / 2.0);
        if worst <= 2.0 * noise || (setbacks > 0 && worst <= 16.0 * noise) {
            return Ok(true);
        }
        if setbacks > 2 {
            return Ok(false);
        }
        least = least.min(worst);
        let scaled = misses.iter().zip(&sweeps.onward).map(|(miss, onward)| miss / worst / onward);
        let correction =
            sweeps.correct(scaled.collect(), (noise / worst / 4.0).max(1e-11), effort)?;
        if !correction.iter().all(|change| (change * worst).is_finite()) {
            return Ok(false);
        }
        for (value, change) in solution.iter_mut().zip(correction) {
            *value = value.plus(&N::from_float(change * worst));
        }
    }
}

/// By how much a row's right side passes its left. Differences keep the rounding small.
fn miss<N: Rounding>(system: &System<N>, chances: &[N], solution: &[N], row: usize) -> f64 {
    let (own, given) = (&solution[row], &system.rows[row]);
    let steps = system.edges_of(row).iter();
    let steps = steps.map(|edge| {
        chances[edge.chance as usize].times(&solution[edge.target as usize].minus(own))
    });
    steps.fold(given.gain.minus(&given.exit.times(own)), |sum, step| sum.plus(&step)).float()
}

/// A system's edges in floats.
pub(super) struct Sweeps<'a, N> {
    system: &'a System<N>,
    pub(super) chances: Vec<f64>,
    /// Each state's chance of moving on.
    pub(super) onward: Vec<f64>,
}

impl<'a, N: Rounding> Sweeps<'a, N> {
    pub(super) fn new(system: &'a System<N>, chances: &[N]) -> Self {
        let chances: Vec<f64> = chances.iter().map(N::float).collect();
        let onward = system.rows.iter().enumerate().map(|(row, given)| {
            let inner = system.edges_of(row).iter().map(|edge| chances[edge.chance as usize]);
            inner.sum::<f64>() + given.exit.float()
        });
        Self { system, onward: onward.collect(), chances }
    }

    /// One sweep in place, in which each state also gains its `reward`.
    fn sweep(&self, vector: &mut [f64], reward: impl Fn(usize) -> f64) {
        for row in 0..vector.len() {
            let edges = self.system.edges_of(row).iter();
            let sum: f64 = edges
                .map(|edge| self.chances[edge.chance as usize] * vector[edge.target as usize])
                .sum();
            vector[row] = sum / self.onward[row] + reward(row);
        }
    }

    /// What a sweep takes from `vector`.
    fn apply(&self, vector: &[f64], result: &mut [f64]) {
        result.copy_from_slice(vector);
        self.sweep(result, |_| 0.0);
        result.iter_mut().zip(vector).for_each(|(swept, before)| *swept = before - *swept);
    }

    /// The total of `rewards` over the play from each state, missing by about `goal` a move.
    fn correct(
        &self,
        rewards: Vec<f64>,
        goal: f64,
        effort: &mut Effort<'_>,
    ) -> Result<Vec<f64>, Stop> {
        let mut residual = vec![0.0; rewards.len()];
        self.sweep(&mut residual, |row| rewards[row]);
        krylov::solve(residual, goal, |vector, result| {
            self.apply(vector, result);
            effort.spend(self.system.edges.len() as u64 + 5 * rewards.len() as u64)
        })
    }
}
