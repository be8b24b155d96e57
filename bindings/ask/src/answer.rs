//! An answer, in each of its forms.

use std::io::{self, Write};

use oddsmith::report::{Format, Report};

use crate::fault::Result;
use crate::host::Host;
use crate::options::Options;
use crate::questions;
use crate::subject::{Remarks, Subject};

/// The most bytes of one form. Lists of rolls and maps have no other bound, and are held whole.
const LONGEST: usize = 256 << 20;

/// A report, with its question, which a form that takes more work asks again.
pub struct Answer {
    question: Question,
    report: Report,
    /// The same with its curve, once a picture has needed that.
    plotted: Option<Report>,
}

struct Question {
    subject: Subject,
    command: String,
    options: Options,
    host: Host,
    remarks: Remarks,
}

impl Question {
    fn ask(&self, mut options: Options, plot: bool) -> Result<Report> {
        let context = self.remarks.context(options.limits(self.host.budget())?, &self.host);
        let (title, unit) = (options.text("title")?, options.text("unit")?);
        let mut report =
            questions::ask(&self.subject, &self.command, plot, &mut options, &context)?;
        title.iter().for_each(|title| report.set_title(title));
        unit.iter().for_each(|unit| report.set_unit(unit));
        Ok(report)
    }
}

impl Answer {
    /// Asks the question of a command's name.
    pub fn new(subject: Subject, command: &str, options: &str, host: Host) -> Result<Self> {
        let options = Options::new(options, host.language)?;
        let (command, remarks) = (command.to_owned(), Remarks::default());
        let question = Question { subject, command, options, host, remarks };
        Ok(Self { report: question.ask(question.options.clone(), false)?, question, plotted: None })
    }

    fn plotted(&mut self) -> Result<&mut Report> {
        let question = &self.question;
        if self.plotted.is_none()
            && questions::plot_takes_work(&question.command, &question.options)?
        {
            self.plotted = Some(question.ask(question.options.clone(), true)?);
        }
        Ok(self.plotted.as_mut().unwrap_or(&mut self.report))
    }

    /// Its `text`, `json`, `csv`, `svg`, `html` or `policy`, or its `sketch`: the picture that takes
    /// no further search. Only `html` takes options.
    pub fn text(&mut self, form: &str, options: &str) -> Result<String> {
        let mut out = Bounded(Vec::new());
        match form {
            "svg" => return Ok(self.plotted()?.svg()?),
            "sketch" => return Ok(self.report.svg()?),
            "html" => {
                let more = Options::new(options, self.question.host.language)?;
                let options = self.question.options.clone().and(more);
                self.question.ask(options, false)?.write(Format::Html, &mut out)
            }
            "policy" => self.report.write_policy(&mut out),
            "json" => self.report.write(Format::Json, &mut out),
            "csv" => self.report.write(Format::Csv, &mut out),
            _ => self.report.write(Format::Text, &mut out),
        }?;
        Ok(String::from_utf8(out.0).map_err(io::Error::other)?)
    }

    /// The picture of a map.
    pub fn png(&mut self) -> Result<Vec<u8>> {
        Ok(self.report.png()?)
    }

    /// Whether the command would exit with 1.
    pub fn is_flagged(&self) -> bool {
        self.report.is_flagged()
    }

    /// What the command would have written to standard error so far.
    pub fn remarks(&self) -> Vec<String> {
        self.question.remarks.heard()
    }
}

struct Bounded(Vec<u8>);

impl Write for Bounded {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if self.0.len() + bytes.len() > LONGEST {
            let reason = format!("the answer passes the limit of {} MiB", LONGEST >> 20);
            return Err(io::Error::new(io::ErrorKind::FileTooLarge, reason));
        }
        self.0.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
