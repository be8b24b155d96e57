//! Finds a draw in one part of a pick.

use dashu_int::UBig;

use super::pick::Part;
use crate::error::Result;
use crate::number::{Arithmetic, Ratio, Real};
use crate::roll::{Draws, Ladder, Words, first_word_of, settle};

/// The ends of a part's rows along [0, 1).
pub(super) struct Cut {
    lows: Ends,
    /// The ends rounded up, if they are too long to keep exactly. `lows` are then rounded down.
    highs: Option<Ends>,
}

struct Ends {
    ladder: Ladder,
    ends: Vec<Ratio>,
}

impl Ends {
    fn new(ends: Vec<Ratio>) -> Self {
        Self { ladder: Ladder::new(ends.iter().map(first_word_of).collect()), ends }
    }
}

/// Where each of these widths ends.
pub(super) fn ends<W: Arithmetic>(widths: &[W]) -> Vec<W> {
    let mut end = W::zero();
    widths
        .iter()
        .map(|width| {
            end = end.plus(width);
            end.clone()
        })
        .collect()
}

impl Cut {
    pub(super) fn new(part: &Part<'_, Real>) -> Self {
        const PLACES: usize = 128;
        let ends = ends(part.widths);
        if let Some(exact) = ends.iter().map(|end| end.exact().cloned()).collect() {
            return Self { lows: Ends::new(exact), highs: None };
        }
        let (mut lows, mut highs): (Vec<UBig>, Vec<UBig>) =
            ends.iter().map(|end| end.scaled(PLACES)).unzip();
        for row in 1..ends.len() {
            lows[row] = lows[row].clone().max(lows[row - 1].clone());
            highs[row] = highs[row].clone().max(highs[row - 1].clone());
        }
        let unscaled = |ends: Vec<UBig>| {
            Ends::new(
                ends.into_iter().map(|end| Ratio::from_parts(end, UBig::ONE << PLACES)).collect(),
            )
        };
        Self { lows: unscaled(lows), highs: Some(unscaled(highs)) }
    }

    /// The row of the part that holds the next draw, or one past the last for nothing. `exact`
    /// gives the exact ends, which bounds need about once in 2^90 draws.
    #[inline]
    pub(super) fn find(
        &self,
        draws: &mut impl Draws,
        exact: impl FnOnce() -> Result<Vec<Ratio>>,
    ) -> Result<usize> {
        let w0 = draws.first_word();
        let found = self.lows.ladder.find(w0);
        let Some(highs) = &self.highs else {
            return Ok(found.unwrap_or_else(|| settle(w0, draws, &self.lows.ends)));
        };
        if let Some(row) = found.filter(|_| found == highs.ladder.find(w0)) {
            return Ok(row);
        }
        let mut later = Vec::new();
        let mut place = |ends: &[Ratio]| {
            let mut read = 0;
            let again = || {
                read += 1;
                if later.len() < read {
                    later.push(draws.later_word(read as u32));
                }
                later[read - 1]
            };
            settle(w0, &mut Words(again), ends)
        };
        let row = place(&self.lows.ends);
        Ok(if row == place(&highs.ends) { row } else { place(&exact()?) })
    }
}
