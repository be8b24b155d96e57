//! Mistakes and surprises in a file.

use std::io::{self, Write};

use crate::analysis::{Check, Finding};
use crate::error::Result;
use crate::escape::printable;
use crate::message::{message, setting};
use crate::place::Place;
use crate::report::answer::{Answer, Report};
use crate::report::json::{self, list, object};
use crate::report::text::counted;
use crate::report::{Choices, Context, Source, csv};

/// The mistakes and surprises in a file's tables, duel, plan and game.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct CheckQuestion {
    /// The names of findings to accept, as `allow` does in a file.
    pub allow: Vec<String>,
}

impl CheckQuestion {
    /// Checks the file in the chosen scenario.
    ///
    /// # Errors
    /// If the choices do not fit the file, and as for [`Document::check`](crate::Document::check).
    /// A finding is no error.
    pub fn ask(&self, source: &Source, choices: &Choices, context: &Context) -> Result<Report> {
        if choices.gives_memory() {
            let why = "check judges every memory that a table can reach, so it needs no ";
            context.note(message![why, setting("since"), " or ", setting("state")]);
        }
        let allow: Vec<&str> = self.allow.iter().map(String::as_str).collect();
        let check =
            source.document.check(&choices.scenario(source, context)?, &allow, &context.budget)?;
        context.pass_on(&check.notes);
        Ok(Report::of(Checked { file: source.name.clone(), check, context: context.clone() }))
    }
}

struct Checked {
    file: String,
    check: Check,
    context: Context,
}

impl Checked {
    fn findings(&self) -> impl Iterator<Item = Finding> {
        self.check.findings().iter().map(|finding| finding.spelled(&*self.context.spell))
    }

    fn acceptance(&self, finding: &Finding) -> String {
        let name = finding.name();
        if finding.place().is_some_and(|place| place.cell().is_some()) {
            return self.context.say(message!["pass ", setting("allow").to(name)]);
        }
        let spot = match (finding.table(), finding.outcome()) {
            (None, _) => "at the top of the file",
            (Some(_), None) => "to the table",
            (Some(_), Some(_)) => "to the row or its table",
        };
        format!("add allow = [\"{name}\"] {spot}")
    }
}

impl Answer for Checked {
    fn text(&mut self, out: &mut dyn Write) -> io::Result<()> {
        const SHOWN: usize = 200;
        let count = self.check.findings().len();
        for finding in self.findings().take(SHOWN) {
            writeln!(out, "{finding}\n   = if it is meant, {}\n", self.acceptance(&finding))?;
        }
        let mut summary = match count {
            0 => "no findings".into(),
            some => counted(some, "finding"),
        };
        if count > SHOWN {
            let csv = self.context.say(setting("format").to("csv"));
            summary += &format!("; the first {SHOWN} are shown, and {csv} lists all");
        }
        if self.check.accepted() > 0 {
            summary += &format!(" ({} allowed)", self.check.accepted());
        }
        writeln!(out, "{}: {summary}", printable(&self.file))
    }

    fn json(&mut self, out: &mut dyn Write) -> io::Result<()> {
        let findings: Vec<_> = self.findings().collect();
        let all = object! {
            findings: list(&findings, |finding| object! {
                name: finding.name(),
                table: finding.table(),
                outcome: finding.outcome(),
                buff: finding.buff(),
                message: finding.message(),
                hint: finding.hint(),
                accept: self.acceptance(finding),
                place: finding.place().map(Place::to_string),
                file: finding.place().and_then(Place::file),
                line: finding.place().map(Place::line),
                column: finding.place().map(Place::column),
            }),
            allowed: self.check.accepted(),
            notes: self.check.notes.spelled(&*self.context.spell),
        };
        json::line(out, all)
    }

    fn csv(&mut self, out: &mut dyn Write) -> io::Result<()> {
        writeln!(out, "name,table,outcome,buff,place,message,hint")?;
        self.findings().try_for_each(|finding| {
            let place = csv::optional(finding.place());
            let [table, outcome, buff] = [finding.table(), finding.outcome(), finding.buff()]
                .map(|name| csv::text(name.unwrap_or_default()));
            let [place, message, hint] = [&place, finding.message(), finding.hint()].map(csv::text);
            writeln!(out, "{},{table},{outcome},{buff},{place},{message},{hint}", finding.name())
        })
    }

    fn is_flagged(&self) -> bool {
        !self.check.findings().is_empty()
    }
}
