//! `check`: mistakes and surprises in a file.

use std::io::{self, Write};

use oddsmith::{Check as Report, Finding, Place};

use super::input::{Input, Limit};
use crate::escape::printable;
use crate::failure::{Failure, Status};
use crate::flags::Format;
use crate::output::text::counted;
use crate::output::{csv, json, note};
use crate::progress::watch;

/// Find mistakes and surprises in the tables and the duel; exit 1 if there are any
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  oddsmith check example:chest\n  oddsmith check drops.xlsx --allow gap --allow unreached\n  oddsmith check combat.toml --set crit=60% --format json"
)]
pub struct Check {
    /// Accept the findings of this name, as `allow = ["NAME"]` does in a TOML file
    #[arg(long, value_name = "NAME", value_delimiter = ',')]
    allow: Vec<String>,
    /// How to write the result
    #[arg(long, value_enum, default_value_t)]
    format: Format,
    #[command(flatten)]
    limit: Limit,
    #[command(flatten)]
    input: Input,
}

impl Check {
    pub fn run(self, out: &mut dyn Write) -> Result<Status, Failure> {
        let document = self.input.sheet.load(&self.input.file)?;
        if self.input.scenario.gives_memory() {
            note(
                "check judges every memory that a table can reach, so it needs no --since or --state",
            );
        }
        let scenario = self.input.scenario.scenario(document.rules())?;
        let allow: Vec<&str> = self.allow.iter().map(String::as_str).collect();
        let report =
            watch(self.limit.budget(), |budget| document.check(&scenario, &allow, budget))?;
        report.spelled_notes(&crate::flags::flag).iter().for_each(note);
        let written = match self.format {
            Format::Text => text(out, &self.input.file.to_string_lossy(), &report),
            Format::Json => as_json(out, &report),
            Format::Csv => as_csv(out, &report),
        };
        Status::of(!report.findings().is_empty()).after(written)
    }
}

fn text(out: &mut dyn Write, file: &str, report: &Report) -> io::Result<()> {
    const SHOWN: usize = 200;
    let findings = report.findings();
    for finding in findings.iter().take(SHOWN) {
        writeln!(out, "{finding}\n   = if it is meant, {}\n", acceptance(finding))?;
    }
    let mut summary = match findings.len() {
        0 => "no findings".into(),
        many if many > SHOWN => {
            format!(
                "{}; the first {SHOWN} are shown, and --format csv lists all",
                counted(many, "finding")
            )
        }
        few => counted(few, "finding"),
    };
    if report.accepted() > 0 {
        summary += &format!(" ({} allowed)", report.accepted());
    }
    writeln!(out, "{}: {summary}", printable(file))
}

fn acceptance(finding: &Finding) -> String {
    let name = finding.name();
    if finding.place().is_some_and(|place| place.cell().is_some()) {
        return format!("pass --allow {name}");
    }
    let spot = match (finding.table(), finding.outcome()) {
        (None, _) => "at the top of the file",
        (Some(_), None) => "to the table",
        (Some(_), Some(_)) => "to the row or its table",
    };
    format!("add allow = [\"{name}\"] {spot}")
}

fn as_json(out: &mut dyn Write, report: &Report) -> io::Result<()> {
    json::document(out, |all| {
        all.objects("findings", report.findings(), |object, finding| {
            let place = finding.place();
            object.field("name", finding.name())?;
            object.field("table", finding.table())?;
            object.field("outcome", finding.outcome())?;
            object.field("buff", finding.buff())?;
            object.field("message", finding.message())?;
            object.field("hint", finding.hint())?;
            object.field("accept", acceptance(finding))?;
            object.field("place", place.map(Place::to_string))?;
            object.field("file", place.and_then(Place::file))?;
            object.field("line", place.map(Place::line))?;
            object.field("column", place.map(Place::column))
        })?;
        all.field("allowed", report.accepted())?;
        all.values("notes", &report.spelled_notes(&crate::flags::flag))
    })
}

fn as_csv(out: &mut dyn Write, report: &Report) -> io::Result<()> {
    writeln!(out, "name,table,outcome,buff,place,message,hint")?;
    report.findings().iter().try_for_each(|finding| {
        let place = csv::optional(finding.place());
        let [table, outcome, buff] = [finding.table(), finding.outcome(), finding.buff()]
            .map(|name| csv::text(name.unwrap_or_default()));
        let [place, message, hint] = [&place, finding.message(), finding.hint()].map(csv::text);
        csv::line(out, &[&finding.name(), &table, &outcome, &buff, &place, &message, &hint])
    })
}
