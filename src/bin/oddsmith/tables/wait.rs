//! `wait` and `kill`: the rolls that a goal takes.

use std::io::{self, Write};

use oddsmith::{Budget, Quantity, Ratio, Table, Wait, WaitCurve, WaitPoint};

use super::input::{Input, Limit};
use crate::escape::printable;
use crate::failure::{Failure, Status};
use crate::flags::{Format, count, number};
use crate::output::text::{Columns, bar, counted, decimal, fraction, percent, rounded, whole};
use crate::output::{csv, json, note};
use crate::plot::{Heading, Histogram, Marker, PlotFlag};
use crate::progress::watch;

/// Show how many rolls a goal takes
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  oddsmith wait example:genshin --until \"got(featured) >= 7\" --within 600"
)]
pub struct Until {
    /// The goal: a formula in which got(OUTCOME) counts over all rolls so far
    #[arg(long, value_name = "GOAL")]
    until: String,
    #[command(flatten)]
    report: Report,
}

/// Show how many swings a kill takes
#[derive(clap::Args)]
#[command(after_help = "Example:\n  oddsmith kill example:attack --hp 1000 --within 20")]
pub struct Kill {
    /// The target's hit points
    #[arg(long, value_name = "N", value_parser = number, allow_negative_numbers = true)]
    hp: Ratio,
    #[command(flatten)]
    report: Report,
}

