//! Bounds on the chance of no more than each of some evenly spaced totals.
//!
//! Where the totals themselves are so spaced, the Fourier transform gives their chances. Otherwise
//! each total is first rounded to a point of the grid at random, by a bell of a few cells. That
//! leaves no frequency too high for the grid, and all but surely moves no total by [`BLUR`] cells.
//!
//! The transform wraps what lies beyond the grid round into it. Either next to nothing lies there,
//! or the chances are damped by a falling exponential, and only the first quarter is read.

use std::f64::consts::{PI, TAU};

use super::balls::{LANES, ROUNDING};
use super::fourier::{Complex, invert, product};
use super::generating::{Generating, Points};
use crate::budget::Budget;
use crate::markov::effort::{Effort, Stop};
use crate::number::Ratio;

/// The bell's variance in cells, and a distance beyond which it has less than 4e-11 of its weight.
const VARIANCE: f64 = 2.2 * 2.2;
pub(super) const BLUR: usize = 15;
const BEYOND_BLUR: f64 = 4e-11;
/// The exponent of the damping across the grid, and the part of such a grid that is read.
const DAMPING: f64 = 26.0;
pub(super) const DAMPED_PART: usize = 4;
/// The most chance that lies beyond either end of a grid that is not damped.
pub(super) const OUTSIDE: f64 = 1e-13;

/// Where a grid lies, and how it is found.
#[derive(Clone)]
pub(super) struct GridSpec {
    pub(super) first: Ratio,
    pub(super) step: Ratio,
    /// A power of two.
    pub(super) cells: usize,
    /// Whether all totals lie on its points.
    pub(super) is_sharp: bool,
    pub(super) is_damped: bool,
    /// What is taken from every amount, which leaves none negative if it is damped.
    pub(super) each: Ratio,
}

pub(super) struct Grid {
    pub(super) spec: GridSpec,
    /// By point, ascending bounds on the chance of no more.
    by: Vec<[f64; 2]>,
    /// By point of a sharp grid, bounds on its own chance.
    pub(super) own: Vec<[f64; 2]>,
}

/// Bounds on the errors of a spectrum, summed as they count in one chance and in a sum of many.
#[derive(Default)]
struct Errors {
    own: f64,
    by: f64,
}

impl GridSpec {
    fn blur(&self) -> usize {
        if self.is_sharp { 0 } else { BLUR }
    }

    pub(super) fn point(&self, at: usize) -> Ratio {
        &self.first + &self.step * Ratio::from(at)
    }

    /// How many points get bounds.
    fn points(&self) -> usize {
        self.cells / if self.is_damped { DAMPED_PART } else { 1 } - self.blur()
    }

    pub(super) fn covers(&self, total: &Ratio) -> bool {
        !self.is_damped || *total < self.point(self.points())
    }

    fn spectrum(
        &self,
        generating: &mut Generating<'_>,
        effort: &mut Effort<'_>,
    ) -> Result<(Vec<Complex>, Errors), Stop> {
        const SAMPLE: usize = 16;
        let (cells, blocks) = (self.cells, self.cells / 2 / LANES);
        effort
            .expect(generating.least_cost().saturating_mul(blocks as u64) + 200 * cells as u64)?;
        let scaled = generating.scaled(&self.each, &self.first, &(&self.step * Ratio::from(cells)));
        let damping = if self.is_damped { DAMPING } else { 0.0 };
        let (mut values, mut errors) = (vec![(0.0, 0.0); cells], Errors::default());
        // Blocks are taken from all over, so that the first few foretell the work of the rest. The
        // lowest frequencies are no fair sample.
        let spread = |turn: usize| (turn.reverse_bits() >> (usize::BITS - blocks.ilog2())) + 1;
        let before = effort.spent();
        for (done, block) in (0..blocks).map(spread).chain([0]).enumerate() {
            if done >= SAMPLE {
                let mean = (effort.spent() - before) / done as u64;
                effort.expect(mean.saturating_mul((blocks - done) as u64))?;
            }
            let first = block * LANES;
            let found =
                generating.at(&scaled, &Points::Line { damping, first: first as u64 }, effort)?;
            for (lane, k) in (first..=cells / 2).take(LANES).enumerate() {
                let (frequency, fall) = (TAU * k as f64 / cells as f64, damping / cells as f64);
                let (mut value, mut error) = ((found.re[lane], found.im[lane]), found.radius[lane]);
                if !self.is_sharp {
                    let bell = |at: f64| libm::exp(VARIANCE / 2.0 * (fall * fall - at * at));
                    let (sin, cos) = libm::sincos(VARIANCE * fall * frequency);
                    let size = bell(frequency);
                    error = size * (error + 100.0 * ROUNDING * (value.0.abs() + value.1.abs()));
                    error += 2.0 * bell(TAU - frequency);
                    value = product(value, (size * cos, size * sin));
                }
                values[(cells - k) % cells] = (value.0, -value.1);
                values[k] = value;
                // Summing a wave over any stretch gives at most 1 / sin(frequency / 2) of its height.
                errors.own += 2.0 * error / cells as f64;
                errors.by += 2.0 * error * (PI / frequency / cells as f64).min(1.0);
            }
        }
        effort.spend(200 * cells as u64)?;
        Ok((values, errors))
    }

