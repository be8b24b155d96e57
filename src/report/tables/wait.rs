//! The rolls that a goal or a kill takes.

use std::io::{self, Write};

use serde::Serialize;

use super::figures::read;
use crate::analysis::{Wait, WaitCurve, WaitPoint};
use crate::error::Result;
use crate::markov::Wanted;
use crate::number::{Percent, Quantity, Ratio};
use crate::report::answer::{Answer, Report};
use crate::report::json::{self, list, object, quantity};
use crate::report::labels::Labels;
use crate::report::plot::{Captions, Heading, Histogram, Marker};
use crate::report::text::{
    Columns, bar, counted, decimal, exactly, grouped, heading, is_zero, probability, rounded, whole,
};
use crate::report::words::Aim;
use crate::report::{Choices, Context, Source, csv};
use crate::table::Table;

/// How many rolls a goal takes.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct WaitQuestion {
    /// The goal: a formula in which `got(OUTCOME)` counts over all rolls so far.
    pub until: String,
    /// Also asks for the chance that so many rolls are enough.
    pub within: Option<u64>,
    /// The percentiles to show, such as `"99.9"`. Without any they are 50, 90 and 99.
    pub percentiles: Vec<String>,
}

/// How many swings a kill takes.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct KillQuestion {
    /// The target's hit points.
    pub hp: String,
    /// Also asks for the chance that so many swings are enough.
    pub within: Option<u64>,
    /// The percentiles to show, such as `"99.9"`. Without any they are 50, 90 and 99.
    pub percentiles: Vec<String>,
}

impl WaitQuestion {
    /// Finds the wait on the chosen table.
    ///
    /// # Errors
    /// If the choices do not fit the file, and as for [`Table::wait`](crate::Table::wait).
    pub fn ask(&self, source: &Source, choices: &Choices, context: &Context) -> Result<Report> {
        let aim = Aim::Goal(self.until.clone());
        ask(aim, self.within, &self.percentiles, (source, choices, context))
    }
}

impl KillQuestion {
    /// Finds the swings of the chosen table.
    ///
    /// # Errors
    /// If the choices do not fit the file, and as for [`Table::kill`](crate::Table::kill).
    pub fn ask(&self, source: &Source, choices: &Choices, context: &Context) -> Result<Report> {
        let (hp, _) = read("hp", &self.hp)?;
        ask(Aim::Kill(hp), self.within, &self.percentiles, (source, choices, context))
    }
}

fn ask(
    aim: Aim,
    within: Option<u64>,
    percentiles: &[String],
    (source, choices, context): (&Source, &Choices, &Context),
) -> Result<Report> {
    let (table, title) = choices.table(source, context)?;
    let percents = Percent::list(percentiles, &[50, 90, 99])?;
    let wanted = Wanted { percents: &percents, ..Wanted::curve(within) };
    let (curve, end) = match &aim {
        Aim::Goal(goal) => {
            (table.wait_for(goal, wanted, &context.budget)?, format!("until {goal}"))
        }
        Aim::Kill(hp) => (
            table.kill_for(hp, wanted, &context.budget)?,
            format!("to deal {} damage", decimal(hp)),
        ),
    };
    let (title, subject) = (format!("{title}: {}s {end}", aim.noun()), choices.subject(&table));
    let context = context.clone();
    Ok(Report::of(Waited { table, title, subject, aim, within, percents, curve, context }))
}

/// The percentiles and the guarantee.
pub fn percentiles(wait: &Wait) -> [Option<&Ratio>; 4] {
    [wait.p50(), wait.p90(), wait.p99(), wait.max()]
}

pub fn summary(wait: &Wait) -> impl Serialize {
    let [p50, p90, p99, max] = percentiles(wait).map(|rolls| rolls.map(json::whole));
    object! { mean: wait.mean().map(quantity), p50, p90, p99, max }
}

struct Waited {
    table: Table,
    title: String,
    /// The table and its scenario, for the picture's title.
    subject: String,
    aim: Aim,
    within: Option<u64>,
    percents: Vec<Percent>,
    curve: WaitCurve,
    context: Context,
}

impl Waited {
    fn percentiles(&self) -> impl Iterator<Item = (&Percent, Option<&Ratio>)> {
        self.percents.iter().zip(self.curve.percentiles().iter().map(Option::as_ref))
    }

    fn listed(&self) -> &[WaitPoint] {
        if !self.curve.is_complete() {
            self.context.note("there are too many counts to list, so only some are");
        }
        self.curve.points()
    }
}

