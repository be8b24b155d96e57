//! Chernoff's bounds on how far a renewal's total can stray.
//!
//! Let a move's matrix, with each amount x weighted by e^(t x), make no item of a positive list
//! more than λ times as large. Then after n moves the mean of e^(t total) is at most C λ^n, where
//! C is the list's first item over its least.

use super::moves::{Bundle, Renewal, Run};

/// Each bound here fails with a chance below this.
pub(super) const STRAY: f64 = 2e-22;
/// Its negative logarithm is 50, and one more covers the rounding of what follows.
const DEPTH: f64 = 51.0;

/// One t, with upper bounds on the logarithms of C and λ.
struct Tilt {
    t: f64,
    scale: f64,
    growth: f64,
}

pub(super) struct Tails {
    /// The goal is not reached within the first count of moves, and is within the second.
    pub(super) moves: [u64; 2],
    /// Between those the total lies within this of the goal.
    pub(super) spread: f64,
    /// A bound on the sum, over all counts from the second on, of the chance of still waiting.
    pub(super) late: f64,
}

impl Renewal {
    fn tilt(&self, t: f64) -> Tilt {
        let stride = self.stride as f64;
        let of_run = |run: &Run| {
            let sum = libm::expm1(t * stride * self.count(run) as f64) / libm::expm1(t * stride);
            let sum = if run.first == run.last { 1.0 } else { sum };
            self.chance(run).to_f64_bounds().1 * libm::exp(t * run.first as f64) * sum
        };
        let weight = |bundle: &Bundle| bundle.runs.iter().map(of_run).sum::<f64>();
        let matrix: Vec<_> =
            self.bundles().map(|(at, it)| (at, it.next as usize, weight(it))).collect();
        let (mut list, mut turns) = (vec![1.0; self.len()], 1 + 2_000_000 / matrix.len());
        loop {
            let mut next = vec![0.0; self.len()];
            matrix.iter().for_each(|&(from, to, weight)| next[from] += weight * list[to]);
            let ratios = || next.iter().zip(&list).map(|(next, old)| next / old);
            let (least, most) = (ratios().fold(f64::MAX, f64::min), ratios().fold(0.0, f64::max));
            let top = next.iter().copied().fold(f64::MIN_POSITIVE, f64::max);
            turns -= 1;
            if turns == 0 || most - least < 1e-7 * (most - 1.0).abs().min(most) + 1e-14 * most {
                // No exponent passes 120, so a run is off by under 500 roundings, and a sum by one
                // more for each run.
                let runs =
                    self.phases.iter().map(|it| it.iter().map(|it| it.runs.len()).sum::<usize>());
                let rounding = (runs.max().unwrap_or(0) + 1000) as f64 * f64::EPSILON;
                let scale = libm::log(list[0] / list.iter().copied().fold(f64::MAX, f64::min));
                return Tilt { t, scale, growth: libm::log(most) + rounding };
            }
            // Half steps settle where the phases cycle, and the floor keeps all far from underflow.
            list.iter_mut()
                .zip(next)
                .for_each(|(old, next)| *old = old.midpoint(next / top).max(1e-100));
        }
    }

    /// For one without exits. `None` if floats cannot show that the total moves on.
    pub(super) fn tails(&self) -> Option<Tails> {
        let (goal, most) = (self.goal as f64, self.most() as f64);
        let sizes = std::iter::successors(Some(60.0 / most), |t| Some(t / 1.5));
        let sizes: Vec<_> = sizes.take_while(|t| t * goal > 2.0).collect();
        let [up, down] =
            [1.0, -1.0].map(|sign| sizes.iter().map(|t| self.tilt(sign * t)).collect::<Vec<_>>());
        let early = up.iter().map(|it| (it.t * goal - it.scale - DEPTH) / it.growth);
        let early = early.fold(0.0, f64::max).floor();
        let falling = down.iter().filter(|it| it.growth < 0.0);
        let late =
            falling.map(|it| (((it.t * goal - it.scale - DEPTH) / it.growth).ceil(), it.growth));
        let (late, growth) = late.min_by(|a, b| a.0.total_cmp(&b.0)).filter(|it| it.0 < 1e13)?;
        // The total that is passed, upwards or downwards, only by a stray.
        let reach = |it: &Tilt, moves: f64| (DEPTH + it.scale + moves * it.growth) / it.t;
        let high = up.iter().map(|it| reach(it, late)).fold(late * most + 1.0, f64::min);
        let low = down.iter().map(|it| reach(it, early)).fold(0.0, f64::max);
        Some(Tails {
            moves: [early as u64, late as u64],
            spread: (high - goal).max(goal - low) + 1.0,
            late: 2.0 * STRAY / -libm::expm1(growth),
        })
    }
}
