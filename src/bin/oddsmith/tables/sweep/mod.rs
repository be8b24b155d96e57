//! `sweep`: the odds as a stat moves, and the caps.

mod chart;
mod text;

use std::io::{self, Write};

use oddsmith::{Cap, CapKind, Sweep, SweepPoint, Table};

use super::input::{Input, Limit};
use super::odds::is_zero;
use crate::failure::{Failure, Status};
use crate::flags::{Format, count, number};
use crate::output::text::decimal;
use crate::output::{csv, json, note};
use crate::plot::{PlotFlag, Unit};
use crate::progress::watch;

/// Show the odds as a stat moves, and the caps: where a chance reaches or leaves 0
#[derive(clap::Args)]
#[command(after_help = "Examples:
  oddsmith sweep example:warcraft --buff behind --buff dual_wield --stat crit --from 0 --to 50%
  oddsmith sweep example:fishing --stat luck --from 0 --to 10 --steps 10 --plot luck.svg")]
pub struct Command {
    /// The stat whose base moves; buffs still act on it
    #[arg(long, value_name = "STAT")]
    stat: String,
    /// Its lowest value
    #[arg(long, value_name = "A", value_parser = end, allow_hyphen_values = true)]
    from: String,
    /// Its highest value
    #[arg(long, value_name = "B", value_parser = end, allow_hyphen_values = true)]
    to: String,
    /// The equal steps from A to B; the caps do not depend on them
    #[arg(long, value_name = "N", value_parser = count, default_value = "10")]
    steps: u64,
    /// How to write the result
    #[arg(long, value_enum, default_value_t)]
    format: Format,
    #[command(flatten)]
    plot: PlotFlag,
    #[command(flatten)]
    limit: Limit,
    #[command(flatten)]
    input: Input,
}

/// An end stays text, since it matters whether it is written as a percentage.
fn end(text: &str) -> Result<String, String> {
    number(text).map(|_| text.to_owned())
}

/// A sweep, with what its text and its chart say about it.
struct Report<'a> {
    sweep: Sweep,
    title: String,
    stat: &'a str,
    unit: Unit,
    has_memory: bool,
}

impl Command {
    pub fn run(self, out: &mut dyn Write) -> Result<Status, Failure> {
        let (table, title) = self.input.table()?;
        let steps = u32::try_from(self.steps).unwrap_or(u32::MAX);
        let is_percent = [&self.from, &self.to].iter().any(|end| end.contains(['%', '％']));
        let report = Report {
            sweep: watch(self.limit.budget(), |budget| {
                table.sweep(&self.stat, &self.from, &self.to, steps, budget)
            })?,
            title: format!("{title}: {} from {} to {}", self.stat, self.from, self.to),
            stat: &self.stat,
            unit: if is_percent { Unit::Percent } else { Unit::Number },
            has_memory: table.has_memory(),
        };
        self.plot.draw(|| report.chart(&self.limit.budget()))?;
        match self.format {
            Format::Text => report.text(out)?,
            Format::Json => json::document(out, |object| report.fields(object, &table))?,
            Format::Csv => {
                report.sheet(out)?;
                report.remarks().for_each(note);
            }
        }
        Ok(Status::Done)
    }
}

/// An outcome's chance at each of the points.
fn chances<'a>(
    points: impl IntoIterator<Item = &'a SweepPoint>,
    outcome: usize,
) -> impl Iterator<Item = f64> {
    points.into_iter().map(move |point| point.odds().outcomes()[outcome].chance().value())
}

/// A cap's kind in JSON, and in words.
fn kind_of(cap: &Cap) -> (&'static str, &'static str) {
    match cap.kind() {
        CapKind::Reaches => ("reaches", "reaches 0"),
        CapKind::Leaves => ("leaves", "leaves 0"),
        CapKind::Touches => ("touches", "touches 0"),
        _ => ("spikes", "spikes"),
    }
}

impl Report<'_> {
    fn name(&self, outcome: usize) -> &str {
        self.sweep.points()[0].odds().outcomes()[outcome].outcome()
    }

    fn outcomes(&self) -> usize {
        self.sweep.points()[0].odds().outcomes().len()
    }

    /// The outcomes that come up at some of the points, in the table's order. Of more than `most`
    /// those come first whose chance changes by the largest share of itself.
    fn notable(&self, points: &[&SweepPoint], most: usize) -> Vec<usize> {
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

    fn fields(&self, report: &mut json::Object<'_>, table: &Table) -> io::Result<()> {
        report.field("table", table.name())?;
        report.field("stat", self.stat)?;
        report.objects("caps", self.sweep.caps(), |object, cap| {
            object.field("outcome", cap.outcome())?;
            object.field("at", cap.at())?;
            object.field("kind", kind_of(cap).0)?;
            object.field("zero_there", cap.is_zero_there())
        })?;
        report.field("caps_complete", self.sweep.caps_complete())?;
        report.field("doubt", self.sweep.doubt())?;
        report.objects("points", self.sweep.points(), |object, point| {
            object.field("at", point.at())?;
            object.objects("outcomes", point.odds().outcomes(), |object, outcome| {
                object.field("outcome", outcome.outcome())?;
                object.field("chance", outcome.chance())?;
                object.field("next", outcome.next())?;
                object.field("expected", outcome.expected())
            })?;
            object.field("nothing", point.odds().nothing())?;
            object.field("damage", point.odds().damage())?;
            object.field("value", point.odds().value())
        })
    }

    fn sheet(&self, out: &mut dyn Write) -> io::Result<()> {
        writeln!(out, "at,outcome,chance,next,expected")?;
        for point in self.sweep.points() {
            let at = decimal(point.at());
            for outcome in point.odds().outcomes() {
                let [chance, next, expected] =
                    [outcome.chance(), outcome.next(), outcome.expected()].map(csv::value);
                csv::line(out, &[&at, &csv::text(outcome.outcome()), &chance, &next, &expected])?;
            }
        }
        Ok(())
    }
}
