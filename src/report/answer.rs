//! A report, and what each kind of answer supplies to be one.

use std::fmt;
use std::io::{self, Write};

use super::plot::Captions;
use crate::error::{Error, ErrorKind, Result};
use crate::table::Player;

/// How a [`Report`] is written.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Format {
    /// For a person. The wording may improve between releases.
    #[default]
    Text,
    /// One object, which may gain keys. Several formulas of dice have one a line.
    Json,
    /// A sheet with a header, which may gain columns.
    Csv,
    /// A page for players, in one file. Only odds have one.
    Html,
}

/// The methods of [`Report`], which has their meanings.
pub(super) trait Answer: Send + Sync {
    fn text(&mut self, out: &mut dyn Write) -> io::Result<()>;

    fn json(&mut self, out: &mut dyn Write) -> io::Result<()>;

    fn csv(&mut self, _: &mut dyn Write) -> io::Result<()> {
        Err(lacks("CSV").into())
    }

    fn html(&mut self, _: &mut dyn Write) -> io::Result<()> {
        Err(lacks("HTML").into())
    }

    fn svg(&mut self, _: &Captions) -> Result<String> {
        Err(lacks("picture"))
    }

    fn png(&mut self) -> io::Result<Vec<u8>> {
        Err(lacks("PNG").into())
    }

    fn policy(&self, _: &mut dyn Write) -> io::Result<()> {
        Err(lacks("policy").into())
    }

    fn is_flagged(&self) -> bool {
        false
    }

    fn player(&self) -> Option<&Player> {
        None
    }
}

pub(super) fn lacks(form: &str) -> Error {
    Error::invalid(format!("this report has no {form}")).cure("write it as text or as JSON")
}

/// The answer to a question, which can be written any number of times and in any format.
///
/// Lists of rolls and maps are worked out as they are written, in flat memory, so writing can fail
/// as asking can. The [`io::Error`] then holds an [`Error`], which [`io::Error::downcast`] gives.
/// Asking for a form that a report lacks is an error too.
pub struct Report(Box<dyn Answer>, Captions);

impl Report {
    pub(super) fn of(answer: impl Answer + 'static) -> Self {
        Self(Box::new(answer), Captions::default())
    }

    /// Writes the answer. It comes in small pieces, so `out` should be buffered.
    ///
    /// # Errors
    /// If it lacks the format, if `out` fails, or if the rest of the work does.
    pub fn write(&mut self, format: Format, out: &mut dyn Write) -> io::Result<()> {
        match format {
            Format::Text => self.0.text(out),
            Format::Json => self.0.json(out),
            Format::Csv => self.0.csv(out),
            Format::Html => self.0.html(out),
        }
    }

    /// The picture of odds, a wait, a kill, a distribution, a sweep, a tuning, a diff, an audit, a
    /// duel, a plan or a map.
    ///
    /// # Errors
    /// If it has no picture, or if the rest of the work fails.
    pub fn svg(&mut self) -> Result<String> {
        self.0.svg(&self.1)
    }

    /// Gives the [`svg`](Self::svg) this title in place of its own.
    pub fn set_title(&mut self, title: &str) {
        self.1.title = Some(title.into());
    }

    /// Tells the [`svg`](Self::svg) what its rolls or its amounts are called, in the plural: `pulls`,
    /// `gold`. An empty name restores its own.
    pub fn set_unit(&mut self, unit: &str) {
        self.1.unit = Some(unit.trim().to_owned()).filter(|unit| !unit.is_empty());
    }

    /// The picture of a map, as the bytes of a PNG file. It has no text.
    ///
    /// # Errors
    /// As for [`svg`](Self::svg).
    pub fn png(&mut self) -> Result<Vec<u8>> {
        let encoding = |error: io::Error| Error::of_kind(ErrorKind::Io, error.to_string());
        self.0.png().map_err(|error| error.downcast().unwrap_or_else(encoding))
    }

    /// Writes the best action in each state of a duel or a plan, as CSV.
    ///
    /// # Errors
    /// If it is of neither, or if `out` fails.
    pub fn write_policy(&self, out: &mut dyn Write) -> io::Result<()> {
        self.0.policy(out)
    }

    /// Whether this is a check with findings, a diff with changes, an audit whose log differs or a
    /// tuning whose target is not reached. The command then exits with 1.
    pub fn is_flagged(&self) -> bool {
        self.0.is_flagged()
    }

    /// The player after a report's rolls. A list of rolls has one once it has been written whole.
    pub fn player(&self) -> Option<&Player> {
        self.0.player()
    }
}

impl fmt::Debug for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Report").finish_non_exhaustive()
    }
}

impl From<Error> for io::Error {
    fn from(error: Error) -> Self {
        Self::other(error)
    }
}
