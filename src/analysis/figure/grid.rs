//! The values that a stat is given: A, A + D, and so on up to B.

use crate::error::{Error, Result, brief};
use crate::number::Ratio;
use crate::number::digits::decimal;

const MOST_STEPS: u64 = 1_000_000_000_000_000_000;

pub(crate) struct Grid {
    from: Ratio,
    step: Ratio,
    /// The place of the highest value. The lowest has 0.
    pub(crate) last: u64,
}

impl Grid {
    pub(crate) fn new(from: Ratio, to: &Ratio, step: Ratio) -> Result<Self> {
        let shown = |number: &Ratio| brief(decimal(number));
        if from > *to {
            let (from, to) = (shown(&from), shown(to));
            return Err(Error::invalid(format!("the range runs backwards, from {from} to {to}"))
                .cure("put the lower end first, and mind that 20 is not 20%"));
        }
        if step <= Ratio::ZERO {
            return Err(Error::invalid(format!("a step of {} leads nowhere", shown(&step)))
                .cure("give one above 0, such as the finest change that the game can store"));
        }
        let length = to - &from;
        if step > length && !length.is_zero() {
            let (step, length) = (shown(&step), shown(&length));
            return Err(Error::invalid(format!(
                "a step of {step} is more than the whole range of {length}"
            ))
            .cure("take a smaller one, and mind that 1 is not 1%"));
        }
        let last = (&length / &step).floor().to_i64().map(i64::unsigned_abs);
        let last = last.filter(|&last| last <= MOST_STEPS).ok_or_else(|| {
            Error::limit("the range passes the limit of 1e18 steps")
                .cure("take a longer step, or a shorter range")
        })?;
        Ok(Self { from, step, last })
    }

    pub(crate) fn value(&self, place: u64) -> Ratio {
        &self.from + &self.step * Ratio::from(place)
    }

    /// The places that cut it into so many equal parts, or all if it has fewer.
    pub(crate) fn spread(&self, parts: u64) -> impl Iterator<Item = u64> + use<> {
        let (last, parts) = (u128::from(self.last), parts.min(self.last));
        (0..=parts).map(move |part| (last * u128::from(part) / u128::from(parts.max(1))) as u64)
    }
}
