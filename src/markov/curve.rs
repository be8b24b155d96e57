//! A passage whose chances are known by a formula, so that nothing need be walked.

use std::cmp::Ordering;

use rustc_hash::FxHashMap;

use super::chain::Chain;
use super::passage::{EXACT_WORK, LIST_ENDS, LISTED_BITS, MOST_LISTED, Passage, Wanted, stride};
use super::walk::{Precision, Process, Walk};
use crate::budget::Budget;
use crate::error::Result;
use crate::number::{Arithmetic, EXACT_BITS, Enclosure, Quantity, Ratio};

/// The chance that a sure goal is reached within so many moves. Counts mostly come in order.
pub(crate) type Curve<'a> = &'a mut dyn FnMut(u64) -> Result<Enclosure>;

/// The chances that a walk finds while it is exact, by the count of moves.
pub(crate) type ExactStart = FxHashMap<u64, Enclosure>;

pub(super) fn exact_start(process: &dyn Process, wanted: Wanted<'_>) -> ExactStart {
    let mut known = ExactStart::default();
    let may_be_exact = wanted.within.is_some_and(|within| within <= EXACT_BITS as u64);
    let exact_bits = if may_be_exact { EXACT_BITS } else { LISTED_BITS };
    let exact_work = if wanted.list || may_be_exact { EXACT_WORK } else { 0 };
    let mut walk = Walk::new(process, Precision { exact_bits, exact_work, limbs: 1 });
    while walk.stays_exact() && !walk.live.is_zero() {
        walk.step();
        let bits = if wanted.within == Some(walk.moves) { EXACT_BITS } else { LISTED_BITS };
        if let exact @ Enclosure::Exact(_) = walk.arrived().enclosure(&walk.one, bits) {
            known.insert(walk.moves, exact);
        }
    }
    known
}

/// A curve may give a fraction that is too long to show, so that it decides a percentile.
fn shortened(chance: Enclosure) -> Enclosure {
    let is_long = chance.exact().is_some_and(|exact| exact.bits() > EXACT_BITS);
    if is_long { chance.interval().into() } else { chance }
}

impl Chain {
    /// For a goal that is sure: the mean, and the chances that are exact.
    pub(crate) fn exact_part(
        mut self,
        wanted: Wanted<'_>,
        budget: &Budget,
    ) -> Result<(Enclosure, ExactStart)> {
        self.prune();
        Ok((self.flow(budget)?.visits, exact_start(&self, wanted)))
    }
}

impl Passage {
    /// `None` if the curve's bounds cannot decide a percentile. `most` is the guarantee.
    pub(crate) fn read(
        curve: Curve<'_>,
        mean: Enclosure,
        most: Option<u64>,
        wanted: Wanted<'_>,
        budget: &Budget,
    ) -> Result<Option<Self>> {
        let curve = &mut |moves: u64| match moves {
            0 => Ok(Enclosure::ZERO),
            _ if most.is_some_and(|most| moves >= most) => Ok(Enclosure::ONE),
            _ => curve(moves).map(Enclosure::within_unit),
        };
        let stride = stride(&mean).map(|stride| u64::try_from(stride).unwrap_or(u64::MAX));
        let mut passage = Self { most: most.map(Ratio::from), ..Self::decided(false, wanted) };
        (passage.mean, passage.ever) = (Some(mean), Enclosure::ONE);
        if wanted.list {
            let is_ended = passage.fill_list(curve, stride.unwrap_or(1), budget)?;
            passage.is_complete = is_ended && stride.is_none();
        }
        let skipped = if wanted.skips_usual { passage.percentiles.len() } else { 0 };
        for (place, mark) in wanted.marks().into_iter().enumerate().skip(skipped) {
            *passage.percentile(place) = if mark == Ratio::ONE {
                passage.most.clone()
            } else {
                let Some(moves) = passage.reaching(curve, mark, budget)? else { return Ok(None) };
                Some(moves.into())
            };
        }
        passage.within = wanted.within.map(curve).transpose()?.map(shortened);
        Ok(Some(passage))
    }

    /// Lists the counts from 1 that lie `stride` apart, and says whether the list reached its end.
    fn fill_list(&mut self, curve: Curve<'_>, stride: u64, budget: &Budget) -> Result<bool> {
        let end = Ratio::new(LIST_ENDS.0, LIST_ENDS.1);
        let counts = std::iter::successors(Some(1_u64), |moves| moves.checked_add(stride));
        let mut by = Enclosure::ZERO;
        for moves in counts.take(MOST_LISTED) {
            let before = if stride == 1 { by } else { shortened(curve(moves - 1)?) };
            by = shortened(curve(moves)?);
            let (chance, listed) = (by.minus(&before).within_unit(), Quantity::from(by.clone()));
            let is_last = by.exact().map_or_else(|| listed.low() >= end.to_f64(), |by| *by >= end);
            self.list.push((moves.into(), chance.into(), listed));
            if is_last {
                return Ok(true);
            }
            if self.list.len().is_multiple_of(256) {
                budget.report("following the rolls", moves, None)?;
            }
        }
        Ok(false)
    }

    /// The least count whose chance reaches a mark below 1, if bounds decide it.
    fn reaching(&self, curve: Curve<'_>, mark: Ratio, budget: &Budget) -> Result<Option<u64>> {
        // The list leaves little to search.
        let (low, mark) = (mark.to_f64_bounds().0, Enclosure::from(mark));
        let listed = self.list.partition_point(|it| it.2.high().is_some_and(|by| by < low));
        let short = listed.checked_sub(1).and_then(|at| self.list[at].0.to_i64());
        let (mut short, mut gap, mut is_passed) = (short.unwrap_or(0).unsigned_abs(), 1, false);
        while gap > 0 {
            budget.report("finding the percentiles", short, None)?;
            let Some(moves) = short.checked_add(gap) else { return Ok(None) };
            match curve(moves)?.order(&mark) {
                None => return Ok(None),
                Some(Ordering::Less) => short = moves,
                Some(_) => is_passed = true,
            }
            gap = if is_passed { gap / 2 } else { gap.saturating_mul(2) };
        }
        Ok(Some(short + 1))
    }
}
