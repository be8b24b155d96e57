//! Covers a stat's range with pieces in each of which the same outcomes are possible.
//!
//! One traced evaluation proves a whole piece. Where a formula is too curved for that, values are
//! tried on a fine grid, and each change between two of them is narrowed down by halving.

use std::collections::{BTreeMap, VecDeque};

use super::prober::{Prober, Support};
use crate::budget::Budget;
use crate::error::Result;
use crate::number::digits::decimal;
use crate::number::{Arithmetic, Ratio, Trace, Traced};

/// The values that are tried where nothing can be proved lie at most this share of the range apart.
const GRID: u64 = 1024;
/// A change is narrowed down to this share of the range, and to at most this distance.
const PRECISION: u64 = 1_000_000_000_000;

/// A value of the stat, and the open range up to the next. `None` is not known.
pub(super) struct Breakpoint {
    pub(super) there: Option<Support>,
    pub(super) beyond: Option<Support>,
}

pub(super) struct Search<'a> {
    prober: Prober<'a>,
    pub(super) breakpoints: BTreeMap<Ratio, Breakpoint>,
    /// Why some of the range is not proved, if it is not.
    pub(super) doubt: Option<String>,
    gaps: VecDeque<(Ratio, Ratio)>,
    grid: Ratio,
    precision: Ratio,
}

impl<'a> Search<'a> {
    pub(super) fn run(
        prober: Prober<'a>,
        from: &Ratio,
        to: &Ratio,
        budget: &Budget,
    ) -> Result<Self> {
        let length = to - from;
        let mut search = Self {
            prober,
            breakpoints: BTreeMap::new(),
            doubt: None,
            gaps: (from < to).then(|| (from.clone(), to.clone())).into_iter().collect(),
            grid: Ratio::new(&length, GRID),
            precision: Ratio::new(length.min(Ratio::ONE), PRECISION),
        };
        search.break_at(from);
        search.break_at(to);
        while let Some((low, high)) = search.gaps.pop_front() {
            budget.report("finding the caps", search.breakpoints.len() as u64, None)?;
            let (work, allowance) = (search.prober.work, search.prober.allowance());
            if work > allowance {
                search.doubt("the formulas have more pieces than the limit on work allows");
                // What is left goes to changes that are known to be there.
                if work / 2 > allowance.max(1 << 16) || !search.holds_change(&low, &high) {
                    continue;
                }
            }
            search.fill(low, high);
        }
        Ok(search)
    }

    fn doubt(&mut self, reason: impl Into<String>) {
        self.doubt.get_or_insert_with(|| reason.into());
    }

    fn break_at(&mut self, value: &Ratio) {
        if self.breakpoints.contains_key(value) {
            return;
        }
        let there = self.prober.support(&Traced::of(value));
        if let Err(error) = &there {
            self.doubt(format!("at {}, {}", decimal(value), error.message()));
        }
        self.breakpoints.insert(value.clone(), Breakpoint { there: there.ok(), beyond: None });
    }

    fn holds_change(&self, low: &Ratio, high: &Ratio) -> bool {
        high - low > self.precision && self.breakpoints[low].there != self.breakpoints[high].there
    }

    /// Proves a piece between two breakpoints, or else adds some in between.
    fn fill(&mut self, low: Ratio, high: Ratio) {
        let third = Ratio::new(&high - &low, 3);
        let middle = simplest(&low + &third, &high - third);
        let trace = Trace::within(&low - &middle, &high - &middle);
        let traced = self.prober.support(&Traced::stat(middle.clone(), &trace));
        let (down, up) = trace.nearest();
        let (start, end) = (&middle + down, &middle + up);
        let is_proved = traced.is_ok() && !trace.is_lost();
        let mut ends = vec![low, start.clone(), end.clone(), high];
        if !is_proved {
            ends.insert(2, middle.clone());
        }
        ends.dedup();
        ends.iter().for_each(|value| self.break_at(value));
        match traced {
            Ok(_) if !is_proved => self.doubt("a formula is not piecewise linear in this stat"),
            Ok(support) if start < end => {
                self.breakpoints.entry(start).and_modify(|point| point.beyond = Some(support));
            }
            Ok(_) => {}
            Err(error) => self.doubt(format!("near {}, {}", decimal(&middle), error.message())),
        }
        for pair in ends.windows(2) {
            let (low, high) = (&pair[0], &pair[1]);
            let is_open = is_proved || high - low > self.grid || self.holds_change(low, high);
            if is_open && self.breakpoints[low].beyond.is_none() {
                self.gaps.push_back((low.clone(), high.clone()));
            }
        }
    }
}

/// A number in `low..=high` with the least denominator. Short numbers keep the arithmetic quick,
/// and they are where designers put their thresholds.
fn simplest(mut low: Ratio, mut high: Ratio) -> Ratio {
    // The terms of the continued fraction that the two ends share.
    let mut terms = Vec::new();
    let last = loop {
        let whole = low.floor();
        if whole == low || whole < high.floor() {
            break if whole == low { whole } else { whole + Ratio::ONE };
        }
        (low, high) = (Ratio::ONE / (high - &whole), Ratio::ONE / (low - &whole));
        terms.push(whole);
    };
    terms.into_iter().rev().fold(last, |tail, term| term + Ratio::ONE / tail)
}
