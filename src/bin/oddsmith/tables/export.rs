//! `export`, which may write a file.

use std::io::Write;
use std::path::PathBuf;

use oddsmith::Budget;
use oddsmith::report::ExportQuestion;

use crate::failure::{Failure, Status};
use crate::files::{Output, write_file};
use crate::output::{Format, Written};
use crate::scenario::SheetFlags;
use crate::terminal;

/// Write one self-contained TOML file, with sheets and includes folded in
#[derive(clap::Args)]
#[command(
    after_help = "Text is the TOML itself, and JSON holds it as a string.\n\nExample:\n  oddsmith export drops.xlsx --output drops.toml"
)]
pub struct Export {
    /// A TOML, CSV, TSV, XLSX or ODS file, or example:NAME
    file: PathBuf,
    /// Write this file, whole or not at all, instead of standard output
    #[arg(short, long, value_name = "FILE")]
    output: Option<Output>,
    #[command(flatten)]
    written: Written,
    #[command(flatten)]
    sheet: SheetFlags,
}

impl Export {
    pub fn run(self, out: &mut dyn Write) -> Result<Status, Failure> {
        if self.written.format == Format::Csv {
            return Err(Failure::new(
                "`export` writes TOML, not CSV",
                "leave out `--format`, or use `odds --format csv` for a sheet of the odds",
            ));
        }
        let source = self.sheet.load(&self.file, &terminal::context(Budget::default()))?;
        let mut report = ExportQuestion::default().ask(&source)?;
        let mut write = |out: &mut dyn Write| report.write(self.written.format.of_report(), out);
        match &self.output {
            Some(path) => write_file(path, write)?,
            None => write(out)?,
        }
        Ok(Status::Done)
    }
}
