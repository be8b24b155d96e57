//! Reads a log of rolls, and hands them to an audit as they come.

mod columns;
mod names;
mod order;
mod rolls;

use std::io::Read;
use std::rc::Rc;

use columns::{Columns, SCHEMA};
use rolls::Log;

use super::sheet::scan;
use super::sheet_options::SheetOptions;
use crate::analysis::{Audit, Shape};
use crate::budget::Budget;
use crate::error::{Error, Result};
use crate::message::message;
use crate::table::Table;

/// How to read a log, and how sure an audit must be to accuse it.
#[derive(Clone, Debug)]
#[must_use]
pub struct AuditOptions {
    alpha: f64,
    rolls: Option<u64>,
    sheet: SheetOptions,
}

impl Default for AuditOptions {
    fn default() -> Self {
        Self { alpha: 0.01, rolls: None, sheet: SheetOptions::default() }
    }
}

impl AuditOptions {
    /// An alpha of 1%, with all else left to the log.
    pub fn new() -> Self {
        Self::default()
    }

    /// The greatest share of honest logs that may be accused: above 0 and below 1.
    pub fn alpha(mut self, alpha: f64) -> Self {
        self.alpha = alpha;
        self
    }

    /// The number of rolls, for a log that has only totals or leaves out the rolls of nothing.
    pub fn rolls(mut self, rolls: u64) -> Self {
        self.rolls = Some(rolls);
        self
    }

    /// How to read the sheet. Its keys are `outcome`, `roll`, `player`, `times` and `count`.
    pub fn sheet_options(mut self, options: SheetOptions) -> Self {
        self.sheet = options;
        self
    }
}

impl Table {
    /// Tests whether logged rolls fit this table: each pick against the chances that it had, given
    /// that player's memory. Every player starts from the table's starting memory.
    ///
    /// The log is a sheet with the column `outcome`, and optionally `roll`, `player`, `count` and
    /// `times`. Its `name` stands in messages. A text file is read in memory that grows only with
    /// the players.
    ///
    /// ```
    /// use oddsmith::{AuditOptions, Budget, Rules, Verdict};
    ///
    /// let rules = Rules::from_toml(
    ///     r#"tables.coin.rows = [{ outcome = "heads", weight = 1 }, { outcome = "tails", weight = 1 }]"#,
    /// )?;
    /// let coin = rules.scenario().build()?.main_table()?;
    /// let log = "outcome,times\nheads,600\ntails,400\n";
    /// let audit = coin.audit("log.csv", log.as_bytes(), &AuditOptions::new(), &Budget::default())?;
    /// assert_eq!((audit.verdict(), audit.chi_square()), (Verdict::Differs, 40.0));
    /// # Ok::<(), oddsmith::Error>(())
    /// ```
    ///
    /// # Errors
    /// If the log cannot be read, or does not say enough to be tested against this table.
    pub fn audit(
        &self,
        name: &str,
        log: impl Read,
        options: &AuditOptions,
        budget: &Budget,
    ) -> Result<Audit> {
        if !(options.alpha > 0.0 && options.alpha < 1.0) {
            return Err(Error::invalid(format!(
                "alpha is {}, and must lie between 0 and 1",
                options.alpha
            ))
            .cure("give the share of honest logs that may be accused, such as 1%"));
        }
        let shape = Rc::new(Shape::of(self));
        let (mut notes, mut reader, mut lines) = (Vec::new(), None, 0u64);
        scan(name, log, &options.sheet, &SCHEMA, &mut notes, |record| {
            lines += 1;
            if lines % 4096 == 0 {
                budget.report("reading lines", lines, None)?;
            }
            let reader = match &mut reader {
                Some(reader) => reader,
                None => {
                    let columns = Columns::of(record, self, &shape, options.rolls)?;
                    reader.insert(Log::new(self, shape.clone(), columns)?)
                }
            };
            reader.add(record)
        })?;
        let reader = reader.map_or_else(|| Log::new(self, shape, Columns::default()), Ok)?;
        let (mut audit, remarks) = reader.finish(options.alpha, options.rolls)?;
        notes.extend(remarks.into_iter().map(|remark| message![name, ": ", remark]));
        audit.notes = notes.into();
        Ok(audit)
    }
}
