//! How unlikely some counts are. These are the only floats that bear on a verdict, and they go
//! through `libm`, so that every platform gives the same one.

use libm::{exp, lgamma, log, log1p};

/// The fewest expected counts for which a cell stands alone in a chi-square.
pub(super) const ENOUGH: f64 = 5.0;

/// Pearson's statistic, summed over multinomial counts.
#[derive(Clone, Copy, Default)]
pub(super) struct ChiSquare {
    pub(super) pearson: f64,
    pub(super) degrees: u64,
    /// The sum of the lesser of each cell's Pearson term and its deviance, and the same with each
    /// count moved a half towards what is expected.
    lesser: f64,
    corrected: f64,
}

impl ChiSquare {
    /// Of cells that are each seen and expected so often. Those that are expected too seldom are
    /// pooled with their neighbours.
    pub(super) fn of(cells: impl Iterator<Item = (f64, f64)>) -> Self {
        let (mut pooled, mut pool) = (Vec::new(), (0.0, 0.0));
        for (seen, expected) in cells {
            if is_enough(expected) {
                pooled.push((seen, expected));
                continue;
            }
            pool = (pool.0 + seen, pool.1 + expected);
            if is_enough(pool.1) {
                pooled.push(std::mem::take(&mut pool));
            }
        }
        if pooled.len() < 2 {
            return Self::default();
        }
        if let Some(least) = pooled.iter_mut().min_by(|a, b| a.1.total_cmp(&b.1)) {
            *least = (least.0 + pool.0, least.1 + pool.1);
        }
        let mut sum = Self { degrees: pooled.len() as u64 - 1, ..Self::default() };
        for (seen, expected) in pooled {
            let pearson = |seen: f64| (seen - expected) * (seen - expected) / expected;
            let lesser = |seen: f64| pearson(seen).min(2.0 * surprise(seen, expected));
            sum.pearson += pearson(seen);
            sum.lesser += lesser(seen);
            sum.corrected += lesser(seen - (seen - expected).clamp(-0.5, 0.5));
        }
        sum
    }

    pub(super) fn add(&mut self, other: Self) {
        self.pearson += other.pearson;
        self.degrees += other.degrees;
        self.lesser += other.lesser;
        self.corrected += other.corrected;
    }

    /// The textbook p-value.
    pub(super) fn p_value(&self) -> f64 {
        tail(self.pearson, self.degrees)
    }

    /// A p-value that errs towards the log. The textbook one is too small when a rare cell is seen
    /// too often, which the deviance mends, and when counts move in coarse steps, which Yates's
    /// correction mends. Steps matter less, the more cells there are.
    pub(super) fn cautious_p_value(&self) -> f64 {
        let correction = (self.lesser - self.corrected) / (self.degrees.max(1) as f64).sqrt();
        tail(self.lesser - correction, self.degrees)
    }
}

pub(super) fn is_enough(expected: f64) -> bool {
    // 100 rolls at 5% are enough, however the product rounds.
    expected >= ENOUGH - 1e-9
}

/// Half the Poisson deviance: s ln(s / e) - s + e.
fn surprise(seen: f64, expected: f64) -> f64 {
    if seen <= 0.0 {
        return expected;
    }
    let excess = seen - expected;
    let is_near = excess.abs() < expected / 2.0;
    let ratio = if is_near { log1p(excess / expected) } else { log(seen) - log(expected) };
    (seen * ratio - excess).max(0.0)
}

/// Trials whose results lie from 0 to 1, each with its own mean.
#[derive(Clone, Copy, Default)]
pub(super) struct Trials {
    pub(super) seen: f64,
    pub(super) expected: f64,
    /// The same for the failures. They are kept apart because a chance may be 1 - 1e-30.
    pub(super) missed: f64,
    pub(super) expected_misses: f64,
}

impl Trials {
    pub(super) fn add(&mut self, other: Self) {
        self.seen += other.seen;
        self.expected += other.expected;
        self.missed += other.missed;
        self.expected_misses += other.expected_misses;
    }

    /// A bound on the chance of a total so far from what is expected, on either side. It is
    /// Hoeffding's (1963, theorem 1), which holds however rare the outcome is.
    pub(super) fn p_value(&self) -> f64 {
        2.0 * exp(-self.surprise())
    }

    pub(super) fn surprise(&self) -> f64 {
        surprise(self.seen, self.expected) + surprise(self.missed, self.expected_misses)
    }

