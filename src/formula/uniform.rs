//! The faces of `uniform`.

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
