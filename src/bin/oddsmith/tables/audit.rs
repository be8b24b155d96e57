//! `audit`, which reads a log beside the file.

use std::io::Write;
use std::path::PathBuf;

use oddsmith::{Budget, Ratio, SheetOptions};

use crate::failure::{Failure, Status};
use crate::flags::{column, count, filled, number};
use crate::output::Plotted;
use crate::scenario::{FileFlags, SheetFlags};
use crate::{files, terminal};

/// Test whether logged rolls fit a table; exit 1 if they differ
#[derive(clap::Args)]
#[command(
    after_help = "The flags for sheets are for FILE, or for LOG if FILE is TOML.\n\nExamples:\n  oddsmith roll example:dota --times 1000 --format csv | oddsmith audit example:dota -\n  oddsmith audit combat.toml swings.csv --buff behind --alpha 0.1%\n  oddsmith audit drops.xlsx totals.csv --rolls 5000"
)]
pub struct Audit {
    /// The greatest share of honest logs that may be accused
    #[arg(long, value_name = "CHANCE", value_parser = alpha, default_value = "0.01")]
    alpha: f64,
    /// The number of rolls, if the log has only totals or leaves out the rolls of nothing
    #[arg(long, value_name = "N", value_parser = count)]
    rolls: Option<u64>,
    #[command(flatten)]
    output: Plotted,
    #[command(flatten)]
    file: FileFlags,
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

/// The library judges a float, which must not be 0, 1 or infinite by rounding alone.
fn alpha(text: &str) -> Result<f64, String> {
    let exact = number(text)?;
    let alpha = exact.to_f64();
    let is_lost = alpha == 0.0 && exact != Ratio::ZERO || alpha == 1.0 && exact != Ratio::ONE;
    if is_lost || alpha.is_infinite() {
        return Err("give a share from 1e-300 to 0.999999999999999".into());
    }
    Ok(alpha)
}

impl Audit {
    pub fn run(mut self, out: &mut dyn Write) -> Result<Status, Failure> {
        let (alpha, rolls, sheet) = (self.alpha, self.rolls, self.take_log_options());
        let question = filled!(AuditQuestion { alpha, rolls, sheet });
        let context = terminal::context(Budget::default());
        let (source, choices) = self.file.open(|_| true, &context)?;
        let report = if self.log.as_os_str() == "-" {
            question.ask(&source, &choices, "standard input", files::stdin()?, &context)
        } else {
            let log = files::open(&self.log)?;
            question.ask(&source, &choices, &self.log.to_string_lossy(), log, &context)
        };
        self.output.show(report?, out)
    }

    /// A TOML file has no use for the flags about sheets, so they are the log's.
    fn take_log_options(&mut self) -> SheetOptions {
        let file = self.file.file.to_string_lossy().to_lowercase();
        let is_toml = file.starts_with("example:") || file.ends_with(".toml");
        let flags =
            if is_toml { std::mem::take(&mut self.file.sheet) } else { SheetFlags::default() };
        let mut options = flags.options();
        options = self.log_sheet.as_deref().into_iter().fold(options, SheetOptions::sheet);
        options = self.log_encoding.as_deref().into_iter().fold(options, SheetOptions::encoding);
        self.log_column.iter().fold(options, |options, (key, header)| options.column(key, header))
    }
}
