//! The faces of `uniform`, and the ways in which dice make each sum.

use dashu_int::{IBig, UBig};

use crate::error::{Error, Result, brief};
use crate::number::Ratio;

/// The equally likely values of a `uniform`, ascending.
pub(super) struct Faces {
    low: Ratio,
    step: Ratio,
    pub(super) count: u64,
}

impl Faces {
    /// From the low end, the high end and optionally the step.
    pub(super) fn new(arguments: &[Ratio]) -> Result<Self> {
        let (low, high) = (&arguments[0], &arguments[1]);
        let step = arguments.get(2).unwrap_or(&Ratio::ONE);
        let fault = |what: &str| {
            let (low, high, step) = (brief(low), brief(high), brief(step));
            format!("a uniform from {low} to {high} in steps of {step} {what}")
        };
        if *step <= Ratio::ZERO || high < low {
            return Err(Error::invalid(fault("does not ascend"))
                .cure("put the low end first, and make the step positive"));
        }
        let steps = (high - low) / step;
        if !steps.is_integer() {
            return Err(Error::invalid(fault("misses its high end"))
                .cure("round the ends, or give a step that fits: uniform(0.55, 0.75, 0.01)"));
        }
        let Some(steps) = steps.to_i64() else {
            return Err(
                Error::limit(fault("passes the limit of 2^63 values")).cure("take longer steps")
            );
        };
        Ok(Self { low: low.clone(), step: step.clone(), count: steps.unsigned_abs() + 1 })
    }

    pub(super) fn value(&self, index: u64) -> Ratio {
        &self.low + &self.step * Ratio::from(index)
    }
}

/// In how many ways `count` dice make each sum, from the least up.
///
/// These are the coefficients of f = ((1 - x^m) / (1 - x))^n. Comparing coefficients in
/// (1 - x)(1 - x^m) f' = n (1 - m x^(m-1) + (m-1) x^m) f gives each from three earlier ones.
pub(super) fn ways(count: u32, sides: usize) -> Vec<UBig> {
    let (n, m) = (i64::from(count), sides as i64);
    let mut ways = vec![UBig::ONE];
    for k in 1..=n * (m - 1) {
        let terms = [(1, k - 1 + n), (m, k - m - n * m), (m + 1, n * (m - 1) - (k - m - 1))];
        let earlier = terms.into_iter().filter(|&(back, _)| back <= k);
        let sum: IBig =
            earlier.map(|(back, factor)| &ways[(k - back) as usize] * IBig::from(factor)).sum();
        ways.push((sum / k).into_parts().1);
    }
    ways
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_recurrence_equals_adding_one_die_at_a_time() {
        for sides in 1..8 {
            let mut plain = vec![UBig::ONE];
            for count in 0..12 {
                assert_eq!(ways(count, sides), plain, "{count}d{sides}");
                let mut next = vec![UBig::ZERO; plain.len() + sides - 1];
                for (sum, ways) in plain.iter().enumerate() {
                    next[sum..sum + sides].iter_mut().for_each(|next| *next += ways);
                }
                plain = next;
            }
        }
    }
}
