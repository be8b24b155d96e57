//! A sweep as stacked areas or as lines, with its caps marked.

use super::swept::{Swept, chances, kind_of};
use crate::analysis::{Cap, SweepPoint};
use crate::number::{Ratio, Wide};
use crate::report::plot::{
    Axis, COLOURS, Captions, Graph, Heading, Marker, Series, Unit, unit_power,
};
use crate::report::text::{cell_if, counted};

impl Swept {
    /// Points between the steps and beside the caps, so that corners and jumps are drawn where
    /// they are. A value at which the odds fail is left out.
    fn further_points(&self) -> Vec<SweepPoint> {
        let (steps, budget) = (self.sweep.points(), &self.context.budget);
        let (from, to) = (steps[0].at(), steps[steps.len() - 1].at());
        let affordable =
            if self.table.has_memory() { 100 } else { 400 }.min(400_000 / self.outcomes().max(1));
        let grid = (1..affordable).filter(|_| steps.len() < affordable);
        let grid = grid.map(|index| from + (to - from) * Ratio::new(index, affordable));
        let hair = Ratio::new(to - from, 2_000);
        let caps = self.sweep.caps().iter().filter_map(|cap| cap.at().exact()).take(affordable / 4);
        let values = grid.chain(caps.flat_map(|at| [at - &hair, at.clone(), at + &hair]));
        let mut values: Vec<_> = values.filter(|value| from < value && value < to).collect();
        values.sort_unstable();
        values.dedup();
        values.into_iter().filter_map(|value| self.sweep.point(value, budget).ok()).collect()
    }

    fn marker(&self, caps: &[Cap], power: i64) -> Marker {
        let shown = |cap: &Cap| self.labels.shown(cap.outcome()).into_owned();
        let name = match caps {
            [cap] => format!("{} {}", shown(cap), kind_of(cap).1),
            [_, _] | [_, _, _] => caps.iter().map(shown).collect::<Vec<_>>().join(", "),
            _ => counted(caps.len(), "cap"),
        };
        let at = Wide::from(caps[0].at());
        let x = if power == 0 { caps[0].at().value() } else { at.in_units(power) };
        Marker { x, name, figure: self.unit.show(at, 5) }
    }

    pub fn chart(&self, captions: &Captions) -> Graph {
        let further = self.further_points();
        let mut points: Vec<_> = self.sweep.points().iter().chain(&further).collect();
        points.sort_by_key(|point| point.at());
        let series = |outcome| Series {
            name: self.name(outcome).into(),
            values: chances(points.iter().copied(), outcome).collect(),
        };
        let series: Vec<_> = self.notable(&points, COLOURS.len()).into_iter().map(series).collect();

        // Areas show how outcomes push each other off, but only if a roll gives one at most, none
        // is too thin to see, and some change is large enough to see.
        let is_partition = |point: &&SweepPoint| {
            let total: f64 =
                point.odds().outcomes().iter().map(|outcome| outcome.chance().value()).sum();
            total + point.odds().nothing().value() < 1.0 + 1e-9
        };
        let is_thick = |one: &Series| one.values.iter().any(|&chance| chance >= 0.02);
        let moves =
            |one: &Series| one.values.iter().any(|chance| (chance - one.values[0]).abs() >= 0.05);
        let is_stacked = points.len() > 1
            && series.len() > 1
            && series.iter().any(moves)
            && points.iter().all(is_partition)
            && series.iter().take(COLOURS.len()).all(is_thick);

        let is_next = self.is_next && self.table.has_memory();
        let chance = if self.table.has_memory() && !is_next { "long-run chance" } else { "chance" };
        let when = if is_next { "on the next" } else { "per" };
        let when = format!("{when} {}", captions.singular("roll"));
        let what = match &series[..] {
            [only] if is_next => format!("{chance} of {} {when}", only.name),
            [only] => format!("{chance} of {}", only.name),
            _ => format!("{chance} {when}{}", if is_stacked { ", stacked" } else { "" }),
        };
        let subtitle = self.warning().unwrap_or_default();
        let together = self.sweep.caps().chunk_by(|a, b| a.at() == b.at());
        let power = unit_power(points.iter().map(|point| point.at().into()));
        let unit = cell_if(power != 0, || format!(" (× 1e{power})"));
        Graph {
            heading: Heading { title: self.title.clone(), subtitle },
            x: Axis::new(self.stat.clone() + &unit, self.unit),
            y: Axis::new(what, Unit::Percent),
            xs: points.iter().map(|point| Wide::from(point.at()).in_units(power)).collect(),
            series,
            is_stacked,
            markers: together.map(|caps| self.marker(caps, power)).collect(),
        }
    }
}
