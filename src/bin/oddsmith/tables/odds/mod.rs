//! `odds`: each outcome's chance, mean count and wait.

mod chart;
mod text;
mod why;

use std::io::{self, Write};

use oddsmith::{Odds, Quantity, Ratio, Table, Wait};

use super::input::{Input, Limit};
use super::wait::{percentiles, summary};
use crate::failure::{Failure, Status};
use crate::flags::{Format, count};
use crate::output::text::rounded;
use crate::output::{csv, json};
use crate::plot::PlotFlag;
use crate::progress::watch;
use why::Why;

/// Show each outcome's exact chance, mean count and wait
#[derive(clap::Args)]
#[command(after_help = "Examples:
  oddsmith odds example:attack --buff evasion --plot attack.svg
  oddsmith odds example:genshin --since five_star=63
  oddsmith odds example:runescape --why shield_half
  oddsmith odds drops.xlsx --table goblin --format csv")]
pub struct Command {
    /// List the likeliest paths to this outcome
    #[arg(long, value_name = "OUTCOME")]
    why: Option<String>,
    /// The most paths to list
    #[arg(long, value_name = "N", value_parser = count, default_value = "10", requires = "why")]
    paths: u64,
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

impl Command {
    pub fn run(self, out: &mut dyn Write) -> Result<Status, Failure> {
        let (table, title) = self.input.table()?;
        let most = usize::try_from(self.paths).unwrap_or(usize::MAX);
        let (paths, odds) = watch(self.limit.budget(), |budget| {
            let paths = self.why.as_ref().map(|outcome| table.paths(outcome, most, budget));
            Ok::<_, oddsmith::Error>((paths.transpose()?, table.odds(budget)?))
        })?;
        let outcome = self.why.as_ref().and_then(|outcome| odds.outcome(outcome));
        let why = outcome.zip(paths).map(|(outcome, paths)| Why {
            outcome,
            paths,
            has_memory: table.has_memory(),
        });
        self.plot.draw(|| {
            why.as_ref()
                .map_or_else(|| chart::chart(&table, &title, &odds), |why| why.chart(&title))
        })?;
        match (self.format, &why) {
            (Format::Text, None) => text::text(out, &table, &title, &odds)?,
            (Format::Text, Some(why)) => why.text(out, &title)?,
            (Format::Csv, None) => sheet(out, &odds)?,
            (Format::Csv, Some(why)) => why.sheet(out)?,
            (Format::Json, _) => json::document(out, |report| {
                fields(report, &table, &odds)?;
                why.iter().try_for_each(|why| why.fields(report))
            })?,
        }
        Ok(Status::Done)
    }
}

pub fn is_zero(quantity: &Quantity) -> bool {
    quantity.exact().is_some_and(Ratio::is_zero)
}

fn one_in(chance: &Quantity) -> String {
    match 1.0 / chance.value() {
        _ if is_zero(chance) => "-".into(),
        times if times.is_finite() => rounded(times, 3),
        _ => ">1e300".into(),
    }
}

fn means(odds: &Odds) -> impl Iterator<Item = String> {
    [("damage", odds.damage()), ("value", odds.value())]
        .into_iter()
        .filter(|(_, mean)| !is_zero(mean))
        .map(|(name, mean)| format!("Mean {name}: {} a roll.", rounded(mean.value(), 6)))
}

fn fields(report: &mut json::Object<'_>, table: &Table, odds: &Odds) -> io::Result<()> {
    report.field("table", table.name())?;
    report.objects("outcomes", odds.outcomes(), |object, outcome| {
        object.field("outcome", outcome.outcome())?;
        object.field("chance", outcome.chance())?;
        object.field("next", outcome.next())?;
        object.field("expected", outcome.expected())?;
        match outcome.wait() {
            Some(wait) => object.object("wait", |object| summary(object, wait)),
            None => object.field("wait", None::<bool>),
        }
    })?;
    report.field("nothing", odds.nothing())?;
    report.field("damage", odds.damage())?;
    report.field("value", odds.value())?;
    report.objects("pushed_off", odds.pushed_off(), |object, pushed| {
        object.field("table", pushed.table())?;
        object.field("row", pushed.row())?;
        object.field("asked", pushed.asked())?;
        object.field("left", pushed.left())
    })
}

fn sheet(out: &mut dyn Write, odds: &Odds) -> io::Result<()> {
    // The fraction is split in two, since a spreadsheet would turn 1/8 into a date.
    writeln!(
        out,
        "outcome,chance,numerator,denominator,next,expected,wait_mean,wait_p50,wait_p90,wait_p99,wait_max"
    )?;
    for outcome in odds.outcomes() {
        let (exact, wait) = (outcome.chance().exact(), outcome.wait());
        let mut cells =
            vec![csv::text(outcome.outcome()).into_owned(), csv::value(outcome.chance())];
        cells.extend(
            [exact.map(Ratio::numerator), exact.map(Ratio::denominator)].map(csv::optional),
        );
        cells.extend([outcome.next(), outcome.expected()].map(csv::value));
        cells.push(csv::optional(wait.and_then(Wait::mean).map(csv::value)));
        cells.extend(wait.into_iter().flat_map(percentiles).map(|(_, rolls)| csv::optional(rolls)));
        cells.resize(11, String::new());
        writeln!(out, "{}", cells.join(","))?;
    }
    Ok(())
}
