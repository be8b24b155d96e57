//! `audit`: whether logged rolls fit a table.

use std::fs::File;
use std::io::{self, Read, Write};
use std::path::PathBuf;

use oddsmith::{
    Audit as Report, AuditOptions, AuditedOutcome, Budget, Ratio, SheetOptions, Verdict,
};

use super::input::{Input, SheetFlags, column};
use crate::escape::printable;
use crate::failure::{Failure, Status};
use crate::flags::{Format, count, number};
use crate::output::text::{Columns, counted, grouped, rounded};
use crate::output::{csv, json, note};
use crate::plot::{Axis, Bar, Bars, Heading, PlotFlag, Unit};
use crate::progress::watch;

/// Test whether logged rolls fit a table; exit 1 if they differ
#[derive(clap::Args)]
#[command(
    after_help = "The flags for sheets are for FILE, or for LOG if FILE is TOML.\n\nExamples:\n  oddsmith roll example:dota --times 1000 --format csv | oddsmith audit example:dota -\n  oddsmith audit combat.toml swings.csv --buff behind --alpha 0.1%\n  oddsmith audit drops.xlsx totals.csv --rolls 5000"
)]
pub struct Audit {
    /// The greatest share of honest logs that may be accused
    #[arg(long, value_name = "CHANCE", value_parser = number, default_value = "0.01")]
    alpha: Ratio,
    /// The number of rolls, if the log has only totals or leaves out the rolls of nothing
    #[arg(long, value_name = "N", value_parser = count)]
    rolls: Option<u64>,
    /// How to write the result
    #[arg(long, value_enum, default_value_t)]
    format: Format,
    #[command(flatten)]
    plot: PlotFlag,
    #[command(flatten)]
    input: Input,
    /// A sheet with `outcome`, and optionally `roll`, `player`, `count` and `times`; - is standard input
    #[arg(help_heading = None)]
    log: PathBuf,
    /// Like --sheet, for the log
    #[arg(long, value_name = "NAME", help_heading = "Sheets")]
    log_sheet: Option<String>,
    /// Like --column, for the log
    #[arg(long, value_name = "KEY=HEADER", value_parser = column, help_heading = "Sheets")]
    log_column: Vec<(String, String)>,
    /// Like --encoding, for the log
    #[arg(long, value_name = "NAME", help_heading = "Sheets")]
    log_encoding: Option<String>,
}

impl Audit {
    pub fn run(mut self, out: &mut dyn Write) -> Result<Status, Failure> {
        let file = self.input.file.to_string_lossy().to_lowercase();
        let is_toml = file.starts_with("example:") || file.ends_with(".toml");
        let flags =
            if is_toml { std::mem::take(&mut self.input.sheet) } else { SheetFlags::default() };
        let (table, title) = self.input.table()?;
        let options = AuditOptions::new()
            .alpha(self.alpha.to_f64())
            .sheet_options(self.for_log(flags.options()));
        let options = self.rolls.into_iter().fold(options, AuditOptions::rolls);
        let (name, log) = self.open()?;
        let report = watch(Budget::default(), |budget| table.audit(&name, log, &options, budget))?;
        report.spelled_notes(&crate::flags::flag).iter().for_each(note);
        self.plot.draw(|| chart(&title, &report))?;
        let written = match self.format {
            Format::Text => self.text(out, &title, &report),
            Format::Json => json::document(out, |all| self.json(all, table.name(), &report)),
            Format::Csv => as_csv(out, &report),
        };
        Status::of(report.verdict() == Verdict::Differs).after(written)
    }

    fn for_log(&self, mut options: SheetOptions) -> SheetOptions {
        options = self.log_sheet.as_deref().into_iter().fold(options, SheetOptions::sheet);
        options = self.log_encoding.as_deref().into_iter().fold(options, SheetOptions::encoding);
        self.log_column.iter().fold(options, |options, (key, header)| options.column(key, header))
    }

    fn open(&self) -> Result<(String, Box<dyn Read>), Failure> {
        if self.log.as_os_str() == "-" {
            return Ok(("standard input".into(), Box::new(io::stdin().lock())));
        }
        let file =
            File::open(&self.log).map_err(|error| Failure::file("read", &self.log, &error))?;
        Ok((self.log.display().to_string(), Box::new(file)))
    }

