//! The flags that say how a report is written and where it is drawn.

use std::io::Write;
use std::path::PathBuf;

use clap::ValueEnum;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use oddsmith::report::{self, Report};

use crate::failure::{Failure, Status};
use crate::files::{Output, write_file};
use crate::terminal::clear_progress;

#[derive(Clone, Copy, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum Format {
    #[default]
    Text,
    Json,
    Csv,
    #[value(skip)]
    Html,
}

/// Lets one command's `--format` be `html` too.
pub fn with_html(format: clap::Arg) -> clap::Arg {
    let names = PossibleValuesParser::new(["text", "json", "csv", "html"]);
    format.value_parser(names.map(|name| Format::from_str(&name, false).unwrap_or(Format::Html)))
}

#[derive(Clone, Copy, clap::ValueEnum)]
pub enum Language {
    En,
    Zh,
}

impl Language {
    /// The language of what is written. Only a page has a choice.
    pub fn of(chosen: Option<Self>, output: &Plotted) -> Result<report::Language, Failure> {
        match chosen {
            Some(_) if output.written.format != Format::Html => Err(Failure::new(
                "only the page for players has a `--lang`",
                "add `--format html`, or leave it out",
            )),
            Some(Self::Zh) => Ok(report::Language::Chinese),
            Some(Self::En) | None => Ok(report::Language::English),
        }
    }
}

impl Format {
    pub fn of_report(self) -> report::Format {
        match self {
            Self::Text => report::Format::Text,
            Self::Json => report::Format::Json,
            Self::Csv => report::Format::Csv,
            Self::Html => report::Format::Html,
        }
    }
}

#[derive(clap::Args)]
pub struct Written {
    /// How to write the result
    #[arg(long, value_enum, default_value_t)]
    pub format: Format,
}

impl Written {
    pub fn show(&self, report: &mut Report, out: &mut dyn Write) -> Result<Status, Failure> {
        clear_progress();
        let status = if report.is_flagged() { Status::Flagged } else { Status::Done };
        status.after(report.write(self.format.of_report(), out))
    }
}

#[derive(clap::Args)]
pub struct Plotted {
    #[command(flatten)]
    written: Written,
    /// Also draw the result, as a picture in this file
    #[arg(long, value_name = "FILE.svg", value_parser = svg_file)]
    pub plot: Option<Output>,
    #[command(flatten)]
    captions: Captions,
}

#[derive(clap::Args)]
pub struct Captions {
    /// The picture's title, in place of its own
    #[arg(long, value_name = "TEXT", requires = "plot", allow_hyphen_values = true)]
    title: Option<String>,
    /// What the picture calls its rolls or amounts, in the plural: pulls, gold
    #[arg(long, value_name = "WORD", requires = "plot")]
    unit: Option<String>,
}

impl Captions {
    pub fn are_given(&self) -> bool {
        self.title.is_some() || self.unit.is_some()
    }

    pub fn svg(&self, report: &mut Report) -> oddsmith::Result<String> {
        self.title.iter().for_each(|title| report.set_title(title));
        self.unit.iter().for_each(|unit| report.set_unit(unit));
        report.svg()
    }
}

impl Plotted {
    pub fn show(&self, mut report: Report, out: &mut dyn Write) -> Result<Status, Failure> {
        if let Some(path) = &self.plot {
            let svg = self.captions.svg(&mut report)?;
            write_file(path, |file| file.write_all(svg.as_bytes()))?;
        }
        let status = self.written.show(&mut report, out);
        // The program is about to end, and freeing a million rows one by one takes long.
        std::mem::forget(report);
        status
    }
}

/// Checked with the other flags, so that no long work ends in a file that cannot be written.
fn svg_file(name: &str) -> Result<Output, String> {
    let path = PathBuf::from(name);
    if !path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("svg")) {
        return Err("plots are written as SVG; end the name in .svg".into());
    }
    if path.parent().is_some_and(|folder| !folder.as_os_str().is_empty() && !folder.is_dir()) {
        return Err("there is no such folder; make it, or name another".into());
    }
    Ok(path.into_os_string().into())
}