    pub(super) fn are_enough(&self) -> bool {
        is_enough(self.expected) && is_enough(self.expected_misses)
    }
}

/// The chance that a chi-square variable passes `statistic`: the regularised upper incomplete
/// gamma function, by its series below the mean and its continued fraction above (DLMF 8.7, 8.9).
fn tail(statistic: f64, degrees: u64) -> f64 {
    let (a, x) = (degrees as f64 / 2.0, statistic / 2.0);
    if degrees == 0 || x <= 0.0 {
        return 1.0;
    }
    let scale = exp(a * log(x) - x - lgamma(a));
    if x < a + 1.0 {
        let (mut term, mut sum, mut n) = (1.0 / a, 0.0, a);
        while term > sum * f64::EPSILON {
            sum += term;
            n += 1.0;
            term *= x / n;
        }
        return (1.0 - scale * sum).clamp(0.0, 1.0);
    }
    // The fraction has settled by this depth, from which it is evaluated backwards.
    let depth = 100 + 10 * a.sqrt() as u32;
    let below = (1..=depth)
        .rev()
        .map(f64::from)
        .fold(0.0, |below, n| n * (a - n) / (x + 2.0 * n + 1.0 - a + below));
    (scale / (x + 1.0 - a + below)).clamp(0.0, 1.0)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_tail_equals_its_finite_sum_for_even_degrees() {
        for degrees in [2, 4, 6, 30, 200, 5000] {
            for share in [0.01, 0.5, 0.99, 1.0, 1.05, 1.5, 2.0, 9.0] {
                let x = share * degrees as f64 / 2.0;
                let term = |k: u64| exp(k as f64 * log(x) - x - lgamma(k as f64 + 1.0));
                let plain: f64 = (0..degrees / 2).map(term).sum();
                let error = (tail(2.0 * x, degrees) - plain).abs();
                assert!(error <= plain * 1e-9, "{degrees} degrees, {share}");
            }
        }
        for x in [0.1, 2.9, 3.1, 40.0] {
            assert!((tail(x, 1) / libm::erfc((x / 2.0f64).sqrt()) - 1.0).abs() < 1e-10);
        }
    }

    /// Each way in which `left` rolls fall into the cells after `counts`, with its chance.
    fn each_way(
        chances: &[f64],
        counts: &mut Vec<f64>,
        left: u32,
        visit: &mut impl FnMut(&[f64], f64),
    ) {
        if counts.len() == chances.len() {
            let term = |(&count, &chance): (&f64, &f64)| count * log(chance) - lgamma(count + 1.0);
            let terms: f64 = counts.iter().zip(chances).map(term).sum();
            return visit(counts, exp(lgamma(counts.iter().sum::<f64>() + 1.0) + terms));
        }
        for count in if counts.len() + 1 == chances.len() { left } else { 0 }..=left {
            counts.push(count.into());
            each_way(chances, counts, left - count, visit);
            counts.pop();
        }
    }

    #[test]
    fn the_cautious_p_value_keeps_its_level_over_every_possible_log() {
        let cases: [(&[f64], Vec<u32>); 7] = [
            (&[0.5, 0.5], (10..300).collect()),
            (&[0.25, 0.75], (20..300).collect()),
            (&[0.01, 0.99], (500..3000).step_by(50).collect()),
            (&[1.0 / 3.0; 3], (15..90).collect()),
            (&[0.05, 0.15, 0.8], (100..200).step_by(10).collect()),
            (&[0.25; 4], (20..50).step_by(2).collect()),
            (&[0.2; 5], vec![25, 30]),
        ];
        for (chances, sizes) in cases {
            for rolls in sizes {
                let mut accused = [(0.05, 0.0), (0.01, 0.0), (0.001, 0.0), (1e-5, 0.0)];
                each_way(chances, &mut Vec::new(), rolls, &mut |counts, chance| {
                    let expected = chances.iter().map(|chance| chance * f64::from(rolls));
                    let p = ChiSquare::of(counts.iter().copied().zip(expected)).cautious_p_value();
                    accused
                        .iter_mut()
                        .filter(|(alpha, _)| p <= *alpha)
                        .for_each(|(_, sum)| *sum += chance);
                });
                assert!(
                    accused.iter().all(|(alpha, sum)| sum <= alpha),
                    "{chances:?} {rolls} {accused:?}"
                );
            }
        }
    }
}