    fn text(&self, out: &mut dyn Write, title: &str, report: &Report) -> io::Result<()> {
        const MOST_REASONS: usize = 20;
        writeln!(out, "{}: {}\n", printable(title), counted(report.rolls(), "roll"))?;
        let mut columns = Columns::new(&["outcome", ">observed", ">expected", ">off by", ""]);
        for outcome in listed(report) {
            let (observed, expected) = (outcome.observed() as f64, outcome.expected());
            let off_by = (expected > 0.0).then(|| match observed / expected {
                times if times >= 3.0 => format!("x{}", rounded(times, 2)),
                times => format!("{:+.1}%", (times - 1.0) * 100.0),
            });
            columns.row([
                label(outcome),
                &grouped(outcome.observed()),
                &rounded(expected, 4),
                &off_by.unwrap_or_default(),
                match outcome.is_off() {
                    true if expected == 0.0 => "impossible",
                    true => "off",
                    false => "",
                },
            ]);
        }
        columns.write(out)?;
        let degrees = counted(report.degrees_of_freedom(), "degree");
        let p = match report.p_value() {
            p if p < 1e-300 => "p < 1e-300".into(),
            p => format!("p = {}", rounded(p, 3)),
        };
        let figures = match report.degrees_of_freedom() {
            0 => p,
            _ => format!("chi-square {:.2} on {degrees} of freedom, {p}", report.chi_square()),
        };
        let alpha = rounded(self.alpha.to_f64(), 6);
        let summary = match report.verdict() {
            Verdict::Differs if report.impossible() > 0 => counted(report.impossible(), "impossible roll"),
            Verdict::TooFew => "the log is too short to tell; some outcome must be expected 5 times, and 5 times not".into(),
            _ => format!("{figures} (alpha {alpha})"),
        };
        writeln!(out, "\n{}: {summary}", report.verdict().name())?;
        let reasons = report.reasons();
        reasons
            .iter()
            .take(MOST_REASONS)
            .try_for_each(|reason| writeln!(out, "- {}", printable(reason)))?;
        match reasons.len().saturating_sub(MOST_REASONS) {
            0 => Ok(()),
            more => writeln!(out, "- and {} more, which --format json lists", grouped(more)),
        }
    }

    fn json(&self, all: &mut json::Object<'_>, table: &str, report: &Report) -> io::Result<()> {
        let figures = |object: &mut json::Object<'_>, outcome: &AuditedOutcome| {
            object.field("observed", json::Whole(outcome.observed()))?;
            object.field("expected", outcome.expected())?;
            object.field("off", outcome.is_off())
        };
        all.field("table", table)?;
        all.field("verdict", report.verdict().name())?;
        all.field("rolls", json::Whole(report.rolls()))?;
        all.field("chi_square", report.chi_square())?;
        all.field("degrees_of_freedom", report.degrees_of_freedom())?;
        all.field("p_value", report.p_value())?;
        all.field("alpha", self.alpha.to_f64())?;
        all.field("impossible", json::Whole(report.impossible()))?;
        all.objects("outcomes", report.outcomes(), |object, outcome| {
            object.field("outcome", outcome.name())?;
            figures(object, outcome)
        })?;
        match report.nothing() {
            Some(nothing) => all.object("nothing", |object| figures(object, nothing))?,
            None => all.field("nothing", None::<bool>)?,
        }
        all.values("reasons", report.reasons())
    }
}

fn listed(report: &Report) -> impl Iterator<Item = &AuditedOutcome> {
    report.outcomes().iter().chain(report.nothing())
}

fn label(outcome: &AuditedOutcome) -> &str {
    if outcome.name().is_empty() { "(nothing)" } else { outcome.name() }
}

fn chart(title: &str, report: &Report) -> Bars {
    let bar = |outcome: &AuditedOutcome| {
        let mark = if outcome.is_off() { " (off)" } else { "" };
        let observed = (outcome.observed() as f64, grouped(outcome.observed()) + mark);
        Bar::new(label(outcome), [(outcome.expected(), rounded(outcome.expected(), 4)), observed])
    };
    let subtitle =
        format!("Verdict on {}: {}.", counted(report.rolls(), "roll"), report.verdict().name());
    Bars {
        heading: Heading { title: title.into(), subtitle },
        axis: Axis::new("times in the log", Unit::Number),
        series: vec!["expected".into(), "observed".into()],
        rows: listed(report).map(bar).collect(),
    }
}

fn as_csv(out: &mut dyn Write, report: &Report) -> io::Result<()> {
    writeln!(out, "outcome,observed,expected,off,verdict")?;
    listed(report).try_for_each(|outcome| {
        let (name, verdict) = (csv::text(outcome.name()), report.verdict().name());
        csv::line(
            out,
            &[&name, &outcome.observed(), &outcome.expected(), &outcome.is_off(), &verdict],
        )
    })
}