#[derive(clap::Args)]
struct Report {
    /// Also give the chance that so many are enough
    #[arg(long, value_name = "N", value_parser = count)]
    within: Option<u64>,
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

impl Until {
    pub fn run(self, out: &mut dyn Write) -> Result<Status, Failure> {
        let goal = format!("rolls until {}", self.until);
        self.report.run(out, &goal, "roll", |table, budget| {
            table.wait(&self.until, self.report.within, budget)
        })
    }
}

impl Kill {
    pub fn run(self, out: &mut dyn Write) -> Result<Status, Failure> {
        let goal = format!("swings to deal {} damage", decimal(&self.hp));
        self.report.run(out, &goal, "swing", |table, budget| {
            table.kill(&self.hp, self.report.within, budget)
        })
    }
}

/// The percentiles and the guarantee, by their keys in JSON.
pub fn percentiles(wait: &Wait) -> [(&'static str, Option<&Ratio>); 4] {
    [("p50", wait.p50()), ("p90", wait.p90()), ("p99", wait.p99()), ("max", wait.max())]
}

pub fn summary(object: &mut json::Object<'_>, wait: &Wait) -> io::Result<()> {
    object.field("mean", wait.mean())?;
    percentiles(wait)
        .into_iter()
        .try_for_each(|(key, rolls)| object.field(key, rolls.map(json::Whole)))
}

impl Report {
    fn run(
        &self,
        out: &mut dyn Write,
        goal: &str,
        noun: &str,
        solve: impl FnOnce(&Table, &Budget) -> oddsmith::Result<WaitCurve>,
    ) -> Result<Status, Failure> {
        let (table, title) = self.input.table()?;
        let curve = watch(self.limit.budget(), |budget| solve(&table, budget))?;
        if !curve.is_complete() && self.format != Format::Text {
            note("there are too many counts to list, so only some are");
        }
        self.plot.draw(|| self.chart(format!("{title}: {goal}"), noun, &curve))?;
        match self.format {
            Format::Text => {
                writeln!(out, "{}: {}\n", printable(&title), printable(goal))?;
                self.text(out, noun, &curve)?;
            }
            Format::Json => json::document(out, |report| {
                report.field("table", table.name())?;
                summary(report, curve.wait())?;
                report.field("ever", curve.ever())?;
                report.field("within", curve.within())?;
                report.field("rolls_complete", curve.is_complete())?;
                report.objects("rolls", curve.points(), |object, point| {
                    object.field("rolls", json::Whole(point.rolls()))?;
                    object.field("chance", point.chance())?;
                    object.field("by", point.by())
                })
            })?,
            Format::Csv => {
                csv::line(out, &[&"rolls", &"chance", &"by"])?;
                for point in curve.points() {
                    csv::line(
                        out,
                        &[point.rolls(), &csv::value(point.chance()), &csv::value(point.by())],
                    )?;
                }
            }
        }
        Ok(Status::Done)
    }

    fn chart(&self, title: String, noun: &str, curve: &WaitCurve) -> Histogram {
        let wait = curve.wait();
        let mut subtitle = match (wait.mean(), wait.max()) {
            _ if is_never(curve) => "That can never happen.".into(),
            (None, _) => format!("It comes at all with a chance of {}.", percent(curve.ever())),
            (Some(mean), None) => format!("Mean {}, with no guarantee.", rounded(mean.value(), 6)),
            (Some(mean), Some(most)) => {
                format!("Mean {}, at most {}.", rounded(mean.value(), 6), whole(most))
            }
        };
        if let Some((rolls, chance)) = self.within.zip(curve.within()) {
            subtitle += &format!(" Within {}: {}.", counted(rolls, noun), percent(chance));
        }
        let marker = |((_, rolls), name): ((&str, Option<&Ratio>), &str)| {
            rolls.map(|rolls| Marker { x: rolls.to_f64(), name: name.into(), figure: whole(rolls) })
        };
        let total = |point: &WaitPoint| (point.rolls().to_f64(), point.by().value());
        // A long run of counts that all but never suffice is left out.
        let skipped = Some(unlikely(curve)).filter(|skipped| 4 * skipped > curve.points().len());
        // Where only some counts are listed, the first is where their even spacing starts.
        let first = usize::from(!curve.is_complete() && curve.points().len() > 1);
        let (before, shown) = curve.points().split_at(skipped.unwrap_or(first));
        Histogram {
            heading: Heading { title, subtitle },
            counted: format!("{noun}s"),
            totals: shown.iter().map(total).collect(),
            start: before.last().map_or((0.0, 0.0), total),
            markers: percentiles(wait)
                .into_iter()
                .zip(&LABELS[..3])
                .filter_map(|(rolls, name)| marker((rolls, name)))
                .collect(),
        }
    }

    fn text(&self, out: &mut dyn Write, noun: &str, curve: &WaitCurve) -> io::Result<()> {
        if is_never(curve) {
            return writeln!(out, "That can never happen.");
        }
        let exactly = |quantity: &Quantity| {
            Some(fraction(quantity))
                .filter(|exact| exact.contains('/'))
                .map_or(String::new(), |exact| format!(" ({exact})"))
        };
        let mut lines = vec![match curve.wait().mean() {
            Some(mean) => ("mean".into(), rounded(mean.value(), 6) + &exactly(mean)),
            None => (
                "mean".into(),
                format!("none: it comes at all with a chance of {}", percent(curve.ever())),
            ),
        }];
        for ((_, rolls), label) in percentiles(curve.wait()).into_iter().zip(LABELS) {
            lines.push((
                label.to_owned(),
                rolls.map_or(if label == "at most" { "no guarantee" } else { "-" }.into(), whole),
            ));
        }
        if let Some((rolls, chance)) = self.within.zip(curve.within()) {
            lines.push((
                format!("within {}", counted(rolls, noun)),
                percent(chance) + &exactly(chance),
            ));
        }
        let width = lines.iter().map(|line| line.0.len()).max().unwrap_or(0);
        lines.iter().try_for_each(|(label, figure)| writeln!(out, "{label:width$}   {figure}"))?;
        writeln!(out)?;
        histogram(out, noun, curve)
    }
}

const LABELS: [&str; 4] = ["50% within", "90% within", "99% within", "at most"];

fn is_never(curve: &WaitCurve) -> bool {
    curve.ever().exact().is_some_and(Ratio::is_zero)
}

/// How many of the first counts suffice in less than 0.01% of the runs that reach the goal.
fn unlikely(curve: &WaitCurve) -> usize {
    let is_unlikely = |point: &&WaitPoint| point.by().value() < 1e-4 * curve.ever().value();
    curve.points().iter().take_while(is_unlikely).count()
}

/// The curve in about a screenful of equal ranges.
fn histogram(out: &mut dyn Write, noun: &str, curve: &WaitCurve) -> io::Result<()> {
    const LINES: usize = 20;
    let points = curve.points();
    let skipped = unlikely(curve);
    let sizes = (0..).flat_map(|power| [1, 2, 5].map(|size| size * 10_usize.pow(power)));
    let size = sizes.into_iter().find(|size| size * LINES >= points.len() - skipped).unwrap_or(1);
    let ranges = points[skipped / size * size..].chunks(size);
    let mut before = (skipped / size * size).checked_sub(1).map(|before| &points[before]);
    let mut lines = Vec::new();
    for range in ranges {
        let last = &range[range.len() - 1];
        let first = before.map_or(range[0].rolls().clone(), |before| before.rolls() + Ratio::ONE);
        let rolls = if first == *last.rolls() {
            whole(&first)
        } else {
            format!("{}-{}", whole(&first), whole(last.rolls()))
        };
        lines.push((
            rolls,
            (last.by().value() - before.map_or(0.0, |before| before.by().value())).max(0.0),
            last.by(),
        ));
        before = Some(last);
    }
    let most = lines.iter().map(|line| line.1).fold(f64::MIN_POSITIVE, f64::max);
    let mut columns = Columns::new(&[&format!(">{noun}s"), ">chance", ">by then", ""]);
    for (rolls, chance, by) in lines {
        columns.row([rolls, format!("{:.2}%", 100.0 * chance), percent(by), bar(chance / most)]);
    }
    columns.write(out)
}
