//! `odds`: each outcome's chance, mean count and wait.

use std::io::{self, Write};

use oddsmith::{Odds, OutcomeOdds, PushedOff, Quantity, Ratio, Table, Wait};

use super::input::{Input, Limit};
use super::wait::{percentiles, summary};
use crate::escape::printable;
use crate::failure::{Failure, Status};
use crate::flags::Format;
use crate::output::text::{Columns, bar, fraction, percent, rounded};
use crate::output::{csv, json};
use crate::plot::{Axis, Bar, Bars, Heading, PlotFlag, Unit};
use crate::progress::watch;

/// Show each outcome's exact chance, mean count and wait
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  oddsmith odds example:attack --buff evasion\n  oddsmith odds example:genshin --since five_star=63\n  oddsmith odds drops.xlsx --table goblin --format csv"
)]
pub struct Command {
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
        let odds = watch(self.limit.budget(), |budget| table.odds(budget))?;
        self.plot.draw(|| chart(&table, &title, &odds))?;
        match self.format {
            Format::Text => text(out, &table, &title, &odds)?,
            Format::Json => json::document(out, |report| fields(report, &table, &odds))?,
            Format::Csv => sheet(out, &odds)?,
        }
        Ok(Status::Done)
    }
}

fn is_zero(quantity: &Quantity) -> bool {
    quantity.exact().is_some_and(Ratio::is_zero)
}

fn one_in(chance: &Quantity) -> String {
    match 1.0 / chance.value() {
        _ if is_zero(chance) => "-".into(),
        times if times.is_finite() => rounded(times, 3),
        _ => ">1e300".into(),
    }
}

fn remark(pushed: &PushedOff) -> String {
    let points = |chance: f64| rounded(100.0 * chance, 4);
    match pushed.asked().map(Ratio::to_f64) {
        None => "pushed off the table".into(),
        Some(asked) if is_zero(pushed.left()) => {
            format!("asks for {}%: pushed off the table", points(asked))
        }
        Some(asked) => {
            let lost = points(asked - pushed.left().value());
            format!(
                "asks for {}%: {lost} point{} pushed off",
                points(asked),
                if lost == "1" { "" } else { "s" }
            )
        }
    }
}

fn text(out: &mut dyn Write, table: &Table, title: &str, odds: &Odds) -> io::Result<()> {
    writeln!(out, "{}\n", printable(title))?;
    let has_memory = table.has_memory();
    let has_counts = odds.outcomes().iter().any(|outcome| outcome.expected() != outcome.chance());
    // A remark stands beside its outcome if that is a row of this table, and else below.
    let mut beside = std::collections::HashMap::new();
    let mut below = Vec::new();
    let names: std::collections::HashSet<_> =
        odds.outcomes().iter().map(OutcomeOdds::outcome).collect();
    for pushed in odds.pushed_off() {
        if pushed.table() == table.name()
            && names.contains(pushed.row())
            && !beside.contains_key(pushed.row())
        {
            beside.insert(pushed.row(), remark(pushed));
        } else {
            below.push(pushed);
        }
    }
    let mut columns = Columns::new(&[
        "outcome",
        ">chance",
        ">exact",
        ">1 in",
        ">mean count",
        ">next roll",
        ">mean wait",
        ">50%",
        ">90%",
        ">99%",
        ">at most",
        "",
        "",
    ]);
    let start = |name: &str, chance: &Quantity| {
        vec![name.to_owned(), percent(chance), fraction(chance), one_in(chance)]
    };
    for outcome in odds.outcomes() {
        let mut cells = start(outcome.outcome(), outcome.chance());
        cells.push(if has_counts { rounded(outcome.expected().value(), 4) } else { String::new() });
        cells.push(if has_memory { percent(outcome.next()) } else { String::new() });
        if let Some(wait) = outcome.wait().filter(|_| has_memory) {
            cells.push(wait.mean().map_or("-".into(), |mean| rounded(mean.value(), 4)));
            cells.extend(
                percentiles(wait)
                    .map(|(_, rolls)| rolls.map_or("-".into(), crate::output::text::whole)),
            );
        }
        cells.resize(11, String::new());
        cells.push(bar(outcome.chance().value()));
        let never = || {
            if is_zero(outcome.chance()) && is_zero(outcome.next()) && !has_memory {
                "never comes up".into()
            } else {
                String::new()
            }
        };
        cells.push(beside.remove(outcome.outcome()).unwrap_or_else(never));
        columns.row(cells);
    }
    if !is_zero(odds.nothing()) {
        let mut cells = start("(nothing)", odds.nothing());
        cells.resize(11, String::new());
        let (low, high) = (odds.nothing().low(), odds.nothing().high().unwrap_or(1.0));
        let is_loose = high - low > 1e-9;
        let bounds = format!(
            "only known to be from {}% to {}%",
            rounded(100.0 * low, 4),
            rounded(100.0 * high, 4)
        );
        columns.row(
            cells
                .into_iter()
                .chain([bar(odds.nothing().value())])
                .chain(is_loose.then_some(bounds)),
        );
    }
    columns.write(out)?;
    let mut notes = Vec::new();
    for pushed in below {
        let row = if pushed.row().is_empty() {
            "an empty row".into()
        } else {
            format!("`{}`", pushed.row())
        };
        let is = if pushed.asked().is_none() { "is " } else { "" };
        notes.push(format!("In table `{}`, {row} {is}{}.", pushed.table(), remark(pushed)));
    }
    notes.extend(means(odds));
    if has_memory {
        notes.push(
            "Chances are long-run averages. Waits count rolls from now, up to the first success."
                .into(),
        );
    }
    if !notes.is_empty() {
        writeln!(out)?;
    }
    notes.iter().try_for_each(|note| writeln!(out, "{}", printable(note)))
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

fn chart(table: &Table, title: &str, odds: &Odds) -> Bars {
    let cell = |chance: &Quantity| {
        let is_rare = chance.value() < 0.01 && !is_zero(chance);
        let rarity = if is_rare { format!(" (1 in {})", one_in(chance)) } else { String::new() };
        (chance.value(), percent(chance) + &rarity)
    };
    let series: &[&str] =
        if table.has_memory() { &["in the long run", "on the next roll"] } else { &[""] };
    let bar = |outcome: &OutcomeOdds| {
        let chances = [outcome.chance(), outcome.next()].into_iter().take(series.len());
        Bar::new(outcome.outcome(), chances.map(cell))
    };
    let nothing = Bar { is_muted: true, ..Bar::new("(nothing)", [cell(odds.nothing())]) };
    let nothing = (!is_zero(odds.nothing())).then_some(nothing);
    Bars {
        heading: Heading {
            title: title.into(),
            subtitle: means(odds).collect::<Vec<_>>().join(" "),
        },
        axis: Axis::new("chance of at least one in a roll", Unit::Percent),
        series: series.iter().map(ToString::to_string).collect(),
        rows: odds.outcomes().iter().map(bar).chain(nothing).collect(),
    }
}

fn means(odds: &Odds) -> impl Iterator<Item = String> {
    [("damage", odds.damage()), ("value", odds.value())]
        .into_iter()
        .filter(|(_, mean)| !is_zero(mean))
        .map(|(name, mean)| format!("Mean {name}: {} a roll.", rounded(mean.value(), 6)))
}
