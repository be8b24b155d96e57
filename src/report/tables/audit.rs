//! Whether logged rolls fit a table.

use std::borrow::Cow;
use std::io::{self, Read, Write};

use serde::Serialize;

use crate::analysis::{Audit, AuditedOutcome, Verdict};
use crate::error::Result;
use crate::escape::printable;
use crate::load::{AuditOptions, SheetOptions};
use crate::message::setting;
use crate::number::Wide;
use crate::report::answer::{Answer, Report};
use crate::report::json::{self, finite, list, object};
use crate::report::labels::Labels;
use crate::report::plot::{Axis, Bar, Bars, Captions, Heading, Unit};
use crate::report::text::{Columns, counted, grouped, heading, rounded};
use crate::report::{Choices, Context, Source, csv};
use crate::table::Table;

/// Whether logged rolls fit a table.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct AuditQuestion {
    /// The greatest share of honest logs that may be accused, if not 0.01.
    pub alpha: Option<f64>,
    /// The number of rolls, if the log has only totals or leaves out the rolls of nothing.
    pub rolls: Option<u64>,
    /// How to read the log.
    pub sheet: SheetOptions,
}

impl AuditQuestion {
    /// Tests a log, which messages call `name`, against the chosen table.
    ///
    /// # Errors
    /// If the choices do not fit the file, and as for [`Table::audit`](crate::Table::audit). A log
    /// that differs is no error.
    pub fn ask(
        &self,
        source: &Source,
        choices: &Choices,
        name: &str,
        log: impl Read,
        context: &Context,
    ) -> Result<Report> {
        let ((table, title), alpha) = (choices.table(source, context)?, self.alpha.unwrap_or(0.01));
        let options = AuditOptions::new().alpha(alpha).sheet_options(self.sheet.clone());
        let options = self.rolls.into_iter().fold(options, AuditOptions::rolls);
        let audit = table.audit(name, log, &options, &context.budget)?;
        context.pass_on(&audit.notes);
        Ok(Report::of(Audited {
            labels: Labels::of(&table),
            table,
            title,
            alpha,
            audit,
            context: context.clone(),
        }))
    }
}

struct Audited {
    table: Table,
    title: String,
    labels: Labels,
    alpha: f64,
    audit: Audit,
    context: Context,
}

impl Audited {
    fn shown<'a>(&'a self, outcome: &'a AuditedOutcome) -> Cow<'a, str> {
        if outcome.name().is_empty() {
            "(nothing)".into()
        } else {
            self.labels.shown(outcome.name())
        }
    }
}

impl Answer for Audited {
    fn text(&mut self, out: &mut dyn Write) -> io::Result<()> {
        const MOST_REASONS: usize = 20;
        let audit = &self.audit;
        heading(out, &format!("{}: {}", self.title, counted(audit.rolls(), "roll")))?;
        let mut columns = Columns::new(&["outcome", ">observed", ">expected", ">off by", ""]);
        for outcome in listed(audit) {
            let (observed, expected) = (outcome.observed(), outcome.expected());
            let off_by = match Wide::from(observed as f64).over(Wide::floored(expected)) {
                None => String::new(),
                Some(times) if times.float() >= 3.0 => format!("x{}", rounded(times, 2)),
                Some(times) => format!("{:+.1}%", (times.float() - 1.0) * 100.0),
            };
            let mark = match outcome.is_off() {
                true if expected == 0.0 => "impossible",
                true => "off",
                false => "",
            };
            columns.row([
                &*self.shown(outcome),
                &grouped(observed),
                &rounded(Wide::floored(expected), 4),
                &off_by,
                mark,
            ]);
        }
        columns.write(out)?;
        let degrees = counted(audit.degrees_of_freedom(), "degree");
        let p = match audit.p_value() {
            p if p < 1e-300 => "p < 1e-300".into(),
            p => format!("p = {}", rounded(p, 3)),
        };
        let figures = match audit.degrees_of_freedom() {
            0 => p,
            _ => format!("chi-square {:.2} on {degrees} of freedom, {p}", audit.chi_square()),
        };
        let alpha = rounded(self.alpha, 6);
        let summary = match audit.verdict() {
            Verdict::Differs if audit.impossible() > 0 => counted(audit.impossible(), "impossible roll"),
            Verdict::TooFew => "the log is too short to tell; some outcome must be expected 5 times, and 5 times not".into(),
            _ => format!("{figures} (alpha {alpha})"),
        };
        writeln!(out, "\n{}: {summary}", audit.verdict().name())?;
        for reason in audit.reasons().iter().take(MOST_REASONS) {
            writeln!(out, "- {}", printable(reason))?;
        }
        let json = self.context.say(setting("format").to("json"));
        match audit.reasons().len().saturating_sub(MOST_REASONS) {
            0 => Ok(()),
            more => writeln!(out, "- and {} more, which {json} lists", grouped(more)),
        }
    }

