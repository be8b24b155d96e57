//! A sweep, with what its text and its chart both say about it.

use std::borrow::Cow;

use crate::analysis::{Cap, CapKind, Sweep, SweepPoint};
use crate::report::Context;
use crate::report::labels::Labels;
use crate::report::plot::Unit;
use crate::report::text::is_zero;
use crate::table::Table;

pub struct Swept {
    pub sweep: Sweep,
    pub table: Table,
    pub is_next: bool,
    pub title: String,
    pub labels: Labels,
    pub stat: String,
    pub unit: Unit,
    pub context: Context,
}

/// An outcome's chance at each of the points.
pub fn chances<'a>(
    points: impl IntoIterator<Item = &'a SweepPoint>,
    outcome: usize,
) -> impl Iterator<Item = f64> {
    points.into_iter().map(move |point| point.odds().outcomes()[outcome].chance().value())
}

/// A cap's kind in JSON, and in words.
pub fn kind_of(cap: &Cap) -> (&'static str, &'static str) {
    match cap.kind() {
        CapKind::Reaches => ("reaches", "reaches 0"),
        CapKind::Leaves => ("leaves", "leaves 0"),
        CapKind::Touches => ("touches", "touches 0"),
        CapKind::Spikes => ("spikes", "spikes"),
    }
}

impl Swept {
    pub fn name(&self, outcome: usize) -> Cow<'_, str> {
        self.labels.shown(self.sweep.points()[0].odds().outcomes()[outcome].outcome())
    }

    pub fn outcomes(&self) -> usize {
        self.sweep.points()[0].odds().outcomes().len()
    }

    /// The outcomes that come up at some of the points, in the table's order. Of more than `most`
    /// those come first whose chance changes by the largest share of itself.
    pub fn notable(&self, points: &[&SweepPoint], most: usize) -> Vec<usize> {
        let comes_up = |&outcome: &usize| {
            points.iter().any(|point| !is_zero(point.odds().outcomes()[outcome].chance()))
        };
        let change = |outcome: usize| {
            let chances = || chances(points.iter().copied(), outcome);
            let greatest = chances().fold(f64::MIN_POSITIVE, f64::max);
            // Rounded, so that all rows that are diluted alike keep their order.
            (1e6 * (1.0 - chances().fold(greatest, f64::min) / greatest)).round() as u32
        };
        let mut outcomes: Vec<_> = (0..self.outcomes()).filter(comes_up).collect();
        outcomes.sort_by_cached_key(|&outcome| std::cmp::Reverse(change(outcome)));
        let first = most.min(outcomes.len());
        outcomes[..first].sort_unstable();
        outcomes
    }

    pub fn warning(&self) -> Option<String> {
        self.sweep.doubt().map(|doubt| format!("Caps may be missing: {doubt}."))
    }
}