impl Answer for Waited {
    fn text(&mut self, out: &mut dyn Write) -> io::Result<()> {
        let (curve, noun) = (&self.curve, self.aim.noun());
        heading(out, &self.title)?;
        if is_zero(curve.ever()) {
            return writeln!(out, "That can never happen.");
        }
        let mean = match curve.wait().mean() {
            Some(mean) => rounded(mean, 6) + &exactly(mean),
            None => format!("none: it comes at all with a chance of {}", probability(curve.ever())),
        };
        let mut lines = vec![("mean".to_owned(), mean)];
        for (percent, rolls) in self.percentiles() {
            let none = match curve.wait().mean() {
                _ if *percent.share() == Ratio::ONE => "no guarantee",
                // A goal that is sure to come has every percentile.
                Some(_) => "too far to find",
                None => "-",
            };
            lines.push((format!("{percent}% within"), rolls.map_or(none.into(), whole)));
        }
        lines.push(("at most".into(), curve.wait().max().map_or("no guarantee".into(), whole)));
        if let Some((rolls, chance)) = self.within.zip(curve.within()) {
            let label = format!("within {}", counted(rolls, noun));
            lines.push((label, probability(chance) + &exactly(chance)));
        }
        let width = lines.iter().map(|line| line.0.len()).max().unwrap_or(0);
        lines.iter().try_for_each(|(label, figure)| writeln!(out, "{label:width$}   {figure}"))?;
        writeln!(out)?;
        histogram(out, noun, curve)
    }

    fn json(&mut self, out: &mut dyn Write) -> io::Result<()> {
        let labels = Labels::of(&self.table);
        let all = object! {
            table: self.table.name(),
            #[serde(flatten)] wait: summary(self.curve.wait()),
            ever: quantity(self.curve.ever()),
            within: self.curve.within().map(quantity),
            rolls_complete: self.curve.is_complete(),
            rolls: list(self.listed(), |point| object! {
                rolls: json::whole(point.rolls()),
                chance: quantity(point.chance()),
                by: quantity(point.by()),
            }),
            #[serde(flatten)] label: labels.table_key(),
            percentiles: list(self.percentiles(), |(percent, rolls)| {
                json::percentile(percent, rolls.cloned().map(Quantity::from).as_ref())
            }),
        };
        json::line(out, all)
    }

    fn csv(&mut self, out: &mut dyn Write) -> io::Result<()> {
        writeln!(out, "rolls,chance,by")?;
        self.listed().iter().try_for_each(|point| {
            let [chance, by] = [point.chance(), point.by()].map(csv::value);
            writeln!(out, "{},{chance},{by}", point.rolls())
        })
    }

    fn svg(&mut self, captions: &Captions) -> Result<String> {
        let (curve, noun) = (&self.curve, self.aim.noun());
        let wait = curve.wait();
        let mut subtitle = match (wait.mean(), wait.max()) {
            _ if is_zero(curve.ever()) => "That can never happen.".into(),
            (None, _) => format!("It comes at all with a chance of {}.", probability(curve.ever())),
            (Some(mean), None) => format!("Mean {}, with no guarantee.", rounded(mean, 6)),
            (Some(mean), Some(most)) => {
                format!("Mean {}, at most {}.", rounded(mean, 6), whole(most))
            }
        };
        let mut asked = None;
        if let Some((rolls, chance)) = self.within.zip(curve.within()) {
            let (count, figure) = (captions.counted(&grouped(rolls), noun), probability(chance));
            subtitle += &format!(" Within {count}: {figure}.");
            // One that lies far beyond the columns would squeeze them.
            let end = curve.points().last().map_or(0.0, |last| last.rolls().to_f64());
            let marker = Marker {
                x: rolls as f64,
                name: format!("{figure} within"),
                figure: grouped(rolls),
            };
            asked = (marker.x <= 3.0 * end).then_some(marker);
        }
        let rolls = captions.plural(noun);
        let title = format!(
            "{}: {rolls} {}",
            self.subject,
            self.aim.words(&Labels::of(&self.table), &rolls)
        );
        let marker = |(percent, rolls): (&Percent, Option<&Ratio>)| {
            rolls.map(|rolls| Marker {
                x: rolls.to_f64(),
                name: format!("{percent}% within"),
                figure: whole(rolls),
            })
        };
        let total = |point: &WaitPoint| (point.rolls().to_f64(), point.by().value());
        // A long run of counts that all but never suffice is left out.
        let skipped = Some(unlikely(curve)).filter(|skipped| 4 * skipped > curve.points().len());
        // Where only some counts are listed, the first is where their even spacing starts.
        let first = usize::from(!curve.is_complete() && curve.points().len() > 1);
        let (before, shown) = curve.points().split_at(skipped.unwrap_or(first));
        let chart = Histogram {
            heading: Heading { title, subtitle },
            counted: rolls,
            totals: shown.iter().map(total).collect(),
            start: before.last().map_or((0.0, 0.0), total),
            markers: asked.into_iter().chain(self.percentiles().filter_map(marker)).collect(),
        };
        Ok(chart.svg(captions))
    }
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
        let chance = last.by().value() - before.map_or(0.0, |before| before.by().value());
        lines.push((rolls, chance.max(0.0), last.by()));
        before = Some(last);
    }
    let most = lines.iter().map(|line| line.1).fold(f64::MIN_POSITIVE, f64::max);
    let mut columns = Columns::new(&[&*format!(">{noun}s"), ">chance", ">by then", ""]);
    for (rolls, chance, by) in lines {
        columns.row([
            rolls,
            format!("{:.2}%", 100.0 * chance),
            probability(by),
            bar(chance / most),
        ]);
    }
    columns.write(out)
}
