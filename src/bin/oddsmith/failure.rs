//! How a command ends.

use std::path::Path;
use std::{fmt, io};

use oddsmith::report::unstable::printable;

use crate::flags::flag;

/// The end of a command that did its work.
#[derive(Clone, Copy)]
pub enum Status {
    Done,
    /// `check`, `diff` or `audit` found something, or `tune` that no value will do.
    Flagged,
}

impl Status {
    /// The end of a command whose report was `written`. A finding counts even if nobody reads it.
    pub fn after(self, written: io::Result<()>) -> Result<Self, Failure> {
        match (self, written.map_err(Failure::from)) {
            (_, Ok(())) | (Self::Flagged, Err(Failure::PipeClosed)) => Ok(self),
            (_, Err(failure)) => Err(failure),
        }
    }
}

/// The end of a command that could not.
pub enum Failure {
    Library(oddsmith::Error),
    Call {
        cause: String,
        cure: String,
    },
    /// Whoever read the output has had enough, which is no fault.
    PipeClosed,
}

impl Failure {
    pub fn new(cause: impl Into<String>, cure: impl Into<String>) -> Self {
        Self::Call { cause: cause.into(), cure: cure.into() }
    }

    /// A file that could not be read or written, as `verb` says.
    pub fn file(verb: &str, path: &Path, error: io::Error) -> Self {
        match error.downcast() {
            Ok(fault) => oddsmith::Error::into(fault),
            Err(error) => Self::new(
                format!("cannot {verb} `{}`: {error}", path.display()),
                "check the path, and that you may use it",
            ),
        }
    }
}

impl From<oddsmith::Error> for Failure {
    fn from(error: oddsmith::Error) -> Self {
        Self::Library(error.spelled(flag))
    }
}

/// An error on standard input or output. One on a named file goes through [`Failure::file`].
impl From<io::Error> for Failure {
    fn from(error: io::Error) -> Self {
        match error.downcast() {
            Ok(fault) => oddsmith::Error::into(fault),
            Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Self::PipeClosed,
            Err(error) => Self::new(
                format!("input or output failed: {error}"),
                "check where it is redirected to",
            ),
        }
    }
}

impl fmt::Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Library(error) => error.fmt(f),
            Self::Call { cause, cure } => {
                write!(f, "{}\n   = {}", printable(cause), printable(cure))
            }
            Self::PipeClosed => f.write_str("the output was closed"),
        }
    }
}
