//! `wait` and `kill`: the rolls that a goal takes.

use std::io::{self, Write};

use oddsmith::{Budget, Quantity, Ratio, Table, Wait, WaitCurve};

use super::input::{Input, Limit};
use crate::escape::printable;
use crate::failure::{Failure, Status};
use crate::flags::{Format, count, number};
use crate::output::text::{Columns, bar, counted, decimal, fraction, percent, rounded, whole};
use crate::output::{csv, json, note};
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

    fn text(&self, out: &mut dyn Write, noun: &str, curve: &WaitCurve) -> io::Result<()> {
        if curve.ever().exact().is_some_and(Ratio::is_zero) {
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
        for ((_, rolls), label) in percentiles(curve.wait()).into_iter().zip([
            "50% within",
            "90% within",
            "99% within",
            "at most",
        ]) {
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

/// The curve in about a screenful of equal ranges.
fn histogram(out: &mut dyn Write, noun: &str, curve: &WaitCurve) -> io::Result<()> {
    const LINES: usize = 20;
    let points = curve.points();
    let skipped =
        points.iter().take_while(|point| point.by().value() < 1e-4 * curve.ever().value()).count();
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
