//! The likely totals of some distributions in equal ranges, for a histogram.

use crate::analysis::{Dist, DistPoint};
use crate::markov::{round_widths, unit};
use crate::number::{Quantity, Ratio};

/// A range of so many possible totals need not hold a whole number of them.
const FINE: u32 = 100;

pub struct Bins {
    /// Ascending. A range holds the totals above one edge, up to the next.
    pub edges: Vec<Ratio>,
    /// The gap between possible totals, or 0 if it is too small to show.
    pub unit: Ratio,
    /// Whether no range holds two totals.
    pub is_single: bool,
}

/// All its totals if they are few. Otherwise each end loses 0.01% of the runs, or up to 1% if those
/// lie so far out that they would leave the others no room.
fn likely(dist: &Dist) -> &[DistPoint] {
    const FEW: usize = 21;
    let (points, ever) = (dist.points(), dist.ever().value());
    if points.is_empty() || points.len() <= FEW && dist.is_complete() {
        return points;
    }
    let at = |share: f64| {
        let place = points.partition_point(|point| point.by().value() < share * ever);
        points[place.min(points.len() - 1)].total()
    };
    let (mut low, mut high) = (at(1e-4).clone(), at(0.9999).clone());
    let width = at(0.99) - at(0.01);
    if !width.is_zero() {
        (low, high) = (low.max(at(0.01) - &width), high.min(at(0.99) + &width));
    }
    let first = points.partition_point(|point| *point.total() < low);
    &points[first..points.partition_point(|point| *point.total() <= high)]
}

impl Bins {
    /// In at most about so many ranges. If there are no more totals than `apart`, each has a range
    /// of its own, however far they are from each other.
    pub fn of(dists: &[(String, Dist)], most: usize, apart: usize) -> Option<Self> {
        let points = dists.iter().flat_map(|(_, dist)| likely(dist));
        let mut totals: Vec<_> = points.map(DistPoint::total).collect();
        totals.sort_unstable();
        totals.dedup();
        let (low, high) = (*totals.first()?, *totals.last()?);
        let widths = || dists.iter().filter_map(|(_, dist)| dist.range_width());
        let is_ranged = widths().next().is_some();
        let unit = widths().max().cloned().or_else(|| unit(totals.iter().map(|&it| it - low)));
        if low == high || totals.len() <= apart && !is_ranged {
            let unit = unit.unwrap_or(Ratio::ONE);
            let edges = [low - &unit].into_iter().chain(totals.into_iter().cloned()).collect();
            return Some(Self { edges, unit, is_single: !is_ranged });
        }
        let least = (high - low) / Ratio::from(most);
        let unit = unit.filter(|unit| least <= unit * Ratio::from(FINE));
        let round = |least: Ratio| round_widths(least).next().expect("widths never end");
        let (width, origin) = match &unit {
            Some(unit) => {
                let origin =
                    if is_ranged { Ratio::ZERO } else { low - (low / unit).floor() * unit };
                (round((least / unit).max(Ratio::ONE)) * unit, origin)
            }
            None => (round(least), Ratio::ZERO),
        };
        let mut edges = vec![&origin - (((&origin - low) / &width).floor() + Ratio::ONE) * &width];
        while let Some(last) = edges.last().filter(|&last| last < high) {
            edges.push(last + &width);
        }
        let unit = unit.filter(|_| !is_ranged).unwrap_or_default();
        Some(Self { edges, is_single: unit == width, unit })
    }

    /// For each range, its chance and the chance of no more than its upper edge.
    pub fn chances(&self, dist: &Dist) -> Vec<(f64, Quantity)> {
        let points = dist.points();
        let count = |edge: &Ratio| points.partition_point(|point| point.total() <= edge);
        let range = |two: &[Ratio]| {
            let (from, to) = (count(&two[0]), count(&two[1]));
            let by = to.checked_sub(1).map_or(Ratio::ZERO.into(), |last| points[last].by().clone());
            let own = |point: &DistPoint| point.chance().value();
            let chance = match from.checked_sub(1) {
                // The bounds on a range's own chance are cut off at 0, which shifts their middle.
                Some(before) if dist.range_width().is_some() => {
                    by.value() - points[before].by().value()
                }
                None if dist.range_width().is_some() => by.value(),
                _ => points[from..to].iter().map(own).sum(),
            };
            (chance.max(0.0), by)
        };
        self.edges.windows(2).map(range).collect()
    }
}
