//! One TOML file for the game to ship.

use std::io::{self, Write};

use crate::error::Result;
use crate::report::answer::{Answer, Report};
use crate::report::json::{self, object};
use crate::report::source::Source;

/// One self-contained TOML file, with sheets and includes folded in. Its text is the file.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct ExportQuestion {}

impl ExportQuestion {
    /// Folds the file's parts together.
    pub fn ask(&self, source: &Source) -> Result<Report> {
        Ok(Report::of(Exported(source.document.export())))
    }
}

struct Exported(String);

impl Answer for Exported {
    fn text(&mut self, out: &mut dyn Write) -> io::Result<()> {
        out.write_all(self.0.as_bytes())
    }

    fn json(&mut self, out: &mut dyn Write) -> io::Result<()> {
        json::line(out, object! { toml: &self.0 })
    }
}
