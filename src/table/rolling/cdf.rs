//! Finds a draw in one part of a pick.

use dashu_int::UBig;

use crate::error::Result;
use crate::number::{Arithmetic, Enclosure, Ratio};
use crate::roll::{Draws, GuideTable, Stream, Words, find_exactly, first_word_of};
use crate::table::pick::Partition;

/// The ends of a part's rows along [0, 1).
#[derive(Default)]
pub(super) struct Cdf {
    lows: Ends,
    /// The ends rounded up, if they are too long to keep exactly. `lows` are then rounded down.
    highs: Option<Box<Ends>>,
}

#[derive(Default)]
struct Ends {
    guide: GuideTable,
    ends: Vec<Ratio>,
}

impl Ends {
    fn new(ends: Vec<Ratio>) -> Self {
        let inner = ends.iter().take_while(|&end| *end != Ratio::ONE);
        Self { guide: GuideTable::new(inner.map(first_word_of).collect()), ends }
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

impl Cdf {
    pub(super) fn new(part: &Partition<'_, Enclosure>) -> Self {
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
        Self { lows: unscaled(lows), highs: Some(Box::new(unscaled(highs))) }
    }

    pub(super) fn is_exact(&self) -> bool {
        self.highs.is_none()
    }

    /// The ends, if they are exact.
    pub(super) fn exact_ends(&self) -> Option<&[Ratio]> {
        self.is_exact().then_some(&self.lows.ends)
    }

    /// The guide table of an exact CDF.
    #[inline]
    pub(super) fn guide(&self) -> &GuideTable {
        &self.lows.guide
    }

    /// The row of the part that holds a draw, or one past the last for nothing, unless the draw's
    /// first word leaves that open.
    #[inline]
    pub(super) fn find(&self, w0: u32) -> Option<usize> {
        let found = self.lows.guide.find(w0);
        found.filter(|_| self.highs.as_ref().is_none_or(|highs| highs.guide.find(w0) == found))
    }

    /// The row of any draw in an exact CDF.
    #[cold]
    pub(super) fn find_exactly(&self, w0: u32, draws: &mut dyn Draws) -> usize {
        find_exactly(w0, draws, &self.lows.ends)
    }

    /// The rows of the next draws in an exact CDF.
    pub(super) fn pick_into(&self, stream: &mut Stream, rows: &mut [u32]) {
        self.guide().pick_into(stream, rows, &|w0, draws| self.find_exactly(w0, draws));
    }

    /// The row of any draw. `exact` gives the exact ends, which bounds need about once in 2^90
    /// draws.
    pub(super) fn find_within_bounds(
        &self,
        w0: u32,
        draws: &mut dyn Draws,
        exact: impl FnOnce() -> Result<Vec<Ratio>>,
    ) -> Result<usize> {
        let Some(highs) = &self.highs else { return Ok(self.find_exactly(w0, draws)) };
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
            find_exactly(w0, &mut Words(again), ends)
        };
        let row = place(&self.lows.ends);
        Ok(if row == place(&highs.ends) { row } else { place(&exact()?) })
    }
}