    fn json(&mut self, out: &mut dyn Write) -> io::Result<()> {
        let all = object! {
            table: self.table.name(),
            verdict: self.audit.verdict().name(),
            rolls: json::whole(self.audit.rolls()),
            chi_square: finite(self.audit.chi_square()),
            degrees_of_freedom: self.audit.degrees_of_freedom(),
            p_value: self.audit.p_value(),
            alpha: self.alpha,
            impossible: json::whole(self.audit.impossible()),
            outcomes: list(self.audit.outcomes(), |outcome| object! {
                outcome: outcome.name(),
                #[serde(flatten)] figures: figures(outcome),
                #[serde(flatten)] label: self.labels.key(outcome.name()),
            }),
            nothing: self.audit.nothing().map(figures),
            reasons: self.audit.reasons(),
            #[serde(flatten)] label: self.labels.table_key(),
        };
        json::line(out, all)
    }

    fn csv(&mut self, out: &mut dyn Write) -> io::Result<()> {
        writeln!(out, "outcome,observed,expected,off,verdict{}", self.labels.heading())?;
        listed(&self.audit).try_for_each(|outcome| {
            let (name, verdict) = (csv::text(outcome.name()), self.audit.verdict().name());
            let (observed, expected) = (outcome.observed(), expected(outcome));
            let label = self.labels.cell(outcome.name());
            writeln!(out, "{name},{observed},{expected},{},{verdict}{label}", outcome.is_off())
        })
    }

    fn svg(&mut self, captions: &Captions) -> Result<String> {
        let bar = |outcome: &AuditedOutcome| {
            let mark = if outcome.is_off() { " (off)" } else { "" };
            let observed = (outcome.observed() as f64, grouped(outcome.observed()) + mark);
            Bar::new(
                self.shown(outcome),
                [(outcome.expected(), rounded(Wide::floored(outcome.expected()), 4)), observed],
            )
        };
        let rolls = captions.counted(&grouped(self.audit.rolls()), "roll");
        let subtitle = format!("Verdict on {rolls}: {}.", self.audit.verdict().name());
        let chart = Bars {
            heading: Heading { title: self.title.clone(), subtitle },
            axis: Axis::new("times in the log", Unit::Number),
            series: &["expected", "observed"],
            rows: listed(&self.audit).map(bar).collect(),
        };
        Ok(chart.svg(&Captions { unit: None, ..captions.clone() }))
    }

    fn is_flagged(&self) -> bool {
        self.audit.verdict() == Verdict::Differs
    }
}

/// The nearest float. An audit raises a chance to the least one, so as to tell it from 0.
fn expected(outcome: &AuditedOutcome) -> f64 {
    if outcome.expected() < 1e-290 { 0.0 } else { finite(outcome.expected()) }
}

fn figures(outcome: &AuditedOutcome) -> impl Serialize {
    let (observed, expected) = (json::whole(outcome.observed()), expected(outcome));
    object! { observed, expected, off: outcome.is_off() }
}

fn listed(audit: &Audit) -> impl Iterator<Item = &AuditedOutcome> {
    audit.outcomes().iter().chain(audit.nothing())
}