    pub(super) fn grid(
        self,
        generating: &mut Generating<'_>,
        budget: &Budget,
        effort: &mut Effort<'_>,
    ) -> Result<Grid, Stop> {
        budget.fit(64 * self.cells, || ("the chances of the totals".into(), "ask for less"))?;
        let (mut values, errors) = self.spectrum(generating, effort)?;
        let (norm, blur) = (invert(&mut values), self.blur());
        let damping = if self.is_damped { DAMPING } else { 0.0 };
        let wrapped = if self.is_damped { 2.0 * libm::exp(-DAMPING) } else { 2.0 * OUTSIDE };
        let slack = wrapped + if self.is_sharp { 0.0 } else { 2.0 * BEYOND_BLUR };
        // An error that is NaN bounds nothing, and `max` and `min` pass over it.
        let around =
            |middle: f64, error: f64| [(middle - error).max(0.0), (middle + error).min(1.0)];
        let (mut sums, mut own) = (Vec::new(), Vec::new());
        let (mut sum, mut lost, mut size) = (0.0, 0.0, 0.0);
        for (at, &(value, _)) in values[..self.points() + blur].iter().enumerate() {
            let rise = libm::exp(damping * at as f64 / self.cells as f64);
            let chance = value * rise;
            // Kahan's summation loses two roundings of the terms' sizes in all.
            let (term, before) = (chance - lost, sum);
            sum += term;
            (lost, size) = (sum - before - term, size + chance.abs());
            // The errors are doubled to cover their own rounding.
            let error = 2.0 * rise * (errors.by + norm * (at as f64 + 1.0).sqrt());
            sums.push(around(sum, error + slack + 16.0 * ROUNDING * size));
            if self.is_sharp {
                let error = 2.0 * rise * (errors.own + norm);
                own.push(around(chance, error + slack + 16.0 * ROUNDING * chance.abs()));
            }
        }
        let low = |at: usize| at.checked_sub(blur).map_or(0.0, |at| sums[at][0]);
        let mut by: Vec<_> = (0..self.points()).map(|at| [low(at), sums[at + blur][1]]).collect();
        for at in 1..by.len() {
            let back = by.len() - 1 - at;
            by[at][0] = by[at][0].max(by[at - 1][0]);
            by[back][1] = by[back][1].min(by[back + 1][1]);
        }
        Ok(Grid { spec: self, by, own })
    }
}

impl Grid {
    /// Bounds on the chance of no more than a total. Unless the grid is sharp they also hold the
    /// chance of less.
    pub(super) fn by(&self, total: &Ratio) -> [f64; 2] {
        let place = ((total - &self.spec.first) / &self.spec.step).floor();
        match place.to_i64().and_then(|place| self.by.get(usize::try_from(place).ok()?)) {
            Some(&bounds) => bounds,
            None if place.is_negative() => [0.0, self.by[0][1]],
            None => [self.by[self.by.len() - 1][0], 1.0],
        }
    }

    /// A total that the percentile is above, and one that it is not above.
    pub(super) fn percentile(&self, share: &Ratio) -> [Option<Ratio>; 2] {
        let (low, high) = share.to_f64_bounds();
        let short = self.by.partition_point(|by| by[1] < low).checked_sub(1);
        let enough = Some(self.by.partition_point(|by| by[0] < high));
        [short, enough.filter(|&at| at < self.by.len())].map(|at| at.map(|at| self.spec.point(at)))
    }
}
